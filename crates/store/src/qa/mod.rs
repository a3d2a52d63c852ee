//! The visitor preview's chats, and the QA lab's runs.

mod chats;
mod runs;

/// The tables here that hold the user's own work.
pub(crate) const OWN_TABLES: &[&str] = &["own_chats"];
