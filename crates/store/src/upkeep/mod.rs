//! Backups of the user's own work, and recovery of a damaged file.
//!
//! Invariant: nothing here deletes a damaged file, or leaves half a backup in place of a good one.

mod backups;
mod bundle;
mod merge;
mod recovery;
mod runs;
mod scan;
#[cfg(test)]
mod tests;

use std::path::Path;

use tempfile::TempDir;

pub(crate) use self::{
    backups::{FirstBackup, before_migration},
    recovery::{beside, note_damage, share},
};
pub use self::{
    backups::{Snapshot, Threads},
    bundle::{Bundle, BundleWriter},
    recovery::{is_marked_damaged, open_or_rebuild},
};
use crate::{Error, Result};

/// A file operation's failure, with a full disk told as such.
pub(crate) fn failed_on(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |error| match error.kind() {
        std::io::ErrorKind::StorageFull | std::io::ErrorKind::QuotaExceeded => Error::Full,
        _ => model::Error::file(path, error).into(),
    }
}

/// A private folder for work in progress, on the same disk as `folder`.
fn scratch_in(folder: &Path) -> Result<TempDir> {
    tempfile::Builder::new().prefix(SCRATCH_PREFIX).tempdir_in(folder).map_err(failed_on(folder))
}

/// Makes a rename outlast a power cut, where the system lets a folder be flushed. Like SQLite, it goes on where not.
fn sync_name(path: &Path) {
    _ = std::fs::File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

const SCRATCH_PREFIX: &str = "scratch-";

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
