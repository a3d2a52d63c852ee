//! Queueing writes, and waiting for them. The rules are in `desk::queue`.

use std::time::Duration;

use desk::queue;
use model::{
    CancelBulk, ConversationId, Decision, Deliver, ListOutbox, OutboxId, OutboxItem, PutOff, QueueBulk, QueueReply,
    QueueWrite, RefreshThread, ResolveWrite, Result, RetryNow, Time, UndoWrites,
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

impl Handle for QueueWrite {
    async fn handle(self, context: &Context) -> Result<OutboxItem> {
        knowing::<Self>(context, self.id).await?.write(move |tx| queue::write(tx, &self, Time::now())).await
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
        let mut moved = (usize::MAX, Time::now());
        loop {
            let ids = self.items.clone();
            let (mut items, under_way) = workspace.read(move |db| queue::delivery(db, &ids)).await?;
            if under_way < moved.0 {
                moved = (under_way, Time::now());
                job.progress((items.len() - under_way) as u64, Some(items.len() as u64));
            }
            if under_way == 0 || blocked.is_some() || job.check().is_err() || Time::now().since(moved.1) > PATIENCE {
                for item in
                    items.iter_mut().filter(|item| item.state == model::OutboxState::Queued && item.reason.is_none())
                {
                    item.reason = blocked.as_ref().map(|cause| cause.message.clone());
                }
                return Ok(items);
            }
            blocked = workspace.next_change(&mut changes).await.err();
        }
    }
}
