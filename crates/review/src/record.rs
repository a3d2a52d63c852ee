//! One line of a JSON Lines export: a conversation as the API spells it, its messages, and local work.
//!
//! Invariant: all that Loopdesk adds stands under `local`, where no future field of the API can collide with it.

use model::{
    Conversation, Message,
    review::{LocalWork, Note, Review, Scorecards},
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub conversation: Conversation,
    /// `null` where they are not saved.
    #[serde(deserialize_with = "Option::deserialize")]
    pub messages: Option<Vec<Message>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub local: Local,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Local {
    #[serde(skip_serializing_if = "is_default")]
    pub notes: Vec<Note>,
    #[serde(skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub reviews: Vec<Review>,
    /// It was seen with a human, though neither its mode nor its messages show that now.
    #[serde(skip_serializing_if = "is_default")]
    pub seen_with_human: bool,
    /// A masked line never takes the place of what is already saved.
    #[serde(skip_serializing_if = "is_default")]
    pub masked: bool,
    /// On a file's first line, so that a colleague scores by the same criteria.
    #[serde(skip_serializing_if = "is_default")]
    pub scorecards: Option<Scorecards>,
}

impl From<LocalWork> for Local {
    fn from(LocalWork { notes, tags, reviews }: LocalWork) -> Self {
        Self { notes, tags, reviews, ..Self::default() }
    }
}

impl Record {
    pub fn messages(&self) -> &[Message] {
        self.messages.as_deref().unwrap_or_default()
    }

    /// Whether its mode or its messages show a handoff.
    pub fn shows_handoff(&self) -> bool {
        self.conversation.response_mode == model::Mode::Human
            || self.messages().iter().any(|message| message.role == model::Role::Human)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub fn is_gzipped(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}
