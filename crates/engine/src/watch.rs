//! Keeping workspaces in step with their servers, and turning their changes and alerts into events.

use std::{collections::HashMap, time::Duration};

use model::{Changed, Result, Source, Time, Topic, WorkspaceName};
use store::{Audience, Wish};
use tokio::task::JoinHandle;

use crate::{Engine, Workspace, wishing::slot};

/// A burst of writes, as in a first sync, reaches listeners as one event this often.
const EVENT_EVERY: Duration = Duration::from_millis(40);
const RESCAN_EVERY: Duration = Duration::from_secs(2);

/// What to watch, and who hears its alerts.
#[derive(Debug, Clone)]
pub struct Watch {
    /// `None`: every workspace, those added later too.
    pub only: Option<WorkspaceName>,
    pub audience: Audience,
}

impl Engine {
    /// Syncs and emits `Changed` and `Alert` events until the future is dropped or the engine is shut down.
    /// Subscribe to [`Engine::events`] first: an alert is emitted once.
    pub async fn watch(&self, watch: Watch) {
        self.tend(watch.only, Some(watch.audience)).await;
    }

    /// Syncs every workspace like [`Engine::watch`], but leaves the alerts for a window or a terminal to show.
    pub async fn keep_in_step(&self) {
        self.tend(None, None).await;
    }

    async fn tend(&self, only: Option<WorkspaceName>, audience: Option<Audience>) {
        let mut tasks: HashMap<WorkspaceName, Watching> = HashMap::new();
        let mut events = self.events();
        let mut known = None;
        self.home().clear_unfinished();
        while !self.is_shut_down() {
            let all = self.home().workspaces().inspect_err(|error| tracing::warn!(%error, "cannot list workspaces"));
            let mut names: Vec<_> = all.into_iter().flatten().map(|info| info.name).collect();
            names.retain(|name| only.as_ref().is_none_or(|only| only == name));
            if known.replace(names.clone()).is_some_and(|before| before != names) {
                self.announce_workspaces();
            }
            for gone in tasks.keys().filter(|name| !names.contains(name)).cloned().collect::<Vec<_>>() {
                self.close(&gone).await;
                tasks.remove(&gone);
            }
            tasks.retain(|_, task| !task.0.is_finished());
            for name in names {
                tasks
                    .entry(name.clone())
                    .or_insert_with(|| Watching(tokio::spawn(watch_one(self.clone(), name, audience))));
            }
            let added = async {
                while let Ok(event) = events.recv().await {
                    if event.workspace.is_none() && event.read::<Changed>().is_some() {
                        break;
                    }
                }
            };
            let _ = tokio::time::timeout(RESCAN_EVERY, added).await;
        }
    }
}

struct Watching(JoinHandle<()>);

impl Drop for Watching {
    fn drop(&mut self) {
        self.0.abort();
    }
}

async fn watch_one(engine: Engine, name: WorkspaceName, audience: Option<Audience>) {
    let watching = async {
        let workspace = crate::blocking(move || engine.workspace(&name)).await?;
        tokio::select! {
            result = relay(&workspace, audience) => result,
            result = ask_to_watch(&workspace) => result,
            () = crate::upkeep::tend(&workspace) => Ok(()),
            () = crate::topics::keep_reading(&workspace), if audience == Some(Audience::Window) => Ok(()),
            () = workspace.closed().cancelled() => Ok(()),
        }
    };
    if let Err(error) = watching.await {
        tracing::warn!(%error, "cannot watch a workspace");
    }
}

async fn ask_to_watch(workspace: &Workspace) -> Result<()> {
    if workspace.info().source == Source::Archive {
        return std::future::pending().await;
    }
    workspace.keeper().spawn(workspace)?;
    let id = workspace.wish(slot("watch"), Wish::Watch).await?.into();
    match workspace.keep_wishing(&slot("watch"), &Wish::Watch, &id).await? {}
}

async fn relay(workspace: &Workspace, audience: Option<Audience>) -> Result<()> {
    let mut changes = workspace.follow()?;
    let mut through = workspace.read(move |db| audience.map_or(Ok(0), |audience| db.claimed_through(audience))).await?;
    // Whatever was written while nobody followed is unknown.
    let mut changed = Changed { everything: true, ..Changed::default() };
    loop {
        workspace.emit(&changed);
        if let Some(audience) = audience.filter(|_| changed.touches(Topic::Alerts)) {
            let claim = move |tx: &store::Tx<'_>| Ok((tx.claim_alerts(audience, &mut through, Time::now())?, through));
            let alerts;
            (alerts, through) = workspace.write(claim).await?;
            alerts.iter().for_each(|alert| workspace.emit(alert));
        }
        tokio::time::sleep(EVENT_EVERY).await;
        changed = changes.next().await?;
    }
}
