//! Asking for work from whichever process holds the lock.

use std::{sync::LazyLock, time::Duration};

use model::{Result, Synced, Time};
use store::{Answer, Wish, WishId};

use crate::{Job, Workspace, blocking, keeper};

const LEASE: Duration = Duration::from_secs(30);
const RENEW_EVERY: Duration = Duration::from_secs(10);

/// Tells this process's wishes from others'.
static PROCESS: LazyLock<uuid::Uuid> = LazyLock::new(uuid::Uuid::new_v4);

/// A place for one wish of this process; the next wish in it replaces the last.
pub(crate) fn slot(purpose: impl std::fmt::Display) -> String {
    format!("{purpose} {}", *PROCESS)
}

impl Workspace {
    async fn jot<T: Send + 'static>(
        &self,
        write: impl FnOnce(&store::Tx<'_>) -> store::Result<T> + Send + 'static,
    ) -> Result<T> {
        let store = self.store().clone();
        blocking(move || Ok(store.write_cache(write)?)).await
    }

    /// Makes a wish that lapses by itself.
    pub(crate) async fn wish(&self, slot: String, wish: Wish) -> Result<WishId> {
        self.jot(move |tx| tx.wish(&slot, &wish, Time::now() + LEASE)).await
    }

    pub(crate) async fn withdraw(&self, slot: String) -> Result<()> {
        self.jot(move |tx| tx.withdraw_wish(&slot)).await
    }

    /// Keeps a wish alive, for as long as the future runs. It is made anew if it was lost, as after a long sleep.
    pub(crate) async fn keep_wishing(
        &self,
        slot: &str,
        wish: &Wish,
        id: &parking_lot::Mutex<WishId>,
    ) -> Result<std::convert::Infallible> {
        let mut renewed = Time::now();
        loop {
            // By the wall clock, since timers stand still while the computer sleeps.
            tokio::time::sleep(Duration::from_secs(1)).await;
            let now = Time::now();
            if now.since(renewed) >= RENEW_EVERY || now < renewed {
                let known = *id.lock();
                if !self.jot(move |tx| tx.renew_wish(known, now + LEASE)).await? {
                    let fresh = self.wish(slot.into(), wish.clone()).await?;
                    *id.lock() = fresh;
                }
                renewed = now;
            }
        }
    }

    /// Makes a wish and waits until it is met, by this process if no other holds the lock.
    pub(crate) async fn see_through(&self, wish: Wish, job: &Job) -> Result<Synced> {
        self.keeper().start(self).await?;
        let slot = slot(uuid::Uuid::new_v4());
        let mut changes = self.follow()?;
        let id = parking_lot::Mutex::new(self.wish(slot.clone(), wish.clone()).await?);
        let answered = async {
            loop {
                let known = *id.lock();
                match self.store().read(|db| db.answer(known))? {
                    Some(Answer::Done(synced)) => return Ok(synced),
                    Some(Answer::Failed(error)) => return Err(error),
                    Some(Answer::Working(at)) => {
                        job.progress_with_estimate(at.done.into(), Some(at.total.into()), Some(at.seconds_left.into()));
                    }
                    None => {}
                }
                self.next_change(&mut changes).await?;
            }
        };
        let outcome = tokio::select! {
            outcome = answered => outcome,
            Err(error) = self.keep_wishing(&slot, &wish, &id) => Err(error),
            () = job.token().cancelled() => Err(model::Error::cancelled()),
            () = self.closed().cancelled() => Err(model::Error::cancelled()),
        };
        let withdrawn = self.withdraw(slot).await;
        outcome.and_then(|synced| withdrawn.map(|()| synced))
    }

    /// Waits briefly for a change, and fails if no process is able to bring one about.
    pub(crate) async fn next_change(&self, changes: &mut desk::Follower) -> Result<()> {
        if let Ok(changed) = tokio::time::timeout(Duration::from_millis(500), changes.next()).await {
            changed?;
        }
        match self.keeper().trouble() {
            Some(trouble) if !keeper::is_held(self) => Err(trouble.cause),
            _ => Ok(()),
        }
    }
}
