//! This desk's own marks on threads.

use model::{ConversationId, EarlierMark, Error, MessageId, Selection, Time, Topic};
use rusqlite::Params;

use crate::{
    Result, Tx,
    sql::{Columns, Sql},
};

const MESSAGE_COUNT: &str = "(SELECT message_count FROM threads WHERE id = ?1)";

impl Tx<'_> {
    /// Sets columns of a thread's marks. The thread's id is the first parameter.
    pub(crate) fn mark(&self, id: ConversationId, assignments: &str, params: impl Params) -> Result<()> {
        self.run("INSERT OR IGNORE INTO marks (conversation) VALUES (?)", [Sql(id)])?;
        self.run(&format!("UPDATE marks SET {assignments} WHERE conversation = ?1"), params)?;
        self.touch(id, false)
    }

    pub fn mark_read(&self, id: ConversationId, count: u32) -> Result<()> {
        let read = self.first("SELECT read_count FROM marks WHERE conversation = ?", [Sql(id)], |row| row.get(0))?;
        if read.unwrap_or(0) == count { Ok(()) } else { self.mark(id, "read_count = ?2", (Sql(id), count)) }
    }

    pub fn snooze(&self, id: ConversationId, until: Option<Time>) -> Result<EarlierMark> {
        let sql = "SELECT snoozed_until, snoozed_count FROM marks WHERE conversation = ?";
        let (earlier, message_count) =
            self.first(sql, [Sql(id)], |row| Ok((row.at(0)?, row.get(1)?)))?.unwrap_or_default();
        self.mark(id, &format!("snoozed_until = ?2, snoozed_count = {MESSAGE_COUNT}"), (Sql(id), Sql(until)))?;
        Ok(EarlierMark::Snooze { id, until: earlier, message_count })
    }

    pub fn dismiss(&self, id: ConversationId) -> Result<EarlierMark> {
        let sql = "SELECT dismissed_count, reminded FROM marks WHERE conversation = ?";
        let (message_count, reminded) = self.first(sql, [Sql(id)], |row| row.try_into())?.unwrap_or_default();
        self.mark(id, &format!("dismissed_count = {MESSAGE_COUNT}"), [Sql(id)])?;
        Ok(EarlierMark::Dismissal { id, message_count, reminded })
    }

    pub fn restore_mark(&self, mark: EarlierMark) -> Result<()> {
        match mark {
            EarlierMark::Snooze { id, until, message_count } => {
                self.mark(id, "snoozed_until = ?2, snoozed_count = ?3", (Sql(id), Sql(until), message_count))
            }
            // The person brought the wait back themselves, so it needs no alert.
            EarlierMark::Dismissal { id, message_count, reminded } => self.mark(
                id,
                "dismissed_count = ?2, alerted = 1, alerted_at = NULL, alerted_count = NULL, reminded = ?3",
                (Sql(id), message_count, reminded),
            ),
        }
    }

    /// Records that the thread was seen in `human` mode, which the API does not remember.
    pub fn observe_handoff(&self, id: ConversationId, at: Time) -> Result<()> {
        self.mark(id, "seen_human_at = coalesce(seen_human_at, ?2)", (Sql(id), Sql(at)))
    }

    pub fn mark_action_answered(&self, id: ConversationId, message: MessageId) -> Result<()> {
        self.run("INSERT OR IGNORE INTO answered_actions VALUES (?, ?)", (Sql(id), Sql(message)))?;
        self.announce_on(Topic::Threads, id);
        Ok(())
    }
}

impl crate::Db<'_> {
    /// The threads of a selection, each once. An id that is not saved is an error.
    pub fn selected(&self, selection: &Selection, now: Time) -> Result<Vec<ConversationId>> {
        let mut ids = match selection {
            Selection::Query(query) => return self.matching_ids(query, now),
            Selection::Ids(ids) => ids.clone(),
        };
        let mut seen = std::collections::HashSet::new();
        ids.retain(|&id| seen.insert(id));
        for &id in &ids {
            self.thread_key(id)?.ok_or_else(|| Error::unknown_thread(id))?;
        }
        Ok(ids)
    }
}
