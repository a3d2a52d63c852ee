//! The nine endpoints, with the scope and the budget that the reference gives each.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::faults::misspelled;
use crate::limiter::Budget;
use crate::{Error, Result, Scope};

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

    pub fn in_words(self) -> &'static str {
        match self {
            Self::List => "List threads",
            Self::Create => "Start a thread",
            Self::Get => "Get a thread",
            Self::Update => "Change mode or status",
            Self::Delete => "Delete a thread",
            Self::Messages => "Read messages",
            Self::Send => "Visitor message",
            Self::Reply => "Human reply",
            Self::ActionResult => "Action result",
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

impl FromStr for Endpoint {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let wanted = name.trim().to_lowercase().replace('-', "_");
        let found = Self::ALL.into_iter().find(|endpoint| endpoint.name() == wanted);
        found.ok_or_else(|| misspelled(format!("`{name}` is not an endpoint")))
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
