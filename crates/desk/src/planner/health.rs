//! Failures: how long to wait after them, and what to tell the user.

use std::time::Duration;

use assistloop::{ApiError, ApiErrorKind, Budget, Priority};
use model::{Error, Time, Trouble};

use super::Stamp;

const LONGEST_BACKOFF: Duration = Duration::from_secs(15);
/// An attempt that never connects costs nobody anything.
const LONGEST_OFFLINE_BACKOFF: Duration = Duration::from_secs(4);
/// A spent budget is back within a minute. Refusals that last longer are an outage.
const LONGEST_THROTTLE: Duration = Duration::from_secs(70);
/// After this many failures in a row, which take about 25 seconds, a one-off sync stops trying.
pub(super) const HOPELESS: u32 = 7;
const PAUSE: Duration = Duration::from_secs(30);

/// Waits longer after each failure in a row.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Backoff {
    pub failures: u32,
    pub until: Time,
}

impl Backoff {
    pub fn fail(&mut self, now: Time) {
        self.until = now + (Duration::from_millis(200) * (1 << self.failures.min(10))).min(LONGEST_BACKOFF);
        self.failures += 1;
    }
}

#[derive(Debug, Clone)]
struct Streak {
    backoff: Backoff,
    since: Time,
    last: Stamp,
    cause: Error,
    offline: bool,
    /// The server's refusal will stand until somebody changes something.
    paused: bool,
}

impl Streak {
    fn trouble(&self) -> Trouble {
        Trouble { since: self.since, cause: self.cause.clone(), offline: self.offline, retry_at: self.backoff.until }
    }

    /// One stray failure is not worth a banner.
    fn is_news(&self) -> bool {
        self.paused || self.offline || self.backoff.failures > 1
    }

    fn is_hopeless(&self) -> bool {
        self.paused || self.backoff.failures >= if self.offline { 3 } else { HOPELESS }
    }
}

/// Each budget's run of failures. One kind of request can fail while the others work.
#[derive(Debug, Default)]
pub(crate) struct Health {
    streaks: [Option<Streak>; 3],
    /// Since when each has had nothing but 429s.
    throttled_since: [Option<Time>; 3],
}

impl Health {
    fn of(&self, budget: Budget) -> Option<&Streak> {
        self.streaks[budget as usize].as_ref()
    }

    fn reading(&self) -> impl Iterator<Item = &Streak> {
        self.of(Budget::Read).into_iter().chain(self.of(Budget::Polling))
    }

    /// If this ends a time in which no list could be read, gives when that began.
    pub fn succeed(&mut self, budget: Budget) -> Option<Time> {
        let listless_since = self.of(Budget::Read).filter(|streak| streak.is_news()).map(|streak| streak.since);
        (self.streaks[budget as usize], self.throttled_since[budget as usize]) = (None, None);
        // Any answer shows that the network is back and the key is good.
        for streak in &mut self.streaks {
            streak.take_if(|streak| streak.offline || streak.cause.kind == model::ErrorKind::Key);
        }
        listless_since.filter(|_| self.of(Budget::Read).is_none())
    }

    /// Notes a 429, and says whether they have gone on for too long.
    pub fn throttle(&mut self, budget: Budget, retry_after: Option<Duration>, now: Time) -> bool {
        let since = *self.throttled_since[budget as usize].get_or_insert(now);
        (now + retry_after.unwrap_or_default()).since(since) > LONGEST_THROTTLE
    }

    pub fn fail(&mut self, budget: Budget, error: &ApiError, cause: Error, sent: Stamp, now: Stamp) {
        let paused = is_standing_refusal(error);
        let earlier = self.streaks[budget as usize].take();
        let mut backoff = earlier.as_ref().map(|streak| streak.backoff).unwrap_or_default();
        // Requests that fail together are one failure.
        let counts = earlier.as_ref().is_none_or(|streak| sent.tick > streak.last.tick);
        if counts {
            backoff.fail(now.at);
        }
        let offline = error.kind == ApiErrorKind::Unreachable;
        if let ApiErrorKind::RateLimited { retry_after } = error.kind {
            backoff =
                Backoff { failures: HOPELESS, until: backoff.until.max(now.at + retry_after.unwrap_or_default()) };
        } else if paused {
            backoff.until = now.at + PAUSE;
        } else if offline {
            backoff.until = backoff.until.min(now.at + LONGEST_OFFLINE_BACKOFF);
        }
        let last = earlier.as_ref().filter(|_| !counts).map_or(now, |streak| streak.last);
        let streak =
            Streak { backoff, since: earlier.map_or(sent.at, |streak| streak.since), last, cause, offline, paused };
        if error.kind == ApiErrorKind::Unauthenticated {
            self.streaks = [(); 3].map(|()| Some(streak.clone()));
        } else {
            self.streaks[budget as usize] = Some(streak);
        }
    }

    pub fn ready_at(&self, budget: Budget, priority: Priority) -> Time {
        let waits = |streak: &&Streak| {
            streak.paused || streak.is_news() && (priority < Priority::Urgent || budget == Budget::Write)
        };
        self.of(budget).filter(waits).map_or(Time::default(), |streak| streak.backoff.until)
    }

    /// Lets every kind of request be tried again at once.
    pub fn retry(&mut self, now: Stamp) {
        for streak in self.streaks.iter_mut().flatten() {
            streak.backoff = Backoff { failures: streak.backoff.failures.min(2), until: now.at };
        }
    }

    /// A read-only key or a disabled agent shows only when a write is tried, so it is remembered across runs.
    pub fn recall_writes_paused(&mut self, trouble: Trouble) {
        let Trouble { since, cause, .. } = trouble;
        let (backoff, last) = Default::default();
        self.streaks[Budget::Write as usize] =
            Some(Streak { backoff, since, last, cause, offline: false, paused: true });
    }

    pub fn forget_writes_paused(&mut self) {
        self.streaks[Budget::Write as usize] = None;
    }

    pub fn behind(&self) -> Option<Trouble> {
        self.reading().find(|streak| streak.is_news()).map(Streak::trouble)
    }

    pub fn polls_are_failing(&self) -> bool {
        self.of(Budget::Polling).is_some_and(Streak::is_news)
    }

    pub fn writes_paused(&self) -> Option<Trouble> {
        self.of(Budget::Write)
            .filter(|streak| streak.paused && streak.cause.kind != model::ErrorKind::Key)
            .map(Streak::trouble)
    }

    /// Why something asked for at `asked` is no longer worth waiting for.
    pub fn hopeless(&self, budgets: &[Budget], asked: Stamp) -> Option<Error> {
        let mut streaks = budgets.iter().filter_map(|&budget| self.of(budget));
        streaks.find(|streak| streak.last.tick > asked.tick && streak.is_hopeless()).map(|streak| streak.cause.clone())
    }
}

pub(crate) fn is_standing_refusal(error: &ApiError) -> bool {
    use ApiErrorKind::*;
    matches!(error.kind, Unauthenticated | InsufficientScope | AgentUnavailable | NotFound)
}
