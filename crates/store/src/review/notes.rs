//! Notes and tags.

use model::{
    ConversationId, Error, MessageId, Time, Topic,
    review::{LocalWork, Note, NoteId, TagUse},
};
use rusqlite::{Row, params, types::FromSqlError};

use super::Work;
use crate::{
    Db, Result, Tx,
    sql::{Columns, Sql},
};

const NOTE_COLUMNS: &str = "id, text, author, message, criterion, created_at, edited_at";

fn note_from(row: &Row<'_>) -> rusqlite::Result<Note> {
    Ok(Note {
        id: NoteId(row.get_ref(0)?.as_str()?.parse().map_err(FromSqlError::other)?),
        text: row.get(1)?,
        author: row.get(2)?,
        message: row.at(3)?,
        criterion: row.get(4)?,
        created_at: row.at(5)?,
        edited_at: row.at(6)?,
    })
}

impl Db<'_> {
    pub fn local_work(&self, id: ConversationId) -> Result<LocalWork> {
        let sql = format!("SELECT {NOTE_COLUMNS} FROM notes WHERE conversation = ? ORDER BY created_at, rowid");
        Ok(LocalWork {
            notes: self.all(&sql, [Sql(id)], note_from)?,
            tags: self.tags_on(id)?,
            reviews: self.reviews_of(id)?,
        })
    }

    /// A note, and the thread it is on.
    pub fn note(&self, id: NoteId) -> Result<(ConversationId, Note)> {
        let sql = format!("SELECT {NOTE_COLUMNS}, conversation FROM notes WHERE id = ?");
        let found = self.first(&sql, [id.0.to_string()], |row| Ok((row.at("conversation")?, note_from(row)?)))?;
        Ok(found.ok_or_else(|| Error::not_found("That note is no longer there."))?)
    }

    /// No note on this thread from this time or before is ever stored again: its visitor was forgotten.
    pub fn notes_erased_until(&self, id: ConversationId) -> Result<Option<Time>> {
        self.forgotten_at(id)
    }

    pub fn has_message(&self, id: ConversationId, message: MessageId) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM threads t JOIN messages m ON thread = key WHERE t.id = ? AND m.id = ?)";
        self.value(sql, (Sql(id), Sql(message)))
    }

    pub fn tags_on(&self, id: ConversationId) -> Result<Vec<String>> {
        self.all("SELECT tag FROM tags WHERE conversation = ? ORDER BY tag", [Sql(id)], |row| row.get(0))
    }

    pub fn tags_in_use(&self) -> Result<Vec<TagUse>> {
        let sql = "SELECT tag, count(*) FROM tags GROUP BY tag ORDER BY 2 DESC, tag";
        self.all(sql, [], |row| Ok(TagUse { tag: row.get(0)?, threads: row.get(1)? }))
    }
}

impl Tx<'_> {
    /// Stores a note that is new or, if `may_edit`, edited later than the stored one. Says whether it did.
    pub fn put_note(&self, id: ConversationId, note: &Note, may_edit: bool) -> Result<bool> {
        if self.notes_erased_until(id)?.is_some_and(|at| note.created_at <= at) {
            return Ok(false);
        }
        let sql = format!(
            "INSERT INTO notes ({NOTE_COLUMNS}, conversation) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
             ON CONFLICT (id) DO UPDATE SET text = ?2, edited_at = ?7
             WHERE ?9 AND conversation = ?8 AND ?7 > coalesce(edited_at, created_at)"
        );
        let Note { text, author, message, criterion, created_at, edited_at, .. } = note;
        let row = params![
            note.id.0.to_string(),
            text,
            author,
            Sql(*message),
            criterion,
            Sql(*created_at),
            Sql(*edited_at),
            Sql(id),
            may_edit
        ];
        let changed = self.run(&sql, row)? > 0;
        if changed {
            self.touch(id, true)?;
        }
        Ok(changed)
    }

    pub fn delete_note(&self, note: NoteId) -> Result<()> {
        let (id, note) = self.note(note)?;
        self.run("DELETE FROM notes WHERE id = ?", [note.id.0.to_string()])?;
        self.record_removal(id, Work::Note(&note))?;
        self.touch(id, true)
    }

    /// Puts a tag on a thread or takes it off, and says whether that changed anything.
    pub fn set_tag(&self, id: ConversationId, tag: &str, present: bool) -> Result<bool> {
        let sql = if present {
            "INSERT OR IGNORE INTO tags VALUES (?, ?)"
        } else {
            "DELETE FROM tags WHERE conversation = ? AND tag = ?"
        };
        let changed = self.run(sql, (Sql(id), tag))? > 0;
        if changed && !present {
            self.record_removal(id, Work::Tag(tag))?;
        }
        if changed {
            self.announce(Topic::Tags);
            self.announce_on(Topic::Threads, id);
        }
        Ok(changed)
    }
}
