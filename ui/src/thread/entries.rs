//! Lays a thread out: messages in the server's order, with notes and dividers between them.

use std::hash::{DefaultHasher, Hash, Hasher};

use model::{Thread, ThreadMessage, Time, review::Note};

use super::feed::reaches_end;
use crate::format;

#[derive(Clone, PartialEq)]
pub enum Entry {
    Day(Time),
    Unread,
    /// It follows the message at this position and time.
    Handoff(u32, Time),
    Message(ThreadMessage, ActionState),
    Note(Note),
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum ActionState {
    Waiting,
    Answered,
    Unknown,
}

impl Entry {
    /// It differs whenever the entry would be drawn differently, so that an entry is drawn once and never patched.
    pub fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        std::mem::discriminant(self).hash(&mut hasher);
        match self {
            Self::Day(time) => time.hash(&mut hasher),
            Self::Unread => {}
            Self::Handoff(position, _) => position.hash(&mut hasher),
            Self::Message(ThreadMessage { position, message }, state) => {
                (position, message.id, &message.content, &message.action, state).hash(&mut hasher);
            }
            Self::Note(note) => (note.id, &note.text).hash(&mut hasher),
        }
        hasher.finish()
    }
}

#[derive(Default)]
struct Layout {
    entries: Vec<Entry>,
    day: Option<jiff::civil::Date>,
}

impl Layout {
    /// Times may run backwards in the server's order; days never do.
    fn reach(&mut self, time: Time) {
        let day = Some(format::local(time).date());
        if day > self.day {
            self.day = day;
            self.entries.push(Entry::Day(time));
        }
    }

    fn note(&mut self, note: &Note) {
        self.reach(note.created_at);
        self.entries.push(Entry::Note(note.clone()));
    }
}

/// A note stands at its time, or under the message that it is pinned to.
pub fn entries(thread: &Thread, notes: &[Note], first_unread: Option<u32>) -> Vec<Entry> {
    let mut layout = Layout::default();
    let cut_off = thread.messages.first().filter(|first| first.position > 0).map(|first| first.message.created_at);
    let mut loose = notes.iter().filter(|note| note.message.is_none() && Some(note.created_at) >= cut_off).peekable();
    for stored @ ThreadMessage { position, message } in &thread.messages {
        while let Some(note) = loose.next_if(|note| note.created_at < message.created_at) {
            layout.note(note);
        }
        layout.reach(message.created_at);
        layout.entries.extend((first_unread == Some(*position) && *position > 0).then_some(Entry::Unread));
        let state = match message.action_required {
            _ if thread.answered_actions.contains(&message.id) => ActionState::Answered,
            true if thread.summary.conversation.is_open() => ActionState::Waiting,
            _ => ActionState::Unknown,
        };
        layout.entries.push(Entry::Message(stored.clone(), state));
        layout.entries.extend(notes.iter().filter(|note| note.message == Some(message.id)).cloned().map(Entry::Note));
        layout
            .entries
            .extend(thread.handoffs.contains(position).then_some(Entry::Handoff(*position, message.created_at)));
    }
    if reaches_end(thread) {
        loose.for_each(|note| layout.note(note));
    }
    layout.entries
}
