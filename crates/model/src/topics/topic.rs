//! Topics, and what can be made of one.

use std::{fmt, path::PathBuf, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{
    ConversationId, Error, operations,
    review::{Coverage, Period, percent},
};

/// Names a set of threads, as `topic:` in a query does. The same threads always get the same id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct TopicId(u64);

const ID_DIGITS: usize = 12;

impl TopicId {
    pub fn from_hash(hash: u64) -> Self {
        Self(hash >> (64 - 4 * ID_DIGITS))
    }

    pub fn query(self) -> String {
        format!("topic:{self}")
    }
}

impl fmt::Display for TopicId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:0ID_DIGITS$x}", self.0)
    }
}

impl FromStr for TopicId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let digits = text.trim().trim_start_matches("topic:");
        let id = u64::from_str_radix(digits, 16).ok().filter(|_| digits.len() == ID_DIGITS);
        id.map(Self).ok_or_else(|| Error::invalid(format!("A topic's id is {ID_DIGITS} hexadecimal digits.")))
    }
}

impl TryFrom<String> for TopicId {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<TopicId> for String {
    fn from(id: TopicId) -> Self {
        id.to_string()
    }
}

/// Groups the questions of the threads that a report on `query` counts, reading first any that are new.
/// It cancels any that this process began before it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GetTopics {
    pub query: String,
    /// Also list each topic's conversations.
    pub with_conversations: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TopicReport {
    /// Most handoffs first. Every thread counted is in exactly one.
    pub topics: Vec<TopicFigures>,
    pub period: Period,
    pub coverage: Coverage,
    pub hints: Vec<String>,
    /// Why the groups may be poor, and what to do.
    pub advice: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TopicFigures {
    pub id: TopicId,
    /// Its most typical question.
    pub label: String,
    /// False for the one topic, listed last, of the threads in which nothing was asked.
    pub is_question: bool,
    /// The most typical first.
    pub conversations: Vec<ConversationId>,
    #[serde(flatten)]
    pub volume: TopicVolume,
    /// In the period before, where the query has an `after:`.
    pub previous: Option<TopicVolume>,
    /// The median, as a report takes it.
    pub first_human_reply_seconds: Option<u64>,
    /// The answer that humans gave most often.
    pub answer: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TopicVolume {
    pub asked: u32,
    pub handed_off: u32,
}

impl TopicFigures {
    /// Such as "64%".
    pub fn handoff_rate(&self) -> String {
        format!("{:.0}%", percent(self.volume.handed_off, self.volume.asked).unwrap_or(0.0))
    }

    /// In handoffs, such as "+22" or "−6".
    pub fn change(&self) -> Option<String> {
        Some(match i64::from(self.volume.handed_off) - i64::from(self.previous?.handed_off) {
            0 => "0".into(),
            more @ 1.. => format!("+{more}"),
            fewer => format!("−{}", -fewer),
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GetTopic {
    pub id: TopicId,
}

/// Visitors' names, addresses and phone numbers are masked in it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TopicDetail {
    /// The most typical question, then others that are typical but worded differently.
    pub phrasings: Vec<String>,
    /// The most frequent first.
    pub answers: Vec<HumanAnswer>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HumanAnswer {
    pub text: String,
    /// In how many threads it was given, apart from names and figures.
    pub times: u32,
    /// The one of them with the most typical question.
    pub conversation: ConversationId,
}

/// Writes each distinct question that a human answered, with the answer, and gives how many there were.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExportAnswers {
    pub topics: Vec<TopicId>,
    /// JSON Lines if its name ends in `.jsonl`, a workbook if in `.xlsx`, and otherwise CSV.
    pub path: PathBuf,
}

/// Saves a scenario that asks the topic's phrasings in the workspace's folder of scenarios, and gives its path.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MakeTopicScenario {
    pub id: TopicId,
}

operations! {
    MakeTopicScenario => PathBuf,
    GetTopics => TopicReport,
    GetTopic => TopicDetail,
    ExportAnswers => u32,
}
