//! One process's hold on the data folder.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use assistloop::{Client, Credentials};
use futures_util::future::join_all;
use model::{Changed, Error, Event, Result, Source, Topic, WorkspaceInfo, WorkspaceName};
use parking_lot::Mutex;
use secrecy::ExposeSecret;
use tokio::sync::broadcast;

use crate::{Context, Home, Keychain, Workspace, budget_file::BudgetFile, home::fingerprint, state::States, upkeep};

#[derive(Clone)]
pub struct Engine(Arc<Shared>);

struct Shared {
    home: Home,
    keychain: Keychain,
    open: Mutex<HashMap<WorkspaceName, Workspace>>,
    events: broadcast::Sender<Event>,
    states: States,
    shut_down: AtomicBool,
}

impl Engine {
    /// The key in the environment, if there is one, is taken to be for `selected`: by default the selected workspace.
    pub fn open(home: Home, selected: Option<WorkspaceName>) -> Result<Self> {
        upkeep::start_log(&home);
        let selected = if selected.is_some() { selected } else { home.selected()? };
        let keychain = Keychain::new(&home, selected);
        let events = broadcast::Sender::new(1024);
        let (open, states, shut_down) = Default::default();
        Ok(Self(Arc::new(Shared { home, keychain, open, events, states, shut_down })))
    }

    /// For operations on the named workspace, or on the selected one.
    pub fn context(&self, name: Option<WorkspaceName>) -> Context {
        Context { engine: self.clone(), name, reads_in_place: false }
    }

    pub fn home(&self) -> &Home {
        &self.0.home
    }

    pub fn keychain(&self) -> &Keychain {
        &self.0.keychain
    }

    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.0.events.subscribe()
    }

    pub fn emit(&self, event: Event) {
        // Nobody need be listening.
        let _ = self.0.events.send(event);
    }

    /// This process's one `T`.
    pub fn state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.0.states.get()
    }

    pub fn workspace(&self, name: &WorkspaceName) -> Result<Workspace> {
        let mut open = self.0.open.lock();
        if let Some(workspace) = open.get(name) {
            return Ok(workspace.clone());
        }
        let workspace = Workspace::open(self.clone(), self.describe(name)?)?;
        open.insert(name.clone(), workspace.clone());
        Ok(workspace)
    }

    pub(crate) fn describe(&self, name: &WorkspaceName) -> Result<WorkspaceInfo> {
        if let Some(info) = self.home().workspace(name)? {
            return Ok(info);
        }
        let names: Vec<String> = self.home().workspaces()?.into_iter().map(|info| info.name.into()).collect();
        let known =
            if names.is_empty() { "There are none yet".into() } else { format!("There are: {}", names.join(", ")) };
        Err(Error::invalid(format!("No workspace is named {name}. {known}.")))
    }

    /// Selects a workspace, making it if its name is new. A name in use for another source is refused.
    pub fn add_workspace(&self, info: &WorkspaceInfo) -> Result<Workspace> {
        if self.check_name(info)? {
            self.home().add_workspace(info)?;
        }
        let workspace = self.workspace(&info.name)?;
        self.select(&info.name)?;
        Ok(workspace)
    }

    /// Whether the name is new.
    pub(crate) fn check_name(&self, info: &WorkspaceInfo) -> Result<bool> {
        let Some(existing) = self.home().workspace(&info.name)? else { return Ok(true) };
        let other = match &existing.source {
            source if *source == info.source => return Ok(false),
            Source::Live { agent, base_url } => format!("agent {agent} at {base_url}"),
            Source::Sandbox => "the sandbox".into(),
            Source::Archive => "an archive".into(),
        };
        Err(Error::invalid(format!("The name {} is taken by {other}. Choose another.", existing.name)))
    }

    pub(crate) fn select(&self, name: &WorkspaceName) -> Result<()> {
        self.home().select(name)?;
        self.announce_workspaces();
        Ok(())
    }

    pub(crate) fn announce_workspaces(&self) {
        self.emit(Event::new(None, &Changed { topics: vec![Topic::Workspaces], ..Changed::default() }));
    }

    /// A client that draws on the one budget that every process shares for its key.
    pub fn client(&self, credentials: Credentials) -> Result<Client> {
        let name = fingerprint(&format!("{} {}", credentials.base_url, credentials.key.expose_secret().trim()));
        let budget = BudgetFile::open(&self.home().folder("budgets")?.join(&name[..16]))?;
        Ok(Client::new(credentials, Arc::new(budget))?)
    }

    /// Lets go of a workspace, once any write under way has its answer. The next use opens it afresh.
    pub async fn close(&self, name: &WorkspaceName) {
        let workspace = self.0.open.lock().remove(name);
        if let Some(workspace) = workspace {
            workspace.close().await;
        }
    }

    pub(crate) fn is_shut_down(&self) -> bool {
        self.0.shut_down.load(Ordering::SeqCst)
    }

    /// Closes every workspace. Call it before the process ends.
    pub async fn shutdown(&self) {
        self.end_test_runs().await;
        self.0.shut_down.store(true, Ordering::SeqCst);
        let open: Vec<_> = self.0.open.lock().drain().map(|(_, workspace)| workspace).collect();
        join_all(open.iter().map(Workspace::close)).await;
        join_all(open.iter().map(upkeep::back_up_daily)).await;
    }
}
