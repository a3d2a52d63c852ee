//! Registered apps, connected servers, pinned look-ups and the list of writes.

mod activity;
mod pins;
mod registry;

/// The tables here that hold the user's own work.
pub(crate) const OWN_TABLES: &[&str] = &["apps", "app_servers", "app_pins", "app_activity"];
