//! Writes on their way to the server.

use std::{fmt, num::ParseIntError, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ConversationId, Error, ErrorKind, MessageId, Result, Selection, Time, operations};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct OutboxId(pub i64);

impl fmt::Display for OutboxId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for OutboxId {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.parse().map(Self)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WriteKind {
    Reply,
    Close,
    Reopen,
    TakeOver,
    HandBack,
    Delete,
}

impl WriteKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Reply => "Reply",
            Self::Close => "Close",
            Self::Reopen => "Reopen",
            Self::TakeOver => "Take over",
            Self::HandBack => "Hand back to AI",
            Self::Delete => "Delete",
        }
    }

    /// The write that reverses this one.
    pub fn opposite(self) -> Option<Self> {
        match self {
            Self::Close => Some(Self::Reopen),
            Self::Reopen => Some(Self::Close),
            Self::TakeOver => Some(Self::HandBack),
            Self::HandBack => Some(Self::TakeOver),
            Self::Reply | Self::Delete => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OutboxState {
    Queued,
    Sending,
    /// It may or may not have arrived. Only a person sends it again.
    Unconfirmed,
    /// The thread moved on since the person saw it.
    Held,
    Failed,
    Sent,
}

impl OutboxState {
    /// Whether it blocks its thread's later writes until a person decides.
    pub fn needs_a_person(self) -> bool {
        matches!(self, Self::Unconfirmed | Self::Held | Self::Failed)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Queued => "Queued",
            Self::Sending => "Sending",
            Self::Unconfirmed => "Not confirmed",
            Self::Held => "Held",
            Self::Failed => "Failed",
            Self::Sent => "Sent",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct OutboxItem {
    pub id: OutboxId,
    pub conversation: ConversationId,
    pub kind: WriteKind,
    /// A reply's text.
    pub content: Option<String>,
    pub state: OutboxState,
    /// Why it is held, failed, unconfirmed or still queued.
    pub reason: Option<String>,
    pub request_id: Option<String>,
    pub queued_at: Time,
    /// Part of a bulk job, which goes behind a person's single writes.
    pub bulk: bool,
    /// The message that a sent reply became.
    pub message: Option<MessageId>,
}

/// The failure of an attempt that left some of `items` unsent. `outbox` is all that is unsent now.
pub fn not_sent(items: &[OutboxItem], outbox: &[OutboxItem]) -> Error {
    let unsent: Vec<_> = items.iter().filter(|item| item.state != OutboxState::Sent).collect();
    let is_stuck = |other: &OutboxItem| {
        other.state.needs_a_person() && unsent.iter().any(|item| item.conversation == other.conversation)
    };
    let which = match items {
        [only] if matches!(only.state, OutboxState::Sending | OutboxState::Unconfirmed) => "Not confirmed".into(),
        [_] => "Not sent".into(),
        _ => format!("Not sent: {} of {}", unsent.len(), items.len()),
    };
    if outbox.iter().any(is_stuck) {
        Error::failed(format!("{which}. Decide with `loopdesk outbox retry ITEM` or `loopdesk outbox discard ITEM`."))
    } else {
        Error::new(ErrorKind::Unavailable, format!("{which}. It stays queued, and goes with the next sync that works."))
    }
}

/// Queues a human reply.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct QueueReply {
    pub id: ConversationId,
    pub content: String,
    /// How many of the thread's messages the writer has seen. Default: all that are saved.
    #[serde(default)]
    pub seen: Option<u32>,
    /// Reopen the thread first.
    #[serde(default)]
    pub reopen: bool,
    /// Close the thread afterwards.
    #[serde(default)]
    pub close: bool,
}

impl QueueReply {
    pub fn new(id: ConversationId, content: impl Into<String>) -> Self {
        Self { id, content: content.into(), seen: None, reopen: false, close: false }
    }
}

/// Queues any write but a reply on one thread.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct QueueWrite {
    pub id: ConversationId,
    pub kind: WriteKind,
    /// How many of the thread's messages the writer has seen. Default: all that are saved.
    #[serde(default)]
    pub seen: Option<u32>,
}

/// Queues any write but a reply on each of these threads, whatever their saved state. More than a few are a bulk job.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct QueueEach {
    pub ids: Vec<ConversationId>,
    pub kind: WriteKind,
}

/// Queues any write but a reply on many threads, as a bulk job. Threads that it would not change are left out.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct QueueBulk {
    pub threads: Selection,
    pub kind: WriteKind,
}

/// Drops the bulk writes that have not left. Gives how many.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CancelBulk;

/// Takes writes back: those that have not left are dropped, and the others are reversed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct UndoWrites {
    pub items: Vec<OutboxId>,
}

/// Sends what is queued, and gives these items once each is sent or cannot be sent for now.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Deliver {
    pub items: Vec<OutboxId>,
}

/// Says that these writes are not meant to leave now, so that they are held if their visitor writes meanwhile.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PutOff {
    pub items: Vec<OutboxId>,
}

/// Every write that is not yet sent, oldest first.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ListOutbox;

/// A person's decision on a write that has not been sent.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ResolveWrite {
    pub item: OutboxId,
    pub decision: Decision,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// Look for an unconfirmed reply now.
    CheckAgain,
    /// Send it as it is. An unconfirmed reply is looked for once more first.
    Send,
    /// Send a held or failed reply with this text instead.
    Edit(String),
    Discard,
}

operations! {
    QueueReply => OutboxItem,
    QueueWrite => OutboxItem,
    QueueEach => Vec<Result<OutboxItem>>,
    QueueBulk => Vec<OutboxId>,
    CancelBulk => u32,
    UndoWrites => (),
    Deliver => Vec<OutboxItem>,
    PutOff => (),
    ListOutbox => Vec<OutboxItem>,
    ResolveWrite => OutboxItem,
}
