//! The three rate budgets, as pure bookkeeping: time is an argument.
//!
//! The server is taken to count in fixed windows of a minute that open at the first request, shared with
//! callers we cannot see. Its headers, where it sends them, correct the limit, the use and the window's start.
//! Invariant: alone on a key, a caller that sends only with a [`Permit`] is never refused with 429.

use std::{collections::VecDeque, ops::Range, time::Duration};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Time;

const WINDOW: Duration = Duration::from_secs(60);
const TRANSIT: Duration = Duration::from_secs(2);
const WINDOW_WITH_TRANSIT: Duration = WINDOW.saturating_add(TRANSIT);
/// Under a higher limit than this no burst of ours comes near it, and requests are only counted.
const MOST_REMEMBERED: u32 = 2000;
const BACKGROUND_SHARE: f64 = 0.9;
/// The pause after a 429 that names none.
const UNSTATED_PAUSE: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Budget {
    Read,
    Write,
    Polling,
}

impl Budget {
    pub const ALL: [Self; 3] = [Self::Read, Self::Write, Self::Polling];

    pub const fn documented_limit(self) -> u32 {
        match self {
            Self::Read => 120,
            Self::Write => 60,
            Self::Polling => 200,
        }
    }
}

/// How much of a budget a request may use. The pace is 90% of the limit, spread evenly over the window.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// Stays a little behind the pace, so that background work finds room at once.
    Spare,
    /// Keeps everyone's use at the pace.
    Background,
    /// Repeated work that a person is watching: up to a tenth of the limit ahead of the pace.
    Attended,
    /// What a person just did: anything that is left.
    Urgent,
}

/// Leave to send one request.
#[derive(Debug)]
pub struct Permit {
    budget: Budget,
    serial: u64,
    at: Time,
}

/// What a response said about its budget.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct RateHeaders {
    pub limit: Option<u32>,
    pub remaining: Option<u32>,
    pub retry_after: Option<Duration>,
    pub refused: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    pub budget: Budget,
    /// By everyone on the key, in the present window.
    pub used: u32,
    pub limit: u32,
}

/// What is known of one key's three budgets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ledger([Window; 3]);

impl Default for Ledger {
    fn default() -> Self {
        Self(Budget::ALL.map(|budget| Window { limit: budget.documented_limit(), ..Window::default() }))
    }
}

impl Ledger {
    /// The earliest time, `now` or later, at which a request could be sent.
    pub fn ready_at(&self, budget: Budget, priority: Priority, now: Time) -> Time {
        self.0[budget as usize].ready_at(priority, now).max(now)
    }

    /// Counts a request, or says when to ask again.
    pub fn take(&mut self, budget: Budget, priority: Priority, now: Time) -> Result<Permit, Time> {
        match self.ready_at(budget, priority, now) {
            later if later > now => Err(later),
            _ => Ok(Permit { budget, serial: self.0[budget as usize].count(now), at: now }),
        }
    }

    pub fn observe(&mut self, permit: &Permit, headers: RateHeaders, now: Time) {
        self.0[permit.budget as usize].observe(permit, headers, now);
    }

    /// Takes back a request that never left, so that time spent offline leaves the budget whole.
    pub fn refund(&mut self, permit: &Permit) {
        self.0[permit.budget as usize].refund(permit);
    }

    /// The time between background requests that have the budget to themselves.
    pub fn background_gap(&self, budget: Budget) -> Duration {
        WINDOW.div_f64(self.0[budget as usize].pace().max(1.0))
    }

    pub fn usage(&self, budget: Budget, now: Time) -> Usage {
        let window = &self.0[budget as usize];
        Usage { budget, used: if window.is_over(now) { 0 } else { window.used }, limit: window.limit }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Window {
    limit: u32,
    opened: Time,
    /// Whether `opened` is only our own reckoning, not yet borne out by a header.
    reckoned: bool,
    /// Everyone's use, and ours alone.
    used: u32,
    own: u32,
    permits: u64,
    /// The pause that the latest 429 asked for.
    refused: Range<Time>,
    reading: Option<Reading>,
    /// When our requests of the last minute left, in microseconds, which are quicker to share than dates.
    recent: VecDeque<i64>,
}

/// The use that a response reported.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Reading {
    used: u32,
    sent: Time,
    received: Time,
}

impl Window {
    fn is_over(&self, now: Time) -> bool {
        // A window that opens far in the future means that the clock was set back.
        now >= self.opened + WINDOW || now + WINDOW < self.opened
    }

    fn pace(&self) -> f64 {
        f64::from(self.limit) * BACKGROUND_SHARE
    }

    fn ready_at(&self, priority: Priority, now: Time) -> Time {
        let limit = f64::from(self.limit);
        let ceiling = if priority >= Priority::Attended { limit } else { self.pace() };
        let in_window = if self.is_over(now) {
            now
        } else if f64::from(self.used) >= ceiling {
            self.opened + WINDOW
        } else {
            let lead = match priority {
                Priority::Spare => -(limit * 0.04).min(5.0),
                Priority::Background => 0.0,
                Priority::Attended => limit * 0.1,
                Priority::Urgent => limit,
            };
            let share = (f64::from(self.used) - lead) / self.pace();
            self.opened.min(now) + WINDOW.mul_f64(share.clamp(0.0, 1.0))
        };
        // A request near a window's edge may be counted on either side, so stay within the limit over every minute.
        let most = if self.reading.is_some() { limit } else { ceiling };
        let blocking = self.recent.len().checked_sub(most.ceil() as usize).and_then(|index| self.recent.get(index));
        let blocking = blocking.map(|&micros| Time::from_micros(micros)).filter(|&sent| sent <= now);
        let in_any_minute = blocking.map_or(now, |sent| sent + WINDOW_WITH_TRANSIT);
        let after_refusal = if self.refused.contains(&now) { self.refused.end } else { now };
        in_window.max(in_any_minute).max(after_refusal)
    }

    fn count(&mut self, now: Time) -> u64 {
        if self.is_over(now) {
            (self.opened, self.reckoned, self.used, self.own) = (now, true, 0, 0);
        }
        self.used = self.used.saturating_add(1);
        self.own = self.own.saturating_add(1);
        self.recent.retain(|sent| ((now - WINDOW_WITH_TRANSIT).micros()..=now.micros()).contains(sent));
        if self.limit <= MOST_REMEMBERED {
            self.recent.push_back(now.micros());
        }
        self.permits += 1;
        self.permits
    }

    fn refund(&mut self, permit: &Permit) {
        if let Some(place) = self.recent.iter().rposition(|&sent| sent == permit.at.micros()) {
            self.recent.remove(place);
        }
        if permit.at >= self.opened && self.own > 0 {
            (self.used, self.own) = (self.used.saturating_sub(1), self.own - 1);
            if self.used == 0 {
                self.opened = Time::default();
            }
        }
    }

    fn observe(&mut self, permit: &Permit, headers: RateHeaders, now: Time) {
        self.limit = headers.limit.filter(|&limit| limit > 0).unwrap_or(self.limit);
        if headers.refused {
            let pause = headers.retry_after.unwrap_or(UNSTATED_PAUSE).clamp(Duration::from_secs(1), WINDOW * 60);
            self.refused = now..now + pause;
            // The pause ends when the window does.
            (self.opened, self.used, self.own) = (self.refused.end.min(now + WINDOW) - WINDOW, self.limit, 0);
        } else if let Some(remaining) = headers.remaining {
            self.read(permit, self.limit.saturating_sub(remaining), now);
        }
    }

    fn read(&mut self, permit: &Permit, used: u32, now: Time) {
        let previous = self.reading.filter(|reading| reading.received <= now);
        // Of two requests under way together, either may have been counted first.
        if previous.is_some_and(|reading| permit.at < reading.received) {
            return;
        }
        let sent_since = u32::try_from(self.permits.saturating_sub(permit.serial)).unwrap_or(u32::MAX);
        let reset = previous.filter(|reading| used <= reading.used || permit.at >= reading.received + WINDOW);
        if reset.is_some() && !self.reckoned {
            self.own = sent_since.saturating_add(1);
        }
        // What a proxy answered in an outage was never counted. Only our latest requests may still be.
        let latest = self.recent.iter().filter(|&&sent| sent > (permit.at - TRANSIT).micros()).count();
        self.own = self.own.min(used.saturating_add(sent_since.max(latest as u32)));
        if reset.is_some() || self.reckoned {
            // No header gives the window's age. Assume that what we cannot account for was used at the pace.
            let share = f64::from(used.saturating_sub(self.own)) / self.pace();
            let opened = now - WINDOW.mul_f64(share.min(0.97));
            self.opened = reset.map_or(opened, |before| opened.max(before.sent));
        }
        self.used = used.saturating_add(sent_since).max(self.own);
        self.reckoned = false;
        self.reading = Some(Reading { used, sent: permit.at, received: now });
    }
}
