//! An alert in words, and where a click on it leads. The toast and the system's notification share both.

use serde::{Deserialize, Serialize};

use crate::{Alert, ConversationId, WorkspaceName, notices};

const NAMES_IN_A_SUMMARY: usize = 3;

/// Asks the window to show a thread, or with none the queue of those who wait.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShowThread {
    pub workspace: WorkspaceName,
    pub thread: Option<ConversationId>,
}

notices!(ShowThread);

/// Plain text: escape it where markup is read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Announcement {
    pub title: String,
    pub body: String,
    pub leads_to: ShowThread,
}

impl Announcement {
    /// The title names the workspace only if asked to, since most desks have just one.
    pub fn new(alert: &Alert, workspace: &WorkspaceName, name_workspace: bool) -> Self {
        let (body, thread) = match alert.threads.as_slice() {
            [only] if only.preview.is_empty() => (only.visitor.clone(), Some(only.conversation)),
            [only] => (format!("{}: {}", only.visitor, only.preview), Some(only.conversation)),
            several => {
                let names: Vec<_> = several.iter().take(NAMES_IN_A_SUMMARY).map(|thread| &*thread.visitor).collect();
                let others = several.len() - names.len();
                (names.join(", ") + &if others > 0 { format!(" and {others} more") } else { String::new() }, None)
            }
        };
        let title = if name_workspace { format!("{} · {workspace}", alert.title()) } else { alert.title() };
        Self { title, body, leads_to: ShowThread { workspace: workspace.clone(), thread } }
    }

    /// With nothing that a visitor wrote, their name included.
    pub fn without_text(self) -> Self {
        Self { body: "Open Loopdesk to read it.".into(), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{AlertKind, AlertedThread, Time};

    fn announce(visitors: &[&str]) -> Announcement {
        let thread = |visitor: &&str| AlertedThread {
            conversation: "3f1a9c2e-8b4d-4e6a-9c1f-2a3b4c5d6e7f".parse().unwrap(),
            kind: AlertKind::Handoff,
            visitor: visitor.to_string(),
            preview: "Where is it?".into(),
        };
        let alert =
            Alert { at: Time::default(), summary: visitors.len() > 1, threads: visitors.iter().map(thread).collect() };
        Announcement::new(&alert, &WorkspaceName::sandbox(), true)
    }

    #[test]
    fn one_thread_is_quoted_and_opened() {
        let one = announce(&["Ada"]);
        assert_eq!((&*one.title, &*one.body), ("New handoff · Sandbox", "Ada: Where is it?"));
        assert!(one.leads_to.thread.is_some());
    }

    #[test]
    fn a_summary_names_a_few_and_opens_the_queue() {
        assert_eq!(announce(&["A", "B"]).body, "A, B");
        let many = announce(&["A", "B", "C", "D", "E"]);
        assert_eq!((&*many.body, many.leads_to.thread), ("A, B, C and 2 more", None));
    }
}
