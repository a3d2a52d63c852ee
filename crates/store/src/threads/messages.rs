//! Storing messages.
//!
//! Invariant: they keep the server's order. Times tie, so nothing is ever sorted by time.

use std::borrow::Cow;

use model::{ConversationId, Message, Time, Topic};
use rusqlite::params;

use crate::{
    Result, ThreadKey, Tx,
    sql::{Json, Sql},
    threads::read::MESSAGE_COLUMNS,
};

/// How a page of messages met the cache.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PageFit {
    /// The cache now holds the thread to its end.
    Complete,
    /// More pages follow.
    Partial,
    /// It does not join what is cached, so earlier messages have moved: read again from the first page.
    Shifted,
}

pub(super) fn as_stored(message: &Message, forgotten_at: Option<Time>) -> Cow<'_, Message> {
    if forgotten_at.is_some_and(|at| message.created_at <= at) {
        Cow::Owned(Message { content: None, action: None, extra: Default::default(), ..message.clone() })
    } else {
        Cow::Borrowed(message)
    }
}

impl Tx<'_> {
    /// Stores the rows from `offset` on, after which there may be `more`. `revision` is the thread's when the page was requested.
    pub fn put_messages(
        &self,
        id: ConversationId,
        (offset, more): (u32, bool),
        rows: &[Option<Message>],
        revision: u32,
        now: Time,
    ) -> Result<PageFit> {
        let Some((key, thread)) = self.keyed_summary(id)? else { return Ok(PageFit::Complete) };
        let end = offset.saturating_add(u32::try_from(rows.len()).unwrap_or(u32::MAX));
        let cached = self.messages_between(key, offset, end)?;
        let cached_at =
            |position| cached.binary_search_by_key(&position, |row| row.position).ok().map(|at| &cached[at].message);
        let joins = match (rows.first(), cached_at(offset)) {
            (None, _) => offset == thread.message_count,
            (Some(Some(first)), Some(known)) => first.id == known.id,
            _ => offset <= thread.message_count,
        };
        if offset > 0 && !joins {
            return Ok(PageFit::Shifted);
        }

        let forgotten_at = self.forgotten_at(id)?;
        let mut changed = false;
        for (position, row) in (offset..end).zip(rows) {
            let message = row.as_ref().map(|message| as_stored(message, forgotten_at));
            if message.as_deref() != cached_at(position) {
                changed = true;
                self.run("DELETE FROM messages WHERE thread = ? AND position = ?", (key, position))?;
                message.map_or(Ok(()), |message| self.insert_message(key, position, &message))?;
            }
        }
        if more {
            // Left stale and underived, so that nothing is judged on part of a thread.
            let sql = "UPDATE threads SET message_count = max(message_count, ?), fetched_revision = 0 WHERE key = ?";
            self.run(sql, (end, key))?;
            self.announce_on(Topic::Threads, id);
            return Ok(PageFit::Partial);
        }

        changed |= self.run("DELETE FROM messages WHERE thread = ? AND position >= ?", (key, end))? > 0;
        let was_partial: bool = self.value("SELECT fetched_revision = 0 FROM threads WHERE key = ?", [key])?;
        let settled = self.run(
            "UPDATE threads SET flipped_at = NULL WHERE key = ? AND revision = ? AND flipped_at",
            (key, revision),
        )?;
        let sql = "UPDATE threads SET message_count = ?, fetched_at = ?, fetched_revision = ? WHERE key = ?";
        self.run(sql, (end, Sql(now), revision, key))?;
        if changed || was_partial || settled > 0 {
            self.touch_row(key, id, changed || was_partial);
            self.confirm_replies(id)?;
        }
        Ok(PageFit::Complete)
    }

    /// Shows a reply that the server has just accepted. The next poll settles its place.
    pub(crate) fn append_reply(&self, id: ConversationId, reply: &Message) -> Result<()> {
        let Some((key, thread)) = self.keyed_summary(id)? else { return Ok(()) };
        if !self.value("SELECT EXISTS (SELECT 1 FROM messages WHERE thread = ? AND id = ?)", (key, Sql(reply.id)))? {
            self.insert_message(key, thread.message_count, reply)?;
            let sql = "UPDATE threads SET message_count = message_count + 1, mode = 'human', flipped_at = NULL,
                       revision = revision + 1 WHERE key = ?";
            self.run(sql, [key])?;
            self.touch_row(key, id, true);
        }
        Ok(())
    }

    pub(super) fn insert_message(&self, key: ThreadKey, position: u32, message: &Message) -> Result<()> {
        static INSERT: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
            format!("INSERT INTO messages (thread, {MESSAGE_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")
        });
        let row = params![
            key,
            position,
            Sql(message.id),
            message.role.as_str(),
            Sql(message.created_at),
            message.action_required,
            message.action.as_ref().map(Json),
            (!message.extra.is_empty()).then_some(Json(&message.extra)),
            message.content,
        ];
        self.run(&INSERT, row).map(drop)
    }
}
