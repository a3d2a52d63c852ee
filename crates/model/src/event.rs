//! What the engine tells whoever is listening.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{ConversationId, WorkspaceName, operations};

/// The payload of an [`Event`].
pub trait Notice: Serialize + DeserializeOwned + 'static {
    const NAME: &'static str;
}

/// Declares notices, each named after its type.
#[macro_export]
macro_rules! notices {
    ($($notice:ident),+ $(,)?) => {
        $(impl $crate::Notice for $notice {
            const NAME: &'static str = stringify!($notice);
        })+
    };
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// `None` for what concerns no one workspace.
    pub workspace: Option<WorkspaceName>,
    pub name: String,
    pub payload: Value,
}

impl Event {
    pub fn new<N: Notice>(workspace: Option<WorkspaceName>, notice: &N) -> Self {
        Self { workspace, name: N::NAME.into(), payload: serde_json::json!(notice) }
    }

    /// The payload, if it is an `N`.
    pub fn read<N: Notice>(&self) -> Option<N> {
        (self.name == N::NAME).then(|| N::deserialize(&self.payload).ok())?
    }
}

/// A kind of stored thing that a screen may be showing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// Any thread, or local work on one: lists and counts may differ.
    Threads,
    Outbox,
    Status,
    Settings,
    Alerts,
    /// Requests to the process that syncs.
    Wishes,
    Workspaces,
    Drafts,
    SavedReplies,
    SavedViews,
    Tags,
    Reviews,
    Runs,
    Apps,
}

/// Something was written, by this process or another. It carries ids; the listener reads the rest.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changed {
    pub topics: Vec<Topic>,
    pub threads: Vec<ConversationId>,
    /// Too much changed to list: any thread may have.
    pub everything: bool,
}

impl Changed {
    pub fn touches(&self, topic: Topic) -> bool {
        self.everything || self.topics.contains(&topic)
    }

    pub fn touches_thread(&self, id: ConversationId) -> bool {
        self.everything || self.threads.contains(&id)
    }
}

/// How far a long operation has come.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// The operation's name.
    pub job: String,
    pub done: u64,
    pub total: Option<u64>,
    pub seconds_left: Option<u64>,
}

/// Stops every running operation of this name; each then fails as cancelled.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CancelJob {
    pub job: String,
}

notices!(Changed, Progress);
operations!(CancelJob => ());
