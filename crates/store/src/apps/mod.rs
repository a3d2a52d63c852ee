//! Registered apps and their activity.

/// The tables here that hold the user's own work.
pub(crate) const OWN_TABLES: &[&str] = &[];
