//! Notes, tags, reviews and samples, and the rows that reports and exports read.

mod facts;
mod forget;
mod notes;
mod removals;
mod reviews;

pub use facts::{Facts, WholeThread};
pub use removals::Work;

/// The tables here that hold the user's own work.
pub(crate) const OWN_TABLES: &[&str] = &["notes", "tags", "reviews", "samples", "removals"];
