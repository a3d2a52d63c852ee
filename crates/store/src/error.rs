//! Why the store could not be read or written, in words that say what to do.

use model::ErrorKind;
use rusqlite::{ErrorCode, ffi};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The disk is full. Free some space and try again; what was saved before is safe.")]
    Full,
    #[error("Another program has locked this workspace's file. Close it and try again.")]
    Locked,
    #[error("This workspace's file is damaged. Try again: Loopdesk then sets it aside and rebuilds it.")]
    Damaged,
    #[error(
        "This workspace was saved by a newer Loopdesk (format {0}). Update Loopdesk to open it; it has not been changed."
    )]
    Newer(u32),
    #[error(
        "This workspace's file is not laid out as this Loopdesk expects: another release or program has changed it. \
         Start Loopdesk again. If that does not help, `loopdesk doctor` rebuilds the file."
    )]
    Altered(rusqlite::Error),
    #[error("This workspace's file cannot be used: {0}.")]
    Sqlite(rusqlite::Error),
    /// The request itself was wrong; nothing was written.
    #[error(transparent)]
    Refused(#[from] model::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full,
            // What opening the file fails with when there is no room for its index of the log.
            _ if error.sqlite_error().is_some_and(|cause| cause.extended_code == ffi::SQLITE_IOERR_SHMSIZE) => {
                Self::Full
            }
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged,
            _ if is_about_layout(&error) => {
                tracing::error!(%error, "a statement does not fit the file's tables");
                Self::Altered(error)
            }
            _ => Self::Sqlite(error),
        }
    }
}

/// SQLite has one code for every statement that it cannot compile, so only its words tell these apart.
fn is_about_layout(error: &rusqlite::Error) -> bool {
    const SIGNS: [&str; 5] =
        ["no such table", "no such index", "no column named", "values were supplied", "already exists"];
    match error {
        rusqlite::Error::SqlInputError { .. } => true,
        rusqlite::Error::SqliteFailure(_, Some(message)) => SIGNS.iter().any(|sign| message.contains(sign)),
        _ => false,
    }
}

impl From<Error> for model::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(error) => error,
            other => Self::new(ErrorKind::Storage, other),
        }
    }
}
