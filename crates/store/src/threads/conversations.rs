//! Storing a conversation's own fields.

use model::{ChatUser, Conversation, ConversationId, Message, Mode, Time};
use rusqlite::params;

use crate::{
    Db, Result, ThreadKey, Tx,
    sql::{Columns, Json, Sql},
};

impl Db<'_> {
    pub(crate) fn forgotten_at(&self, id: ConversationId) -> Result<Option<Time>> {
        Ok(self.first("SELECT forgotten_at FROM marks WHERE conversation = ?", [Sql(id)], |row| row.at(0))?.flatten())
    }

    /// The conversation as it would be stored.
    fn without_forgotten(&self, conversation: &Conversation) -> Result<Conversation> {
        let mut stored = conversation.clone();
        if self.forgotten_at(conversation.id)?.is_some() {
            (stored.chat_user, stored.extra) = (ChatUser::default(), Default::default());
        }
        Ok(stored)
    }

    /// Whether the cache holds exactly this.
    pub fn agrees_with(&self, conversation: &Conversation) -> Result<bool> {
        let Some(cached) = self.summary(conversation.id)?.filter(|thread| thread.deleted_at.is_none()) else {
            return Ok(false);
        };
        Ok(cached.conversation == *conversation || cached.conversation == self.without_forgotten(conversation)?)
    }
}

impl Tx<'_> {
    /// Records that the server still shows a conversation as it is cached.
    pub fn confirm_conversation(&self, conversation: &Conversation) -> Result<()> {
        if conversation.response_mode == Mode::Ai {
            self.run(
                "UPDATE threads SET ai_seen = message_count WHERE id = ? AND ai_seen IS NOT message_count",
                [Sql(conversation.id)],
            )?;
        }
        Ok(())
    }

    /// Stores news of a conversation, which is a sign that its messages may have changed too.
    pub fn put_conversation(&self, conversation: &Conversation, now: Time) -> Result<()> {
        let id = conversation.id;
        let before = self.summary(id)?.filter(|thread| thread.deleted_at.is_none()).map(|thread| thread.conversation);
        let stored = self.without_forgotten(conversation)?;
        let key = self.upsert(&stored)?;
        self.touch_row(key, id, before.as_ref().is_none_or(|before| before.chat_user != stored.chat_user));
        if stored.response_mode == Mode::Human {
            self.observe_handoff(id, now)?;
        }
        if !stored.is_with_human() {
            self.run("UPDATE threads SET flipped_at = NULL WHERE key = ?", [key])?;
        } else if !before.is_some_and(|before| before.is_with_human()) {
            self.run("UPDATE threads SET flipped_at = ? WHERE key = ?", (Sql(now), key))?;
            if self.is_taking_over(id)? {
                self.mark_alerted(id, true, now)?;
            }
        }
        Ok(())
    }

    /// Stores a whole thread from a file, in place of any with its id. `fetched_at` is `None` if it lacks its messages.
    pub fn put_thread(
        &self,
        conversation: &Conversation,
        messages: &[Message],
        fetched_at: Option<Time>,
    ) -> Result<()> {
        let forgotten_at = self.forgotten_at(conversation.id)?;
        let key = match forgotten_at {
            Some(_) => self.upsert(&self.without_forgotten(conversation)?)?,
            None => self.upsert(conversation)?,
        };
        self.run("DELETE FROM messages WHERE thread = ?", [key])?;
        for (position, message) in (0..).zip(messages) {
            self.insert_message(key, position, &super::messages::as_stored(message, forgotten_at))?;
        }
        let sql = "UPDATE threads SET message_count = ?, fetched_at = ?, fetched_revision = revision WHERE key = ?";
        self.run(sql, (u32::try_from(messages.len()).unwrap_or(u32::MAX), Sql(fetched_at), key))?;
        self.touch_row(key, conversation.id, true);
        Ok(())
    }

    fn upsert(&self, conversation: &Conversation) -> Result<ThreadKey> {
        let visitor = &conversation.chat_user;
        self.value(
            "INSERT INTO threads (id, session_id, origin, status, mode, visitor_id, visitor_name, visitor_email,
                 verified, created_at, updated_at, extra, visitor_extra)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)
             ON CONFLICT (id) DO UPDATE SET session_id = ?2, origin = ?3, status = ?4, mode = ?5, visitor_id = ?6,
                 visitor_name = ?7, visitor_email = ?8, verified = ?9, created_at = ?10, updated_at = ?11, extra = ?12,
                 visitor_extra = ?13, revision = revision + 1, deleted_at = NULL,
                 ai_seen = iif(?5 = 'ai', message_count, ai_seen)
             RETURNING key",
            params![
                Sql(conversation.id),
                conversation.session_id,
                conversation.origin.as_str(),
                conversation.status.as_str(),
                conversation.response_mode.as_str(),
                visitor.id,
                visitor.name,
                visitor.email,
                visitor.identity_verified,
                Sql(conversation.created_at),
                Sql(conversation.updated_at),
                (!conversation.extra.is_empty()).then_some(Json(&conversation.extra)),
                (!visitor.extra.is_empty()).then_some(Json(&visitor.extra)),
            ],
        )
    }
}
