//! The text index, and queries over threads.
//!
//! Invariant: lists, counts, reports, samples and exports all select threads through one [`Scope`].

mod index;
mod list;
mod scope;
mod words;

pub(crate) use index::{IndexQueue, IndexWrite, reindex, unindex};
pub use scope::Scope;
