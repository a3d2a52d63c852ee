//! When to poll. A run learns how long its agent takes, and looks just when a reply is likely.
//!
//! One turn at a time scouts: it looks early and often, so that the others need not.

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::sync::{Notify, futures::Notified};

const SAMPLES: usize = 16;
const SHORTEST_GAP: Duration = Duration::from_millis(20);
const LONGEST_GAP: Duration = Duration::from_secs(2);
/// A reply that is there at the first look may have come sooner, so the next turn looks a little sooner.
const SOONER: f64 = 0.94;

#[derive(Default)]
pub(super) struct Tempo {
    reply_times: Mutex<VecDeque<Duration>>,
    scouted: AtomicBool,
    learned: Notify,
}

/// One turn's wait for its first reply.
pub(super) struct Lookout<'a> {
    tempo: &'a Tempo,
    scouting: bool,
}

impl Tempo {
    pub fn lookout(&self) -> Lookout<'_> {
        Lookout { tempo: self, scouting: false }
    }

    /// Fires when the run's first reply is seen.
    pub fn learned(&self) -> Notified<'_> {
        self.learned.notified()
    }

    /// The lower quartile of recent reply times, and how far above it the upper one is.
    fn estimate(&self) -> Option<(Duration, Duration)> {
        let mut times: Vec<_> = self.reply_times.lock().iter().copied().collect();
        times.sort();
        let early = *times.get(times.len() / 4)?;
        Some((early, times[times.len() * 3 / 4] - early))
    }
}

impl Lookout<'_> {
    /// How far into the turn to look next, given when it last looked.
    pub fn next(&mut self, looked: Option<Duration>) -> Duration {
        self.scouting = self.scouting || !self.tempo.scouted.swap(true, Ordering::Relaxed);
        let last = looked.unwrap_or_default();
        match self.tempo.estimate() {
            None if self.scouting => last + (last / 10).clamp(SHORTEST_GAP, LONGEST_GAP),
            None => last + (last / 2).clamp(Duration::from_secs(1), LONGEST_GAP),
            Some((early, _)) if self.scouting && looked.is_none() => early / 2,
            Some((early, _)) if self.scouting && last < early * 2 / 3 => early * 5 / 6,
            Some((early, _)) if looked.is_none() || last + SHORTEST_GAP < early => early,
            Some((early, spread)) => {
                let gap = (early / 25).max(spread / 4).max(last.saturating_sub(early) / 2);
                last + gap.clamp(SHORTEST_GAP, LONGEST_GAP)
            }
        }
    }

    /// The look planned for `planned` found the reply, and the one at `missed` had not.
    pub fn found(self, missed: Option<Duration>, planned: Duration) {
        let sooner = planned.mul_f64(SOONER);
        let time = missed.map_or(sooner, |missed| sooner.max((missed + planned) / 2));
        let mut times = self.tempo.reply_times.lock();
        times.push_front(time);
        times.truncate(SAMPLES);
        if times.len() == 1 {
            self.tempo.learned.notify_waiters();
        }
    }
}

impl Drop for Lookout<'_> {
    fn drop(&mut self) {
        if self.scouting {
            self.tempo.scouted.store(false, Ordering::Relaxed);
        }
    }
}

/// When to look again for what no tempo predicts, such as a second message: less often as the turn goes quiet.
pub(super) fn backing_off(looked: Option<Duration>, last_news: Duration) -> Duration {
    let gap = |looked: Duration| (looked.saturating_sub(last_news) / 2).clamp(SHORTEST_GAP * 5, LONGEST_GAP * 2);
    looked.map_or(Duration::ZERO, |looked| looked + gap(looked))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many looks a turn takes, and how late it sees its reply.
    fn turn(tempo: &Tempo, reply: Duration) -> (u32, Duration) {
        let (mut lookout, mut missed) = (tempo.lookout(), None);
        for looks in 1.. {
            let planned = lookout.next(missed);
            if planned >= reply {
                lookout.found(missed, planned);
                return (looks, planned - reply);
            }
            missed = Some(planned);
        }
        unreachable!()
    }

    #[test]
    fn a_steady_agent_is_seen_promptly_with_few_looks() {
        for reply in [Duration::from_millis(300), Duration::from_secs(1)] {
            let tempo = Tempo::default();
            turn(&tempo, reply);
            let mut scout = tempo.lookout();
            scout.next(None);
            let turns: Vec<_> = (0..100).map(|_| turn(&tempo, reply)).collect();
            assert!(turns.iter().map(|turn| turn.0).sum::<u32>() <= 250, "{turns:?}");
            assert!(turns.iter().all(|turn| turn.1 <= Duration::from_millis(60)), "{turns:?}");
        }
    }

    #[test]
    fn one_slow_first_reply_is_soon_forgotten() {
        let (tempo, reply) = (Tempo::default(), Duration::from_millis(300));
        turn(&tempo, Duration::from_secs(10));
        let late = (0..30).map(|_| turn(&tempo, reply).1).last();
        assert!(late <= Some(Duration::from_millis(60)), "{late:?}");
    }
}
