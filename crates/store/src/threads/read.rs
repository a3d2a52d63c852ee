//! Reading threads.

use std::sync::LazyLock;

use model::{
    ChatUser, Conversation, ConversationId, Error, GetThread, Message, Role, Thread, ThreadMessage, ThreadSummary,
    Time,
    attention::{Turn, Turns},
};
use rusqlite::Row;

use crate::{
    Db, Result, ThreadKey,
    sql::{Columns, Sql},
};

/// The columns that [`summary_from`] reads, of `threads` named `t`. More may follow them.
pub(crate) const SUMMARY_COLUMNS: &str = "t.id, t.session_id, t.origin, t.status, t.mode, t.visitor_id, t.visitor_name,
    t.visitor_email, t.verified, t.visitor_extra, t.created_at, t.updated_at, t.extra, t.last_activity, t.preview,
    t.preview_role, t.message_count, t.fetched_at, t.waiting_since, t.unread, t.snoozed_until, t.mine, t.deleted_at";

/// The columns that [`message_from`] reads.
pub(crate) const MESSAGE_COLUMNS: &str = "position, id, role, created_at, action_required, action, extra, content";

pub(crate) fn summary_from(row: &Row<'_>) -> rusqlite::Result<ThreadSummary> {
    Ok(ThreadSummary {
        conversation: Conversation {
            id: row.at(0)?,
            session_id: row.get(1)?,
            origin: row.at(2)?,
            status: row.at(3)?,
            response_mode: row.at(4)?,
            chat_user: ChatUser {
                id: row.get(5)?,
                name: row.get(6)?,
                email: row.get(7)?,
                identity_verified: row.get(8)?,
                extra: row.json::<Option<_>>(9)?.unwrap_or_default(),
            },
            created_at: row.at(10)?,
            updated_at: row.at(11)?,
            extra: row.json::<Option<_>>(12)?.unwrap_or_default(),
        },
        last_activity: row.at(13)?,
        preview: row.get(14)?,
        preview_role: row.at(15)?,
        message_count: row.get(16)?,
        fetched_at: row.at(17)?,
        waiting_since: row.at(18)?,
        unread: row.get(19)?,
        snoozed_until: row.at(20)?,
        mine: row.get(21)?,
        deleted_at: row.at(22)?,
    })
}

pub(crate) fn message_from(row: &Row<'_>) -> rusqlite::Result<ThreadMessage> {
    Ok(ThreadMessage {
        position: row.get(0)?,
        message: Message {
            id: row.at(1)?,
            role: row.at(2)?,
            created_at: row.at(3)?,
            action_required: row.get(4)?,
            action: row.json(5)?,
            extra: row.json::<Option<_>>(6)?.unwrap_or_default(),
            content: row.get(7)?,
        },
    })
}

impl Db<'_> {
    pub(crate) fn thread_key(&self, id: ConversationId) -> Result<Option<ThreadKey>> {
        self.first("SELECT key FROM threads WHERE id = ?", [Sql(id)], |row| row.get(0))
    }

    pub(crate) fn keyed_summary(&self, id: ConversationId) -> Result<Option<(ThreadKey, ThreadSummary)>> {
        static SELECT: LazyLock<String> =
            LazyLock::new(|| format!("SELECT {SUMMARY_COLUMNS}, t.key FROM threads t WHERE id = ?"));
        self.first(&SELECT, [Sql(id)], |row| Ok((row.get(row.as_ref().column_count() - 1)?, summary_from(row)?)))
    }

    pub fn summary(&self, id: ConversationId) -> Result<Option<ThreadSummary>> {
        Ok(self.keyed_summary(id)?.map(|(_, summary)| summary))
    }

    pub fn thread(&self, request: &GetThread) -> Result<Thread> {
        let id = request.id;
        let (key, summary) = self.keyed_summary(id)?.ok_or_else(|| Error::unknown_thread(id))?;
        let end = request.before.unwrap_or(u32::MAX).min(summary.message_count);
        let turns = self.turns(key)?;
        let read = self.first("SELECT read_count FROM marks WHERE conversation = ?", [Sql(id)], |row| row.get(0))?;
        let unread = Turns(&turns).unanswered().from(read.unwrap_or(0)).first(Role::Visitor);
        Ok(Thread {
            messages: self.messages_between(key, end.saturating_sub(request.limit.unwrap_or(end)), end)?,
            handoffs: Turns(&turns).handoffs(&summary.conversation.response_mode),
            first_unread: unread.filter(|_| summary.unread).map(|turn| turn.position),
            answered_actions: self.all(
                "SELECT message FROM answered_actions WHERE conversation = ?",
                [Sql(id)],
                |row| row.at(0),
            )?,
            outbox: self.unsent_on(id)?,
            summary,
        })
    }

    /// The messages at `start` and after, oldest first.
    pub fn messages_from(&self, id: ConversationId, start: u32) -> Result<Vec<ThreadMessage>> {
        self.thread_key(id)?.map_or(Ok(Vec::new()), |key| self.messages_between(key, start, u32::MAX))
    }

    pub(crate) fn messages_between(&self, key: ThreadKey, start: u32, end: u32) -> Result<Vec<ThreadMessage>> {
        let sql = format!(
            "SELECT {MESSAGE_COLUMNS} FROM messages WHERE thread = ? AND position >= ? AND position < ? ORDER BY position"
        );
        self.all(&sql, (key, start, end), message_from)
    }

    pub(crate) fn turns(&self, key: ThreadKey) -> Result<Vec<Turn>> {
        self.all("SELECT position, role, created_at FROM messages WHERE thread = ? ORDER BY position", [key], |row| {
            Ok(Turn { position: row.get(0)?, role: row.at(1)?, at: row.at(2)? })
        })
    }

    /// The visitor's other threads, the latest 50. A shared name or email proves nothing, so only their id counts.
    pub fn visitor_threads(&self, id: ConversationId) -> Result<Vec<ThreadSummary>> {
        let sql = format!(
            "SELECT {SUMMARY_COLUMNS} FROM threads t
             WHERE visitor_id = (SELECT visitor_id FROM threads WHERE id = ?1) AND id <> ?1 AND deleted_at IS NULL
             ORDER BY last_activity DESC LIMIT 50"
        );
        self.all(&sql, [Sql(id)], summary_from)
    }

    /// How many threads need a human and are not snoozed.
    pub fn waiting_count(&self, now: Time) -> Result<u32> {
        let sql = "SELECT count(*) FROM threads WHERE waiting_since IS NOT NULL AND NOT test AND coalesce(snoozed_until, 0) <= ?";
        self.value(sql, [Sql(now)])
    }
}
