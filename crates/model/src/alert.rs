//! Telling a person that they are needed.

use serde::{Deserialize, Serialize};

use crate::{ConversationId, Time, notices};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AlertKind {
    Handoff,
    /// The visitor wrote again after a human's reply.
    FollowUp,
    /// The wait has turned red.
    Overdue,
    /// A snooze has ended.
    Woke,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AlertedThread {
    pub conversation: ConversationId,
    pub kind: AlertKind,
    /// The visitor's own text, on one line each: escape it where markup is read.
    pub visitor: String,
    pub preview: String,
}

/// One notification. It is given once, whichever process found it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alert {
    pub at: Time,
    /// These threads were found already waiting, at a start or on waking.
    pub summary: bool,
    /// Never empty, and one alone unless this is a summary.
    pub threads: Vec<AlertedThread>,
}

impl Alert {
    pub fn title(&self) -> String {
        match self.threads.as_slice() {
            [_] if self.summary => "1 conversation needs a human".into(),
            [only] => match only.kind {
                AlertKind::Handoff => "New handoff",
                AlertKind::FollowUp => "A visitor replied",
                AlertKind::Overdue => "Still waiting",
                AlertKind::Woke => "Back from snooze",
            }
            .into(),
            several => format!("{} conversations need a human", several.len()),
        }
    }
}

notices!(Alert);
