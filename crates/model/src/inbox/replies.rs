//! Saved replies.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Error, check_content, one_line, operations};

const MAX_SHORTCUT_CHARS: usize = 120;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SavedReply {
    /// What follows the `/`: lower case, with hyphens for spaces.
    pub shortcut: String,
    pub text: String,
}

impl SavedReply {
    /// The reply as it is stored.
    pub fn new(shortcut: &str, text: &str) -> Result<Self, Error> {
        let shortcut = shortcut_name(shortcut);
        if shortcut.is_empty() || shortcut.chars().count() > MAX_SHORTCUT_CHARS {
            return Err(Error::invalid("A shortcut takes 1 to 120 characters."));
        }
        let text = check_content(text).map_err(Error::invalid)?.replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { shortcut, text })
    }
}

pub fn shortcut_name(typed: &str) -> String {
    one_line(typed.trim().trim_start_matches('/'), usize::MAX).to_lowercase().replace(' ', "-")
}

/// The replies that `typed` may mean: shortcuts that begin with it, then those that hold it, then texts that do.
pub fn suggest<'a>(replies: &'a [SavedReply], typed: &str) -> Vec<&'a SavedReply> {
    let typed = typed.to_lowercase();
    let rank = |reply: &SavedReply| match reply.shortcut.find(&typed) {
        Some(0) => Some(0),
        Some(_) => Some(1),
        None => reply.text.to_lowercase().contains(&typed).then_some(2),
    };
    let mut ranked: Vec<_> = replies.iter().filter_map(|reply| Some((rank(reply)?, reply))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, reply)| reply).collect()
}

/// What is being typed after a `/` that begins the last word of `before_caret`.
pub fn typed_shortcut(before_caret: &str) -> Option<&str> {
    before_caret.rsplit(char::is_whitespace).next()?.strip_prefix('/')
}

/// Every saved reply, by shortcut.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListSavedReplies;

/// Adds a reply, or changes the one whose shortcut is `replaces`. Another reply's shortcut is refused.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PutSavedReply {
    pub reply: SavedReply,
    pub replaces: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DeleteSavedReply {
    pub shortcut: String,
}

/// Reads a CSV file of shortcuts and texts. If any row is wrong, nothing is imported.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ImportSavedReplies {
    pub path: PathBuf,
    /// Take the file's text where a shortcut is already saved with another.
    pub replace: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RepliesImported {
    pub added: u32,
    pub replaced: u32,
    pub unchanged: u32,
    /// The shortcuts that kept their saved text, though the file has another.
    pub kept: Vec<String>,
}

impl RepliesImported {
    pub fn summary(&self) -> String {
        format!("Saved replies: {} added, {} replaced, {} already saved.", self.added, self.replaced, self.unchanged)
    }
}

/// Writes every saved reply as CSV. Gives how many.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ExportSavedReplies {
    pub path: PathBuf,
}

operations! {
    ListSavedReplies => Vec<SavedReply>,
    PutSavedReply => SavedReply,
    DeleteSavedReply => (),
    ImportSavedReplies => RepliesImported,
    ExportSavedReplies => usize,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortcut_is_one_lower_case_word() {
        assert_eq!(
            SavedReply::new(" /Refund  Policy ", "a\r\nb ").unwrap(),
            SavedReply::new("refund-policy", "a\nb").unwrap()
        );
        assert!(SavedReply::new("/", "text").is_err());
    }

    #[test]
    fn suggestions_put_the_shortcuts_start_first() {
        let replies = [("delay", "Your Refund is late"), ("hello", "Hi"), ("no-refund", "No"), ("refund", "Done")]
            .map(|(shortcut, text)| SavedReply::new(shortcut, text).unwrap());
        let found: Vec<_> = suggest(&replies, "REF").iter().map(|reply| &*reply.shortcut).collect();
        assert_eq!(found, ["refund", "no-refund", "delay"]);
    }

    #[test]
    fn only_a_slash_that_begins_a_word_asks_for_a_reply() {
        assert_eq!(typed_shortcut("Sorry.\n/ref"), Some("ref"));
        assert_eq!(typed_shortcut("/"), Some(""));
        for text in ["and/or", "https://example.com/a", "/ref "] {
            assert_eq!(typed_shortcut(text), None, "{text}");
        }
    }
}
