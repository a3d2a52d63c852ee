//! What this desk knows of each thread, and how fresh that is.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use assistloop::{ApiError, ApiErrorKind, MAX_PER_PAGE, Paging, Priority};
use model::{ConversationId, Time};
use store::Standing;

use super::{Backoff, Job, Stamp, Tick, Want};

/// How often an earlier page that holds a pending action is read again.
const REVISIT_ACTIONS: Duration = Duration::from_secs(300);

#[derive(Debug, Clone)]
pub(crate) struct Tracked {
    pub standing: Standing,
    /// The latest request that showed its fields, and when the answer came.
    pub seen: Stamp,
    /// An answer requested before this may be older than the cache.
    pub settled: Tick,
    /// The latest request that showed the end of its messages, and when the answer came.
    pub polled: Stamp,
    /// When the answer to this desk's latest write came.
    pub written: Tick,
    /// Where to go on reading, in the middle of a long thread.
    pub resume: Option<u32>,
    pub actions_read_at: Time,
    pub polling: bool,
    pub poll_sent_at: Time,
    pub backoff: Backoff,
    /// How many polls in a row the server has been reached for and has failed, and how the last one did.
    pub failures: Option<(u32, Box<ApiError>)>,
    /// It was with a human when watching began, and has not been read since.
    pub backlog: bool,
    /// When it was seen passing to a human, if that happened before this desk's eyes.
    pub with_human_since: Option<Tick>,
}

impl Tracked {
    pub fn fail(&mut self, error: &ApiError, now: Time) {
        self.backoff.fail(now);
        if !matches!(error.kind, ApiErrorKind::Unreachable | ApiErrorKind::RateLimited { .. }) {
            self.failures = Some((self.failures.as_ref().map_or(1, |(count, _)| count + 1), error.clone().into()));
        }
        self.backlog &= !self.is_unreadable();
    }

    pub fn forgive(&mut self) {
        (self.backoff, self.failures) = Default::default();
    }

    /// Why its messages could not be read, if that has happened so many times in a row.
    pub fn failed(&self, times: u32) -> Option<&ApiError> {
        self.failures.as_ref().filter(|(count, _)| *count >= times).map(|(_, error)| &**error)
    }

    /// Whether alerts should stop waiting for its messages.
    pub fn is_unreadable(&self) -> bool {
        self.failed(3).is_some()
    }

    pub fn poll(&self, priority: Priority, due: Time) -> Option<Want> {
        (!self.polling).then(|| Want { job: Job::Poll(self.standing.id), priority, due: due.max(self.backoff.until) })
    }

    pub fn next_view(&self, every: Duration, now: Time) -> Time {
        if self.standing.stale { now } else { self.poll_sent_at + every }
    }

    /// The page to read: the last one known, or now and then one with an action that may have been answered.
    pub fn page(&self, size: Option<u32>, priority: Priority, now: Time) -> Paging {
        let last = self.standing.message_count.saturating_sub(1);
        let revisit = priority <= Priority::Background && now.since(self.actions_read_at) > REVISIT_ACTIONS;
        let position = self.resume.or(self.standing.pending_action.filter(|_| revisit)).unwrap_or(last);
        Paging::holding(position, size.unwrap_or(MAX_PER_PAGE))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Roster {
    /// Apart, since most are closed and what is done each second concerns only the open ones.
    open: BTreeMap<ConversationId, Tracked>,
    closed: BTreeMap<ConversationId, Tracked>,
    /// How many times a thread was found to have come to a human.
    pub arrivals: u64,
    /// How many threads have never had their messages read.
    pub unread: u32,
    /// Threads whose messages somebody is waiting for, each with the moment that the read must come after.
    asked: BTreeMap<ConversationId, Tick>,
    /// Threads that a list should have shown and did not. Only their own fields can settle why.
    pub doubted: BTreeSet<ConversationId>,
    /// Threads found deleted, and when: a list requested earlier may still show them.
    deleted: BTreeMap<ConversationId, Tick>,
    backlog_from: Tick,
    /// The size of the pages of messages that the server gives, which may be less than was asked for.
    pub page_size: Option<u32>,
    /// Some thread has become stale since the rounds were last drawn up.
    pub stirred: bool,
}

impl Roster {
    pub fn get(&self, id: ConversationId) -> Option<&Tracked> {
        self.open.get(&id).or_else(|| self.closed.get(&id))
    }

    pub fn get_mut(&mut self, id: ConversationId) -> Option<&mut Tracked> {
        self.open.get_mut(&id).or_else(|| self.closed.get_mut(&id))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Tracked> + Clone {
        self.among(true)
    }

    /// The open threads and, if asked for, the closed ones.
    pub fn among(&self, closed_too: bool) -> impl Iterator<Item = &Tracked> + Clone {
        self.open.values().chain(self.closed.values().take(if closed_too { usize::MAX } else { 0 }))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Tracked> {
        self.open.values_mut().chain(self.closed.values_mut())
    }

    pub fn len(&self) -> usize {
        self.open.len() + self.closed.len()
    }

    pub fn put(&mut self, standing: Standing, now: Time) {
        self.stirred |= standing.stale;
        let known = self.take(standing.id);
        self.arrivals +=
            u64::from(standing.with_human && !known.as_ref().is_some_and(|known| known.standing.with_human));
        self.unread += u32::from(standing.fetched_at.is_none());
        let mut thread = known.unwrap_or_else(|| Tracked {
            standing,
            seen: Stamp::default(),
            settled: Tick::default(),
            polled: Stamp { at: standing.fetched_at.unwrap_or_default().min(now), ..Stamp::default() },
            written: Tick::default(),
            resume: None,
            actions_read_at: Time::default(),
            polling: false,
            poll_sent_at: Time::default(),
            backoff: Backoff::default(),
            failures: None,
            backlog: false,
            with_human_since: None,
        });
        thread.standing = standing;
        thread.backlog &= standing.with_human;
        let threads = if standing.open { &mut self.open } else { &mut self.closed };
        threads.insert(standing.id, thread);
    }

    fn take(&mut self, id: ConversationId) -> Option<Tracked> {
        let thread = self.open.remove(&id).or_else(|| self.closed.remove(&id))?;
        self.unread -= u32::from(thread.standing.fetched_at.is_none());
        Some(thread)
    }

    pub fn remove(&mut self, id: ConversationId) {
        self.take(id);
        self.asked.remove(&id);
        self.doubted.remove(&id);
    }

    pub fn delete(&mut self, id: ConversationId, now: Tick) {
        self.remove(id);
        self.deleted.insert(id, now);
    }

    pub fn was_deleted_after(&self, id: ConversationId, sent: Tick) -> bool {
        self.deleted.get(&id).is_some_and(|&deleted| sent < deleted)
    }

    /// Makes a backlog of the threads with a human, until each is read by a request made after `now`.
    pub fn begin_backlog(&mut self, now: Tick) {
        (self.backlog_from, self.stirred) = (now, true);
        self.iter_mut().for_each(|thread| thread.backlog = thread.standing.with_human);
    }

    /// Has a thread's messages read ahead of all else, by a request made after `after`.
    pub fn ask(&mut self, id: ConversationId, after: Tick) {
        self.asked.insert(id, after);
    }

    pub fn asked(&self) -> impl Iterator<Item = &Tracked> {
        self.asked.keys().filter_map(|&id| self.get(id))
    }

    /// Notes that a thread has been read to its end.
    pub fn polled(&mut self, id: ConversationId, polled: Stamp) {
        let predates_backlog = polled.tick < self.backlog_from;
        let Some(thread) = self.get_mut(id) else { return };
        thread.polled = polled;
        thread.backlog &= thread.standing.stale || predates_backlog;
        if !thread.standing.flipped && self.asked.get(&id).is_some_and(|&after| after < polled.tick) {
            self.asked.remove(&id);
        }
    }
}
