//! The sync's status, and requests to it.

use model::{
    Budget, DeskStatus, GetStatus, PrepareOffline, RefreshThread, Result, RetryNow, SyncAll, Synced, Time, ViewThread,
};
use store::Wish;

use crate::{Context, Handle, keeper, wishing::slot};

impl Handle for GetStatus {
    async fn handle(self, context: &Context) -> Result<DeskStatus> {
        let workspace = context.workspace()?;
        let now = Time::now();
        let ledger = workspace.known_client().map(|client| client.ledger());
        let budgets = ledger.iter().flat_map(|ledger| Budget::ALL.map(|budget| ledger.usage(budget, now))).collect();
        let mut status = workspace
            .read(move |db| {
                Ok(DeskStatus {
                    sync: db.sync_state()?,
                    outbox: db.outbox_counts()?,
                    budgets,
                    waiting: db.waiting_count(now)?,
                })
            })
            .await?;
        if let Some(trouble) = workspace.keeper().trouble().filter(|_| !keeper::is_held(&workspace)) {
            status.sync.behind = Some(trouble);
        }
        Ok(status)
    }
}

impl Handle for ViewThread {
    async fn handle(self, context: &Context) -> Result<()> {
        let workspace = context.workspace()?;
        match self.id.filter(|_| workspace.require_server().is_ok()) {
            Some(id) => workspace.wish(slot("view"), Wish::View(id)).await.map(drop),
            None => workspace.withdraw(slot("view")).await,
        }
    }
}

impl Handle for RefreshThread {
    async fn handle(self, context: &Context) -> Result<()> {
        context.workspace()?.wish(slot(self.id), Wish::Refresh(self.id)).await.map(drop)
    }
}

impl Handle for RetryNow {
    async fn handle(self, context: &Context) -> Result<()> {
        let workspace = context.workspace()?;
        workspace.keeper().retry();
        workspace.wish(slot("retry"), Wish::Retry).await.map(drop)
    }
}

impl Handle for SyncAll {
    async fn handle(self, context: &Context) -> Result<Synced> {
        context.workspace()?.see_through(Wish::Sync(self), &context.job::<Self>()).await
    }
}

impl Handle for PrepareOffline {
    async fn handle(self, context: &Context) -> Result<Synced> {
        context.workspace()?.see_through(Wish::Prepare(self), &context.job::<Self>()).await
    }
}
