//! The three rate limits: fixed windows of a minute, each from its first request.
//!
//! Invariant: a refused request is not counted and does not move the window.

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};

use crate::Settings;

const WINDOW: SignedDuration = SignedDuration::from_secs(60);
/// The limit in force, and in the headers, while the limits are off.
const NO_LIMIT: u32 = 1_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Budget {
    Read,
    Polling,
    Write,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Allowance {
    pub limit: u32,
    pub remaining: u32,
    /// Set when the request is refused. Rounded down, so it can be 0.
    pub retry_after: Option<u32>,
}

struct Window {
    start: Timestamp,
    used: u32,
}

#[derive(Default)]
pub(crate) struct Limiter {
    windows: HashMap<(usize, Budget), Window>,
}

impl Budget {
    pub fn limit(self, settings: &Settings) -> u32 {
        match self {
            _ if !settings.limits => NO_LIMIT,
            Self::Read => settings.read_limit,
            Self::Polling => settings.polling_limit,
            Self::Write => settings.write_limit,
        }
    }
}

impl Limiter {
    pub fn take(&mut self, key: usize, budget: Budget, settings: &Settings, now: Timestamp) -> Allowance {
        let owner = if settings.keys_share_limits { 0 } else { key };
        let window = self.windows.entry((owner, budget)).or_insert(Window { start: now, used: 0 });
        if now.duration_since(window.start) >= WINDOW {
            *window = Window { start: now, used: 0 };
        }
        let limit = budget.limit(settings);
        if window.used >= limit {
            let left = WINDOW - now.duration_since(window.start);
            return Allowance { limit, remaining: 0, retry_after: Some(left.as_secs().try_into().unwrap_or(0)) };
        }
        window.used += 1;
        Allowance { limit, remaining: limit - window.used, retry_after: None }
    }
}
