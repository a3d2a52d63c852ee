//! What a manager does to the open thread, or to the ticked ones, and how each is undone.

use leptos::prelude::*;
use model::{
    Budget, ConversationId, Dismiss, EraseDeleted, MarkRead, Operation, OutboxId, QueueBulk, QueueWrite, RestoreMarks,
    Selection, Snooze, ThreadSummary, Time, UndoWrites, WriteKind, visitor_label,
};

use super::{
    picks::Targets,
    state::{Asking, Inbox, seen},
    views::{WAITING, WITH_A_HUMAN},
};
use crate::{
    app::app,
    format,
    parts::{confirm, toast, undo_toast},
};

impl Inbox {
    pub fn targets(self) -> Option<Targets> {
        if self.picks.any.get() {
            return self.picks.targets();
        }
        let thread = self.current.get().filter(|thread| thread.deleted_at.is_none())?;
        Some(Targets { threads: Selection::Ids(vec![thread.conversation.id]), count: 1, open: Some(thread) })
    }

    /// Whether the open thread takes this write.
    pub fn can(self, kind: WriteKind) -> bool {
        self.blocked().is_none() && self.expected.get().is_some_and(|expected| expected.takes(kind))
    }

    /// Writes to the ticked threads, or with none, to the open one.
    pub fn write(self, kind: WriteKind) {
        match self.picks.targets() {
            Some(targets) => self.write_many(kind, targets),
            None if self.picks.any.get() => {}
            None => self.write_open(kind),
        }
    }

    pub fn write_open(self, kind: WriteKind) {
        let Some(thread) = self.current.get().filter(|_| self.can(kind)) else { return };
        self.write_to(&thread, kind, seen(&thread));
        let in_queue = matches!(self.query.read().as_str(), WAITING | WITH_A_HUMAN);
        if kind == WriteKind::Close || kind == WriteKind::HandBack && in_queue {
            self.advance();
        }
    }

    pub fn write_to(self, thread: &ThreadSummary, kind: WriteKind, seen: Option<u32>) {
        let (id, name) = (thread.conversation.id, visitor_label(&thread.conversation));
        self.rows.release();
        self.task.run(QueueWrite { id, kind, seen }, move |item| {
            if matches!(kind, WriteKind::Close | WriteKind::HandBack) {
                self.offer_undo(format!("{}: {name}", doing(kind)), UndoWrites { items: vec![item.id] }, Some(id));
            }
        });
    }

    fn write_many(self, kind: WriteKind, targets: Targets) {
        let queue = move |threads: Selection| {
            self.picks.clear();
            self.task.run(QueueBulk { threads, kind }, move |items: Vec<OutboxId>| match items.len() {
                0 => toast("Nothing to change"),
                count => {
                    let text = format!("{}: {}", doing(kind), format::count(count, "conversation"));
                    self.offer_undo(text, UndoWrites { items }, None);
                }
            });
        };
        if self.picks.has_unseen() {
            let pace = match targets.count.div_ceil(Budget::Write.documented_limit() as usize) {
                ..=1 => String::new(),
                minutes => {
                    format!(" At AssistLoop’s limit that can take {minutes} minutes; your own replies go first.")
                }
            };
            let body = format!("This applies to the {} that you selected.{pace}", targets.described());
            confirm(format!("{}?", kind.label()), body, kind.label(), move || queue(targets.threads.clone()));
        } else {
            queue(targets.threads);
        }
    }

    /// The undo may run after the inbox has gone, which `Task` allows for.
    fn offer_undo<O: Operation + Clone>(self, text: String, undo: O, reopen: Option<ConversationId>) {
        undo_toast(text, move || self.task.run(undo.clone(), move |_| _ = reopen.map(|id| self.open(id))));
    }

    /// Leaves what has just been dealt with. Gives its name, and the thread to come back to on undo.
    fn leave(self, targets: &Targets) -> (impl FnOnce(usize) -> String + use<>, Option<ConversationId>) {
        let open = targets.open.as_ref().map(|thread| &thread.conversation);
        let name = open.map(visitor_label);
        self.rows.release();
        match open {
            Some(thread) if self.selected.get_untracked() == Some(thread.id) => untrack(|| self.advance()),
            Some(_) => {}
            None => self.picks.clear(),
        }
        (|count| name.unwrap_or_else(|| format::count(count, "conversation")), open.map(|thread| thread.id))
    }

    pub fn ask_snooze(self) {
        self.asking.set(self.targets().map(Asking::Snooze));
    }

    pub fn ask_tag(self) {
        self.asking.set(self.targets().map(Asking::Tag));
    }

    pub fn snooze(self, targets: Targets, until: Time) {
        let (named, reopen) = self.leave(&targets);
        self.task.run(Snooze { threads: targets.threads, until: Some(until) }, move |earlier| {
            let text = format!("Snoozed until {}: {}", snooze_label(until), named(earlier.len()));
            self.offer_undo(text, RestoreMarks(earlier), reopen);
        });
    }

    pub fn wake(self, threads: Selection) {
        self.picks.clear();
        self.task.run(Snooze { threads, until: None }, drop);
    }

    pub fn dismiss(self) {
        let Some(targets) = self.targets() else { return };
        let (named, reopen) = self.leave(&targets);
        self.task.run(Dismiss { threads: targets.threads }, move |earlier| {
            let text = format!("No reply needed: {}", named(earlier.len()));
            self.offer_undo(text, RestoreMarks(earlier), reopen);
        });
    }

    pub fn mark_unread(self) {
        let Some(id) = self.selected.get() else { return };
        self.left_unread.set(Some(id));
        self.task.run(MarkRead { id, count: 0 }, drop);
    }

    pub fn ask_delete(self) {
        let Some(thread) = self.current.get() else { return };
        let body = format!(
            "The conversation with {} is deleted from AssistLoop for everyone, and cannot be restored. \
             A copy stays under Deleted on this computer for 30 days.",
            visitor_label(&thread.conversation)
        );
        confirm("Delete this conversation?", body, "Delete", move || {
            self.write_to(&thread, WriteKind::Delete, seen(&thread));
            if self.selected.get_untracked() == Some(thread.conversation.id) {
                untrack(|| self.advance());
            }
        });
    }

    /// With no thread, erases every deleted one.
    pub fn ask_erase(self, id: Option<ConversationId>) {
        let title = if id.is_some() { "Erase this conversation?" } else { "Erase every deleted conversation?" };
        confirm(title, "The last copy of its messages is removed from this computer.", "Erase", move || {
            self.task.run(EraseDeleted { ids: id.into_iter().collect() }, move |_| self.deselect());
        });
    }
}

/// A write is only queued when it is announced, so it is not yet said to be done.
pub fn doing(kind: WriteKind) -> &'static str {
    match kind {
        WriteKind::Reply => "Sending",
        WriteKind::Close => "Closing",
        WriteKind::Reopen => "Reopening",
        WriteKind::TakeOver => "Taking over",
        WriteKind::HandBack => "Handing back",
        WriteKind::Delete => "Deleting",
    }
}

pub fn snooze_label(until: Time) -> String {
    format::moment_exactly(until, app().now.get_untracked())
}
