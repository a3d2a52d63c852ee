//! What was removed here, which an import must not bring back.
//!
//! Invariant: a removal is dated by the version that it removed, not by this clock, so a later edit still wins.

use model::{
    ConversationId, Time,
    review::{Note, Review},
};

use crate::{Db, Result, Tx, sql::Sql};

/// One piece of a thread's local work.
#[derive(Debug, Clone, Copy)]
pub enum Work<'a> {
    Note(&'a Note),
    Tag(&'a str),
    Review(&'a Review),
}

impl Work<'_> {
    /// Its row in `removals`.
    fn row(self, id: ConversationId) -> (Sql<ConversationId>, &'static str, String, Sql<Time>) {
        let (kind, item, at) = match self {
            Self::Note(note) => ("note", note.id.0.to_string(), note.edited_at.unwrap_or(note.created_at)),
            Self::Tag(tag) => ("tag", tag.to_owned(), Time::default()),
            Self::Review(it) => ("review", format!("{} {}", it.reviewer.id, it.subject.as_str()), it.reviewed_at),
        };
        (Sql(id), kind, item, Sql(at))
    }
}

impl Db<'_> {
    /// Whether this version of it, or a later one, was removed.
    pub fn was_removed(&self, id: ConversationId, work: Work<'_>) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM removals WHERE conversation = ? AND kind = ? AND item = ? AND at >= ?)";
        self.value(sql, work.row(id))
    }
}

impl Tx<'_> {
    pub(super) fn record_removal(&self, id: ConversationId, work: Work<'_>) -> Result<()> {
        let sql = "INSERT INTO removals VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)";
        self.run(sql, work.row(id)).map(drop)
    }
}
