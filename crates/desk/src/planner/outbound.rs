//! The writes that are next in their threads, and what must be read before each may leave.
//!
//! Invariant: a write that could talk over somebody leaves only just after its thread was read to the end.

use std::{collections::BTreeMap, time::Duration};

use assistloop::Priority;
use model::{ConversationId, OutboxId, OutboxState, Time, WriteKind};
use store::Pending;

use super::{Backoff, Job, Roster, Stamp, Want, roster::Tracked};

/// A write that has waited this long was delayed, whatever the cause.
const PROMPT: Duration = Duration::from_secs(10);
const MESSAGES_FRESH: Duration = Duration::from_secs(4);
const FIELDS_FRESH: Duration = Duration::from_secs(30);
/// More of a bulk job than this is never on its way, so that cancelling it stops it.
const BULK_AT_ONCE: usize = 4;
/// How long before there is room for a write its thread is read.
const LEAD: Duration = Duration::from_secs(1);

#[derive(Debug, Clone)]
pub(crate) struct Head {
    pub write: Pending,
    /// When it came to the front in its present state.
    pub noticed: Stamp,
    /// The read of its thread in which nothing was found that holds it.
    pub cleared: Option<(Stamp, Stamp)>,
}

impl Head {
    pub fn is_delayed(&self, now: Time) -> bool {
        self.write.delayed || self.write.item.bulk || now.since(self.write.seen_at) > PROMPT
    }

    fn priority(&self) -> Priority {
        if self.write.item.bulk { Priority::Background } else { Priority::Urgent }
    }

    /// Taking a thread over or reopening it buries nothing.
    fn needs_look(&self) -> bool {
        !matches!(self.write.item.kind, WriteKind::TakeOver | WriteKind::Reopen)
    }

    /// A person has just said to send it, and its thread cannot be read. What may have arrived is never sent unseen.
    fn is_forced(&self, thread: &Tracked, now: Time) -> bool {
        let approved = self.write.seen_at > self.write.item.queued_at && now.since(self.write.seen_at) <= PROMPT;
        approved && !self.write.doubted && thread.failed(2).is_some()
    }

    /// Whether its thread has been unreadable for so long, about three minutes, that a person should decide.
    pub fn is_stranded(&self, thread: &Tracked, now: Time) -> bool {
        let looking = self.write.item.state == OutboxState::Queued && self.needs_look() && !self.is_forced(thread, now);
        looking && thread.failed(17).is_some()
    }

    fn lacks_fields(&self, thread: &Tracked, now: Time) -> bool {
        let needed = self.is_delayed(now) && matches!(self.write.item.kind, WriteKind::Reply | WriteKind::HandBack);
        needed && (thread.seen.tick < self.noticed.tick || now.since(thread.seen.at) > FIELDS_FRESH)
    }

    fn lacks_messages(&self, thread: &Tracked, now: Time) -> bool {
        thread.polled.tick < self.noticed.tick || now.since(thread.polled.at) > MESSAGES_FRESH
    }

    /// Whether its thread has been read, and it has not yet been judged on that reading.
    pub fn awaits_judgement(&self, thread: &Tracked, now: Time) -> bool {
        self.write.item.state == OutboxState::Queued
            && self.needs_look()
            && !self.lacks_fields(thread, now)
            && !self.lacks_messages(thread, now)
            && self.cleared != Some((thread.seen, thread.polled))
    }

    fn want(&self, thread: Option<&Tracked>, may_write_at: Time, now: Time) -> Option<Want> {
        let (item, priority) = (&self.write.item, self.priority());
        let look = may_write_at - LEAD;
        let get = Want { job: Job::Get(item.conversation), priority, due: look };
        let Some(thread) = thread else { return Some(get) };
        if item.state == OutboxState::Unconfirmed {
            let every = (now.since(self.noticed.at) / 4).clamp(Duration::from_secs(1), Duration::from_secs(60));
            let due = if thread.polled.tick < self.noticed.tick { now } else { thread.polled.at + every };
            return thread.poll(Priority::Attended, due);
        }
        let send = Want { job: Job::Write(item.id), priority, due: may_write_at };
        if !self.needs_look() || self.is_forced(thread, now) {
            Some(send)
        } else if self.lacks_fields(thread, now) {
            Some(get)
        } else if self.lacks_messages(thread, now) {
            thread.poll(priority, look)
        } else {
            (self.cleared == Some((thread.seen, thread.polled))).then_some(send)
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Outbound {
    heads: BTreeMap<OutboxId, Head>,
    under_way: BTreeMap<OutboxId, Pending>,
    backoff: BTreeMap<OutboxId, Backoff>,
}

impl Outbound {
    /// Takes in the outbox as it now stands.
    pub fn load(&mut self, writes: Vec<Pending>, now: Stamp) {
        let mut before = std::mem::take(&mut self.heads);
        for write in writes {
            let same = |head: &Head| (head.write.item.state, head.write.seen_at) == (write.item.state, write.seen_at);
            let noticed = before.remove(&write.item.id).filter(same).map_or(now, |head| head.noticed);
            self.heads.insert(write.item.id, Head { write, noticed, cleared: None });
        }
    }

    pub fn heads_mut(&mut self) -> impl Iterator<Item = &mut Head> {
        self.heads.values_mut()
    }

    pub fn is_queued_on(&self, id: ConversationId) -> bool {
        self.heads.values().any(|head| head.write.item.conversation == id && !head.write.delayed)
    }

    pub fn wants(
        &self,
        roster: &Roster,
        write_ready: impl Fn(Priority) -> Time,
        now: Time,
    ) -> impl Iterator<Item = Want> {
        let room_for_bulk = self.under_way.len() < BULK_AT_ONCE;
        let bulk_last = [false, true]
            .into_iter()
            .flat_map(|bulk| self.heads.values().filter(move |head| head.write.item.bulk == bulk));
        bulk_last.filter(move |head| room_for_bulk || !head.write.item.bulk).filter_map(move |head| {
            let retry_at = self.backoff.get(&head.write.item.id).map_or(now, |backoff| backoff.until);
            head.want(roster.get(head.write.item.conversation), write_ready(head.priority()).max(retry_at), now)
        })
    }

    pub fn begin(&mut self, id: OutboxId) {
        self.under_way.extend(self.heads.remove(&id).map(|head| (id, head.write)));
    }

    pub fn leaving(&self, id: OutboxId) -> Option<&Pending> {
        self.under_way.get(&id)
    }

    /// Gives the write back. One that is to be tried again waits longer each time.
    pub fn land(&mut self, id: OutboxId, again: bool, now: Time) -> Option<Pending> {
        if again {
            self.backoff.entry(id).or_default().fail(now);
        } else {
            self.backoff.remove(&id);
        }
        self.under_way.remove(&id)
    }

    pub fn retry(&mut self) {
        self.backoff.clear();
    }

    pub fn is_sending(&self) -> bool {
        !self.under_way.is_empty()
    }

    /// Whether any write may still be sent, or any unconfirmed reply has not been looked for since `asked`.
    pub fn has_work(&self, roster: &Roster, asked: Stamp) -> bool {
        self.is_sending()
            || self.heads.values().any(|head| {
                let looked = |thread: &Tracked| thread.polled.tick > asked.tick.max(head.noticed.tick);
                head.write.item.state == OutboxState::Queued
                    || !roster.get(head.write.item.conversation).is_some_and(looked)
            })
    }
}
