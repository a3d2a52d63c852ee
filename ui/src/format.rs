//! Times and numbers as people read them, in the user's time zone.

use std::{sync::LazyLock, time::Duration};

use jiff::{civil::DateTime, tz::TimeZone};
use model::{Time, review::words};

pub fn zone() -> &'static TimeZone {
    static ZONE: LazyLock<TimeZone> = LazyLock::new(TimeZone::system);
    &ZONE
}

pub fn local(time: Time) -> DateTime {
    zone().to_datetime(time.timestamp())
}

/// "14:02"
pub fn clock(time: Time) -> String {
    local(time).strftime("%H:%M").to_string()
}

/// "24 Nov", with the year if it is not this one.
pub fn date(time: Time) -> String {
    with_year(time, "%-d %b")
}

/// "24 Nov, 14:02"
pub fn date_time(time: Time) -> String {
    format!("{}, {}", date(time), clock(time))
}

/// "Today", "Yesterday" or "Tuesday 24 November".
pub fn day(time: Time, now: Time) -> String {
    match (local(now).date() - local(time).date()).get_days() {
        -1 => "Tomorrow".into(),
        0 => "Today".into(),
        1 => "Yesterday".into(),
        _ => with_year(time, "%A %-d %B"),
    }
}

/// The shortest that places it: "14:02" today, and "24 Nov" on any other day.
pub fn moment(time: Time, now: Time) -> String {
    if local(time).date() == local(now).date() { clock(time) } else { date(time) }
}

/// To the minute: "14:02" today, and "24 Nov, 14:02" on any other day.
pub fn moment_exactly(time: Time, now: Time) -> String {
    if local(time).date() == local(now).date() { clock(time) } else { date_time(time) }
}

fn with_year(time: Time, pattern: &str) -> String {
    let local = local(time);
    let text = local.strftime(pattern).to_string();
    if local.year() == self::local(Time::now()).year() { text } else { format!("{text} {}", local.year()) }
}

/// "4 s", "42 min", "3 h 5 min" or "2 d".
pub fn duration(duration: Duration) -> String {
    let (seconds, minutes) = (duration.as_secs(), duration.as_secs() / 60);
    match (minutes / 60, minutes % 60) {
        (0, 0) => format!("{seconds} s"),
        (0, minutes) => format!("{minutes} min"),
        (hours @ 1..10, minutes @ 1..) => format!("{hours} h {minutes} min"),
        (hours @ 1..48, _) => format!("{hours} h"),
        (hours, _) => format!("{} d", hours / 24),
    }
}

/// "14 min ago"
pub fn ago(time: Time, now: Time) -> String {
    match now.since(time) {
        since if since.as_secs() == 0 => "just now".into(),
        since => format!("{} ago", duration(since)),
    }
}

/// "5,914"
pub fn number(count: impl TryInto<u64>) -> String {
    words::count(count.try_into().unwrap_or(0))
}

/// "1 conversation" or "1,284 conversations", for a noun whose plural adds an s.
pub fn count(count: impl TryInto<u64>, noun: &str) -> String {
    words::counted(count.try_into().unwrap_or(0), noun)
}
