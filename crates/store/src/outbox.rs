//! The outbox's rows and the moves between their states.
//!
//! Invariant: a reply is `sending`, on disk, before its request leaves, so a crash cannot hide an attempt.

use model::{
    ConversationId, Error, Message, MessageId, OutboxCounts, OutboxId, OutboxItem, OutboxState, Time, Topic, WriteKind,
    trim_content,
};
use rusqlite::{Params, Row, params};

use crate::{
    Db, Result, Tx,
    sql::{Columns, Sql},
};

const ITEM_COLUMNS: &str = "id, conversation, kind, content, state, reason, request_id, queued_at, bulk, message";

pub struct NewWrite<'a> {
    pub conversation: ConversationId,
    pub kind: WriteKind,
    pub content: Option<&'a str>,
    /// How many messages the person saw. Default: all that are saved.
    pub seen: Option<u32>,
    pub bulk: bool,
}

/// An unsent write, with what the sender needs to judge it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pending {
    pub item: OutboxItem,
    /// How the thread stood when a person last approved this write. No count: its messages were not saved.
    pub seen_count: Option<u32>,
    pub seen_open: bool,
    pub seen_at: Time,
    /// An attempt was put off.
    pub delayed: bool,
    /// Some attempt may have arrived.
    pub doubted: bool,
}

fn item_from(row: &Row<'_>) -> rusqlite::Result<OutboxItem> {
    Ok(OutboxItem {
        id: row.at(0)?,
        conversation: row.at(1)?,
        kind: row.at(2)?,
        content: row.get(3)?,
        state: row.at(4)?,
        reason: row.get(5)?,
        request_id: row.get(6)?,
        queued_at: row.at(7)?,
        bulk: row.get(8)?,
        message: row.at(9)?,
    })
}

impl Db<'_> {
    fn writes(&self, condition: &str, params: impl Params) -> Result<Vec<Pending>> {
        let sql = format!(
            "SELECT {ITEM_COLUMNS}, seen_count, seen_open, seen_at, delayed, doubted FROM outbox WHERE {condition} ORDER BY id"
        );
        self.all(&sql, params, |row| {
            Ok(Pending {
                item: item_from(row)?,
                seen_count: row.get(10)?,
                seen_open: row.get(11)?,
                seen_at: row.at(12)?,
                delayed: row.get(13)?,
                doubted: row.get(14)?,
            })
        })
    }

    /// Every write that is not sent, oldest first.
    pub fn unsent(&self) -> Result<Vec<Pending>> {
        self.writes("state <> 'sent'", [])
    }

    /// The queued and unconfirmed writes that are first in their threads: all of a person's, and the next `bulk` others.
    pub fn movable_writes(&self, bulk: u32) -> Result<Vec<Pending>> {
        let first = "NOT EXISTS (SELECT 1 FROM outbox e INDEXED BY outbox_by_thread
                     WHERE e.conversation = o.conversation AND e.id < o.id AND e.state <> 'sent')";
        let condition = format!(
            "id IN (SELECT id FROM outbox o WHERE state IN ('queued', 'unconfirmed') AND bulk = 0 AND {first}
                    UNION ALL SELECT * FROM (SELECT id FROM outbox o WHERE state = 'queued' AND bulk = 1 AND {first} ORDER BY id LIMIT ?))"
        );
        self.writes(&condition, [bulk])
    }

    pub fn write(&self, id: OutboxId) -> Result<Option<Pending>> {
        Ok(self.writes("id = ?", [Sql(id)])?.pop())
    }

    /// A thread's unsent writes, oldest first, less a reply that a poll has shown before its own answer came.
    pub fn unsent_on(&self, id: ConversationId) -> Result<Vec<OutboxItem>> {
        let mut items = Vec::new();
        for Pending { item, .. } in self.writes("conversation = ? AND state <> 'sent'", [Sql(id)])? {
            if item.state != OutboxState::Sending || self.arrived_as(&item)?.is_none() {
                items.push(item);
            }
        }
        Ok(items)
    }

    /// The messages that this desk's recent replies in a thread became.
    pub fn own_replies(&self, id: ConversationId) -> Result<Vec<MessageId>> {
        self.all("SELECT message FROM outbox WHERE conversation = ? AND message IS NOT NULL", [Sql(id)], |row| {
            row.at(0)
        })
    }

    /// Whether a write of this desk's that may have arrived would put the thread with a human.
    pub(crate) fn is_taking_over(&self, id: ConversationId) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM outbox WHERE conversation = ? AND kind IN ('take_over', 'reopen')
                   AND (state = 'sending' OR state = 'queued' AND doubted))";
        self.value(sql, [Sql(id)])
    }

    /// A human message with the reply's text that was not there before the attempt, and that no other reply became.
    fn arrived_as(&self, reply: &OutboxItem) -> Result<Option<MessageId>> {
        let Some(text) = reply.content.as_deref() else { return Ok(None) };
        let sql = "SELECT m.id, m.content FROM outbox o JOIN threads t ON t.id = o.conversation JOIN messages m ON m.thread = t.key
                   WHERE o.id = ? AND m.role = 'human' AND m.content IS NOT NULL
                   AND m.id NOT IN (SELECT value FROM json_each(o.known))
                   AND m.id NOT IN (SELECT message FROM outbox WHERE conversation = t.id AND message IS NOT NULL)
                   ORDER BY m.position";
        let new: Vec<(MessageId, String)> = self.all(sql, [Sql(reply.id)], |row| Ok((row.at(0)?, row.get(1)?)))?;
        Ok(new.into_iter().find(|(_, content)| trim_content(content) == text).map(|(id, _)| id))
    }

    pub fn outbox_counts(&self) -> Result<OutboxCounts> {
        let sql = "SELECT count(*) FILTER (WHERE state IN ('queued', 'sending')), count(*) FILTER (WHERE state = 'unconfirmed'),
                       count(*) FILTER (WHERE state = 'held'), count(*) FILTER (WHERE state = 'failed'),
                       count(*) FILTER (WHERE bulk AND state IN ('queued', 'sending'))
                   FROM outbox WHERE state IN ('queued', 'sending', 'unconfirmed', 'held', 'failed')";
        let counts = self.first(sql, [], |row| {
            let (queued, unconfirmed, held, failed, bulk_left) = row.try_into()?;
            Ok(OutboxCounts { queued, unconfirmed, held, failed, bulk_left, bulk_total: 0 })
        })?;
        let mut counts = counts.unwrap_or_default();
        if counts.bulk_left > 0 {
            counts.bulk_total = self.value("SELECT count(*) FROM outbox WHERE bulk", [])?;
        }
        Ok(counts)
    }
}

impl Tx<'_> {
    pub fn queue(&self, write: &NewWrite<'_>, now: Time) -> Result<OutboxItem> {
        let id = write.conversation;
        let thread = self.summary(id)?.ok_or_else(|| Error::unknown_thread(id))?;
        let seen = write.seen.or(thread.fetched_at.map(|_| thread.message_count));
        let sql = format!(
            "INSERT INTO outbox (conversation, kind, content, state, queued_at, seen_at, bulk, seen_count, seen_open)
             VALUES (?1, ?2, ?3, 'queued', ?4, ?4, ?5, ?6, ?7) RETURNING {ITEM_COLUMNS}"
        );
        let row =
            params![Sql(id), Sql(write.kind), write.content, Sql(now), write.bulk, seen, thread.conversation.is_open()];
        if !write.bulk {
            // A person's write must not wait for a whole bulk job on account of one write ahead of it.
            self.run(
                "UPDATE outbox SET bulk = 0, delayed = 1 WHERE conversation = ? AND bulk AND state <> 'sent'",
                [Sql(id)],
            )?;
        }
        self.announce_on(Topic::Outbox, id);
        Ok(self.connection.prepare_cached(&sql)?.query_row(row, item_from)?)
    }

    /// Changes the writes that meet a condition, and gives how many did.
    fn change_writes(&self, change: &str, params: impl Params) -> Result<u32> {
        let threads: Vec<ConversationId> =
            self.all(&format!("{change} RETURNING conversation"), params, |row| row.at(0))?;
        threads.iter().for_each(|&id| self.announce_on(Topic::Outbox, id));
        Ok(threads.len().try_into().unwrap_or(u32::MAX))
    }

    /// `queued` to `sending`, with the human messages known before the first attempt that may arrive.
    pub fn begin_sending(&self, id: OutboxId) -> Result<()> {
        let sql = "UPDATE outbox SET state = 'sending', reason = NULL, request_id = NULL, known = iif(doubted, known,
                       (SELECT json_group_array(m.id) FROM threads t JOIN messages m ON m.thread = t.key
                        WHERE t.id = outbox.conversation AND m.role = 'human'))
                   WHERE id = ?";
        self.change_writes(sql, [Sql(id)]).map(drop)
    }

    /// Records that the server took a write, and the message it became if it was a reply.
    pub fn mark_sent(&self, write: &OutboxItem, reply: Option<&Message>) -> Result<()> {
        reply.map_or(Ok(()), |reply| self.append_reply(write.conversation, reply))?;
        self.settle_as(write, reply.map(|reply| reply.id))
    }

    fn settle_as(&self, write: &OutboxItem, message: Option<MessageId>) -> Result<()> {
        let sql = "UPDATE outbox SET state = 'sent', reason = NULL, request_id = NULL, known = NULL, message = ? WHERE id = ?";
        self.change_writes(sql, (Sql(message), Sql(write.id)))?;
        message.map_or(Ok(()), |_| self.mark(write.conversation, "mine = 1", [Sql(write.conversation)]))
    }

    /// Records an attempt that did not end in `sent`, or the reason why none was made.
    pub fn mark_unsent(
        &self,
        write: &OutboxItem,
        state: OutboxState,
        cause: &Error,
        may_have_arrived: bool,
    ) -> Result<()> {
        let sql =
            "UPDATE outbox SET state = ?, reason = ?, request_id = ?, delayed = 1, doubted = doubted OR ? WHERE id = ?";
        self.change_writes(sql, (Sql(state), &cause.message, &cause.request_id, may_have_arrived, Sql(write.id)))?;
        self.put_off(write.conversation)?;
        self.confirm_replies(write.conversation)
    }

    /// Marks as sent the thread's doubted replies that its messages now show.
    pub(crate) fn confirm_replies(&self, id: ConversationId) -> Result<()> {
        for Pending { item, .. } in
            self.writes("conversation = ? AND doubted AND state NOT IN ('sent', 'sending')", [Sql(id)])?
        {
            if let Some(message) = self.arrived_as(&item)? {
                self.settle_as(&item, Some(message))?;
            }
        }
        Ok(())
    }

    /// Queues a write again on a person's word. They have now seen the thread as it is saved, which holds for the
    /// writes queued behind it too.
    pub fn approve(&self, write: &OutboxItem, content: Option<&str>, now: Time) -> Result<()> {
        let sql = "UPDATE outbox SET state = 'queued', reason = NULL, request_id = NULL, content = coalesce(?, content) WHERE id = ?";
        self.run(sql, (content, Sql(write.id)))?;
        let sql = "UPDATE outbox SET bulk = 0, delayed = 0, seen_at = ?2,
                       seen_count = (SELECT message_count FROM threads WHERE id = ?1 AND fetched_at IS NOT NULL),
                       seen_open = coalesce((SELECT status = 'open' FROM threads WHERE id = ?1), 0)
                   WHERE conversation = ?1 AND state = 'queued'";
        self.change_writes(sql, (Sql(write.conversation), Sql(now))).map(drop)
    }

    /// Marks a thread's queued writes as put off.
    pub fn put_off(&self, id: ConversationId) -> Result<()> {
        let sql = "UPDATE outbox SET delayed = 1 WHERE conversation = ? AND state = 'queued' AND NOT delayed";
        self.change_writes(sql, [Sql(id)]).map(drop)
    }

    pub fn discard(&self, id: OutboxId) -> Result<()> {
        self.change_writes("DELETE FROM outbox WHERE id = ?", [Sql(id)]).map(drop)
    }

    pub fn cancel_bulk(&self) -> Result<u32> {
        self.change_writes("DELETE FROM outbox WHERE bulk AND state = 'queued'", [])
    }

    /// Starts the count of a bulk job afresh, unless one is still under way.
    pub fn begin_bulk(&self) -> Result<()> {
        let sql = "UPDATE outbox SET bulk = 0 WHERE bulk AND NOT EXISTS (SELECT 1 FROM outbox WHERE bulk AND state IN ('queued', 'sending'))";
        self.run(sql, []).map(drop)
    }

    /// For a new sender: whatever was `sending` may have arrived. Only a reply may not simply be repeated.
    pub fn recover_sending(&self) -> Result<()> {
        let sql = "UPDATE outbox SET state = iif(kind = 'reply', 'unconfirmed', 'queued'), doubted = 1, delayed = 1,
                       reason = 'Loopdesk stopped while sending it.' WHERE state = 'sending'";
        self.change_writes(sql, [])?;
        self.writes("state = 'unconfirmed'", [])?
            .iter()
            .try_for_each(|write| self.confirm_replies(write.item.conversation))
    }

    /// For a deleted thread: its replies fail and keep their text, and its other writes have nothing left to do.
    pub(crate) fn abandon_writes(&self, id: ConversationId) -> Result<()> {
        let sql = "UPDATE outbox SET state = iif(kind = 'delete', 'sent', 'failed'), request_id = NULL,
                       reason = iif(kind = 'delete', NULL, 'The conversation was deleted.')
                   WHERE conversation = ? AND state NOT IN ('sent', 'sending')";
        self.change_writes(sql, [Sql(id)]).map(drop)
    }

    /// Forgets old sent writes, except where a waiting write must still tell this desk's replies from a colleague's.
    pub fn prune_outbox(&self, before: Time) -> Result<()> {
        let sql = "DELETE FROM outbox WHERE state = 'sent' AND seen_at < ?
                   AND conversation NOT IN (SELECT conversation FROM outbox WHERE state <> 'sent')";
        self.run(sql, [Sql(before)]).map(drop)
    }
}
