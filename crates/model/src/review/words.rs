//! A report's figures in words, the same in the window, in a terminal and on paper.

use super::{Coverage, Figures, Percentiles, Quality, Report, Sample, Slice, Volume, percent};
use crate::{Origin, one_line, query::Query};

/// Stands where there is nothing to measure.
pub const NONE: &str = "–";

/// One of the figures that head a report.
#[derive(Debug, Clone, PartialEq)]
pub struct Headline {
    pub label: &'static str,
    pub value: String,
    pub change: Option<Change>,
    pub detail: Option<String>,
    pub slice: Slice,
}

/// A figure against the period before.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    /// Such as "↓ 48 s faster".
    pub text: String,
    pub was: String,
    /// `None` where neither way is better.
    pub better: Option<bool>,
}

/// Such as "12,345".
pub fn count(number: impl Into<u64>) -> String {
    let digits = number.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Such as "1 review" or "1,200 reviews".
pub fn counted(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// The two largest units, such as "4 min 12 s".
pub fn duration(seconds: u64) -> String {
    let (large, unit, small, small_unit) = match seconds {
        0..60 => (seconds, "s", 0, ""),
        60..3_600 => (seconds / 60, "min", seconds % 60, "s"),
        3_600..86_400 => (seconds / 3_600, "h", seconds / 60 % 60, "min"),
        _ => (seconds / 86_400, "d", seconds / 3_600 % 24, "h"),
    };
    if small == 0 { format!("{large} {unit}") } else { format!("{large} {unit} {small} {small_unit}") }
}

pub fn percentage(value: Option<f64>) -> String {
    value.map_or(NONE.into(), |value| format!("{value}%"))
}

pub fn origin(origin: &Origin) -> &str {
    match origin {
        Origin::Widget => "Widget",
        Origin::Email => "Email",
        Origin::PublicApi => "Public API",
        Origin::Other(other) => other,
    }
}

/// A word that the server or a file chose, such as an origin or a role, cut to fit a line that says more.
pub fn label(word: &str) -> String {
    one_line(word, 40)
}

pub fn volume_title(bars: &[Volume]) -> String {
    match bars.first().map_or(1, |bar| bar.period.days()) {
        1 => "Conversations per day".into(),
        7 => "Conversations per week".into(),
        days => format!("Conversations per {days} days"),
    }
}

impl Figures {
    pub fn replies_sentence(&self) -> String {
        let (replied, waiting) = (counted(self.replied, "conversation"), count(self.still_waiting));
        format!("Reply times are estimates over {replied} with a human reply; {waiting} still waiting.")
    }
}

impl Change {
    fn new(order: std::cmp::Ordering, size: String, was: String, more_is_better: Option<bool>) -> Self {
        if order.is_eq() {
            return Self { text: "No change".into(), was, better: None };
        }
        let arrow = if order.is_gt() { '↑' } else { '↓' };
        Self { text: format!("{arrow} {size}"), was, better: more_is_better.map(|more| more == order.is_gt()) }
    }

    fn in_count(now: u32, was: u32) -> Self {
        let difference = now.abs_diff(was);
        let size = percent(difference, was).map_or(count(difference), |share| format!("{share}%"));
        Self::new(now.cmp(&was), size, count(was), None)
    }

    /// Between two figures out of 100.
    pub fn in_points(now: Option<f64>, was: Option<f64>, more_is_better: bool) -> Option<Self> {
        let (now, was) = now.zip(was)?;
        let points = ((now - was).abs() * 10.0).round() / 10.0;
        let size = format!("{points} point{}", if points == 1.0 { "" } else { "s" });
        Some(Self::new(now.total_cmp(&was), size, format!("{was}%"), Some(more_is_better)))
    }

    fn in_time(now: Option<u64>, was: Option<u64>) -> Option<Self> {
        let (now, was) = now.zip(was)?;
        let size = format!("{} {}", duration(now.abs_diff(was)), if now > was { "slower" } else { "faster" });
        Some(Self::new(now.cmp(&was), size, duration(was), Some(false)))
    }
}

impl Report {
    pub fn headlines(&self) -> Vec<Headline> {
        let (now, was) = (&self.figures, self.previous.as_ref());
        let tally = |label, slice, of: fn(&Figures) -> u32| Headline {
            label,
            value: count(of(now)),
            change: was.map(|was| Change::in_count(of(now), of(was))),
            detail: None,
            slice,
        };
        let reply = |label, of: fn(Percentiles) -> Option<u64>| Headline {
            label,
            value: of(now.first_human_reply_seconds).map_or(NONE.into(), duration),
            change: was
                .and_then(|was| Change::in_time(of(now.first_human_reply_seconds), of(was.first_human_reply_seconds))),
            detail: now
                .first_human_reply_elapsed_seconds
                .and_then(of)
                .map(|time| format!("Office hours; {} elapsed", duration(time))),
            slice: Slice::Replied,
        };
        let rate = Headline {
            label: "Handoff rate",
            value: percentage(now.handoff_percent()),
            change: was.and_then(|was| Change::in_points(now.handoff_percent(), was.handoff_percent(), false)),
            detail: Some(format!("{} handed off", count(now.handed_off))),
            slice: Slice::HandedOff,
        };
        vec![
            tally("Conversations", Slice::All, |figures| figures.conversations),
            tally("Handled by AI alone", Slice::AiAlone, |figures| figures.ai_alone),
            rate,
            reply("First human reply, median", |times| times.median),
            reply("First human reply, p90", |times| times.p90),
        ]
    }
}

impl Quality {
    pub fn headlines(&self) -> Vec<Headline> {
        let (now, was, subject) = (self.scores, self.previous, self.subject);
        let share = |label, now, was, slice| Headline {
            label,
            value: percentage(now),
            change: Change::in_points(now, was, true),
            detail: None,
            slice,
        };
        let reviews = Headline {
            label: "Reviews",
            value: count(now.reviews),
            change: (was.reviews > 0).then(|| Change::in_count(now.reviews, was.reviews)),
            detail: None,
            slice: Slice::Reviewed(subject),
        };
        let pass_rate = share("Pass rate", now.pass_percent(), was.pass_percent(), Slice::Failed(subject));
        vec![
            reviews,
            Headline { detail: Some(format!("{} failed", count(now.reviews - now.passed))), ..pass_rate },
            share("Mean score", now.mean, was.mean, Slice::Reviewed(subject)),
        ]
    }
}

impl Sample {
    pub fn sentence(&self) -> String {
        let (drawn, population) = (self.hits.len(), counted(self.draw.population, "conversation"));
        let lacking = match self.draw.lacking {
            0 => String::new(),
            lacking => format!(" It could not draw on {} whose messages were not saved.", count(lacking)),
        };
        let hints = Query::parse(&self.draw.query).unwrap_or_default().hints;
        let hints: String = hints.iter().flat_map(|hint| [" ", hint]).collect();
        format!("A random {drawn} of {population}; you have scored {}.{lacking}{hints}", self.scored.len())
    }
}

impl Coverage {
    pub fn is_complete(self) -> bool {
        self.lacking == 0 && self.lacking_before == 0 && !self.loading
    }

    pub fn sentence(self) -> String {
        let known = counted(self.known, "conversation");
        let saved = self.known.saturating_sub(self.lacking);
        let mut text = match self.lacking {
            0 if self.known == 0 => "No conversation in this range is saved.".to_owned(),
            0 => format!("Messages are saved for the whole range: {known}."),
            lacking => format!(
                "Messages are saved for {} of {known} in this range ({}%). The figures leave out the other {}.",
                count(saved),
                u64::from(saved) * 100 / u64::from(self.known.max(1)),
                count(lacking),
            ),
        };
        let lacking = counted(self.lacking_before, "conversation");
        text += &match (self.incomparable, self.lacking_before) {
            (false, 0) => String::new(),
            (false, _) => format!(" The period before lacks the messages of {lacking}."),
            (true, 0) => " No change is shown, since the period before is not saved.".into(),
            (true, _) => format!(" No change is shown, since the period before lacks the messages of {lacking}."),
        };
        if self.loading {
            text += " History is still loading.";
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_times_read_well() {
        assert_eq!([count(0u32), count(999u32), count(1_234_567u32)], ["0", "999", "1,234,567"]);
        assert_eq!(
            [0, 252, 1_560, 3_661, 90_000].map(duration),
            ["0 s", "4 min 12 s", "26 min", "1 h 1 min", "1 d 1 h"]
        );
    }

    #[test]
    fn a_change_says_which_way_and_whether_that_is_better() {
        let read = |change: Option<Change>| change.map(|change| (change.text, change.was, change.better));
        assert_eq!(
            read(Change::in_time(Some(252), Some(300))),
            Some(("↓ 48 s faster".into(), "5 min".into(), Some(true)))
        );
        assert_eq!(
            read(Change::in_points(Some(26.5), Some(22.9), false)),
            Some(("↑ 3.6 points".into(), "22.9%".into(), Some(false)))
        );
        assert_eq!(Change::in_count(3, 0).text, "↑ 3");
    }
}
