//! Reports: volume and handoffs, and the quality that reviews found.
//!
//! Invariant: every figure has a [`Slice`], whose query lists exactly the threads behind it.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Subject;
use crate::{
    Origin, operations,
    query::{WEEKDAYS, add_days, narrowed, tag_name},
};

/// Whole local days, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Period {
    #[schemars(with = "String")]
    pub first: Date,
    #[schemars(with = "String")]
    pub last: Date,
}

impl Period {
    pub fn starting(first: Date, days: i64) -> Self {
        Self { first, last: add_days(first, days - 1) }
    }

    pub fn days(self) -> i64 {
        self.last.duration_since(self.first).as_hours() / 24 + 1
    }

    /// The period of the same length that ends the day before.
    pub fn previous(self) -> Self {
        Self::starting(add_days(self.first, -self.days()), self.days())
    }

    pub fn contains(self, day: Date) -> bool {
        (self.first..=self.last).contains(&day)
    }

    pub fn query(self) -> String {
        format!("after:{} before:{}", self.first, add_days(self.last, 1))
    }

    /// Its label, and that of the period before if it is `compared` with that.
    pub fn against(self, compared: bool) -> String {
        if compared { format!("{}, against {}", self.label(), self.previous().label()) } else { self.label() }
    }

    /// Such as "1 – 30 Nov 2026".
    pub fn label(self) -> String {
        let Self { first, last } = self;
        let start = match (first.year() == last.year(), first.month() == last.month()) {
            _ if first == last => return last.strftime("%a %-d %b %Y").to_string(),
            (true, true) => "%-d",
            (true, false) => "%-d %b",
            (false, _) => "%-d %b %Y",
        };
        format!("{} – {}", first.strftime(start), last.strftime("%-d %b %Y"))
    }
}

/// The figures for the threads that match a query. Its `after:` and `before:` set the period.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GetReport {
    /// Such as `after:30d origin:email`. Empty: all time.
    pub query: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    pub figures: Figures,
    /// The query that lists the threads counted.
    pub query: String,
    pub hints: Vec<String>,
    /// With no `after:`, it starts with the first thread counted.
    pub period: Period,
    /// The period before, where the query has an `after:` and that period is saved.
    pub previous: Option<Figures>,
    /// Only days that have threads, in order.
    pub days: Vec<Volume>,
    pub origins: Vec<OriginVolume>,
    /// By weekday from Monday, then by hour.
    pub handoffs_by_hour: [[u32; 24]; 7],
    pub coverage: Coverage,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Figures {
    pub conversations: u32,
    pub handed_off: u32,
    /// Not handed off. That is not to say resolved.
    pub ai_alone: u32,
    /// Working time where office hours are set.
    pub first_human_reply_seconds: Percentiles,
    /// Elapsed time, given only where office hours are set.
    pub first_human_reply_elapsed_seconds: Option<Percentiles>,
    /// The threads that the reply times are taken over.
    pub replied: u32,
    /// Those still waiting for their first human reply.
    pub still_waiting: u32,
}

impl Figures {
    pub fn handoff_percent(&self) -> Option<f64> {
        percent(self.handed_off, self.conversations)
    }
}

pub fn percent(part: u32, whole: u32) -> Option<f64> {
    (whole > 0).then(|| (f64::from(part) * 1000.0 / f64::from(whole)).round() / 10.0)
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Percentiles {
    pub median: Option<u64>,
    pub p90: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Volume {
    #[serde(flatten)]
    pub period: Period,
    pub ai_alone: u32,
    pub handed_off: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct OriginVolume {
    pub origin: Origin,
    pub ai_alone: u32,
    pub handed_off: u32,
}

/// How much of a report's period is cached.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    /// The threads known in the period, whatever else the query asks.
    pub known: u32,
    /// Those whose messages are not saved, which no figure counts.
    pub lacking: u32,
    /// The same for the period before.
    pub lacking_before: u32,
    /// History is still being fetched, so there may be threads not yet known.
    pub loading: bool,
    /// Too little of the period before is saved for a comparison to be true, so none is made.
    pub incomparable: bool,
}

impl Report {
    /// The period cut into at most `most` equal stretches, empty ones included: days if they fit, else whole weeks.
    pub fn bars(&self, most: u32) -> Vec<Volume> {
        let (days, most) = (self.period.days().max(1), i64::from(most.max(1)));
        let step = if days <= most { 1 } else { (days - 1) / (7 * most) * 7 + 7 };
        let mut rest = self.days.iter().peekable();
        let bar = |index| {
            let stretch = Period::starting(add_days(self.period.first, index * step), step);
            let period = Period { last: stretch.last.min(self.period.last), ..stretch };
            let mut bar = Volume { period, ai_alone: 0, handed_off: 0 };
            while let Some(day) = rest.next_if(|day| day.period.first <= period.last) {
                bar.ai_alone += day.ai_alone;
                bar.handed_off += day.handed_off;
            }
            bar
        };
        (0..=(days - 1) / step).map(bar).collect()
    }

    /// From 0 for none to 4 for the busiest: how dark an hour with this many handoffs is drawn.
    pub fn heat(&self, handoffs: u32) -> u32 {
        (handoffs * 4).div_ceil(self.handoffs_by_hour.as_flattened().iter().copied().max().unwrap_or(0).max(1))
    }

    /// The three hours in a row with the most handoffs, such as "Monday, 09:00 to 12:00".
    pub fn busiest(&self) -> Option<String> {
        let stretches = WEEKDAYS.iter().zip(&self.handoffs_by_hour).flat_map(|(day, hours)| {
            hours.windows(3).enumerate().map(move |(hour, counts)| (counts.iter().sum::<u32>(), counts[0], day, hour))
        });
        let (_, _, day, hour) =
            stretches.rev().filter(|stretch| stretch.0 > 0).max_by_key(|stretch| (stretch.0, stretch.1))?;
        Some(format!("{day}, {hour:02}:00 to {:02}:00", hour + 3))
    }
}

/// The threads behind one figure.
#[derive(Debug, Clone, PartialEq)]
pub enum Slice {
    All,
    AiAlone,
    HandedOff,
    Replied,
    StillWaiting,
    During(Period),
    Origin(Origin),
    HandoffsAt { weekday: usize, hour: usize },
    Reviewed(Subject),
    ReviewedDuring(Subject, Period),
    Failed(Subject),
    Missed(Subject, String),
}

impl Slice {
    /// `scope` is the `query` of a [`Report`] or a [`QualityReport`].
    pub fn query(&self, scope: &str) -> String {
        let reviewed = |subject: &Subject, more: &str| format!("reviewed:{} {more}", subject.as_str());
        let more = match self {
            Self::All => String::new(),
            Self::AiAlone => "-has:handoff".into(),
            Self::HandedOff => "has:handoff".into(),
            Self::Replied => "has:reply".into(),
            Self::StillWaiting => "is:waiting -has:reply".into(),
            Self::During(period) => period.query(),
            Self::Origin(origin) if origin.as_str().contains(char::is_whitespace) => format!("origin:\"{origin}\""),
            Self::Origin(origin) => format!("origin:{origin}"),
            Self::HandoffsAt { weekday, hour } => {
                format!("handoff-day:{:.3} handoff-hour:{hour}", WEEKDAYS[weekday % 7].to_lowercase())
            }
            Self::Reviewed(subject) => reviewed(subject, ""),
            Self::ReviewedDuring(subject, period) => reviewed(subject, &period.query()),
            Self::Failed(subject) => reviewed(subject, "is:failed"),
            Self::Missed(subject, criterion) => reviewed(subject, &format!("missed:\"{}\"", tag_name(criterion))),
        };
        narrowed(scope, &more)
    }
}

/// What reviews found in the threads that match a query. A review belongs to the day its thread began.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GetQuality {
    pub query: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct QualityReport {
    /// The query that lists the threads whose reviews count.
    pub query: String,
    pub hints: Vec<String>,
    pub period: Period,
    /// The AI's, then the humans'.
    pub subjects: [Quality; 2],
    pub coverage: Coverage,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Quality {
    pub subject: Subject,
    pub scores: Scores,
    /// Of the period before.
    pub previous: Scores,
    pub criteria: Vec<CriterionScore>,
    /// Only weeks that have reviews, in order.
    pub weeks: Vec<WeekScores>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scores {
    pub reviews: u32,
    pub passed: u32,
    pub mean: Option<f64>,
}

impl Scores {
    pub fn pass_percent(self) -> Option<f64> {
        percent(self.passed, self.reviews)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CriterionScore {
    pub name: String,
    /// In how many reviews it applied, and in how many of those it was less than met.
    pub rated: u32,
    pub fell_short: u32,
    /// Out of 100.
    pub mean: Option<f64>,
    pub previous_mean: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WeekScores {
    pub week: Period,
    #[serde(flatten)]
    pub scores: Scores,
}

operations! {
    GetReport => Report,
    GetQuality => QualityReport,
}
