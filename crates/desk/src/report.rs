//! Telling other processes how the sync stands, and how their errands do.

use std::{collections::BTreeMap, time::Duration};

use assistloop::{Budget, Ledger};
use model::{Loading, SyncState, Time};
use store::{Answer, Result, WishId};

use crate::{desk::Desk, planner::ErrandStanding};

/// Counting what is left looks at every thread.
const COUNT_EVERY: Duration = Duration::from_millis(500);
/// How stale "synced at" may get before that alone is worth a write.
const HEARTBEAT: Duration = Duration::from_secs(3);
/// Fewer unread threads than this are the day's traffic, not history still loading.
const LOADING_FROM: u32 = 20;

pub(crate) struct Reporter {
    /// As last written.
    state: SyncState,
    synced_at: Option<Time>,
    loading: Option<Loading>,
    /// When the present load began, and how much was saved then.
    loading_began: Option<(Time, u32)>,
    counted_at: Time,
    repeat: bool,
    answers: BTreeMap<WishId, Answer>,
}

impl Reporter {
    pub fn new(state: SyncState) -> Self {
        let (loading_began, counted_at, answers) = Default::default();
        Self {
            synced_at: state.synced_at,
            loading: state.loading,
            state,
            loading_began,
            counted_at,
            repeat: false,
            answers,
        }
    }

    pub fn synced(&mut self, now: Time) {
        self.synced_at = Some(now);
    }

    /// Has any trouble reported again, so that whoever has just queued a write knows that it still stands.
    pub fn repeat_trouble(&mut self) {
        self.repeat = self.state.behind.is_some() || self.state.writes_paused.is_some();
    }
}

/// By the rate so far, once there is enough of it to go by; until then, by the rate that the limit allows.
fn seconds_left(left: u32, (done, took): (u32, Duration), ledger: &Ledger) -> u32 {
    let each = if done >= 20 || done > 0 && took.as_secs() >= 10 {
        took.as_secs_f64() / f64::from(done)
    } else {
        seconds_per_poll(ledger)
    };
    (f64::from(left) * each).ceil() as u32
}

fn seconds_per_poll(ledger: &Ledger) -> f64 {
    ledger.background_gap(Budget::Polling).as_secs_f64()
}

impl Desk {
    /// `idle`: no request is under way, so an errand may just have been finished.
    pub fn report(&mut self, ledger: &Ledger, idle: bool, now: Time) -> Result<()> {
        let recount = now.since(self.reporter.counted_at) >= COUNT_EVERY;
        let mut answers = Vec::new();
        if recount || idle && !self.planner.errands.is_empty() {
            answers = self.answer_errands(ledger, now);
            let ended = answers.iter().any(|(_, answer)| !matches!(answer, Answer::Working(_)));
            if ended || recount && (self.planner.session.is_some() || !self.planner.errands.is_empty()) {
                self.count_loading(ledger, now);
            }
            self.reporter.repeat |= ended;
            self.reporter.counted_at = now;
        }

        let rounds = &self.planner.rounds;
        let round =
            (f64::from(rounds.open_threads) * seconds_per_poll(ledger)).max(rounds.longest_interval.as_secs_f64());
        let last = &self.reporter.state;
        let mut state = SyncState {
            ready: self.is_ready(),
            behind: self.planner.health.behind(),
            writes_paused: self.planner.health.writes_paused(),
            loading: self.reporter.loading,
            skew_seconds: self.skew_seconds,
            ..last.clone()
        };
        let beat = self.reporter.synced_at != last.synced_at
            && (last.synced_at.is_none() || now.since(last.reported_at) >= HEARTBEAT);
        if state == *last && !beat && !self.reporter.repeat && answers.is_empty() {
            return Ok(());
        }
        (state.synced_at, state.round_seconds, state.reported_at) = (self.reporter.synced_at, round as u32, now);
        self.store.write_cache(|tx| {
            answers.iter().try_for_each(|(id, answer)| tx.answer_wish(*id, answer))?;
            tx.put_sync_state(&state)
        })?;
        (self.reporter.state, self.reporter.repeat) = (state, false);
        Ok(())
    }

    /// The answers that differ from those last given.
    fn answer_errands(&mut self, ledger: &Ledger, now: Time) -> Vec<(WishId, Answer)> {
        let answer = |errand| match self.planner.standing_of(errand) {
            ErrandStanding::Working { done, left } => {
                let seconds_left = seconds_left(left, (done, now.since(errand.asked.at)), ledger);
                Answer::Working(Loading { done, total: done + left, seconds_left })
            }
            ErrandStanding::Done(synced) => Answer::Done(synced),
            ErrandStanding::Failed(cause) => Answer::Failed(cause),
        };
        let all: BTreeMap<_, _> = self.planner.errands.iter().map(|(&id, errand)| (id, answer(errand))).collect();
        self.planner.errands.retain(|id, _| matches!(all.get(id), Some(Answer::Working(_))));
        let before = std::mem::replace(&mut self.reporter.answers, all.clone());
        all.into_iter().filter(|(id, answer)| before.get(id) != Some(answer)).collect()
    }

    fn count_loading(&mut self, ledger: &Ledger, now: Time) {
        if self.reporter.loading.is_none() && self.planner.roster.unread + self.planner.unlisted() < LOADING_FROM {
            return;
        }
        let wanted = self.planner.roster.iter().filter(|thread| self.planner.is_in_horizon(thread));
        let done = wanted.clone().filter(|thread| thread.standing.fetched_at.is_some()).count() as u32;
        let total = wanted.count() as u32 + self.planner.unlisted();
        let reporter = &mut self.reporter;
        if total - done < if reporter.loading.is_some() { 1 } else { LOADING_FROM } {
            (reporter.loading, reporter.loading_began) = (None, None);
            return;
        }
        let (began, done_then) = *reporter.loading_began.get_or_insert((now, done));
        let seconds_left = seconds_left(total - done, (done.saturating_sub(done_then), now.since(began)), ledger);
        reporter.loading = Some(Loading { done, total, seconds_left });
    }
}
