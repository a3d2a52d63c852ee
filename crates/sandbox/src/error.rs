//! What can go wrong when a sandbox is set up or steered. The API's own refusals are in `api::refusal`.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;
use uuid::Uuid;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The sandbox's database failed: {0}")]
    Database(#[from] rusqlite::Error),
    #[error("Cannot use {}: {cause}", .path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("{}, line {line}: {problem}", .path.display())]
    Corpus { path: PathBuf, line: usize, problem: String },
    #[error("The answers cannot be read: {0}")]
    Answers(String),
    #[error("{0}")]
    Invalid(String),
    #[error("The sandbox has no conversation {0}")]
    NoThread(Uuid),
    #[error("Cannot listen on port {port}: {cause}")]
    Listen { port: u16, cause: io::Error },
    #[error("The sandbox does not answer: {0}")]
    Unreachable(#[from] reqwest::Error),
}

impl Error {
    pub(crate) fn is_damage(&self) -> bool {
        let Self::Database(error) = self else { return false };
        matches!(error, rusqlite::Error::FromSqlConversionFailure(..) | rusqlite::Error::SqlInputError { .. })
            || matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
    }

    pub(crate) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Invalid(error.to_string())
    }
}
