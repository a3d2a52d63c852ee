//! What the sync needs to know of a thread to plan its next request.

use model::{ConversationId, Time};
use rusqlite::Row;

use crate::{
    Db, Result,
    sql::{Columns, Sql},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Standing {
    pub id: ConversationId,
    pub open: bool,
    /// Open and in `human` mode.
    pub with_human: bool,
    pub created_at: Time,
    pub updated_at: Time,
    pub last_activity: Time,
    pub message_count: u32,
    pub fetched_at: Option<Time>,
    /// To be handed back with a page of messages requested now.
    pub revision: u32,
    /// There is a sign that its messages have changed, or they were never read.
    pub stale: bool,
    /// It has passed to a human, and its messages have not been read since.
    pub flipped: bool,
    pub pending_action: Option<u32>,
}

const SELECT: &str = "SELECT id, status = 'open', status = 'open' AND mode = 'human', created_at,
    coalesce(updated_at, created_at), last_activity, message_count, fetched_at, revision, revision <> fetched_revision,
    flipped_at IS NOT NULL, pending_action FROM threads WHERE deleted_at IS NULL";

fn standing_from(row: &Row<'_>) -> rusqlite::Result<Standing> {
    Ok(Standing {
        id: row.at(0)?,
        open: row.get(1)?,
        with_human: row.get(2)?,
        created_at: row.at(3)?,
        updated_at: row.at(4)?,
        last_activity: row.at(5)?,
        message_count: row.get(6)?,
        fetched_at: row.at(7)?,
        revision: row.get(8)?,
        stale: row.get(9)?,
        flipped: row.get(10)?,
        pending_action: row.get(11)?,
    })
}

impl Db<'_> {
    /// Of every thread that is not deleted.
    pub fn standings(&self) -> Result<Vec<Standing>> {
        self.all(SELECT, [], standing_from)
    }

    pub fn standing(&self, id: ConversationId) -> Result<Option<Standing>> {
        self.first(&format!("{SELECT} AND id = ?"), [Sql(id)], standing_from)
    }
}
