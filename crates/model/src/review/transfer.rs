//! Export, import, and forgetting a visitor.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::words::{count, counted};
use crate::{WorkspaceName, operations};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    Jsonl,
    Csv,
    Xlsx,
    Html,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::Jsonl, Self::Csv, Self::Xlsx, Self::Html];

    /// By its name, less any `.gz`.
    pub fn of_file(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let (_, extension) = name.trim_end_matches(".gz").rsplit_once('.')?;
        Self::ALL.into_iter().find(|format| format.extension() == extension)
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Jsonl => "jsonl",
            Self::Csv => "csv",
            Self::Xlsx => "xlsx",
            Self::Html => "html",
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    /// The threads with their messages; in a table, a row per message.
    #[default]
    Messages,
    /// In a table, a row per thread. Other formats give the same as `Messages`.
    Threads,
    Report,
    /// What reviews found, and the failed threads with their comments.
    Quality,
}

/// Writes what a query matches to a file, which appears only once it is whole.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Export {
    pub query: String,
    pub content: Content,
    pub format: Format,
    /// Hides visitors' names and ids, and the names, addresses and phone numbers that it recognises in the text.
    pub mask: bool,
    /// `None` means standard output.
    pub path: Option<PathBuf>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exported {
    pub conversations: u32,
    /// The threads written without their messages, or perhaps left out, because those are not saved.
    pub lacking: u32,
    /// History is still being fetched, so there may be threads not yet known.
    pub loading: bool,
    /// Says which terms of the query looked like filters but were searched for as text.
    pub hints: Vec<String>,
}

impl Exported {
    /// Why the file may not hold what was meant, if it may not.
    pub fn caveat(&self) -> Option<String> {
        let mut remarks = self.hints.clone();
        if self.lacking > 0 {
            let lacking = counted(self.lacking, "conversation");
            remarks.push(format!("It lacks the messages of {lacking}, which are not saved."));
        }
        if self.loading {
            remarks.push("History is still loading, so more may match.".into());
        }
        (!remarks.is_empty()).then(|| remarks.join(" "))
    }
}

/// Reads JSON Lines files, all or nothing. A workspace that does not exist is made as an archive.
///
/// One with a server takes only the notes, tags and reviews: its threads come from the server.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Import {
    pub files: Vec<PathBuf>,
    pub workspace: WorkspaceName,
}

/// What an import read, and how much of it was new or newer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Imported {
    pub read: u32,
    pub conversations: u32,
    pub messages: u64,
    pub notes: u32,
    pub tags: u32,
    pub reviews: u32,
    /// Threads that a workspace with a server does not have. Work on them is kept for when they arrive.
    pub unknown: u32,
    /// Notes, tags and reviews that were left out, because they had been removed here.
    pub removed: u32,
}

impl Imported {
    pub fn sentence(&self) -> String {
        let added = [
            (self.conversations.into(), "conversation"),
            (self.messages, "message"),
            (self.reviews.into(), "review"),
            (self.notes.into(), "note"),
            (self.tags.into(), "tag"),
        ];
        let added: Vec<_> =
            added.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun)).collect();
        let mut text = match added.is_empty() {
            true => format!("Read {}. Nothing was new.", counted(self.read, "conversation")),
            false => format!("Imported {}.", added.join(", ")),
        };
        if self.unknown > 0 {
            let unknown = counted(self.unknown, "conversation");
            text +=
                &format!(" Left out {unknown} that this workspace's server has not sent: only an archive takes those.");
        }
        if self.removed > 0 {
            text += &format!(" Notes, tags and reviews that stay removed: {}.", count(self.removed));
        }
        text
    }
}

/// Erases a visitor's details and all that was written in their threads so far, and keeps a sync from restoring it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ForgetVisitor {
    /// Their id, their email address, or the id of one of their conversations.
    pub visitor: String,
    /// Only count what would be erased.
    pub dry_run: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forgotten {
    pub conversations: u32,
    pub messages: u32,
    pub notes: u32,
}

impl Forgotten {
    /// Such as "12 messages and 1 note in 2 conversations".
    pub fn label(self) -> String {
        let Self { conversations, messages, notes } = self;
        format!(
            "{} and {} in {}",
            counted(messages, "message"),
            counted(notes, "note"),
            counted(conversations, "conversation")
        )
    }
}

operations! {
    Export => Exported,
    Import => Imported,
    ForgetVisitor => Forgotten,
}
