//! Notes, tags, reviews, reports, import and export.
//!
//! Invariant: none of these types converts into a write to the server, so local work can never be sent.

mod address;
pub mod inert;
mod notes;
mod report;
mod scorecard;
mod transfer;
pub mod words;

pub use self::{address::*, notes::*, report::*, scorecard::*, transfer::*};
