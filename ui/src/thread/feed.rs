//! One thread, kept current, with a window on its messages that slides as a person scrolls.

use std::ops::Range;

use leptos::prelude::*;
use model::{Changed, ConversationId, Error, GetThread, Thread};

use crate::bridge::{live_when, set_if_changed};

/// How many messages a thread opens with, how many more each step brings, and how many are ever in the page.
const FIRST: u32 = 24;
const STEP: u32 = 50;
const MOST: u32 = 174;

#[derive(Clone, Copy, PartialEq)]
struct Window {
    id: ConversationId,
    /// `None` follows the end of the thread.
    before: Option<u32>,
    limit: u32,
}

#[derive(Clone, Copy)]
pub struct ThreadFeed {
    /// While `loading`, this may still be the thread before.
    pub thread: Signal<Option<Thread>>,
    pub error: Signal<Option<Error>>,
    pub loading: Signal<bool>,
    window: RwSignal<Option<Window>>,
}

/// The positions of the messages that came with `thread`.
fn loaded(thread: &Thread) -> Range<u32> {
    let start = thread.messages.first().map_or(0, |first| first.position);
    start..start + thread.messages.len() as u32
}

pub(super) fn reaches_end(thread: &Thread) -> bool {
    loaded(thread).end >= thread.summary.message_count
}

impl ThreadFeed {
    pub fn new(id: impl Fn() -> Option<ConversationId> + Send + Sync + 'static) -> Self {
        let id = Memo::new(move |_| id());
        let window = RwSignal::new(None::<Window>);
        Effect::new(move || {
            id.with(|_| ());
            set_if_changed(window, None);
        });
        let matters = move |changed: &Changed| id.get().is_some_and(|id| changed.touches_thread(id));
        let thread = live_when(matters, move || {
            let id = id.get()?;
            let own = window.get().filter(|window| window.id == id);
            Some(GetThread { id, before: own.and_then(|it| it.before), limit: Some(own.map_or(FIRST, |it| it.limit)) })
        });
        Self { thread: thread.value, error: thread.error, loading: thread.loading, window }
    }

    /// Like [`Self::new`], keeping the threads `around` at hand too, so that either shows in the very next frame.
    pub fn with_neighbours(id: Memo<Option<ConversationId>>, around: Signal<[Option<ConversationId>; 2]>) -> Self {
        let own = Self::new(move || id.get());
        let neighbours = [0, 1].map(|side| Self::new(move || around.read()[side]));
        let thread = Memo::new(move |shown: Option<&Option<Thread>>| {
            let is_wanted = |thread: &&Thread| Some(thread.summary.conversation.id) == id.get();
            let at_hand = |feed: &Self| {
                feed.thread
                    .read_untracked()
                    .as_ref()
                    .filter(is_wanted)
                    .filter(|_| !feed.loading.get_untracked())
                    .cloned()
            };
            let early = || shown?.as_ref().filter(is_wanted).cloned().or_else(|| neighbours.iter().find_map(at_hand));
            // Read even when it is not used, so that its answer is heard.
            let answer = own.thread.get();
            own.loading.get().then(early).flatten().or(answer)
        });
        Self { thread: thread.into(), ..own }
    }

    /// Slides the window to the positions that `to` makes of those now loaded and the thread's length.
    fn slide(self, to: impl FnOnce(Range<u32>, u32) -> Option<Range<u32>>) {
        let window = self.thread.read_untracked().as_ref().and_then(|thread| {
            let count = thread.summary.message_count;
            let Range { start, end } = to(loaded(thread), count)?;
            let before = Some(end).filter(|&end| end < count);
            Some(Window { id: thread.summary.conversation.id, before, limit: (end.min(count) - start).max(FIRST) })
        });
        if window.is_some() {
            set_if_changed(self.window, window);
        }
    }

    pub(super) fn load_older(self) {
        self.slide(|now, _| {
            let start = now.start.saturating_sub(STEP);
            (now.start > 0).then(|| start..now.end.min(start + MOST))
        });
    }

    pub(super) fn load_newer(self) {
        self.slide(|now, count| {
            let end = count.min(now.end + STEP);
            (now.end < count).then(|| now.start.max(end.saturating_sub(MOST))..end)
        });
    }

    pub(super) fn load_around(self, position: u32) {
        self.slide(|now, count| {
            (position < count && !now.contains(&position)).then(|| position.saturating_sub(FIRST)..position + FIRST)
        });
    }

    pub(super) fn load_latest(self) {
        self.slide(|now, count| (now.end < count).then(|| count.saturating_sub(FIRST)..count));
    }
}
