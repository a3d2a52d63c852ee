//! The sandbox command, storage faults, backups and diagnosis.
