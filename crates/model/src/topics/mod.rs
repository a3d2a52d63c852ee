//! Visitors' questions grouped by meaning, threads like a given one, and the model that both need.
//!
//! Invariant: only [`FetchModel`] downloads anything. Whatever else needs a model that is not there says so.

mod embedding;
mod similar;
mod topic;

pub use self::{embedding::*, similar::*, topic::*};
