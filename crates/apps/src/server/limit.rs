//! A cap on calls a minute, so that an assistant in a loop cannot flood an app.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::Failure;

const WINDOW: Duration = Duration::from_secs(60);

pub(super) struct RateLimit {
    per_minute: u32,
    /// When the window ends, and how many calls it has admitted.
    window: Mutex<Option<(Instant, u32)>>,
}

impl RateLimit {
    pub fn new(per_minute: u32) -> Self {
        Self { per_minute, window: Mutex::new(None) }
    }

    pub fn admit(&self, now: Instant) -> Result<(), Failure> {
        let mut window = self.window.lock();
        let (end, used) = window.filter(|(end, _)| now < *end).unwrap_or((now + WINDOW, 0));
        if self.per_minute != 0 && used >= self.per_minute {
            return Err(Failure::too_many_requests((end - now).as_secs() + 1));
        }
        *window = Some((end, used + 1));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_window_refuses_until_it_ends() {
        let (limit, start) = (RateLimit::new(2), Instant::now());
        let at = |seconds| limit.admit(start + Duration::from_secs(seconds)).map_err(|failure| failure.status);
        assert_eq!(
            [at(0), at(1), at(59), at(60), at(61), at(62)],
            [Ok(()), Ok(()), Err(429), Ok(()), Ok(()), Err(429)]
        );
    }
}
