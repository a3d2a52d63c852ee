//! A client for AssistLoop's Conversations API.
//!
//! A [`Call`] describes one of the nine endpoints and a [`Client`] sends it once the rate budget allows.
//! Invariant: nothing here repeats a request. The API has no idempotency key, so only the caller knows what is safe.

mod action;
mod budget;
mod error;
mod ids;
mod text;
mod time;
mod wire;

#[cfg(feature = "client")]
mod base_url;
#[cfg(feature = "client")]
mod call;
#[cfg(feature = "client")]
mod client;
#[cfg(feature = "client")]
mod reply;
#[cfg(feature = "client")]
mod transport;

pub use action::{Action, ActionResult};
pub use budget::{Budget, Ledger, Permit, Priority, RateHeaders, Usage};
pub use error::{ApiError, ApiErrorKind};
pub use ids::{AgentId, ConversationId, InvalidId, MessageId};
pub use text::{InvalidContent, MAX_CONTENT_CHARS, check_content, trim_content};
pub use time::{Clock, Time};
pub use wire::{ChatUser, Conversation, ListFilter, MAX_PER_PAGE, Message, Mode, Origin, Page, Paging, Role, Status};

#[cfg(feature = "client")]
pub use {
    base_url::{BaseUrl, InvalidBaseUrl},
    call::{Call, Endpoint, NewConversation, Update},
    client::{Client, Credentials, Exchange, Limiter, LocalLimiter, TIMEOUT},
    transport::{Transport, http_client, root_cause},
};

/// Where AssistLoop serves the API.
pub const DEFAULT_BASE_URL: &str = "https://api.assistloop.ai/api/public/v1";
