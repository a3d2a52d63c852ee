//! Reading a thread, and a manager's marks on it.

use model::{
    ConversationId, Dismiss, EraseDeleted, Error, GetThread, ListVisitorThreads, MarkRead, Result, Snooze, Thread,
    ThreadSummary, Time,
};

use crate::{Context, Handle};

impl Handle for GetThread {
    async fn handle(self, context: &Context) -> Result<Thread> {
        context.read(move |db| db.thread(&self)).await
    }
}

impl Handle for ListVisitorThreads {
    async fn handle(self, context: &Context) -> Result<Vec<ThreadSummary>> {
        context.read(move |db| db.visitor_threads(self.id)).await
    }
}

impl Handle for EraseDeleted {
    async fn handle(self, context: &Context) -> Result<u32> {
        context
            .write(move |tx| {
                let ids = if self.ids.is_empty() { tx.deleted_before(Time::from_micros(i64::MAX))? } else { self.ids };
                ids.into_iter().map(|id| tx.erase_deleted(id).map(u32::from)).sum()
            })
            .await
    }
}

impl Handle for MarkRead {
    async fn handle(self, context: &Context) -> Result<()> {
        context.write(move |tx| tx.mark_read(self.id, self.count)).await
    }
}

impl Handle for Snooze {
    async fn handle(self, context: &Context) -> Result<Vec<ConversationId>> {
        let now = Time::now();
        if self.until.is_some_and(|until| until <= now) {
            return Err(Error::invalid("That time has passed. Snooze until a time to come."));
        }
        context
            .write(move |tx| {
                let ids = tx.selected(&self.threads, now)?;
                ids.iter().try_for_each(|&id| tx.snooze(id, self.until))?;
                Ok(ids)
            })
            .await
    }
}

impl Handle for Dismiss {
    async fn handle(self, context: &Context) -> Result<Vec<ConversationId>> {
        context
            .write(move |tx| {
                let ids = tx.selected(&self.threads, Time::now())?;
                ids.iter().try_for_each(|&id| tx.dismiss(id, self.dismissed))?;
                Ok(ids)
            })
            .await
    }
}
