//! Whose messages to poll when nobody is waiting for any in particular.
//!
//! Invariant: no lane starves another. Threads with a human take two turns in three at most while others wait.

use std::time::Duration;

use assistloop::Priority;
use model::{ConversationId, Time};

use super::{Planner, Roster, Want, roster::Tracked};

const REDRAW_EVERY: Duration = Duration::from_secs(1);
const LANE_LENGTH: usize = 512;
const SWEEP_EVERY: Duration = Duration::from_secs(10);
/// Screens on other desks can use up all the room below them; after this long a round's poll goes beside theirs.
const STARVED: Duration = Duration::from_secs(4);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Lane {
    Human,
    /// New threads, and those that show a sign of change.
    Changed,
    Open,
    /// What a one-off sync needs, and history.
    History,
    /// Closed threads, which can change with no sign.
    Sweep,
}

/// The order in which the lanes below `Human` share their turns.
const LOWER: [Lane; 8] = {
    use Lane::*;
    [Changed, History, Open, Changed, History, Changed, Open, Sweep]
};

#[derive(Debug, Default)]
pub(crate) struct Rounds {
    /// Each with its most pressing thread last.
    lanes: [Vec<ConversationId>; 5],
    cut_short: [bool; 5],
    drawn_at: Time,
    wholly_drawn_at: Time,
    human_turns: u8,
    /// How many turns in a row have gone to threads with a human that are no backlog.
    turns_past_backlog: u8,
    lower_turn: usize,
    sent_at: Time,
    swept_at: Time,
    /// The longest that an open thread is meant to go between polls, and how many there are.
    pub longest_interval: Duration,
    pub open_threads: u32,
}

impl Rounds {
    fn order(&self) -> impl Iterator<Item = (Lane, usize)> {
        let lower = (0..LOWER.len()).map(|step| (self.lower_turn + step) % LOWER.len()).map(|turn| (LOWER[turn], turn));
        let human = Some((Lane::Human, 0));
        human.filter(|_| self.human_turns < 2).into_iter().chain(lower).chain(human)
    }

    pub fn want(&self, roster: &Roster, viewing: bool, now: Time) -> Option<Want> {
        let priority =
            if viewing && now.since(self.sent_at) > STARVED { Priority::Attended } else { Priority::Background };
        self.order().filter(|&(lane, _)| lane != Lane::Sweep || now >= self.swept_at + SWEEP_EVERY).find_map(
            |(lane, _)| {
                let threads = self.lanes[lane as usize].iter().rev().filter_map(|&id| roster.get(id));
                threads.filter_map(|thread| thread.poll(priority, now)).find(|want| want.due <= now)
            },
        )
    }

    pub fn begin(&mut self, thread: &Tracked, priority: Priority, now: Time) {
        let id = thread.standing.id;
        let place = |lane: Lane| self.lanes[lane as usize].iter().rposition(|&queued| queued == id);
        let Some((lane, turn, at)) = self.order().find_map(|(lane, turn)| Some((lane, turn, place(lane)?))) else {
            return;
        };
        self.lanes[lane as usize].remove(at);
        if priority == Priority::Urgent {
            return;
        }
        self.sent_at = now;
        match lane {
            Lane::Human => {
                self.human_turns = self.human_turns.saturating_add(1);
                self.turns_past_backlog = if thread.backlog { 0 } else { self.turns_past_backlog.saturating_add(1) };
            }
            _ => (self.human_turns, self.lower_turn) = (0, turn + 1),
        }
        if lane == Lane::Sweep {
            self.swept_at = now;
        }
    }

    fn is_outdated(&self, stirred: bool, now: Time) -> bool {
        let drained = |lane: Lane| self.lanes[lane as usize].is_empty();
        now >= self.drawn_at + REDRAW_EVERY
            || stirred && drained(Lane::History) && drained(Lane::Changed)
            || [Lane::Human, Lane::Changed, Lane::Open, Lane::History]
                .iter()
                .any(|&lane| self.cut_short[lane as usize] && drained(lane))
    }
}

/// How long threads may go between polls. With few of them, all are kept close; with many, the quiet ones give way.
struct Intervals {
    human: (Duration, Duration),
    ai: (Duration, Duration),
}

impl Intervals {
    fn new(with_human: u32, with_ai: u32) -> Self {
        let second = Duration::from_secs(1);
        let shortest = (second * with_human / 3).clamp(second * 2, second * 10);
        let longest = (second * with_human.saturating_mul(with_human) / 90).clamp(shortest, second * 1800);
        Self {
            human: (shortest, longest),
            ai: (second * 4, (second * with_ai * 3).clamp(second * 20, second * 6 * 3600)),
        }
    }

    fn of(&self, thread: &Tracked, now: Time) -> Duration {
        let quiet = now.since(thread.standing.last_activity.max(thread.standing.updated_at));
        match (thread.standing.with_human, thread.standing.open) {
            (true, _) => (quiet / 30).clamp(self.human.0, self.human.1),
            (false, true) => (quiet / 10).clamp(self.ai.0, self.ai.1),
            (false, false) => (quiet / 2).max(Duration::from_secs(60)),
        }
    }
}

impl Planner {
    /// Draws up the lanes afresh when they have gone out of date. It looks at many threads, so not on every request.
    pub fn draw_rounds(&mut self, now: Time) {
        if !self.rounds.is_outdated(self.roster.stirred, now) {
            return;
        }
        // While nothing is unread, closed threads matter only to the sweep, whose lane outlasts many drawings.
        let has_unread =
            |lane: Lane| self.rounds.cut_short[lane as usize] || !self.rounds.lanes[lane as usize].is_empty();
        let wholly = std::mem::take(&mut self.roster.stirred)
            || !self.errands.is_empty()
            || has_unread(Lane::Changed)
            || has_unread(Lane::History)
            || now >= self.rounds.wholly_drawn_at + SWEEP_EVERY;
        if wholly {
            self.rounds.wholly_drawn_at = now;
        }
        let count =
            |wanted: fn(&Tracked) -> bool| self.roster.among(false).filter(|thread| wanted(thread)).count() as u32;
        let (open, with_human) = (count(|thread| thread.standing.open), count(|thread| thread.standing.with_human));
        let intervals = Intervals::new(with_human, open - with_human);

        let mut lanes: [Vec<_>; 5] = Default::default();
        let mut longest = Duration::ZERO;
        for thread in self.roster.among(wholly) {
            let interval = intervals.of(thread, now);
            longest = longest.max(if thread.standing.open { interval } else { Duration::ZERO });
            // In thousandths, and counting the time until the lanes are next drawn.
            let lateness =
                ((now + REDRAW_EVERY / 2).since(thread.polled.at).as_millis() * 1000 / interval.as_millis()) as u64;
            if let Some((lane, rank)) = self.place(thread, lateness).filter(|_| !thread.polling) {
                lanes[lane as usize].push((std::cmp::Reverse((rank, thread.standing.created_at)), thread.standing.id));
            }
        }
        for (index, mut lane) in
            lanes.into_iter().enumerate().filter(|&(index, _)| wholly || index != Lane::Sweep as usize)
        {
            self.rounds.cut_short[index] = lane.len() > LANE_LENGTH;
            if lane.len() > LANE_LENGTH {
                lane.select_nth_unstable(LANE_LENGTH);
                lane.truncate(LANE_LENGTH);
            }
            lane.sort_unstable();
            self.rounds.lanes[index] = lane.into_iter().rev().map(|(_, id)| id).collect();
        }
        (self.rounds.drawn_at, self.rounds.longest_interval, self.rounds.open_threads) = (now, longest, open);
    }

    /// A thread's lane and its rank there, if it is due. Equal ranks go newest first.
    fn place(&self, thread: &Tracked, lateness: u64) -> Option<(Lane, u64)> {
        const DUE: u64 = 1000;
        let standing = &thread.standing;
        let errand = self.errands.values().any(|errand| errand.needs(thread, self.horizon));
        let for_errand = errand.then_some((Lane::History, 1 + u64::from(standing.open)));
        let Some(session) = self.session else { return for_errand };
        let known = standing.fetched_at.is_some();
        let its_turn = if self.rounds.turns_past_backlog >= 2 { u64::MAX / 2 } else { 0 };
        match (standing.with_human, standing.stale) {
            // A backlog, its changed threads first, goes ahead of quiet threads and takes turns with busy ones.
            (true, true) if thread.backlog => Some((Lane::Human, its_turn + if known { 3 * DUE } else { 2 * DUE })),
            (true, true) => Some((Lane::Human, u64::MAX)),
            (true, false) if thread.backlog => Some((Lane::Human, its_turn + lateness.clamp(DUE, 2 * DUE - 1))),
            (true, false) if lateness >= DUE => Some((Lane::Human, lateness)),
            (false, true) if known || standing.open || standing.created_at >= session.at => Some((Lane::Changed, 0)),
            _ if errand => for_errand,
            (_, true) => self.is_in_horizon(thread).then_some((Lane::History, 0)),
            _ if lateness < DUE => None,
            _ if standing.open => Some((Lane::Open, lateness)),
            _ => self.is_in_horizon(thread).then_some((Lane::Sweep, lateness)),
        }
    }

    pub fn is_in_horizon(&self, thread: &Tracked) -> bool {
        thread.standing.open || self.horizon.is_none_or(|horizon| thread.standing.updated_at >= horizon)
    }
}
