//! Noticing a handoff that a close hides.
//!
//! The two together leave the `total` of open threads with a human as it was. A close does not change a thread's mode,
//! so the count of all threads in `human` mode still rises, and the list is then combed until that is explained.

use std::time::Duration;

use assistloop::{Paging, Priority};
use model::Time;

use super::{Job, List, Part, Want, scan::Scan};

const COUNT_EVERY: Duration = Duration::from_secs(4);
const TURN: Duration = Duration::from_secs(1);
/// The round of a list this short is as quick as a count.
const FEW_PAGES: u32 = 3;
/// A longer list is combed at even steps: the pages between the handoff and the close are all shifted.
const MOST_TEETH: u32 = 32;

#[derive(Debug, Default)]
pub(crate) struct Census {
    sent_at: Time,
    under_way: bool,
    total: Option<u32>,
    /// The roster's arrivals when the latest count was requested, and when the one that gave `total` was.
    arrivals_at_request: u64,
    arrivals_at_total: u64,
    /// What the roster's arrivals must reach to explain every rise.
    expected: u64,
    /// The pages left to comb, the next one last.
    teeth: Vec<u32>,
}

impl Census {
    /// The count shows a handoff as well as the list's own poll does, so it takes some of that poll's turns.
    pub fn in_turn_with(&self, pulse: Want, human: &Scan, now: Time) -> Want {
        let worth_it = human.last_page > FEW_PAGES && !human.is_demanded() && !self.under_way;
        if worth_it && self.sent_at + COUNT_EVERY <= pulse.due.max(now) {
            Want { job: Job::List(List::HumanMode, Part::Head, Paging::holding(0, 1)), ..pulse }
        } else {
            Want { due: pulse.due.max(self.sent_at + TURN), ..pulse }
        }
    }

    pub fn begin_count(&mut self, arrivals: u64, now: Time) {
        (self.sent_at, self.under_way, self.arrivals_at_request) = (now, true, arrivals);
    }

    /// `None`: the request failed.
    pub fn land_count(&mut self, total: Option<u32>, last_page: u32, arrivals: u64) {
        self.under_way = false;
        let Some(total) = total else { return };
        if self.teeth.is_empty() {
            // What a whole comb did not find was no open thread.
            self.expected = self.expected.min(arrivals);
        }
        let rise = self.total.replace(total).map_or(0, |before| total.saturating_sub(before));
        let explained = std::mem::replace(&mut self.arrivals_at_total, self.arrivals_at_request);
        if rise > 0 {
            self.expected = self.expected.max(explained) + u64::from(rise);
            self.teeth = (1..=last_page).step_by(last_page.div_ceil(MOST_TEETH).max(1) as usize).collect();
            self.teeth.reverse();
        }
    }

    pub fn comb(&self, human: &Scan, arrivals: u64, now: Time) -> Option<Want> {
        let page = *self.teeth.last().filter(|_| arrivals < self.expected && human.is_at_rest())?;
        let job = Job::List(List::Human, Part::Comb, Paging { page, ..Paging::FIRST });
        Some(Want { job, priority: Priority::Attended, due: now })
    }

    pub fn begin_comb(&mut self) {
        self.teeth.pop();
    }
}
