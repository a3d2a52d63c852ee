//! A failure as it crosses to the window, the command line or MCP.

use serde::{Deserialize, Serialize};

use crate::{ApiError, ApiErrorKind, ConversationId};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    /// Whole sentences: what happened and, where it is not plain, what to do.
    pub message: String,
    pub request_id: Option<String>,
}

/// A kind exists only while some caller acts on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// Wrong usage or unreadable input.
    Invalid,
    NotFound,
    /// The key is missing or was refused.
    Key,
    Scope,
    /// The agent is unknown or disabled.
    Agent,
    Credits,
    /// The network or the service is down.
    Unavailable,
    Storage,
    Cancelled,
    Failed,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string(), request_id: None }
    }

    pub fn invalid(message: impl ToString) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub fn not_found(message: impl ToString) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    pub fn failed(message: impl ToString) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "Cancelled.")
    }

    pub fn unknown_thread(id: ConversationId) -> Self {
        Self::not_found(format!("No conversation {id} is saved in this workspace."))
    }

    /// A file of Loopdesk's own could not be read or written.
    pub fn file(path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Storage, format!("{}: {cause}", path.display()))
    }
}

impl From<ApiError> for Error {
    fn from(error: ApiError) -> Self {
        let said = &error.message;
        let (kind, message) = match error.kind {
            ApiErrorKind::Unauthenticated => (ErrorKind::Key, format!("AssistLoop refused the API key: {said}")),
            ApiErrorKind::InsufficientScope => (ErrorKind::Scope, said.clone()),
            ApiErrorKind::NotFound => (ErrorKind::NotFound, said.clone()),
            ApiErrorKind::AgentUnavailable => (ErrorKind::Agent, said.clone()),
            ApiErrorKind::CreditsSpent => (ErrorKind::Credits, said.clone()),
            _ if error.is_passing() => (ErrorKind::Unavailable, said.clone()),
            _ => (ErrorKind::Failed, said.clone()),
        };
        Self { kind, message, request_id: error.request_id }
    }
}
