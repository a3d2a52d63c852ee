//! What any process asks of the one that syncs.
//!
//! Invariant: a wish expires unless its asker renews it, so a process that dies leaves no work behind.

use model::{ConversationId, Error, Loading, PrepareOffline, SyncAll, Synced, Time, Topic};
use serde::{Deserialize, Serialize};

use crate::{
    Db, Result, Tx,
    sql::{Columns, Json, Sql},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct WishId(i64);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Wish {
    /// Keep in step with the server, and raise alerts.
    Watch,
    /// This thread is on a screen.
    View(ConversationId),
    /// Read this thread and its messages once.
    Refresh(ConversationId),
    /// End any back-off.
    Retry,
    Sync(SyncAll),
    Prepare(PrepareOffline),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Working(Loading),
    Done(Synced),
    Failed(Error),
}

impl Db<'_> {
    /// The wishes that are neither met nor expired, oldest first, each with its expiry.
    pub fn wishes(&self, now: Time) -> Result<Vec<(WishId, Wish, Time)>> {
        let sql = "SELECT id, wish, expires_at FROM wishes
                   WHERE expires_at > ? AND (answer IS NULL OR answer -> 'Working' IS NOT NULL) ORDER BY id";
        self.all(sql, [Sql(now)], |row| Ok((WishId(row.get(0)?), row.json(1)?, row.at(2)?)))
    }

    pub fn answer(&self, id: WishId) -> Result<Option<Answer>> {
        Ok(self.first("SELECT answer FROM wishes WHERE id = ?", [id.0], |row| row.json(0))?.flatten())
    }
}

impl Tx<'_> {
    /// Makes a wish, in place of any other in the same slot.
    pub fn wish(&self, slot: &str, wish: &Wish, expires_at: Time) -> Result<WishId> {
        self.run("REPLACE INTO wishes (slot, wish, expires_at) VALUES (?, ?, ?)", (slot, Json(wish), Sql(expires_at)))?;
        self.announce(Topic::Wishes);
        Ok(WishId(self.connection.last_insert_rowid()))
    }

    /// Says whether the wish was still there to renew.
    pub fn renew_wish(&self, id: WishId, expires_at: Time) -> Result<bool> {
        self.announce(Topic::Wishes);
        Ok(self.run("UPDATE wishes SET expires_at = ? WHERE id = ?", (Sql(expires_at), id.0))? > 0)
    }

    pub fn withdraw_wish(&self, slot: &str) -> Result<()> {
        self.announce(Topic::Wishes);
        self.run("DELETE FROM wishes WHERE slot = ?", [slot]).map(drop)
    }

    pub fn answer_wish(&self, id: WishId, answer: &Answer) -> Result<()> {
        self.announce(Topic::Wishes);
        self.run("UPDATE wishes SET answer = ? WHERE id = ?", (Json(answer), id.0)).map(drop)
    }

    pub fn prune_wishes(&self, expired_before: Time) -> Result<()> {
        self.run("DELETE FROM wishes WHERE expires_at < ?", [Sql(expired_before)]).map(drop)
    }
}
