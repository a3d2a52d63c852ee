//! Following the change table: at once for this process's writes, and within a tenth of a second for another's.

use std::time::Duration;

use model::Changed;
use store::{Cursor, Result, Store};
use tokio::sync::watch;

const LOOK_EVERY: Duration = Duration::from_millis(100);

/// A store, and word of its changes.
#[derive(Clone)]
pub struct Feed {
    store: Store,
    commits: watch::Receiver<()>,
}

impl Feed {
    pub fn new(store: Store) -> Self {
        let (committed, commits) = watch::channel(());
        store.on_change(move || committed.send_replace(()));
        Self { store, commits }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Follows the changes made from now on.
    pub fn follow(&self) -> Result<Follower> {
        Ok(Follower { cursor: self.store.read(|db| db.latest_change())?, feed: self.clone() })
    }
}

pub struct Follower {
    feed: Feed,
    cursor: Cursor,
}

impl Follower {
    /// All that has changed since the last look.
    pub fn look(&mut self) -> Result<Option<Changed>> {
        self.feed.commits.mark_unchanged();
        self.feed.store.read(|db| db.changes_since(&mut self.cursor))
    }

    /// Waits for a change. Dropping the future loses none.
    pub async fn next(&mut self) -> Result<Changed> {
        loop {
            if let Some(changed) = self.look()? {
                return Ok(changed);
            }
            if let Ok(Err(_closed)) = tokio::time::timeout(LOOK_EVERY, self.feed.commits.changed()).await {
                tokio::time::sleep(LOOK_EVERY).await;
            }
        }
    }
}
