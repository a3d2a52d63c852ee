//! The end of a snooze, as people type it.

use jiff::{
    Span, ZonedDateTime,
    civil::{self, Date},
    tz::TimeZone,
};

use crate::{Time, query::WEEKDAYS};

/// A day named without a time means its morning.
const MORNING: civil::Time = civil::time(9, 0, 0, 0);

/// Reads `45m`, `2 hours`, `3 days`, `14:30`, `3pm`, `tomorrow`, `fri 14:30` or `2026-11-24 9am`. Never in the past.
pub fn snooze_end(typed: &str, now: Time, zone: &TimeZone) -> Option<Time> {
    let typed = typed.to_lowercase().replace(" am", "am").replace(" pm", "pm");
    let words: Vec<_> =
        typed.split_whitespace().filter(|word| !matches!(*word, "in" | "for" | "until" | "at")).collect();
    let start = now.timestamp().to_zoned_datetime(zone.clone());
    let end = match (words.join(" ").parse::<Span>(), words.as_slice()) {
        (Ok(span), [_] | [_, _]) if !typed.contains(':') => start.checked_add(span).ok()?,
        (_, [word]) => day(word, start.date()).map_or_else(|| next_time(word, &start), |day| on(day, MORNING, zone))?,
        (_, [first, second]) => on(day(first, start.date())?, clock(second)?, zone)?,
        (span, _) => start.checked_add(span.ok()?).ok()?,
    };
    Some(Time::from(end.timestamp())).filter(|&end| end > now)
}

fn on(day: Date, time: civil::Time, zone: &TimeZone) -> Option<ZonedDateTime> {
    day.to_datetime(time).to_zoned_datetime(zone.clone()).ok()
}

fn next_time(word: &str, start: &ZonedDateTime) -> Option<ZonedDateTime> {
    let time = clock(word)?;
    on(if time > start.time() { start.date() } else { start.date().tomorrow().ok()? }, time, start.time_zone())
}

fn day(word: &str, today: Date) -> Option<Date> {
    let begins = |name: &str| word.len() >= 3 && name.to_lowercase().starts_with(word);
    if let Some((offset, _)) = (0..).zip(WEEKDAYS).find(|(_, name)| begins(name)) {
        return today.nth_weekday(1, civil::Weekday::from_monday_zero_offset(offset).ok()?).ok();
    }
    match word {
        "today" => Some(today),
        _ if begins("tomorrow") => today.tomorrow().ok(),
        _ => Date::strptime("%Y-%m-%d", word).ok(),
    }
}

fn clock(word: &str) -> Option<civil::Time> {
    ["%I:%M%p", "%I%p", "%H:%M"].iter().find_map(|pattern| civil::Time::strptime(pattern, word).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From Saturday 24 October at 15:00 in Berlin, the day before the clocks go back.
    fn end(typed: &str) -> Option<String> {
        let berlin = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        let end = snooze_end(typed, "2026-10-24T15:00+02:00".parse().unwrap(), &berlin)?;
        Some(berlin.to_datetime(end.timestamp()).strftime("%d %H:%M").to_string())
    }

    #[test]
    fn lengths_days_and_times_are_read_by_the_wall_clock() {
        for (typed, expected) in [
            ("45m", "24 15:45"),
            ("in 2 Hours", "24 17:00"),
            ("1 hour 30 min", "24 16:30"),
            ("2d", "26 15:00"),
            ("16:30", "24 16:30"),
            ("14:30", "25 14:30"),
            ("5 pm", "24 17:00"),
            ("tomorrow", "25 09:00"),
            ("Sat", "31 09:00"),
            ("monday at 2:15pm", "26 14:15"),
            ("2026-10-30 9am", "30 09:00"),
        ] {
            assert_eq!(end(typed).as_deref(), Some(expected), "{typed}");
        }
    }

    #[test]
    fn the_past_and_the_unclear_are_refused() {
        for typed in ["", "5", "soon", "2h ago", "today 9:00", "01/02/2027", "25:00", "99999999 years"] {
            assert_eq!(end(typed), None, "{typed}");
        }
    }
}
