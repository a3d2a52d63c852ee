//! Backups of the user's own work, and recovery of a damaged file.

use std::path::Path;

use rusqlite::Connection;

use crate::Result;

/// Called with a file of an older format, before it is migrated.
pub(crate) fn before_migration(_connection: &Connection, _path: &Path) -> Result<()> {
    Ok(())
}
