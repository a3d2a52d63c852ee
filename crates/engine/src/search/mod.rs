//! Listing and counting threads.

use model::{
    Result, Time,
    query::Calendar,
    search::{CountThreads, ListThreads, ThreadPage},
};
use store::search::Scope;

use crate::{Context, Handle, Table};

pub(crate) fn register(table: &mut Table) {
    table.add::<ListThreads>().add::<CountThreads>();
}

pub(crate) fn calendar() -> Calendar {
    Calendar::local(Time::now())
}

impl Handle for ListThreads {
    async fn handle(self, context: &Context) -> Result<ThreadPage> {
        context.read(move |db| db.list_threads(&self, &calendar())).await
    }
}

impl Handle for CountThreads {
    async fn handle(self, context: &Context) -> Result<Vec<u32>> {
        context
            .read(move |db| self.queries.iter().map(|query| db.count(&Scope::new(query, calendar())?)).collect())
            .await
    }
}
