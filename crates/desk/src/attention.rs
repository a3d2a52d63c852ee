//! Deciding when a person is told.
//!
//! Invariant: each wait alerts once. Alerts are worked out from stored state, so a crash can only delay one.

use std::time::Duration;

use jiff::tz::TimeZone;
use model::{AlertKind, ConversationId, Time, Urgency, attention::WaitKind};
use store::{Candidate, Result};

use crate::{desk::Desk, planner::Stamp};

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// A handoff alerts after this long even if its messages have not come.
const PATIENCE: Duration = Duration::from_secs(1);
/// An alert needs the thread's fields to be this fresh: a poll of its messages does not show a close or a hand-back.
const FIELDS_FRESH: Duration = Duration::from_secs(2);
/// A long backlog is summed up once reading it has turned up no further wait for this long.
const LULL: Duration = Duration::from_secs(20);
/// More reminders than this at one moment come as one.
const MOST_REMINDERS: usize = 3;

#[derive(Debug, Default)]
pub(crate) struct Attention {
    due: Time,
    looked_at: Time,
    /// The one summary of what was waiting before watching began has been given, or was not needed.
    caught_up: bool,
    /// How many of those waits are known, and when the latest was found.
    found: usize,
    found_at: Time,
}

impl Attention {
    pub fn wake(&mut self) {
        self.due = Time::default();
    }

    /// Like `wake`, but not for every page of a long backlog.
    pub fn stir(&mut self, now: Time) {
        let gap = if self.caught_up { Duration::ZERO } else { Duration::from_millis(100) };
        self.due = self.due.min(now.max(self.looked_at + gap));
    }
}

/// What is due for one thread.
#[derive(Debug, Clone, Copy)]
struct Due {
    id: ConversationId,
    kind: Option<AlertKind>,
    overdue: bool,
    ends_snooze: bool,
    /// It was waiting before watching began.
    old: bool,
}

impl Desk {
    /// Gives the time of the next look.
    pub fn raise_alerts(&mut self, now: Time) -> Result<Time> {
        let Some(session) = self.planner.session.filter(|_| self.is_ready()) else { return Ok(now + LOOK_EVERY) };
        if now < self.attention.due {
            return Ok(self.attention.due);
        }
        (self.attention.due, self.attention.looked_at) = (now + LOOK_EVERY, now);
        let catching_up = !self.attention.caught_up;
        let candidates = self.store.read(|db| db.alert_candidates())?;
        let mut due: Vec<Due> =
            candidates.iter().filter_map(|thread| self.due_for(thread, session, catching_up, now)).collect();
        if catching_up {
            self.attention.caught_up = self.is_backlog_known(due.iter().filter(|due| due.old).count(), now);
            due.retain(|due| self.attention.caught_up || !due.old);
        }
        if due.is_empty() {
            return Ok(self.attention.due);
        }

        let reminders = due.iter().filter(|due| due.kind == Some(AlertKind::Overdue)).count();
        self.store.write(|tx| {
            let mut summary = Vec::new();
            for due in &due {
                if due.ends_snooze {
                    tx.snooze(due.id, None)?;
                }
                let Some(kind) = due.kind else { continue };
                tx.mark_alerted(due.id, due.overdue, now)?;
                if due.old || kind == AlertKind::Overdue && reminders > MOST_REMINDERS {
                    summary.push((due.id, kind));
                } else {
                    tx.add_alert(&[(due.id, kind)], false, now)?;
                }
            }
            if summary.is_empty() { Ok(()) } else { tx.add_alert(&summary, true, now) }
        })?;
        Ok(self.attention.due)
    }

    /// Whether the backlog is to be summed up now, with so many waits `found` in it.
    ///
    /// A handoff changes its thread's fields, so once the changed threads are read, only follow-ups can be left. Among
    /// thousands of quiet threads the summary does not wait for those, and each then alerts as any follow-up does.
    fn is_backlog_known(&mut self, found: usize, now: Time) -> bool {
        if found > std::mem::replace(&mut self.attention.found, found) {
            self.attention.found_at = now;
        }
        let mut unread = self.planner.roster.among(false).filter(|thread| thread.backlog).peekable();
        let in_a_lull = found > 0 && now.since(self.attention.found_at) >= LULL;
        unread.peek().is_none()
            || in_a_lull && (self.planner.health.polls_are_failing() || !unread.any(|thread| thread.standing.stale))
    }

    fn is_overdue(&self, since: Time, now: Time) -> bool {
        let waited = self.settings.waited(since, now.plus_seconds(self.skew_seconds), &TimeZone::system());
        self.settings.urgency(waited) == Urgency::Red
    }

    /// A wait that this desk brought on by a take-over or a reopening has no alert, but can still turn red.
    pub fn await_reminder(&self, id: ConversationId, now: Time) -> Result<()> {
        self.store.write(|tx| match tx.summary(id)?.and_then(|thread| thread.waiting_since) {
            Some(since) if !self.is_overdue(since, now) => tx.allow_reminder(id),
            _ => Ok(()),
        })
    }

    fn due_for(&mut self, candidate: &Candidate, session: Stamp, catching_up: bool, now: Time) -> Option<Due> {
        let id = candidate.id;
        let thread = self.planner.roster.get(id)?;
        let overdue = candidate.wait.is_some_and(|(_, since)| self.is_overdue(since, now));
        let ends_snooze = candidate.snoozed_until.is_some();
        if candidate.snoozed_until.is_some_and(|until| now < until && !candidate.snooze_broken) {
            return None;
        }
        if ends_snooze && !thread.standing.open {
            return Some(Due { id, kind: None, overdue, ends_snooze, old: false });
        }

        let began_since = candidate.wait.is_some_and(|(_, since)| since >= session.at.plus_seconds(self.skew_seconds));
        let old = catching_up && !began_since && thread.with_human_since.is_none_or(|since| since < session.tick);
        let kind = if let Some(flipped_at) = candidate.flipped_at {
            let impatient_at = flipped_at.min(now) + PATIENCE;
            if now < impatient_at && flipped_at <= now {
                self.attention.due = self.attention.due.min(impatient_at);
                return None;
            }
            // A backlog's messages are slow to come by design, which is no reason to alert without them.
            let unknowable = !thread.backlog || self.planner.health.polls_are_failing();
            (!candidate.alerted && !candidate.replied && unknowable).then_some(AlertKind::Handoff)?
        } else {
            match candidate.wait {
                _ if candidate.stale && !thread.is_unreadable() || thread.backlog => return None,
                Some((WaitKind::Handoff, _)) if !candidate.alerted => AlertKind::Handoff,
                _ if ends_snooze => AlertKind::Woke,
                Some((WaitKind::FollowUp, _)) if !candidate.alerted && (candidate.mine || old) => AlertKind::FollowUp,
                _ if overdue && self.planner.health.behind().is_none() => AlertKind::Overdue,
                _ => return None,
            }
        };

        let listed = thread.seen.tick > session.tick && !self.planner.roster.doubted.contains(&id);
        if listed && (old || kind == AlertKind::Overdue || now.since(thread.seen.at) <= FIELDS_FRESH) {
            return Some(Due { id, kind: Some(kind), overdue, ends_snooze, old });
        }
        if !old && !self.planner.reads.asked.contains_key(&id) {
            let asked = self.planner.stamp(now);
            self.planner.reads.asked.insert(id, asked.tick);
        }
        None
    }
}
