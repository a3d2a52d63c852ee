//! Choosing the next request.
//!
//! Invariant: the choice is a pure function of what is known, the budget and the time. Nothing here does I/O.

mod census;
mod errand;
mod health;
mod outbound;
mod reads;
mod roster;
mod rounds;
mod scan;

use std::{collections::BTreeMap, time::Duration};

use assistloop::{Budget, Ledger, Paging, Priority};
use model::{ConversationId, OutboxId, Time};
use store::WishId;

pub(crate) use self::{
    errand::{Errand, Standing as ErrandStanding, Task},
    health::{Backoff, Health, is_standing_refusal},
    outbound::Outbound,
    roster::Roster,
    scan::{List, Part},
};
use self::{reads::Reads, rounds::Rounds};

const VIEW_EVERY: Duration = Duration::from_secs(1);
/// How many polls may be under way before background ones wait, and before all do.
const BACKGROUND_POLLS: usize = 16;
const ALL_POLLS: usize = 32;

/// The order of events on this desk. Clocks tie and jump; this does not.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tick(u64);

/// When something happened.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub tick: Tick,
    pub at: Time,
}

impl Stamp {
    /// How fresh the answer to a request sent at this stamp is. One that waited out a sleep is as old as the sleep.
    pub fn answered(self, now: Time) -> Self {
        Self { at: now.min(self.at + assistloop::TIMEOUT), ..self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Job {
    List(List, Part, Paging),
    Get(ConversationId),
    Poll(ConversationId),
    Write(OutboxId),
}

impl Job {
    pub fn budget(self) -> Budget {
        match self {
            Self::List(..) | Self::Get(_) => Budget::Read,
            Self::Poll(_) => Budget::Polling,
            Self::Write(_) => Budget::Write,
        }
    }
}

/// A request that is worth making from `due` on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Want {
    pub job: Job,
    pub priority: Priority,
    pub due: Time,
}

#[derive(Default)]
pub(crate) struct Planner {
    tick: Tick,
    pub roster: Roster,
    pub reads: Reads,
    pub rounds: Rounds,
    pub health: Health,
    pub outbound: Outbound,
    pub errands: BTreeMap<WishId, Errand>,
    /// Since when somebody has been watching, with no sleep or long outage between.
    pub session: Option<Stamp>,
    /// The threads on a screen.
    pub viewed: Vec<ConversationId>,
    /// Closed threads older than this keep their messages on the server.
    pub horizon: Option<Time>,
    pub polls_under_way: usize,
}

impl Planner {
    pub fn stamp(&mut self, at: Time) -> Stamp {
        self.tick.0 += 1;
        Stamp { tick: self.tick, at }
    }

    /// The request to make now, or else the time at which to ask again.
    pub fn next(&self, ledger: &Ledger, now: Time) -> Result<Want, Time> {
        let writes = self.outbound.wants(&self.roster, self.write_ready(ledger, now), now).map(|want| match want.job {
            Job::Get(id) => self.reads.get(id, want.priority, want.due),
            _ => want,
        });
        let wants = writes.chain(self.read_wants(now)).chain(self.poll_wants(now));
        let mut wake = now + VIEW_EVERY;
        for want in wants {
            let budget = want.job.budget();
            let ready = want.due.max(self.health.ready_at(budget, want.priority)).max(ledger.ready_at(
                budget,
                want.priority,
                now,
            ));
            if ready > now {
                wake = wake.min(ready);
            } else if self.has_room(&want) {
                return Ok(want);
            }
        }
        Err(wake)
    }

    /// Notes that a request has left.
    pub fn begin(&mut self, want: &Want, now: Time) -> Stamp {
        let stamp = self.stamp(now);
        match want.job {
            Job::List(..) | Job::Get(_) => self.reads.begin(want, self.roster.arrivals, now),
            Job::Poll(id) => {
                self.polls_under_way += 1;
                if let Some(thread) = self.roster.get_mut(id) {
                    self.rounds.begin(thread, want.priority, now);
                    (thread.polling, thread.poll_sent_at) = (true, now);
                }
            }
            Job::Write(id) => self.outbound.begin(id),
        }
        stamp
    }

    fn has_room(&self, want: &Want) -> bool {
        let most = if want.priority == Priority::Urgent { ALL_POLLS } else { BACKGROUND_POLLS };
        match want.job {
            Job::Poll(_) => self.polls_under_way < most,
            Job::Get(id) => self.reads.may_get(id),
            _ => true,
        }
    }

    fn write_ready(&self, ledger: &Ledger, now: Time) -> impl Fn(Priority) -> Time {
        move |priority| ledger.ready_at(Budget::Write, priority, now).max(self.health.ready_at(Budget::Write, priority))
    }

    fn poll_wants(&self, now: Time) -> impl Iterator<Item = Want> {
        let asked = self.roster.asked().filter_map(move |thread| thread.poll(Priority::Urgent, now));
        let viewed = self.viewed.iter().filter_map(|&id| self.roster.get(id));
        let viewed =
            viewed.filter_map(move |thread| thread.poll(Priority::Attended, thread.next_view(VIEW_EVERY, now)));
        let round = self.rounds.want(&self.roster, !self.viewed.is_empty(), now);
        let starved = round.filter(|want| want.priority == Priority::Attended);
        asked.chain(starved).chain(viewed).chain(round)
    }
}
