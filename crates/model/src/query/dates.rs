//! Days and lengths of time as people type them.
//!
//! Invariant: a relative day stays relative until it is used, so that a saved view rolls forward.

use std::time::Duration;

use jiff::{Span, civil::Date, tz::TimeZone};

use crate::Time;

/// The present moment where the user is.
#[derive(Debug, Clone)]
pub struct Calendar {
    pub now: Time,
    /// `None` for this computer's, which takes a millisecond to look up and which most queries never need.
    zone: Option<TimeZone>,
}

impl Calendar {
    /// By this computer's time zone.
    pub fn local(now: Time) -> Self {
        Self { now, zone: None }
    }

    pub fn in_zone(now: Time, zone: TimeZone) -> Self {
        Self { now, zone: Some(zone) }
    }

    pub fn zone(&self) -> TimeZone {
        self.zone.clone().unwrap_or_else(TimeZone::system)
    }

    pub fn today(&self) -> Date {
        self.day_of(self.now)
    }

    pub fn day_of(&self, time: Time) -> Date {
        self.zone().to_datetime(time.timestamp()).date()
    }

    /// The first instant of `day`, which is not midnight where a clock change skips it.
    pub fn start_of(&self, day: Date) -> Time {
        let out_of_range = Time::from_micros(if day.year() < 0 { i64::MIN } else { i64::MAX });
        self.zone().to_timestamp(day.into()).map_or(out_of_range, Time::from)
    }

    /// The weekday (Monday is 0) and hour on the wall clock at `time`.
    pub fn weekday_and_hour(&self, time: Time) -> (u8, u8) {
        let local = self.zone().to_datetime(time.timestamp());
        (local.weekday().to_monday_zero_offset().unsigned_abs(), local.hour().unsigned_abs())
    }
}

pub fn add_days(day: Date, days: i64) -> Date {
    day.saturating_add(Span::new().days(days.clamp(-7_000_000, 7_000_000)))
}

pub fn monday_of(day: Date) -> Date {
    add_days(day, -i64::from(day.weekday().to_monday_zero_offset()))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Day {
    On(Date),
    DaysAgo(u32),
    MonthsAgo(u32),
    /// The Monday of the week this many weeks ago.
    WeekStart(u32),
    MonthStart(u32),
    YearStart(u32),
}

impl Day {
    /// Dates that begin with the day or the month are refused: 01/02/2026 has two readings.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace(['_', ' ', '/', '.'], "-");
        Some(match text.as_str() {
            "today" => Self::DaysAgo(0),
            "yesterday" => Self::DaysAgo(1),
            "this-week" => Self::WeekStart(0),
            "last-week" => Self::WeekStart(1),
            "this-month" => Self::MonthStart(0),
            "last-month" => Self::MonthStart(1),
            "this-year" => Self::YearStart(0),
            "last-year" => Self::YearStart(1),
            other => return Self::ago(other).or_else(|| year_first(other).map(Self::On)),
        })
    }

    fn ago(text: &str) -> Option<Self> {
        let (count, unit) = count_and_unit(text)?;
        match unit {
            "d" | "day" | "days" => Some(Self::DaysAgo(count)),
            "w" | "week" | "weeks" => Some(Self::DaysAgo(count * 7)),
            "mo" | "month" | "months" => Some(Self::MonthsAgo(count)),
            "y" | "year" | "years" => Some(Self::MonthsAgo(count * 12)),
            _ => None,
        }
    }

    pub fn date(self, today: Date) -> Date {
        let months_ago = |months: u32| today.saturating_sub(Span::new().months(months.min(120_000)));
        match self {
            Self::On(date) => date,
            Self::DaysAgo(days) => add_days(today, -i64::from(days)),
            Self::MonthsAgo(months) => months_ago(months),
            Self::WeekStart(weeks) => add_days(monday_of(today), -7 * i64::from(weeks)),
            Self::MonthStart(months) => months_ago(months).first_of_month(),
            Self::YearStart(years) => months_ago(years * 12).first_of_year(),
        }
    }
}

/// `2026-11-01`, `2026-11` or `2026`.
fn year_first(text: &str) -> Option<Date> {
    let mut parts = text.split('-');
    let year = parts.next().filter(|year| year.len() == 4)?.parse().ok()?;
    let mut next = || parts.next().map_or(Some(1), |part| part.parse().ok());
    let date = Date::new(year, next()?, next()?).ok()?;
    parts.next().is_none().then_some(date)
}

/// `90s`, `15m`, `4h`, `30d` or `2w`.
pub(super) fn parse_duration(text: &str) -> Option<Duration> {
    let (count, unit) = count_and_unit(text)?;
    let seconds = match unit {
        "s" => 1,
        "m" | "min" => 60,
        "h" => 3_600,
        "d" => 86_400,
        "w" => 7 * 86_400,
        _ => return None,
    };
    Some(Duration::from_secs(u64::from(count) * seconds))
}

fn count_and_unit(text: &str) -> Option<(u32, &str)> {
    let (count, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    Some((count.parse().ok().filter(|count| *count < 100_000_000)?, unit.trim_start_matches('-')))
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn days_are_read_as_people_type_them() {
        let wednesday = date(2027, 3, 31);
        for (text, expected) in [
            ("2026-11-01", date(2026, 11, 1)),
            ("2026/1/5", date(2026, 1, 5)),
            ("2026-11", date(2026, 11, 1)),
            ("Yesterday", date(2027, 3, 30)),
            ("7d", date(2027, 3, 24)),
            ("1mo", date(2027, 2, 28)),
            ("this-week", date(2027, 3, 29)),
            ("last week", date(2027, 3, 22)),
            ("last-month", date(2027, 2, 1)),
        ] {
            assert_eq!(Day::parse(text).map(|day| day.date(wednesday)), Some(expected), "{text}");
        }
    }

    #[test]
    fn an_impossible_or_ambiguous_day_is_refused() {
        for text in ["", "2026-02-30", "01/02/2026", "2026-", "2026-1-1-1", "3m", "soon", "26-11-01"] {
            assert_eq!(Day::parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_day_whose_midnight_is_skipped_starts_at_one() {
        let zone = TimeZone::posix("CST5CDT,M3.2.0/0,M11.1.0/1").unwrap();
        let calendar = Calendar::in_zone(Time::default(), zone);
        assert_eq!(calendar.start_of(date(2026, 3, 8)), "2026-03-08T01:00:00-04:00".parse().unwrap());
    }
}
