//! Why a model cannot be had or run.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The folder does not hold a model that can be run.
    #[error("{} cannot be used as part of a model: {cause}.", path.display())]
    Unusable { path: PathBuf, cause: String },
    #[error("The model cannot be downloaded from {host}: {cause}.")]
    Download { host: String, cause: String },
    #[error("The model cannot be saved in {}: {cause}.", path.display())]
    Save { path: PathBuf, cause: std::io::Error },
    #[error("The model failed: {0}.")]
    Inference(String),
}

impl Error {
    pub(crate) fn unusable(path: &Path, cause: impl Display) -> Self {
        Self::Unusable { path: path.into(), cause: cause.to_string() }
    }
}

impl From<candle_core::Error> for Error {
    fn from(error: candle_core::Error) -> Self {
        Self::Inference(error.to_string())
    }
}
