//! The request timeline.
//!
//! Invariant: a record holds no API key, identity token or secret.

use serde::{Deserialize, Serialize};

use crate::{ConversationId, Time, operations};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequestRecord {
    /// Its place in the timeline, from 1.
    pub number: u32,
    /// `create`, `send`, `poll`, `action-result` and so on.
    pub call: String,
    pub method: String,
    pub url: String,
    pub sent: Time,
    pub milliseconds: u32,
    /// `None` when no answer came; `response` then says why.
    pub status: Option<u16>,
    pub request_id: Option<String>,
    pub body: Option<String>,
    /// `None` for a poll that found the same as the one before.
    pub response: Option<String>,
    pub headers: Vec<(String, String)>,
    /// The same request for a POSIX shell, with the key and any token left to environment variables.
    pub curl: String,
}

/// The requests of a preview's chat or, with no id, of the latest attempt to start one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListChatRequests {
    pub id: Option<ConversationId>,
}

operations!(ListChatRequests => Vec<RequestRecord>);
