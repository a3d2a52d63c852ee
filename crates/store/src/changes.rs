//! The change table, which every process follows.

use model::Changed;

use crate::{
    Db, Result, Tx,
    sql::{Columns, Json},
};

const KEPT_CHANGES: i64 = 2000;

/// How far a follower has read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cursor(i64);

impl Db<'_> {
    pub fn latest_change(&self) -> Result<Cursor> {
        self.value("SELECT coalesce(max(id), 0) FROM changes", []).map(Cursor)
    }

    /// All that changed after `cursor`, as one, moving the cursor past it.
    pub fn changes_since(&self, cursor: &mut Cursor) -> Result<Option<Changed>> {
        let rows: Vec<(i64, Changed)> =
            self.all("SELECT id, changed FROM changes WHERE id > ? ORDER BY id", [cursor.0], |row| {
                Ok((row.get(0)?, row.json(1)?))
            })?;
        let Some(&(first, _)) = rows.first() else { return Ok(None) };
        let mut all = Changed { everything: first > cursor.0 + 1, ..Changed::default() };
        for (id, changed) in rows {
            all.topics.extend(changed.topics);
            all.threads.extend(changed.threads);
            all.everything |= changed.everything;
            cursor.0 = id;
        }
        all.topics.sort_unstable();
        all.topics.dedup();
        all.threads.sort_unstable();
        all.threads.dedup();
        Ok(Some(all))
    }
}

impl Tx<'_> {
    pub(crate) fn append_change(&self, changed: &Changed) -> Result<()> {
        self.run("INSERT INTO changes (changed) VALUES (?)", [Json(changed)])?;
        let id = self.connection.last_insert_rowid();
        if id % 100 == 0 {
            self.run("DELETE FROM changes WHERE id <= ?", [id - KEPT_CHANGES])?;
        }
        Ok(())
    }
}
