//! Following the change table: at once for this process's writes, and within a tenth of a second for another's.

use std::{sync::Arc, time::Duration};

use model::Changed;
use store::{Cursor, Result, Store};
use tokio::sync::{Mutex, watch};

const LOOK_EVERY: Duration = Duration::from_millis(100);

/// A store, and word of its changes.
#[derive(Clone)]
pub struct Feed {
    store: Store,
    commits: watch::Sender<()>,
    /// Held by the one waiting follower that looks for other processes' writes, so that the rest can sleep.
    lookout: Arc<Mutex<()>>,
}

impl Feed {
    pub fn new(store: Store) -> Self {
        let commits = watch::Sender::new(());
        let committed = commits.clone();
        store.on_change(move || committed.send_replace(()));
        Self { store, commits, lookout: Arc::default() }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Follows the changes made from now on.
    pub fn follow(&self) -> Result<Follower> {
        let commits = self.commits.subscribe();
        Ok(Follower { cursor: self.store.read(|db| db.latest_change())?, feed: self.clone(), commits })
    }

    /// Wakes every follower once the table has moved past `cursor`.
    async fn look_out(&self, cursor: Cursor) -> Result<()> {
        let _turn = self.lookout.lock().await;
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            if self.store.read(|db| db.latest_change())? != cursor {
                self.commits.send_replace(());
                return Ok(());
            }
        }
    }
}

pub struct Follower {
    feed: Feed,
    cursor: Cursor,
    commits: watch::Receiver<()>,
}

impl Follower {
    /// All that has changed since the last look.
    pub fn look(&mut self) -> Result<Option<Changed>> {
        self.commits.mark_unchanged();
        self.feed.store.read(|db| db.changes_since(&mut self.cursor))
    }

    /// Waits for a change. Dropping the future loses none.
    pub async fn next(&mut self) -> Result<Changed> {
        loop {
            if let Some(changed) = self.look()? {
                return Ok(changed);
            }
            tokio::select! {
                biased;
                _ = self.commits.changed() => {}
                looked = self.feed.look_out(self.cursor) => looked?,
            }
        }
    }
}
