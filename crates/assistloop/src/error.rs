//! Why a request failed.

use std::time::Duration;

use crate::ConversationId;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub kind: ApiErrorKind,
    /// The server's own words, where it sent any.
    pub message: String,
    pub status: Option<u16>,
    pub request_id: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ApiErrorKind {
    Unauthenticated,
    InsufficientScope,
    NotFound,
    /// The visitor already has this open conversation.
    Conflict(Option<ConversationId>),
    /// These fields were refused.
    Validation(Vec<String>),
    ConversationClosed,
    AgentUnavailable,
    CreditsSpent,
    RateLimited {
        retry_after: Option<Duration>,
    },
    /// A refusal with a code that the reference does not list, or with none.
    Refused(Option<String>),
    /// No connection was made, so the request never left.
    Unreachable,
    /// A time-out or a cut connection.
    NoAnswer,
    /// A 5xx, a redirect, or an answer that is not the API's, such as a proxy's page.
    Outage,
}

impl ApiError {
    pub fn new(kind: ApiErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), status: None, request_id: None }
    }

    /// Whether the server may have carried the request out all the same.
    pub fn may_have_arrived(&self) -> bool {
        matches!(self.kind, ApiErrorKind::NoAnswer | ApiErrorKind::Outage)
    }

    /// Whether the fault lies with the network or the service, so that the same request may work later.
    pub fn is_passing(&self) -> bool {
        self.may_have_arrived() || matches!(self.kind, ApiErrorKind::Unreachable | ApiErrorKind::RateLimited { .. })
    }

    /// The API's error code. A 401 and a 429 carry none, and are given one here.
    pub fn code(&self) -> Option<&str> {
        Some(match &self.kind {
            ApiErrorKind::Unauthenticated => "unauthenticated",
            ApiErrorKind::InsufficientScope => "insufficient_scope",
            ApiErrorKind::NotFound => "resource_not_found",
            ApiErrorKind::Conflict(_) => "conversation_conflict",
            ApiErrorKind::Validation(_) => "validation_failed",
            ApiErrorKind::ConversationClosed => "conversation_closed",
            ApiErrorKind::AgentUnavailable => "agent_unavailable",
            ApiErrorKind::CreditsSpent => "subscription_limit_exceeded",
            ApiErrorKind::RateLimited { .. } => "rate_limited",
            ApiErrorKind::Refused(code) => code.as_deref()?,
            ApiErrorKind::Unreachable | ApiErrorKind::NoAnswer | ApiErrorKind::Outage => return None,
        })
    }
}
