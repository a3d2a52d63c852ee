//! How a thread will stand once its queued writes have gone.

use serde::{Deserialize, Serialize};

use crate::{Conversation, Mode, OutboxItem, WriteKind, operations};

/// What a thread's buttons go by, so that they are right offline too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Expected {
    pub open: bool,
    pub with_human: bool,
}

impl Expected {
    /// `writes` are the thread's own, oldest first. Those behind one that needs a person may never go.
    pub fn of<'a>(conversation: &Conversation, writes: impl IntoIterator<Item = &'a OutboxItem>) -> Self {
        let now = Self { open: conversation.is_open(), with_human: conversation.response_mode == Mode::Human };
        writes.into_iter().take_while(|write| !write.state.needs_a_person()).fold(now, |it, write| it.after(write.kind))
    }

    fn after(self, kind: WriteKind) -> Self {
        match kind {
            WriteKind::Close => Self { open: false, ..self },
            WriteKind::Reopen => Self { open: true, ..self },
            WriteKind::Reply | WriteKind::TakeOver => Self { with_human: true, ..self },
            WriteKind::HandBack => Self { with_human: false, ..self },
            WriteKind::Delete => self,
        }
    }

    /// Whether this write would do anything. The server refuses a change of mode on a closed thread.
    pub fn takes(self, kind: WriteKind) -> bool {
        match kind {
            WriteKind::Reply | WriteKind::Delete => true,
            WriteKind::Close | WriteKind::Reopen => self.after(kind) != self,
            WriteKind::TakeOver | WriteKind::HandBack => self.open && self.after(kind) != self,
        }
    }
}

/// The unsent writes that a list marks, oldest first: all but those that wait their turn in a bulk job.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListMarkedWrites;

/// The unsent writes whose thread has been erased, so that no list leads to them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListStrandedWrites;

operations! {
    ListMarkedWrites => Vec<OutboxItem>,
    ListStrandedWrites => Vec<OutboxItem>,
}

#[cfg(test)]
mod tests {
    use super::{super::template::tests::with_visitor, *};
    use crate::{OutboxId, OutboxState, Time};

    #[test]
    fn queued_writes_count_unless_one_ahead_is_stuck() {
        let thread = with_visitor(None, None);
        let write = |kind, state| OutboxItem {
            id: OutboxId(1),
            conversation: thread.id,
            kind,
            content: None,
            state,
            reason: None,
            request_id: None,
            queued_at: Time::default(),
            bulk: false,
            message: None,
        };
        let close = write(WriteKind::Close, OutboxState::Queued);
        let closing = Expected::of(&thread, [&close]);
        assert!(
            closing.takes(WriteKind::Reopen) && !closing.takes(WriteKind::Close) && !closing.takes(WriteKind::HandBack)
        );
        assert!(Expected::of(&thread, [&write(WriteKind::Reply, OutboxState::Failed), &close]).open);
    }
}
