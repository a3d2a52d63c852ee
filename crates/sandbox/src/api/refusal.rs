//! The reference's error codes, each with its status and body.

use axum::http::StatusCode;
use serde_json::json;
use uuid::Uuid;

use super::reply::Reply;
use crate::{Error, Scope};

pub(super) enum Refusal {
    MissingScope(Scope),
    NotFound(&'static str),
    Conflict(Uuid),
    Invalid { field: &'static str, message: String },
    Closed,
    CreditsSpent,
    AgentDisabled,
    Broken(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Broken(error)
    }
}

impl Refusal {
    pub fn invalid(field: &'static str, message: impl Into<String>) -> Self {
        Self::Invalid { field, message: message.into() }
    }

    /// "The per page field …"
    pub fn field(field: &'static str, complaint: &str) -> Self {
        Self::invalid(field, format!("The {} field {complaint}.", field.replace('_', " ")))
    }

    pub fn into_reply(self, request_id: Uuid) -> Reply {
        let details = match &self {
            Self::Conflict(thread) => json!([{ "field": "chat_user_id", "conversation_id": thread }]),
            Self::Invalid { field, message } => json!([{ "field": field, "message": message }]),
            _ => json!([]),
        };
        let unprocessable = StatusCode::UNPROCESSABLE_ENTITY;
        let (status, code, message) = match self {
            Self::MissingScope(scope) => {
                (StatusCode::FORBIDDEN, "insufficient_scope", format!("This key lacks the scope {}.", scope.name()))
            }
            Self::NotFound(what) => (StatusCode::NOT_FOUND, "resource_not_found", format!("{what} not found.")),
            Self::Conflict(_) => {
                (StatusCode::CONFLICT, "conversation_conflict", "This visitor already has an open conversation.".into())
            }
            Self::Invalid { message, .. } => (unprocessable, "validation_failed", message),
            Self::Closed => (unprocessable, "conversation_closed", "The conversation has been closed.".into()),
            Self::CreditsSpent => {
                (unprocessable, "subscription_limit_exceeded", "The message credits are spent.".into())
            }
            // The reference gives this code no status.
            Self::AgentDisabled => {
                (StatusCode::SERVICE_UNAVAILABLE, "agent_unavailable", "The agent is disabled.".into())
            }
            Self::Broken(error) => {
                tracing::error!(%error, "the sandbox could not answer");
                return Reply::plain(StatusCode::INTERNAL_SERVER_ERROR, "Server Error");
            }
        };
        let error = json!({ "code": code, "message": message, "details": details });
        Reply::json(status, &json!({ "error": error, "meta": { "request_id": request_id } }))
    }
}
