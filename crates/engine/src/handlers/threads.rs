//! Reading a thread, and a manager's marks on it.

use model::{
    ConversationId, Dismiss, EarlierMark, EraseDeleted, Error, GetThread, ListSelected, ListVisitorThreads, MarkRead,
    RestoreMarks, Result, Snooze, Thread, ThreadSummary, Time,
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
    async fn handle(self, context: &Context) -> Result<Vec<EarlierMark>> {
        let now = Time::now();
        if self.until.is_some_and(|until| until <= now) {
            return Err(Error::invalid("That time has passed. Snooze until a time to come."));
        }
        context
            .write(move |tx| tx.selected(&self.threads, now)?.into_iter().map(|id| tx.snooze(id, self.until)).collect())
            .await
    }
}

impl Handle for Dismiss {
    async fn handle(self, context: &Context) -> Result<Vec<EarlierMark>> {
        context
            .write(move |tx| tx.selected(&self.threads, Time::now())?.into_iter().map(|id| tx.dismiss(id)).collect())
            .await
    }
}

impl Handle for ListSelected {
    async fn handle(self, context: &Context) -> Result<Vec<ConversationId>> {
        context.read(move |db| db.selected(&self.0, Time::now())).await
    }
}

impl Handle for RestoreMarks {
    async fn handle(self, context: &Context) -> Result<()> {
        context.write(move |tx| self.0.into_iter().try_for_each(|mark| tx.restore_mark(mark))).await
    }
}
