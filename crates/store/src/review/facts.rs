//! What reports and exports read, a thread at a time, so that their memory does not grow with the cache.

use model::{
    ConversationId, Message, Origin, ThreadSummary, Time,
    review::{LocalWork, Review},
};

use crate::{Db, Result, search::Scope, sql::Columns};

/// What a report needs to know of a thread.
#[derive(Debug, Clone, PartialEq)]
pub struct Facts {
    pub created_at: Time,
    pub origin: Origin,
    pub handed_off: bool,
    pub handoff_at: Option<Time>,
    pub first_human_at: Option<Time>,
    pub waiting: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct WholeThread {
    pub summary: ThreadSummary,
    /// `None` where they are not saved.
    pub messages: Option<Vec<Message>>,
    pub handed_off: bool,
    pub work: LocalWork,
}

impl Db<'_> {
    pub fn each_fact(&self, scope: &Scope, mut each: impl FnMut(Facts)) -> Result<()> {
        let columns =
            "t.created_at, t.origin, t.handed_off, t.handoff_at, t.first_human_at, t.waiting_since IS NOT NULL";
        self.scan(scope, columns, "", |row| {
            each(Facts {
                created_at: row.at(0)?,
                origin: row.at(1)?,
                handed_off: row.get(2)?,
                handoff_at: row.at(3)?,
                first_human_at: row.at(4)?,
                waiting: row.get(5)?,
            });
            Ok(())
        })
    }

    /// Calls `each` with every review in the scope, and when its thread began.
    pub fn each_review(&self, scope: &Scope, mut each: impl FnMut(Time, Review)) -> Result<()> {
        self.scan(scope, "t.id, t.created_at", "AND t.id IN (SELECT conversation FROM reviews)", |row| {
            let created_at = row.at(1)?;
            self.reviews_of(row.at(0)?)?.into_iter().for_each(|review| each(created_at, review));
            Ok(())
        })
    }

    /// Oldest first.
    pub fn each_thread(&self, scope: &Scope, mut each: impl FnMut(WholeThread) -> Result<()>) -> Result<()> {
        self.scan(scope, "t.id", "ORDER BY t.created_at, t.key", |row| {
            self.whole_thread(row.at(0)?)?.map_or(Ok(()), &mut each)
        })
    }

    pub fn whole_thread(&self, id: ConversationId) -> Result<Option<WholeThread>> {
        let Some((key, summary)) = self.keyed_summary(id)? else { return Ok(None) };
        let messages = self.messages_between(key, 0, u32::MAX)?.into_iter().map(|row| row.message);
        Ok(Some(WholeThread {
            messages: summary.fetched_at.map(|_| messages.collect()),
            handed_off: self.value("SELECT handed_off FROM threads WHERE key = ?", [key])?,
            work: self.local_work(id)?,
            summary,
        }))
    }
}
