//! An open workspace: its store, and the way to its server.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use assistloop::{Client, Credentials};
use desk::{Feed, Follower};
use model::{Error, ErrorKind, Event, Notice, Result, Source, WorkspaceInfo, WorkspaceName};
use parking_lot::Mutex;
use store::{Db, Store, Tx};
use tokio_util::sync::CancellationToken;

use crate::{Engine, blocking, home::STORE_FILE, keeper::Keeper, sandbox, state::States, upkeep};

#[derive(Clone)]
pub struct Workspace(Arc<Open>);

struct Open {
    engine: Engine,
    info: WorkspaceInfo,
    folder: PathBuf,
    feed: Feed,
    keeper: Keeper,
    client: Mutex<Option<Client>>,
    states: States,
    closed: CancellationToken,
}

impl Workspace {
    pub(crate) fn open(engine: Engine, info: WorkspaceInfo) -> Result<Self> {
        let folder = engine.home().workspace_folder(&info.name);
        let feed = Feed::new(upkeep::open_store(&folder.join(STORE_FILE))?);
        let (keeper, client, states, closed) = Default::default();
        Ok(Self(Arc::new(Open { engine, info, folder, feed, keeper, client, states, closed })))
    }

    pub fn engine(&self) -> &Engine {
        &self.0.engine
    }

    pub fn info(&self) -> &WorkspaceInfo {
        &self.0.info
    }

    pub fn name(&self) -> &WorkspaceName {
        &self.0.info.name
    }

    pub fn folder(&self) -> &Path {
        &self.0.folder
    }

    pub fn store(&self) -> &Store {
        self.0.feed.store()
    }

    pub(crate) fn feed(&self) -> &Feed {
        &self.0.feed
    }

    pub(crate) fn keeper(&self) -> &Keeper {
        &self.0.keeper
    }

    /// Fires when the workspace is closed.
    pub fn closed(&self) -> &CancellationToken {
        &self.0.closed
    }

    /// Follows what any process writes from now on.
    pub fn follow(&self) -> Result<Follower> {
        Ok(self.0.feed.follow()?)
    }

    pub async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Db<'_>) -> store::Result<T> + Send + 'static,
    ) -> Result<T> {
        let store = self.store().clone();
        blocking(move || Ok(store.read(read)?)).await
    }

    pub async fn write<T: Send + 'static>(
        &self,
        write: impl FnOnce(&Tx<'_>) -> store::Result<T> + Send + 'static,
    ) -> Result<T> {
        let store = self.store().clone();
        blocking(move || Ok(store.write(write)?)).await
    }

    pub fn emit(&self, notice: &impl Notice) {
        self.engine().emit(Event::new(Some(self.name().clone()), notice));
    }

    /// This process's one `T` for this workspace.
    pub fn state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.0.states.get()
    }

    pub fn require_server(&self) -> Result<()> {
        match self.info().source {
            Source::Archive => Err(self.serverless()),
            _ => Ok(()),
        }
    }

    fn serverless(&self) -> Error {
        Error::invalid(format!("{} is an archive: it has no server to talk to.", self.name()))
    }

    /// A client for requests that bypass the sync, such as a visitor's. It starts the sandbox if nobody has.
    pub async fn client(&self) -> Result<Client> {
        if self.info().source == Source::Sandbox {
            self.keeper().start(self).await?;
            let credentials = self.credentials().await?;
            let same = self.known_client().filter(|client| client.credentials().base_url == credentials.base_url);
            return same.map_or_else(|| self.remember(credentials), Ok);
        }
        match self.known_client() {
            Some(client) => Ok(client),
            None => self.remember(self.credentials().await?),
        }
    }

    /// The client last made, without asking the keychain.
    pub(crate) fn known_client(&self) -> Option<Client> {
        self.0.client.lock().clone()
    }

    pub(crate) fn remember(&self, credentials: Credentials) -> Result<Client> {
        Ok(self.0.client.lock().insert(self.engine().client(credentials)?).clone())
    }

    pub(crate) async fn credentials(&self) -> Result<Credentials> {
        match &self.info().source {
            Source::Live { base_url, agent } => Ok(Credentials {
                base_url: base_url.parse().map_err(Error::invalid)?,
                agent: *agent,
                key: self.engine().keychain().api_key(self.name()).await?,
            }),
            Source::Sandbox => {
                // Another process may hold the lock and still be stocking the shop.
                for _ in 0..300 {
                    if let Some(credentials) = sandbox::credentials(self)? {
                        return Ok(credentials);
                    }
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
                Err(Error::new(ErrorKind::Unavailable, "The sandbox has not started."))
            }
            Source::Archive => Err(self.serverless()),
        }
    }

    pub(crate) async fn close(&self) {
        self.0.closed.cancel();
        if self.0.keeper.stopped().await {
            // Failing that, it lapses.
            let _ = self.withdraw(crate::wishing::slot("watch")).await;
        }
    }
}
