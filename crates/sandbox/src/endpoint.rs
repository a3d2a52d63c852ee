//! The nine endpoints, with the scope and the budget that the reference gives each.

use serde::{Deserialize, Serialize};

use crate::Scope;
use crate::limiter::Budget;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Endpoint {
    List,
    Create,
    Get,
    Update,
    Delete,
    Messages,
    /// A visitor's message.
    Send,
    /// A human's reply.
    Reply,
    ActionResult,
}

impl Endpoint {
    pub const ALL: [Self; 9] = [
        Self::List,
        Self::Create,
        Self::Get,
        Self::Update,
        Self::Delete,
        Self::Messages,
        Self::Send,
        Self::Reply,
        Self::ActionResult,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::List => "list",
            Self::Create => "create",
            Self::Get => "get",
            Self::Update => "update",
            Self::Delete => "delete",
            Self::Messages => "messages",
            Self::Send => "send",
            Self::Reply => "reply",
            Self::ActionResult => "action_result",
        }
    }

    pub(crate) fn scope(self) -> Scope {
        match self {
            Self::List | Self::Get | Self::Messages => Scope::Read,
            Self::Create | Self::Send | Self::ActionResult => Scope::Create,
            Self::Update | Self::Reply => Scope::Edit,
            Self::Delete => Scope::Delete,
        }
    }

    pub(crate) fn budget(self) -> Budget {
        match self {
            Self::List | Self::Get => Budget::Read,
            Self::Messages => Budget::Polling,
            _ => Budget::Write,
        }
    }
}

/// How many requests to one endpoint ended with one status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub endpoint: Endpoint,
    /// None for a cut connection or a hang.
    pub status: Option<u16>,
    pub count: u64,
}
