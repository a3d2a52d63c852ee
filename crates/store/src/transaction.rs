//! A view for reading and a transaction for writing. The other modules add their methods to these two.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    ops::Deref,
};

use model::{Changed, ConversationId, Topic};
use rusqlite::{Connection, OptionalExtension, Params, Row, TransactionBehavior};

use crate::{
    Result, ThreadKey,
    search::{self, IndexQueue},
};

/// More changed threads than this are announced as "everything".
const MAX_LISTED_THREADS: usize = 500;

pub struct Db<'a> {
    pub(crate) connection: &'a Connection,
}

impl<'a> Db<'a> {
    pub(crate) fn new(connection: &'a Connection) -> Self {
        Self { connection }
    }

    pub(crate) fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
    }

    pub(crate) fn first<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    /// The value of a statement that always gives one, such as a count.
    pub(crate) fn value<T: rusqlite::types::FromSql>(&self, sql: &str, params: impl Params) -> Result<T> {
        Ok(self.connection.prepare_cached(sql)?.query_row(params, |row| row.get(0))?)
    }
}

pub struct Tx<'a> {
    db: Db<'a>,
    touched: RefCell<Touched>,
    /// Takes the index's writes, where another thread makes it.
    pub(crate) index_queue: Option<IndexQueue>,
}

#[derive(Default)]
struct Touched {
    topics: BTreeSet<Topic>,
    threads: BTreeSet<ConversationId>,
    /// Threads to derive again, and whether their text changed too.
    outdated: BTreeMap<ThreadKey, bool>,
}

impl<'a> Deref for Tx<'a> {
    type Target = Db<'a>;

    fn deref(&self) -> &Db<'a> {
        &self.db
    }
}

impl Tx<'_> {
    /// Runs `write` in a transaction, and says too whether it changed anything.
    pub(crate) fn commit<T>(
        writer: &mut Connection,
        index_queue: Option<IndexQueue>,
        write: impl FnOnce(&Tx<'_>) -> Result<T>,
    ) -> Result<(T, bool)> {
        let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let tx = Tx { db: Db::new(&transaction), touched: RefCell::default(), index_queue };
        let value = write(&tx)?;
        let changed = tx.finish()?;
        transaction.commit()?;
        Ok((value, changed))
    }

    /// Runs a statement, and gives how many rows it changed.
    pub(crate) fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(params)?)
    }

    /// Tells every process that something of this kind changed.
    pub fn announce(&self, topic: Topic) {
        self.touched.borrow_mut().topics.insert(topic);
    }

    /// Tells every process that something of this kind changed on one thread.
    pub fn announce_on(&self, topic: Topic, id: ConversationId) {
        self.announce(topic);
        self.touched.borrow_mut().threads.insert(id);
    }

    /// Has a thread's derived columns, and its index entry if `text_changed`, brought up to date before the commit.
    pub(crate) fn touch(&self, id: ConversationId, text_changed: bool) -> Result<()> {
        if let Some(key) = self.thread_key(id)? {
            self.touch_row(key, id, text_changed);
        }
        self.announce_on(Topic::Threads, id);
        Ok(())
    }

    pub(crate) fn touch_row(&self, key: ThreadKey, id: ConversationId, text_changed: bool) {
        *self.touched.borrow_mut().outdated.entry(key).or_default() |= text_changed;
        self.announce_on(Topic::Threads, id);
    }

    /// Brings derived columns and the index up to date now, so that the rest of the transaction can read them.
    pub fn settle(&self) -> Result<()> {
        let outdated = std::mem::take(&mut self.touched.borrow_mut().outdated);
        let mut rewritten = Vec::new();
        for (key, text_changed) in outdated {
            if self.derive(key)? && text_changed {
                rewritten.push(key);
            }
        }
        search::reindex(self, &rewritten)
    }

    /// Records what changed, and says whether anything did.
    fn finish(self) -> Result<bool> {
        self.settle()?;
        let Touched { topics, threads, .. } = self.touched.take();
        if topics.is_empty() {
            return Ok(false);
        }
        let everything = threads.len() > MAX_LISTED_THREADS;
        let threads = if everything { Vec::new() } else { threads.into_iter().collect() };
        self.append_change(&Changed { topics: topics.into_iter().collect(), threads, everything })?;
        Ok(true)
    }
}
