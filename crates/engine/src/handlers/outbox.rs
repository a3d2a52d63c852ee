//! Queueing writes, and waiting for them. The rules are in `desk::queue`.

use std::{collections::HashMap, sync::Arc, time::Duration};

use desk::queue;
use model::{
    CancelBulk, ConversationId, Decision, Deliver, ErrorKind, ListOutbox, OutboxId, OutboxItem, OutboxState, PutOff,
    QueueBulk, QueueEach, QueueReply, QueueWrite, RefreshThread, ResolveWrite, Result, RetryNow, Time, UndoWrites,
    inbox::SendDraft,
};
use store::Wish;

use crate::{Context, Handle, Workspace};

/// How long `Deliver` waits while nothing moves: a spent budget's minute, and a time-out.
const PATIENCE: Duration = Duration::from_secs(80);

/// The workspace, once the thread is in its cache: an id from elsewhere may be newer than the last sync.
async fn knowing<O: model::Operation>(context: &Context, id: ConversationId) -> Result<Workspace> {
    let workspace = context.workspace()?;
    workspace.require_server()?;
    if workspace.read(move |db| db.summary(id)).await?.is_none() {
        workspace.see_through(Wish::Refresh(id), &context.job::<O>()).await?;
    }
    Ok(workspace)
}

impl Handle for QueueReply {
    async fn handle(self, context: &Context) -> Result<OutboxItem> {
        knowing::<Self>(context, self.id).await?.write(move |tx| queue::reply(tx, &self, Time::now())).await
    }
}

impl Handle for SendDraft {
    async fn handle(self, context: &Context) -> Result<OutboxItem> {
        knowing::<Self>(context, self.0.id).await?.write(move |tx| queue::draft(tx, &self.0, Time::now())).await
    }
}

impl Handle for QueueWrite {
    async fn handle(self, context: &Context) -> Result<OutboxItem> {
        knowing::<Self>(context, self.id).await?.write(move |tx| queue::write(tx, &self, Time::now())).await
    }
}

impl Handle for QueueEach {
    async fn handle(self, context: &Context) -> Result<Vec<Result<OutboxItem>>> {
        let mut unread = HashMap::new();
        for &id in &self.ids {
            match knowing::<Self>(context, id).await {
                Err(error) if error.kind == ErrorKind::NotFound => drop(unread.insert(id, error)),
                known => drop(known?),
            }
        }
        let ids = self.ids.clone();
        let queued = context.write(move |tx| queue::each(tx, &self, Time::now())).await?;
        Ok(ids.iter().zip(queued).map(|(id, item)| unread.get(id).cloned().map_or(item, Err)).collect())
    }
}

impl Handle for QueueBulk {
    async fn handle(self, context: &Context) -> Result<Vec<OutboxId>> {
        context.workspace()?.require_server()?;
        context.write(move |tx| queue::bulk(tx, &self, Time::now())).await
    }
}

impl Handle for CancelBulk {
    async fn handle(self, context: &Context) -> Result<u32> {
        context.write(|tx| tx.cancel_bulk()).await
    }
}

impl Handle for UndoWrites {
    async fn handle(self, context: &Context) -> Result<()> {
        context.write(move |tx| queue::undo(tx, &self.items, Time::now())).await
    }
}

impl Handle for PutOff {
    async fn handle(self, context: &Context) -> Result<()> {
        context.write(move |tx| queue::put_off(tx, &self.items)).await
    }
}

impl Handle for ListOutbox {
    async fn handle(self, context: &Context) -> Result<Vec<OutboxItem>> {
        context.read(|db| Ok(db.unsent()?.into_iter().map(|write| write.item).collect())).await
    }
}

impl Handle for ResolveWrite {
    async fn handle(self, context: &Context) -> Result<OutboxItem> {
        let decision = self.decision.clone();
        let item = context.write(move |tx| queue::resolve(tx, &self, Time::now())).await?;
        match decision {
            Decision::CheckAgain => context.call(RefreshThread { id: item.conversation }).await?,
            Decision::Send | Decision::Edit(_) => context.call(RetryNow).await?,
            Decision::Discard => {}
        }
        Ok(item)
    }
}

impl Handle for Deliver {
    async fn handle(self, context: &Context) -> Result<Vec<OutboxItem>> {
        let workspace = context.workspace()?;
        let job = context.job::<Self>();
        let mut changes = workspace.follow()?;
        let mut blocked = workspace.keeper().start(&workspace).await.err();
        let (ids, mut settled) = (Arc::<[_]>::from(self.items), 0);
        let mut moved = (ids.len(), Time::now());
        loop {
            // Writes leave in order, so most changes need a look at the first unsettled one alone.
            let rest = ids.clone();
            let further = workspace.read(move |db| queue::settled(db, &rest[settled..])).await?;
            if further > 0 {
                settled += further;
                moved = (moved.0.min(ids.len() - settled), Time::now());
            }
            job.progress(settled as u64, Some(ids.len() as u64));
            let stopped = blocked.is_some() || job.check().is_err();
            if settled == ids.len() || stopped || Time::now().since(moved.1) > PATIENCE {
                let all = ids.clone();
                let (mut items, under_way) = workspace.read(move |db| queue::delivery(db, &all)).await?;
                if under_way == 0 || stopped || settled < ids.len() && under_way >= moved.0 {
                    for item in
                        items.iter_mut().filter(|item| item.state == OutboxState::Queued && item.reason.is_none())
                    {
                        item.reason = blocked.as_ref().map(|cause| cause.message.clone());
                    }
                    return Ok(items);
                }
                (settled, moved) = (0, (under_way, Time::now()));
            }
            blocked = workspace.next_change(&mut changes).await.err();
        }
    }
}
