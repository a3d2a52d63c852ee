//! Sync, outbox and alerts, through real processes.
