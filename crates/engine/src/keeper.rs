//! Taking a workspace's lock, and doing the holder's work.
//!
//! Invariant: only the process that holds the lock syncs and sends. The others wait their turn here.

use std::{
    fs::{File, TryLockError},
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use assistloop::Client;
use model::{Changed, Error, ErrorKind, Result, Source, Time, Topic, Trouble};
use tokio::sync::{Notify, watch};

use crate::{Workspace, handlers::check_key, sandbox, upkeep};

/// A command soon lets go of the lock, and a window seldom does, so the pause between tries grows.
const FIRST_LOCK_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_LOCK_PAUSE: Duration = Duration::from_millis(500);
const RETRY_AFTER: Duration = Duration::from_secs(3);
/// Asking the keychain again may put a prompt on the screen.
const RETRY_KEYCHAIN_AFTER: Duration = Duration::from_secs(300);
const RETRY_REFUSED_KEY_AFTER: Duration = Duration::from_secs(15);

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Standing {
    #[default]
    Starting,
    Holding,
    /// Another process holds the lock.
    Waiting,
    /// This process cannot do the holder's work, and so leaves the lock to others.
    Unable(Trouble),
    Stopped,
}

#[derive(Default)]
pub(crate) struct Keeper {
    started: AtomicBool,
    standing: watch::Sender<Standing>,
    retry: Notify,
}

impl Keeper {
    /// Joins the queue for the lock, and returns once some process is known to be doing the holder's work.
    pub(crate) async fn start(&self, workspace: &Workspace) -> Result<()> {
        self.spawn(workspace)?;
        let mut standing = self.standing.subscribe();
        match &*standing.wait_for(|standing| *standing != Standing::Starting).await.map_err(Error::failed)? {
            Standing::Unable(trouble) if !is_held(workspace) => Err(trouble.cause.clone()),
            _ => Ok(()),
        }
    }

    /// The sync blocks on SQLite between requests, so it has a thread of its own.
    pub(crate) fn spawn(&self, workspace: &Workspace) -> Result<()> {
        workspace.require_server()?;
        if self.started.swap(true, Ordering::SeqCst) {
            return Ok(());
        }
        let workspace = workspace.clone();
        let spawned = tokio::runtime::Builder::new_current_thread().enable_all().build().and_then(|runtime| {
            std::thread::Builder::new().name("sync".into()).spawn(move || {
                runtime.block_on(keep(&workspace));
                workspace.keeper().standing.send_replace(Standing::Stopped);
                runtime.shutdown_background();
            })
        });
        self.started.store(spawned.is_ok(), Ordering::SeqCst);
        spawned.map(drop).map_err(Error::failed)
    }

    pub(crate) fn trouble(&self) -> Option<Trouble> {
        match &*self.standing.borrow() {
            Standing::Unable(trouble) => Some(trouble.clone()),
            _ => None,
        }
    }

    pub(crate) fn retry(&self) {
        self.retry.notify_waiters();
    }

    /// Waits for a closed workspace's sync to end, and says whether there was one.
    pub(crate) async fn stopped(&self) -> bool {
        self.started.load(Ordering::SeqCst)
            && self.standing.subscribe().wait_for(|standing| *standing == Standing::Stopped).await.is_ok()
    }
}

async fn keep(workspace: &Workspace) {
    let keeper = workspace.keeper();
    let mut key_refused = false;
    while let Err(cause) = hold(workspace, &mut key_refused).await {
        tracing::warn!(%cause, "cannot sync");
        let pause = match cause.kind {
            ErrorKind::Key if key_refused => RETRY_REFUSED_KEY_AFTER,
            ErrorKind::Key if workspace.engine().keychain().is_running() => RETRY_KEYCHAIN_AFTER,
            _ => RETRY_AFTER,
        };
        let now = Time::now();
        let since = keeper.trouble().map_or(now, |trouble| trouble.since);
        stand(workspace, Standing::Unable(Trouble { since, cause, offline: false, retry_at: now + pause }));
        tokio::select! {
            () = workspace.closed().cancelled() => return,
            _ = tokio::time::timeout(pause, keeper.retry.notified()) => {}
        }
    }
}

/// Returns `Ok` once the workspace is closed. A key that the server refuses ends the hold too, since another process
/// may have a better one.
async fn hold(workspace: &Workspace, key_refused: &mut bool) -> Result<()> {
    let Some(duty) = workspace.closed().run_until_cancelled(take_up(workspace, *key_refused)).await else {
        return Ok(());
    };
    let (_lock, _server, client) = duty?;
    *key_refused = false;
    let chores = async {
        // A disk that is still full fails only at the first write, and must not pass for mended until then.
        if workspace.keeper().trouble().is_some_and(|trouble| trouble.cause.kind == ErrorKind::Storage) {
            tokio::time::sleep(RETRY_AFTER).await;
        }
        stand(workspace, Standing::Holding);
        upkeep::while_holding(workspace).await;
        std::future::pending().await
    };
    let mut refusal = None;
    let stop = async {
        refusal = workspace.closed().run_until_cancelled(refusal_of_key(workspace, Time::now())).await;
    };
    tokio::select! {
        biased;
        never = chores => never,
        stopped = desk::run(workspace.feed(), client, || connect(workspace), stop) => stopped?,
    }
    let cause = refusal.transpose()?;
    *key_refused = cause.is_some();
    cause.map_or(Ok(()), Err)
}

/// Resolves once the sync reports that a live workspace's key was refused after `since`.
async fn refusal_of_key(workspace: &Workspace, since: Time) -> Result<Error> {
    if workspace.info().source == Source::Sandbox {
        return std::future::pending().await;
    }
    let mut changes = workspace.follow()?;
    loop {
        if changes.next().await?.touches(Topic::Status)
            && let Some(trouble) = workspace.store().read(|db| db.sync_state())?.behind
            && trouble.cause.kind == ErrorKind::Key
            && trouble.since >= since
        {
            return Ok(trouble.cause);
        }
    }
}

async fn take_up(workspace: &Workspace, key_refused: bool) -> Result<(File, Option<sandbox::Hosted>, Client)> {
    if workspace.info().source == Source::Sandbox {
        let lock = wait_for_lock(workspace).await?;
        let server = sandbox::host(workspace).await?;
        return Ok((lock, Some(server), connect(workspace).await?));
    }
    // The key comes first, so that a process without a good one never keeps the lock from a process that has one.
    let client = connect(workspace).await?;
    if key_refused
        && let Err(error) = check_key(&client).await
        && error.kind == ErrorKind::Key
    {
        return Err(error);
    }
    match try_lock(workspace)? {
        Some(lock) => Ok((lock, None, client)),
        // The key may be replaced during the wait.
        None => Ok((wait_for_lock(workspace).await?, None, connect(workspace).await?)),
    }
}

/// A client apart from the handlers', whose connections a busy sync would otherwise hold up.
async fn connect(workspace: &Workspace) -> Result<Client> {
    let credentials = workspace.credentials().await?;
    workspace.remember(credentials.clone())?;
    workspace.engine().client(credentials)
}

async fn wait_for_lock(workspace: &Workspace) -> Result<File> {
    let mut pause = FIRST_LOCK_PAUSE;
    loop {
        if let Some(lock) = try_lock(workspace)? {
            return Ok(lock);
        }
        stand(workspace, Standing::Waiting);
        tokio::time::sleep(pause).await;
        pause = (pause * 5 / 4).min(LONGEST_LOCK_PAUSE);
    }
}

/// The lock, unless some process holds it. Closing the file, or dying, lets go of it.
pub(crate) fn try_lock(workspace: &Workspace) -> Result<Option<File>> {
    let path = workspace.folder().join("sender.lock");
    let file =
        File::options().append(true).read(true).create(true).open(&path).map_err(|error| Error::file(&path, error))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(Error::file(&path, error)),
    }
}

pub(crate) fn is_held(workspace: &Workspace) -> bool {
    matches!(try_lock(workspace), Ok(None))
}

fn stand(workspace: &Workspace, standing: Standing) {
    if workspace.keeper().standing.send_replace(standing.clone()) != standing {
        workspace.emit(&Changed { topics: vec![Topic::Status], ..Changed::default() });
    }
}
