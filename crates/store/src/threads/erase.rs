//! Threads that leave the cache, and text that must not come back.

use model::{ConversationId, Time, Topic};

use crate::{
    Db, Result, Tx, search,
    sql::{Columns, Sql},
};

impl Db<'_> {
    pub fn deleted_before(&self, time: Time) -> Result<Vec<ConversationId>> {
        self.all("SELECT id FROM threads WHERE deleted_at <= ?", [Sql(time)], |row| row.at(0))
    }
}

impl Tx<'_> {
    /// Moves a thread that the server no longer has to "Deleted". Its unsent replies fail and keep their text.
    pub fn mark_deleted(&self, id: ConversationId, now: Time) -> Result<()> {
        let sql = "UPDATE threads SET deleted_at = ?, flipped_at = NULL WHERE id = ? AND deleted_at IS NULL";
        self.run(sql, (Sql(now), Sql(id)))?;
        self.abandon_writes(id)?;
        self.touch(id, false)
    }

    /// Erases a deleted thread for good, and says whether there was one. The user's own work on it stays.
    pub fn erase_deleted(&self, id: ConversationId) -> Result<bool> {
        let Some((key, _)) = self.keyed_summary(id)?.filter(|(_, thread)| thread.deleted_at.is_some()) else {
            return Ok(false);
        };
        search::unindex(self, key)?;
        self.run("DELETE FROM messages WHERE thread = ?", [key])?;
        self.run("DELETE FROM threads WHERE key = ?", [key])?;
        self.run("DELETE FROM outbox WHERE conversation = ? AND state = 'sent'", [Sql(id)])?;
        self.announce_on(Topic::Threads, id);
        Ok(true)
    }

    /// Blanks a thread's visitor and all text up to `now`, and keeps later syncs from storing them again.
    ///
    /// The thread itself stays, so that a visitor who writes in it afterwards is not missed.
    pub fn forget_thread(&self, id: ConversationId, now: Time) -> Result<()> {
        let latest = self.summary(id)?.map_or(now, |thread| thread.last_activity.max(now));
        self.mark(id, "forgotten_at = ?2", (Sql(id), Sql(latest)))?;
        self.run(
            "UPDATE messages SET content = NULL, action = NULL, extra = NULL WHERE thread = (SELECT key FROM threads WHERE id = ?)",
            [Sql(id)],
        )?;
        self.run(
            "UPDATE threads SET visitor_id = NULL, visitor_name = NULL, visitor_email = NULL, verified = 0, extra = NULL,
                 visitor_extra = NULL WHERE id = ?",
            [Sql(id)],
        )?;
        self.run("UPDATE outbox SET content = NULL WHERE conversation = ? AND state = 'sent'", [Sql(id)])?;
        self.touch(id, true)
    }
}
