//! Looking after a workspace's file: daily backups, a daily check, and a rebuild when it is damaged.
//!
//! Invariant: a backup that fails never fails a command. `doctor` tells when there has been none.

use std::{path::Path, time::Duration};

use model::{
    Result, Source, Time,
    upkeep::{GetStorage, Rebuilt, Storage, TakeRebuiltNotice},
};
use serde::{Deserialize, Serialize};
use store::{
    Store,
    upkeep::{Threads, is_marked_damaged, open_or_rebuild},
};

use crate::{
    Context, Handle, Workspace, blocking,
    home::{read_json, write_json},
};

pub(super) const DAY: Duration = Duration::from_secs(24 * 3600);
/// While a workspace is watched, the day's backup is renewed this often.
const RENEW_BACKUP_EVERY: Duration = Duration::from_secs(3600);
/// Leaves the start of the window, and a first sync, the disk to themselves.
const FIRST_CHORES_AFTER: Duration = Duration::from_secs(120);
const LOOK_FOR_DAMAGE_EVERY: Duration = Duration::from_secs(2);
const LAST_REBUILD: &str = "rebuilt.json";

#[derive(Serialize, Deserialize)]
struct LastRebuild {
    rebuilt: Rebuilt,
    told: bool,
}

pub(super) fn threads_of(source: &Source) -> Threads {
    if *source == Source::Archive { Threads::Own } else { Threads::Cached }
}

pub(crate) fn open_store(path: &Path) -> Result<Store> {
    let (store, rebuilt) = open_or_rebuild(path, Time::now())?;
    if let Some(rebuilt) = rebuilt {
        tracing::error!(set_aside = %rebuilt.set_aside.display(), rebuilt.complete, "rebuilt a damaged store");
        write_json(&path.with_file_name(LAST_REBUILD), &LastRebuild { rebuilt, told: false })?;
    }
    Ok(store)
}

/// For a process on its way out, so that nobody waits for a backup to see a result or an inbox.
pub(crate) async fn back_up_daily(workspace: &Workspace) {
    let (store, source) = (workspace.store().clone(), workspace.info().source.clone());
    let now = Time::now();
    let is_due = store.backed_up_at().is_none_or(|at| now.since(at) >= DAY || now < at);
    if is_due && !store.path().is_some_and(is_marked_damaged) {
        _ = tokio::task::spawn_blocking(move || back_up(&store, &source)).await;
    }
}

fn back_up(store: &Store, source: &Source) {
    if let Err(error) = store.back_up(threads_of(source), Time::now()) {
        tracing::warn!(%error, "cannot back up");
    }
}

/// For after an erasure, which earlier backups would otherwise outlive.
pub async fn replace_backups(workspace: &Workspace) -> Result<()> {
    let (store, threads) = (workspace.store().clone(), threads_of(&workspace.info().source));
    blocking(move || Ok(store.replace_backups(threads, Time::now())?)).await
}

/// Runs while a workspace is watched. Once any process finds its file damaged, this closes the workspace and ends, so
/// that the next use rebuilds it.
pub(crate) async fn tend(workspace: &Workspace) {
    let damaged = async {
        while !workspace.store().path().is_some_and(is_marked_damaged) {
            tokio::time::sleep(LOOK_FOR_DAMAGE_EVERY).await;
        }
    };
    tokio::select! {
        () = damaged => workspace.engine().close(workspace.name()).await,
        () = chores(workspace) => {}
    }
}

async fn chores(workspace: &Workspace) {
    tokio::time::sleep(FIRST_CHORES_AFTER).await;
    let mut checked_at = None;
    loop {
        let (workspace, now) = (workspace.clone(), Time::now());
        let check = checked_at.is_none_or(|at| now.since(at) >= DAY);
        checked_at = if check { Some(now) } else { checked_at };
        let done = blocking(move || {
            if check {
                workspace.store().check()?;
            }
            back_up(workspace.store(), &workspace.info().source);
            Ok(())
        });
        if let Err(error) = done.await {
            tracing::warn!(%error, "the store's check failed");
        }
        tokio::time::sleep(RENEW_BACKUP_EVERY).await;
    }
}

impl Handle for GetStorage {
    async fn handle(self, context: &Context) -> Result<Storage> {
        let workspace = context.workspace()?;
        let last = read_json::<LastRebuild>(&workspace.folder().join(LAST_REBUILD))?;
        Ok(Storage {
            folder: workspace.folder().into(),
            log_folder: super::log::folder(context.engine().home()),
            bytes: workspace.store().bytes(),
            backed_up_at: workspace.store().backed_up_at(),
            rebuilt: last.map(|last| last.rebuilt).filter(|rebuilt| rebuilt.set_aside.exists()),
        })
    }
}

impl Handle for TakeRebuiltNotice {
    async fn handle(self, context: &Context) -> Result<Option<Rebuilt>> {
        // By its files alone: a command that never opened the workspace must not open it for this.
        let Some(name) = context.named().cloned().or(context.engine().home().selected()?) else { return Ok(None) };
        let file = context.engine().home().workspace_folder(&name).join(LAST_REBUILD);
        let Some(last) = read_json::<LastRebuild>(&file)?.filter(|last| !last.told) else { return Ok(None) };
        let last = LastRebuild { told: true, ..last };
        write_json(&file, &last)?;
        Ok(Some(last.rebuilt))
    }
}
