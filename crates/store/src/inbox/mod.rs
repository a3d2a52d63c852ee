//! Drafts, saved replies and saved views.
//!
//! Invariant: saving under a name that is taken is refused, so that nothing is overwritten unasked.

mod composer;
mod replies;
mod views;

/// The tables here that hold the user's own work.
pub(crate) const OWN_TABLES: &[&str] = &["drafts", "saved_replies", "saved_views"];
