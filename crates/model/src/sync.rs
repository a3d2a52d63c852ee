//! How the cache stands against the server, and asking for more of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ConversationId, Error, Time, Usage, operations};

/// What the process that syncs last said of itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SyncState {
    /// When the list of threads with a human last answered.
    pub synced_at: Option<Time>,
    /// The threads now with a human are known.
    pub ready: bool,
    /// Reads are failing.
    pub behind: Option<Trouble>,
    /// Nothing is sent: the key is read-only (kind `Scope`) or the agent is disabled (kind `Agent`).
    pub writes_paused: Option<Trouble>,
    /// History still to fetch. `None` once it is all saved.
    pub loading: Option<Loading>,
    /// How long it takes to poll every open thread once.
    pub round_seconds: u32,
    /// How far the server's clock is ahead of this computer's. Add it to now before comparing with a thread's times.
    pub skew_seconds: i64,
    /// When this was written.
    pub reported_at: Time,
}

/// The cause's kind says what to show: `Unavailable` is an outage, `Key` asks for a new key, and so on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trouble {
    pub since: Time,
    pub cause: Error,
    /// No connection can be made at all.
    pub offline: bool,
    pub retry_at: Time,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Loading {
    pub done: u32,
    pub total: u32,
    pub seconds_left: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct OutboxCounts {
    /// Queued or sending, bulk writes included.
    pub queued: u32,
    pub unconfirmed: u32,
    pub held: u32,
    pub failed: u32,
    /// The bulk writes still to go, and how many there were.
    pub bulk_left: u32,
    pub bulk_total: u32,
}

impl OutboxCounts {
    /// The writes that wait for a person.
    pub fn stuck(self) -> u32 {
        self.unconfirmed + self.held + self.failed
    }

    pub fn total(self) -> u32 {
        self.queued + self.stuck()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetStatus;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DeskStatus {
    pub sync: SyncState,
    pub outbox: OutboxCounts,
    /// Empty for an archive.
    pub budgets: Vec<Usage>,
    /// Threads that need a human and are not snoozed.
    pub waiting: u32,
}

/// Says which thread is on screen, so that it is polled each second. It holds for 30 seconds: repeat it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ViewThread {
    pub id: Option<ConversationId>,
}

/// Asks for one thread to be read from the server at once. It does not wait.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RefreshThread {
    pub id: ConversationId,
}

/// Ends any back-off or pause, so that the server is tried again now.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RetryNow;

/// Fetches until the cache matches the server and the outbox has nothing left that it may send.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SyncAll {
    /// Also read again closed threads that show no sign of change.
    pub full: bool,
}

/// Refreshes the threads created in a range, ahead of other history, and ends when they are all saved.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PrepareOffline {
    pub from: Option<Time>,
    /// Exclusive.
    pub to: Option<Time>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Synced {
    /// How many conversations are saved, and how many of them this sync read.
    pub conversations: u32,
    pub fetched: u32,
}

operations! {
    GetStatus => DeskStatus,
    ViewThread => (),
    RefreshThread => (),
    RetryNow => (),
    SyncAll => Synced,
    PrepareOffline => Synced,
}
