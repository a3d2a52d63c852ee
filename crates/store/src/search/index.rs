//! Keeps one index entry for each thread.

use std::sync::mpsc::SyncSender;

use model::{Error, Role, query::tokenize};
use rusqlite::Connection;

use crate::{Result, ThreadKey, Tx, sql::Columns};

/// Follows each message, so that no phrase spans two. Like the next, it is a token that no text folds to.
pub(super) const END: &str = "¶";
/// In every entry, to give exclusions something to be taken from.
pub(super) const EVERY: &str = "∀";

pub(crate) type IndexQueue = SyncSender<IndexWrite>;

/// A change to the entry with this rowid.
pub(crate) enum IndexWrite {
    Add(i64, Entry),
    Remove(i64),
}

impl IndexWrite {
    pub(crate) fn apply(self, connection: &Connection) -> Result<()> {
        const ADD: &str =
            "INSERT INTO search (rowid, visitor, assistant, human, other, email, who) VALUES (?, ?, ?, ?, ?, ?, ?)";
        match self {
            Self::Add(rowid, Entry { visitor, assistant, human, other, email, who }) => {
                connection.prepare_cached(ADD)?.execute((rowid, visitor, assistant, human, other, email, who))?
            }
            Self::Remove(rowid) => connection.prepare_cached("DELETE FROM search WHERE rowid = ?")?.execute([rowid])?,
        };
        Ok(())
    }

    fn send(self, tx: &Tx<'_>) -> Result<()> {
        match &tx.index_queue {
            Some(queue) => queue.send(self).map_err(|_| Error::failed("The index could not be made.").into()),
            None => self.apply(tx.connection),
        }
    }
}

#[derive(Default)]
pub(crate) struct Entry {
    visitor: String,
    assistant: String,
    human: String,
    /// Notes, and messages in roles newer than this program.
    other: String,
    email: String,
    who: String,
}

fn append(column: &mut String, text: Option<&str>) {
    tokenize(text.unwrap_or_default(), |token| column.extend([token.text, " "]));
    column.extend([END, " "]);
}

/// Brings these threads' entries up to date. Their derived columns must be fresh.
pub(crate) fn reindex(tx: &Tx<'_>, keys: &[ThreadKey]) -> Result<()> {
    let mut rowids: Vec<(i64, ThreadKey)> = Vec::with_capacity(keys.len());
    for &key in keys {
        unindex(tx, key)?;
        let rowid = tx.value("SELECT recency FROM threads WHERE key = ?", [key])?;
        tx.run("INSERT INTO search_entries VALUES (?, ?)", (key, rowid))?;
        rowids.push((rowid, key));
    }
    // FTS5 writes out a segment whenever a rowid is lower than the one before.
    rowids.sort_unstable();
    rowids.into_iter().try_for_each(|(rowid, key)| IndexWrite::Add(rowid, entry(tx, key)?).send(tx))
}

pub(crate) fn unindex(tx: &Tx<'_>, key: ThreadKey) -> Result<()> {
    if let Some(rowid) =
        tx.first("SELECT entry FROM search_entries WHERE thread = ?", [key], |row| row.get::<_, i64>(0))?
    {
        IndexWrite::Remove(rowid).send(tx)?;
        tx.run("DELETE FROM search_entries WHERE thread = ?", [key])?;
    }
    Ok(())
}

fn entry(tx: &Tx<'_>, key: ThreadKey) -> Result<Entry> {
    let mut entry = Entry { who: format!("{EVERY} "), ..Entry::default() };
    tx.all("SELECT role, content FROM messages WHERE thread = ?", [key], |row| {
        let column = match row.at(0)? {
            Role::Visitor => &mut entry.visitor,
            Role::Assistant => &mut entry.assistant,
            Role::Human => &mut entry.human,
            Role::Other(_) => &mut entry.other,
        };
        append(column, row.get_ref(1)?.as_str_or_null()?);
        Ok(())
    })?;
    tx.all("SELECT text FROM threads t JOIN notes ON conversation = t.id WHERE key = ?", [key], |row| {
        append(&mut entry.other, row.get_ref(0)?.as_str_or_null()?);
        Ok(())
    })?;
    tx.first("SELECT visitor_email, visitor_name, visitor_id FROM threads WHERE key = ?", [key], |row| {
        append(&mut entry.email, row.get_ref(0)?.as_str_or_null()?);
        append(&mut entry.who, row.get_ref(1)?.as_str_or_null()?);
        append(&mut entry.who, row.get_ref(2)?.as_str_or_null()?);
        Ok(())
    })?;
    Ok(entry)
}
