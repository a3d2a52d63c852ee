//! Keeps one index entry for each thread.

use model::{Role, query::tokenize};

use crate::{Result, ThreadKey, Tx, sql::Columns};

/// Follows each message, so that no phrase spans two. Like the next, it is a token that no text folds to.
pub(super) const END: &str = "¶";
/// In every entry, to give exclusions something to be taken from.
pub(super) const EVERY: &str = "∀";

#[derive(Default)]
struct Entry {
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
    for (rowid, key) in rowids {
        let Entry { visitor, assistant, human, other, email, who } = entry(tx, key)?;
        let sql =
            "INSERT INTO search (rowid, visitor, assistant, human, other, email, who) VALUES (?, ?, ?, ?, ?, ?, ?)";
        tx.run(sql, (rowid, visitor, assistant, human, other, email, who))?;
    }
    Ok(())
}

pub(crate) fn unindex(tx: &Tx<'_>, key: ThreadKey) -> Result<()> {
    if let Some(rowid) =
        tx.first("SELECT entry FROM search_entries WHERE thread = ?", [key], |row| row.get::<_, i64>(0))?
    {
        tx.run("DELETE FROM search WHERE rowid = ?", [rowid])?;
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
