//! What a person may put in the outbox and decide about it. Any process may do these; only one sends.

use model::{
    Decision, Error, OutboxId, OutboxItem, OutboxState, QueueBulk, QueueEach, QueueReply, QueueWrite, ResolveWrite,
    Time, WriteKind, check_content,
    inbox::{Draft, DraftKind, Expected},
};
use store::{Db, NewWrite, Pending, Result, Tx};

/// Single writes may use all of the budgets, which a long list of them would take from the watch for handoffs.
const MOST_SINGLE_WRITES: usize = 10;

fn refuse<T>(message: impl ToString) -> Result<T> {
    Err(Error::invalid(message).into())
}

fn add(tx: &Tx<'_>, write: &NewWrite<'_>, now: Time) -> Result<OutboxItem> {
    if tx.summary(write.conversation)?.is_some_and(|thread| thread.deleted_at.is_some()) {
        return Err(Error::not_found(format!("Conversation {} was deleted.", write.conversation)).into());
    }
    tx.queue(write, now)
}

pub fn reply(tx: &Tx<'_>, request: &QueueReply, now: Time) -> Result<OutboxItem> {
    let content = check_content(&request.content).map_err(Error::invalid)?;
    let step = |kind, content| {
        add(tx, &NewWrite { conversation: request.id, kind, content, seen: request.seen, bulk: false }, now)
    };
    if request.reopen {
        step(WriteKind::Reopen, None)?;
    }
    let item = step(WriteKind::Reply, Some(content))?;
    if request.close {
        step(WriteKind::Close, None)?;
    }
    Ok(item)
}

pub fn draft(tx: &Tx<'_>, request: &QueueReply, now: Time) -> Result<OutboxItem> {
    tx.save_draft(&Draft { id: request.id, kind: DraftKind::Reply, text: String::new(), seen: 0 })?;
    reply(tx, request, now)
}

fn plain(tx: &Tx<'_>, request: &QueueWrite, bulk: bool, now: Time) -> Result<OutboxItem> {
    if request.kind == WriteKind::Reply {
        return refuse("A reply needs a text and one conversation.");
    }
    add(tx, &NewWrite { conversation: request.id, kind: request.kind, content: None, seen: request.seen, bulk }, now)
}

pub fn write(tx: &Tx<'_>, request: &QueueWrite, now: Time) -> Result<OutboxItem> {
    plain(tx, request, false, now)
}

/// A thread that cannot take the write stops no other.
pub fn each(tx: &Tx<'_>, request: &QueueEach, now: Time) -> Result<Vec<model::Result<OutboxItem>>> {
    let bulk = request.ids.len() > MOST_SINGLE_WRITES;
    if bulk {
        tx.begin_bulk()?;
    }
    let queue = |&id| match plain(tx, &QueueWrite { id, kind: request.kind, seen: None }, bulk, now) {
        Err(store::Error::Refused(refusal)) => Ok(Err(refusal)),
        queued => queued.map(Ok),
    };
    request.ids.iter().map(queue).collect()
}

pub fn bulk(tx: &Tx<'_>, request: &QueueBulk, now: Time) -> Result<Vec<OutboxId>> {
    tx.begin_bulk()?;
    let mut items = Vec::new();
    for id in tx.selected(&request.threads, now)? {
        // Undoing the close of a thread that was closed already would open it.
        let unsent = tx.unsent_on(id)?;
        if tx.summary(id)?.is_some_and(|thread| Expected::of(&thread.conversation, &unsent).takes(request.kind)) {
            items.push(plain(tx, &QueueWrite { id, kind: request.kind, seen: None }, true, now)?.id);
        }
    }
    Ok(items)
}

pub fn undo(tx: &Tx<'_>, items: &[OutboxId], now: Time) -> Result<()> {
    for &id in items.iter().rev() {
        let Some(write) = tx.write(id)? else { continue };
        let may_be_there = write.doubted || matches!(write.item.state, OutboxState::Sending | OutboxState::Sent);
        if !matches!(write.item.state, OutboxState::Sending | OutboxState::Sent) {
            tx.discard(id)?;
        }
        if may_be_there {
            let Some(kind) = write.item.kind.opposite() else {
                return refuse("That has already left, and cannot be taken back.");
            };
            plain(tx, &QueueWrite { id: write.item.conversation, kind, seen: None }, write.item.bulk, now)?;
        }
    }
    Ok(())
}

/// What was to follow a reply took it for sent, and must not leave the visitor unanswered without a person's look.
fn discard(tx: &Tx<'_>, write: &OutboxItem) -> Result<()> {
    let next = tx.unsent_on(write.conversation)?.into_iter().find(|next| next.id > write.id);
    let ends_it = |next: &OutboxItem| {
        next.state == OutboxState::Queued && matches!(next.kind, WriteKind::Close | WriteKind::HandBack)
    };
    if let Some(next) = next.filter(|next| write.kind == WriteKind::Reply && ends_it(next)) {
        tx.mark_unsent(&next, OutboxState::Held, &Error::failed("The reply before it was discarded."), false)?;
    }
    tx.discard(write.id)
}

/// Gives the write as it now stands, or as it stood if it was discarded.
pub fn resolve(tx: &Tx<'_>, request: &ResolveWrite, now: Time) -> Result<OutboxItem> {
    let id = request.item;
    let write = tx.write(id)?.ok_or_else(|| Error::not_found(format!("The outbox has no item {id}.")))?;
    match (&request.decision, write.item.state) {
        (Decision::CheckAgain, _) | (Decision::Send, OutboxState::Sending | OutboxState::Sent) => {}
        (_, OutboxState::Sending) => return refuse("It is being sent right now. Wait for the outcome."),
        (_, OutboxState::Sent) => return refuse("It has already been sent."),
        (Decision::Discard, _) => discard(tx, &write.item)?,
        (Decision::Send, _) => tx.approve(&write.item, None, now)?,
        (Decision::Edit(_), _) if write.item.kind != WriteKind::Reply => {
            return refuse("Only a reply has a text to edit.");
        }
        (Decision::Edit(_), _) if write.doubted => {
            return refuse("This reply may have arrived as it is. Discard it and write a new one.");
        }
        (Decision::Edit(text), _) => {
            tx.approve(&write.item, Some(check_content(text).map_err(Error::invalid)?), now)?
        }
    }
    Ok(tx.write(id)?.unwrap_or(write).item)
}

pub fn put_off(tx: &Tx<'_>, items: &[OutboxId]) -> Result<()> {
    items.iter().try_for_each(|&id| tx.write(id)?.map_or(Ok(()), |write| tx.put_off(write.item.conversation)))
}

/// How many of these writes, from the first on, are no longer worth waiting for.
pub fn settled(db: &Db<'_>, ids: &[OutboxId]) -> Result<usize> {
    for (count, &id) in ids.iter().enumerate() {
        if delivery(db, &[id])?.1 > 0 {
            return Ok(count);
        }
    }
    Ok(ids.len())
}

/// These writes as they stand, and how many of them are worth waiting for.
pub fn delivery(db: &Db<'_>, ids: &[OutboxId]) -> Result<(Vec<OutboxItem>, usize)> {
    let state = db.sync_state()?;
    // Trouble that is about to be tried again settles nothing.
    let trouble =
        [state.behind, state.writes_paused].into_iter().flatten().find(|trouble| trouble.retry_at > state.reported_at);
    let (mut items, mut under_way) = (Vec::new(), 0);
    for &id in ids {
        let Some(Pending { mut item, seen_at, .. }) = db.write(id)? else { continue };
        let blocker = db.unsent_on(item.conversation)?.into_iter().next().filter(|first| first.state.needs_a_person());
        match (item.state, blocker, trouble.as_ref().filter(|_| state.reported_at >= seen_at)) {
            (OutboxState::Queued, Some(blocker), _) => {
                item.reason =
                    Some(format!("It waits behind item {} ({}).", blocker.id, blocker.state.label().to_lowercase()));
            }
            (OutboxState::Queued, None, Some(trouble)) => item.reason = Some(trouble.cause.message.clone()),
            (OutboxState::Queued | OutboxState::Sending, ..) => under_way += 1,
            _ => {}
        }
        items.push(item);
    }
    Ok((items, under_way))
}
