//! Drafts, saved replies and saved views.
