//! Draining the outbox: holding what the thread has overtaken, and recording what came of each attempt.
//!
//! Invariant: a reply that may have reached the server is never sent again unless a person asks.

use assistloop::{ApiError, ApiErrorKind, Budget, Call, Client, Permit, Update};
use model::{Conversation, Error, Message, Mode, OutboxId, OutboxItem, OutboxState, Role, Status, Time, WriteKind};
use store::{Db, Pending, Result};

use crate::{
    desk::Desk,
    landing::{Answered, apply_fields},
    planner::{Planner, Stamp, is_standing_refusal},
};

pub(crate) enum Written {
    Reply(Message),
    Update(Conversation),
    Delete,
}

pub(crate) async fn send(client: &Client, permit: Permit, write: &OutboxItem) -> Answered<Written> {
    let id = write.conversation;
    let (status, response_mode) = match write.kind {
        WriteKind::Reply => {
            return client
                .send(permit, &Call::reply(id, write.content.as_deref().unwrap_or_default()))
                .await
                .map(Written::Reply);
        }
        WriteKind::Delete => return client.send(permit, &Call::delete(id)).await.map(|()| Written::Delete),
        WriteKind::Close => (Some(Status::Closed), None),
        WriteKind::Reopen => (Some(Status::Open), None),
        WriteKind::TakeOver => (None, Some(Mode::Human)),
        WriteKind::HandBack => (None, Some(Mode::Ai)),
    };
    client.send(permit, &Call::update(id, &Update { status, response_mode })).await.map(Written::Update)
}

/// Why a person should look again before this write leaves, if there is a reason.
fn reason_to_hold(db: &Db<'_>, write: &Pending, delayed: bool, skew_seconds: i64) -> Result<Option<&'static str>> {
    let id = write.item.conversation;
    let mut unseen = db.messages_from(id, write.seen_count.unwrap_or(0))?;
    if write.seen_count.is_none() {
        unseen.retain(|row| row.message.created_at > write.seen_at.plus_seconds(skew_seconds));
    }
    let own = db.own_replies(id)?;
    let wrote = |role| unseen.iter().any(|row| row.message.role == role && !own.contains(&row.message.id));
    let closed = write.seen_open && db.summary(id)?.is_some_and(|thread| !thread.conversation.is_open());
    Ok(if wrote(Role::Human) {
        Some("A colleague answered in the meantime.")
    } else if delayed && wrote(Role::Visitor) {
        Some("The visitor wrote in the meantime.")
    } else if delayed && closed && matches!(write.item.kind, WriteKind::Reply | WriteKind::HandBack) {
        Some("The conversation was closed in the meantime.")
    } else {
        None
    })
}

/// Where a write stands after a failed attempt.
fn state_after(kind: WriteKind, error: &ApiError) -> OutboxState {
    match (kind, &error.kind) {
        (WriteKind::Reply, _) if error.may_have_arrived() => OutboxState::Unconfirmed,
        // Deleting has a scope of its own, and lacking it is no reason to stop replying.
        (WriteKind::Delete, ApiErrorKind::InsufficientScope) => OutboxState::Failed,
        // An earlier attempt may have deleted it. The thread's own GET will tell.
        (WriteKind::Delete, ApiErrorKind::NotFound) => OutboxState::Queued,
        (_, ApiErrorKind::NotFound) => OutboxState::Failed,
        _ if error.is_passing() || is_standing_refusal(error) => OutboxState::Queued,
        _ => OutboxState::Failed,
    }
}

impl Desk {
    /// Holds or clears each write whose thread has just been read.
    pub fn judge_writes(&mut self, now: Time) -> Result<()> {
        let Planner { outbound, roster, .. } = &mut self.planner;
        for head in outbound.heads_mut() {
            let Some(thread) = roster.get(head.write.item.conversation) else { continue };
            let stranded = head
                .is_stranded(thread, now)
                .then_some("Its conversation cannot be read, so somebody may have answered.");
            if stranded.is_none() && !head.awaits_judgement(thread, now) {
                continue;
            }
            let held = self.store.write(|tx| {
                // A person may have decided otherwise, or the read may have confirmed it.
                if tx.write(head.write.item.id)?.as_ref() != Some(&head.write) {
                    return Ok(true);
                }
                let Some(reason) =
                    reason_to_hold(tx, &head.write, head.is_delayed(now), self.skew_seconds)?.or(stranded)
                else {
                    return Ok(false);
                };
                tx.mark_unsent(&head.write.item, OutboxState::Held, &Error::failed(reason), false).map(|()| true)
            })?;
            head.cleared = (!held).then_some((thread.seen, thread.polled));
        }
        Ok(())
    }

    /// Commits `sending` and gives the write, unless it has changed since it was judged.
    pub fn begin_write(&mut self, id: OutboxId, now: Time) -> Result<Option<OutboxItem>> {
        let judged = self.planner.outbound.leaving(id).cloned();
        let begun = self.store.write(|tx| {
            tx.announce(model::Topic::Outbox);
            let write = tx.write(id)?.filter(|write| Some(write) == judged.as_ref());
            write.map(|write| tx.begin_sending(id).map(|()| write.item)).transpose()
        })?;
        if begun.is_none() {
            self.planner.outbound.land(id, false, now);
        }
        Ok(begun)
    }

    pub fn land_write(&mut self, write: &OutboxItem, sent: Stamp, answer: Answered<Written>, now: Time) -> Result<()> {
        let id = write.conversation;
        let received = self.planner.stamp(now).tick;
        let state = answer.as_ref().map_or_else(|error| state_after(write.kind, error), |_| OutboxState::Sent);
        self.planner.outbound.land(write.id, state == OutboxState::Queued, now);
        let ready = self.is_ready();
        let planner = &mut self.planner;
        self.store.write(|tx| {
            match &answer {
                Ok(Written::Reply(message)) => tx.mark_sent(write, Some(message))?,
                Ok(Written::Update(conversation)) => {
                    // While the write is still `sending`, so that its effect is known to be this desk's own.
                    apply_fields(planner, tx, conversation, sent, ready, now)?;
                    tx.mark_sent(write, None)?;
                }
                Ok(Written::Delete) => {
                    tx.mark_sent(write, None)?;
                    tx.mark_deleted(id, now)?;
                    planner.roster.delete(id, received);
                }
                Err(error) => tx.mark_unsent(write, state, &error.clone().into(), error.may_have_arrived())?,
            }
            tx.settle()?;
            Self::reload(planner, tx, id, now)
        })?;
        if let Some(thread) = planner.roster.get_mut(id) {
            thread.settled = received;
            if matches!(answer, Ok(Written::Reply(_))) {
                thread.written = received;
            }
        }
        match answer.as_ref().err() {
            None if matches!(write.kind, WriteKind::TakeOver | WriteKind::Reopen) => {
                self.await_reminder(id, now)?;
                self.note_outcome(Budget::Write, None, sent, now);
            }
            None => self.note_outcome(Budget::Write, None, sent, now),
            // The thread is not as the cache has it.
            Some(error) if matches!(error.kind, ApiErrorKind::NotFound | ApiErrorKind::ConversationClosed) => {
                planner.reads.asked.insert(id, received);
            }
            Some(error) if state != OutboxState::Failed => self.note_outcome(Budget::Write, Some(error), sent, now),
            Some(_) => {}
        }
        Ok(())
    }
}
