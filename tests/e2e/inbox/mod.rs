//! Working the inbox.
