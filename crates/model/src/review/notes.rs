//! Notes, comments and tags: what a desk writes about a thread for its own team.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Review;
use crate::{ConversationId, Error, MessageId, Selection, Time, operations, query::tag_name};

const MAX_NOTE_CHARS: usize = 50_000;
const MAX_TAG_CHARS: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct NoteId(pub Uuid);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    pub id: NoteId,
    pub text: String,
    pub author: String,
    /// The message it is pinned to, which makes it a comment.
    #[serde(default)]
    pub message: Option<MessageId>,
    /// The criterion that a comment is about.
    #[serde(default)]
    pub criterion: Option<String>,
    pub created_at: Time,
    #[serde(default)]
    pub edited_at: Option<Time>,
}

/// Everything this desk and its colleagues have added to one thread.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LocalWork {
    /// Oldest first.
    pub notes: Vec<Note>,
    pub tags: Vec<String>,
    /// Oldest first.
    pub reviews: Vec<Review>,
}

/// A note's text as it is stored.
pub fn check_note(text: &str) -> Result<&str, Error> {
    match text.trim() {
        "" => Err(Error::invalid("The note is empty.")),
        text if text.chars().count() > MAX_NOTE_CHARS => Err(Error::invalid("A note takes 50,000 characters at most.")),
        text => Ok(text),
    }
}

/// A tag as it is stored.
pub fn check_tag(typed: &str) -> Result<String, Error> {
    let tag = tag_name(typed);
    if tag.is_empty() || tag.chars().count() > MAX_TAG_CHARS || tag.contains(char::is_control) {
        return Err(Error::invalid(format!(
            "{:?} is not a tag: it takes 1 to 64 characters.",
            crate::one_line(typed, 80)
        )));
    }
    Ok(tag)
}

/// A thread's notes, tags and reviews.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct GetLocalWork {
    pub id: ConversationId,
}

/// Adds a private note to a thread. It stays on this computer and is never sent to the visitor.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct AddNote {
    pub id: ConversationId,
    pub text: String,
    /// Pins it to this message.
    #[serde(default)]
    pub message: Option<MessageId>,
    #[serde(default)]
    pub criterion: Option<String>,
}

impl AddNote {
    pub fn plain(id: ConversationId, text: String) -> Self {
        Self { id, text, message: None, criterion: None }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct EditNote {
    pub note: NoteId,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct DeleteNote {
    pub note: NoteId,
}

/// Adds and removes tags on one thread. Gives its tags.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct TagThread {
    pub id: ConversationId,
    #[serde(default)]
    pub add: Vec<String>,
    #[serde(default)]
    pub remove: Vec<String>,
}

/// Adds and removes tags on many threads. Gives those that changed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TagThreads {
    pub threads: Selection,
    pub add: Vec<String>,
    pub remove: Vec<String>,
}

/// The tags in use, the commonest first.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ListTags;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TagUse {
    pub tag: String,
    pub threads: u32,
}

operations! {
    GetLocalWork => LocalWork,
    AddNote => Note,
    EditNote => Note,
    DeleteNote => (),
    TagThread => Vec<String>,
    TagThreads => Vec<ConversationId>,
    ListTags => Vec<TagUse>,
}
