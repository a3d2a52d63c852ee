//! A manager's marks on the queue. They stay on this desk.

use serde::{Deserialize, Serialize};

use crate::{ConversationId, Time, operations};

/// The threads that an action applies to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    Ids(Vec<ConversationId>),
    Query(String),
}

/// The threads that a selection holds now, so that an action on them later takes in no newcomer.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListSelected(pub Selection);

/// Marks the first `count` messages as read. Zero makes the thread unread.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MarkRead {
    pub id: ConversationId,
    pub count: u32,
}

/// Hides threads from the queue until a time, or until their visitor writes. `None` wakes them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Snooze {
    pub threads: Selection,
    pub until: Option<Time>,
}

/// "No reply needed": the threads stop waiting until their visitor writes again.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Dismiss {
    pub threads: Selection,
}

/// What a snooze or a dismissal replaced on one thread.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EarlierMark {
    Snooze { id: ConversationId, until: Option<Time>, message_count: Option<u32> },
    Dismissal { id: ConversationId, message_count: Option<u32>, reminded: bool },
}

/// Undoes a snooze or a dismissal.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RestoreMarks(pub Vec<EarlierMark>);

operations! {
    ListSelected => Vec<ConversationId>,
    MarkRead => (),
    Snooze => Vec<EarlierMark>,
    Dismiss => Vec<EarlierMark>,
    RestoreMarks => (),
}
