//! Office hours, and how much of a wait falls within them.

use std::time::Duration;

use jiff::{civil, tz::TimeZone};
use serde::{Deserialize, Serialize};

use crate::{Error, Time};

/// Each weekday's shift by the user's own clock, Monday first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OfficeHours {
    pub days: [Option<Shift>; 7],
}

/// A shift that closes at or before the time it opens runs into the next day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shift {
    pub opens: civil::Time,
    pub closes: civil::Time,
}

impl Default for OfficeHours {
    fn default() -> Self {
        let shift = Some(Shift { opens: civil::time(9, 0, 0, 0), closes: civil::time(17, 0, 0, 0) });
        Self { days: [shift, shift, shift, shift, shift, None, None] }
    }
}

impl OfficeHours {
    /// Longer waits count as this long, which bounds the work for a date that is plainly wrong.
    const MAX_DAYS: usize = 3660;

    pub fn check(&self) -> Result<(), Error> {
        match self.days.iter().any(Option::is_some) {
            true => Ok(()),
            false => Err(Error::invalid("Office hours need at least one working day.")),
        }
    }

    pub fn working_time(&self, from: Time, to: Time, zone: &TimeZone) -> Duration {
        let day_of = |time: Time| zone.to_datetime(time.timestamp()).date();
        let (first, last) = (day_of(from), day_of(to));
        let days = std::iter::successors(first.yesterday().ok(), |day| day.tomorrow().ok());
        let shifts =
            days.take_while(|&day| day <= last).take(Self::MAX_DAYS).filter_map(|day| self.shift_on(day, zone));
        // A night shift may overlap the next day's, so count on from where the last one ended.
        let (mut counted_to, mut total) = (from, Duration::ZERO);
        for (opens, closes) in shifts {
            total += closes.min(to).since(opens.max(counted_to));
            counted_to = counted_to.max(closes);
        }
        total
    }

    fn shift_on(&self, day: civil::Date, zone: &TimeZone) -> Option<(Time, Time)> {
        let shift = (*self.days.get(usize::try_from(day.weekday().to_monday_zero_offset()).ok()?)?)?;
        let last_day = if shift.closes <= shift.opens { day.tomorrow().ok()? } else { day };
        let instant = |day: civil::Date, time| zone.to_timestamp(day.to_datetime(time)).ok().map(Time::from);
        Some((instant(day, shift.opens)?, instant(last_day, shift.closes)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn minutes(hours: &OfficeHours, from: &str, to: &str) -> u64 {
        let berlin = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        hours.working_time(from.parse().unwrap(), to.parse().unwrap(), &berlin).as_secs() / 60
    }

    #[test]
    fn a_weekend_does_not_count() {
        assert_eq!(minutes(&OfficeHours::default(), "2026-11-06T16:50+01:00", "2026-11-09T09:05+01:00"), 15);
    }

    #[test]
    fn a_night_shift_is_an_hour_longer_when_the_clocks_go_back() {
        let night = Some(Shift { opens: civil::time(22, 0, 0, 0), closes: civil::time(6, 0, 0, 0) });
        let hours = OfficeHours { days: [night; 7] };
        assert_eq!(minutes(&hours, "2026-10-24T12:00+02:00", "2026-10-25T12:00+01:00"), 9 * 60);
        assert_eq!(minutes(&hours, "2026-11-03T01:00+01:00", "2026-11-03T12:00+01:00"), 5 * 60);
    }

    #[test]
    fn overlapping_shifts_count_once() {
        let shift =
            |opens, closes| Some(Shift { opens: civil::time(opens, 0, 0, 0), closes: civil::time(closes, 0, 0, 0) });
        let hours = OfficeHours { days: [shift(20, 10), shift(8, 12), None, None, None, None, None] };
        assert_eq!(minutes(&hours, "2026-11-02T00:00+01:00", "2026-11-04T00:00+01:00"), 16 * 60);
    }
}
