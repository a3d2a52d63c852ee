//! Scorecards, the reviews made with them, and samples to review.
//!
//! Invariant: a review holds its own copy of the criteria, so editing a scorecard cannot change it.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{ConversationId, Error, Role, Setting, Time, operations, query::tag_name, search::Hit};

pub const MAX_SAMPLE: u32 = 1_000;
const MAX_SCORECARDS: usize = 100;
const MAX_CRITERIA: usize = 50;
const MAX_NAME_CHARS: usize = 120;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Scorecard {
    pub name: String,
    /// The lowest score, out of 100, that passes.
    pub pass_mark: u8,
    pub criteria: Vec<Criterion>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Criterion {
    pub name: String,
    pub weight: u16,
    /// Missing it makes the score 0.
    #[serde(default)]
    pub critical: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rating {
    Missed,
    Partly,
    Met,
    DoesNotApply,
}

/// Whose answers a review judges.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Ai,
    Human,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    /// Out of 100, to one decimal place.
    pub score: f64,
    pub passed: bool,
}

/// The id keeps two colleagues of one name apart.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Reviewer {
    pub id: Uuid,
    pub name: String,
}

/// A thread has at most one for each reviewer and subject.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    pub reviewer: Reviewer,
    pub subject: Subject,
    /// As it was at the time.
    pub scorecard: Scorecard,
    /// One for each criterion.
    pub ratings: Vec<Rating>,
    #[serde(flatten)]
    pub verdict: Verdict,
    pub reviewed_at: Time,
}

impl Rating {
    /// How much of a criterion's weight it earns.
    pub fn share(self) -> Option<f64> {
        match self {
            Self::Missed => Some(0.0),
            Self::Partly => Some(0.5),
            Self::Met => Some(1.0),
            Self::DoesNotApply => None,
        }
    }

    pub fn falls_short(self) -> bool {
        matches!(self, Self::Missed | Self::Partly)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Missed => "Missed",
            Self::Partly => "Partly",
            Self::Met => "Met",
            Self::DoesNotApply => "Does not apply",
        }
    }
}

impl Subject {
    /// Whose answers a review of a thread with these messages is most likely about.
    pub fn likely<'a>(mut roles: impl Iterator<Item = &'a Role>) -> Self {
        if roles.any(|role| *role == Role::Human) { Self::Human } else { Self::Ai }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ai => "ai",
            Self::Human => "human",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Ai => "AI agent",
            Self::Human => "Human replies",
        }
    }
}

impl Verdict {
    /// Such as "85 · Pass".
    pub fn label(self) -> String {
        format!("{} · {}", self.score, if self.passed { "Pass" } else { "Fail" })
    }
}

impl Review {
    pub fn marks(&self) -> impl Iterator<Item = (&Criterion, Rating)> {
        self.scorecard.criteria.iter().zip(self.ratings.iter().copied())
    }
}

/// A name of a scorecard, a criterion or a reviewer, as it is stored.
pub fn check_name<'a>(name: &'a str, of: &str) -> Result<&'a str, Error> {
    let name = name.trim();
    if tag_name(name).is_empty() || name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
        return Err(Error::invalid(format!("The name of {of} takes 1 to {MAX_NAME_CHARS} characters, on one line.")));
    }
    Ok(name)
}

fn check_names<'a>(names: impl Iterator<Item = &'a String>, of: &str) -> Result<(), Error> {
    let mut seen = std::collections::HashSet::new();
    for name in names {
        if !seen.insert(tag_name(check_name(name, of)?)) {
            return Err(Error::invalid(format!("“{name}” is already the name of {of}.")));
        }
    }
    Ok(())
}

impl Scorecard {
    pub fn check(&self) -> Result<(), Error> {
        check_name(&self.name, "a scorecard")?;
        if self.criteria.is_empty() || self.criteria.len() > MAX_CRITERIA {
            return Err(Error::invalid(format!("A scorecard takes 1 to {MAX_CRITERIA} criteria.")));
        }
        if !(1..=100).contains(&self.pass_mark) {
            return Err(Error::invalid("A pass mark is a number from 1 to 100."));
        }
        if let Some(criterion) = self.criteria.iter().find(|criterion| !(1..=1000).contains(&criterion.weight)) {
            return Err(Error::invalid(format!("Give “{}” a weight from 1 to 1,000.", criterion.name)));
        }
        check_names(self.criteria.iter().map(|criterion| &criterion.name), "a criterion")
    }

    /// The weighted mean of the criteria that apply, or 0 if a critical one is under half.
    pub fn verdict(&self, ratings: &[Rating]) -> Result<Verdict, Error> {
        if ratings.len() != self.criteria.len() {
            return Err(Error::invalid(format!(
                "{} takes {} ratings, one for each criterion.",
                self.name,
                self.criteria.len()
            )));
        }
        let (mut earned, mut possible, mut sunk) = (0.0, 0.0, false);
        for (criterion, rating) in self.criteria.iter().zip(ratings) {
            let Some(share) = rating.share() else { continue };
            earned += share * f64::from(criterion.weight);
            possible += f64::from(criterion.weight);
            sunk |= criterion.critical && share < 0.5;
        }
        if possible == 0.0 {
            return Err(Error::invalid("No criterion applies, so there is nothing to score. Skip this conversation."));
        }
        let score = if sunk { 0.0 } else { (earned * 1000.0 / possible).round() / 10.0 };
        Ok(Verdict { score, passed: score >= f64::from(self.pass_mark) })
    }
}

/// A workspace's scorecards. There is always one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scorecards(pub Vec<Scorecard>);

impl Scorecards {
    pub fn check(&self) -> Result<(), Error> {
        if self.0.is_empty() {
            return Err(Error::invalid("Keep at least one scorecard."));
        }
        if self.0.len() > MAX_SCORECARDS {
            return Err(Error::invalid(format!("A workspace takes {MAX_SCORECARDS} scorecards at most.")));
        }
        self.0.iter().try_for_each(Scorecard::check)?;
        check_names(self.0.iter().map(|scorecard| &scorecard.name), "a scorecard")
    }

    /// The one of this name, in any letter case.
    pub fn named(&self, name: &str) -> Option<&Scorecard> {
        self.0.iter().find(|scorecard| tag_name(&scorecard.name) == tag_name(name))
    }
}

impl Default for Scorecards {
    fn default() -> Self {
        let criteria = [
            ("Facts are correct", 30, true),
            ("Solved the problem", 25, false),
            ("Handed off in time", 20, false),
            ("Tone fits the visitor", 15, false),
            ("Next step is clear", 10, false),
        ];
        let criteria = criteria.map(|(name, weight, critical)| Criterion { name: name.into(), weight, critical });
        Self(vec![Scorecard { name: "Standard".into(), pass_mark: 80, criteria: criteria.into() }])
    }
}

impl Setting for Scorecards {
    const KEY: &'static str = "scorecards";
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetScorecards;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SetScorecards(pub Scorecards);

/// Replaces the scorecards with those of a file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LoadScorecards {
    pub path: PathBuf,
}

/// Who signs notes and reviews on this computer.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetReviewer;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RenameReviewer {
    pub name: String,
}

/// Saves this reviewer's review of a thread, in place of their earlier one of the same subject.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SaveReview {
    pub id: ConversationId,
    pub subject: Subject,
    /// The scorecard as the reviewer saw it.
    pub scorecard: Scorecard,
    pub ratings: Vec<Rating>,
}

/// Removes this reviewer's own review.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DeleteReview {
    pub id: ConversationId,
    pub subject: Subject,
}

/// A random choice among a query's threads. It is stored, so it stays the same until another is drawn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    #[serde(flatten)]
    pub draw: Draw,
    pub hits: Vec<Hit>,
    /// Those that this reviewer has scored.
    pub scored: Vec<ConversationId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draw {
    pub query: String,
    pub drawn_at: Time,
    /// How many threads it was drawn from.
    pub population: u32,
    /// How many more might have matched, had their messages been saved.
    pub lacking: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetSample {
    pub query: String,
}

/// Draws a sample in place of the query's last one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DrawSample {
    pub query: String,
    pub size: u32,
}

/// The latest samples, newest first.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListSamples;

operations! {
    GetScorecards => Scorecards,
    SetScorecards => (),
    LoadScorecards => (),
    GetReviewer => Reviewer,
    RenameReviewer => Reviewer,
    SaveReview => Review,
    DeleteReview => (),
    GetSample => Option<Sample>,
    DrawSample => Sample,
    ListSamples => Vec<Draw>,
}

#[cfg(test)]
mod tests {
    use super::{Rating::*, *};

    fn verdict(ratings: [Rating; 5]) -> Result<String, Error> {
        Scorecards::default().0[0].verdict(&ratings).map(Verdict::label)
    }

    #[test]
    fn the_score_is_the_weighted_mean_of_what_applies() {
        assert_eq!(verdict([Met, Met, Partly, Met, Partly]).unwrap(), "85 · Pass");
        assert_eq!(verdict([Met, Met, Missed, Met, Met]).unwrap(), "80 · Pass");
        assert_eq!(verdict([Met, Missed, DoesNotApply, Met, Met]).unwrap(), "68.8 · Fail");
        assert!(verdict([DoesNotApply; 5]).is_err());
    }

    #[test]
    fn a_critical_criterion_sinks_the_score_only_under_half() {
        assert_eq!(verdict([Missed, Met, Met, Met, Met]).unwrap(), "0 · Fail");
        assert_eq!(verdict([Partly, Met, Met, Met, Met]).unwrap(), "85 · Pass");
        assert_eq!(verdict([DoesNotApply, Met, Met, Met, Met]).unwrap(), "100 · Pass");
    }

    #[test]
    fn two_criteria_cannot_share_a_name() {
        let mut scorecards = Scorecards::default();
        assert_eq!(scorecards.check(), Ok(()));
        scorecards.0[0].criteria[1].name = "facts are  correct".into();
        assert!(scorecards.check().unwrap_err().message.contains("already the name"));
    }
}
