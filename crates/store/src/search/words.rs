//! A query's words as FTS5 expressions.
//!
//! FTS5 answers `word*` by merging every entry of every word that begins so, before it gives the first. Whole words it
//! reads a page at a time. So a beginning is spelled out as the few words that have it, which matches the same threads.

use model::query::Phrase;

use crate::{Db, Result};

/// Beginnings up to this length have entries of their own. See schema.sql.
const INDEXED_PREFIX: usize = 3;
/// Each word costs a look into every segment of the index, about as much as merging the entries of this many threads.
const THREADS_PER_WORD: usize = 4_000;
const MOST_SPELLED_OUT: usize = 16;

/// Tokens hold no ASCII punctuation, so they need no escaping.
pub(super) fn quoted(phrase: &Phrase) -> String {
    format!("\"{}\"{}", phrase.tokens().join(" "), if phrase.is_open_ended() { " *" } else { "" })
}

impl Db<'_> {
    /// Matches what [`quoted`] does.
    pub(super) fn spelled_out(&self, phrase: &Phrase) -> Result<String> {
        let beginning = match phrase.tokens() {
            [only] if phrase.is_open_ended() && only.chars().count() > INDEXED_PREFIX => only,
            _ => return Ok(quoted(phrase)),
        };
        let threads: u32 = self.value("SELECT coalesce(max(key), 0) FROM threads", [])?;
        let most = (threads as usize / THREADS_PER_WORD).clamp(2, MOST_SPELLED_OUT);
        let (mut words, mut from) = (Vec::new(), beginning.clone());
        while let Some(word) = self.first_word_from(&from)?.filter(|word| word.starts_with(beginning)) {
            if words.len() == most {
                return Ok(quoted(phrase));
            }
            words.push(format!("\"{word}\""));
            // `>` would step through every place where the word stands.
            from = word + "\u{1}";
        }
        Ok(if words.is_empty() { format!("\"{beginning}\"") } else { format!("({})", words.join(" OR ")) })
    }

    fn first_word_from(&self, from: &str) -> Result<Option<String>> {
        self.first("SELECT term FROM search_words WHERE term >= ? ORDER BY term LIMIT 1", [from], |row| row.get(0))
    }
}
