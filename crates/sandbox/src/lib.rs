//! A local AssistLoop: the Conversations API on axum and SQLite, with an agent, an invented shop, and faults on demand.
//!
//! Invariant: it shares no type with the client, so that neither can hide the other's mistake. All its time comes from
//! [`Options::clock`] and `tokio::time::sleep`, so that [`Sandbox::router`] also runs under a paused clock.
//!
//! ```
//! use sandbox::{Endpoint, Fault, FaultKind, NewThread, Options, Role, Sandbox};
//!
//! let sandbox = Sandbox::new(Options::quick())?;
//! let thread = sandbox.add_thread(NewThread::waiting("Where is my refund?"))?;
//! sandbox.add_message(thread, Role::Visitor, "Hello?")?;
//! sandbox.inject(Fault::new(FaultKind::Cut).on(Endpoint::Reply).after_write().times(1));
//! let server = sandbox.serve(0)?;
//! assert!(server.base_url.ends_with("/api/public/v1"));
//! # Ok::<(), sandbox::Error>(())
//! ```

mod agent;
mod answers;
mod api;
mod control;
mod corpus;
mod db;
mod endpoint;
mod error;
mod faults;
mod keys;
mod knobs;
mod limiter;
mod orders;
mod server;
mod settings;
mod shop;
mod state;
mod thread;
mod webhook;
mod world;

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::{Mutex, MutexGuard};
use uuid::Uuid;

pub use answers::DEFAULT_ANSWERS;
pub use control::{Command, Remote, Snapshot};
pub use endpoint::{Endpoint, Tally};
pub use error::{Error, Result};
pub use faults::{FAULT_SYNTAX, Fault, FaultKind};
pub use keys::Scope;
pub use knobs::{KNOBS, Knob, KnobGroup, KnobKind};
pub use orders::{ORDERS_OPENAPI, ORDERS_PATH, Order, OrderStatus};
pub use server::Server;
pub use settings::{ActionShape, ListOrder, Settings};
use state::State;
pub use thread::{Action, Message, Mode, NewMessage, NewThread, Origin, Role, Status, Thread, Visitor};

/// Where the API lives on the sandbox's port.
pub const API_PATH: &str = "/api/public/v1";

pub type Clock = Arc<dyn Fn() -> Timestamp + Send + Sync>;

#[derive(Clone)]
pub struct Options {
    /// The SQLite file, made if missing. Without one, the sandbox lives in memory.
    pub file: Option<PathBuf>,
    /// The agent's questions and answers, made if missing and read again whenever it changes.
    pub answers_file: Option<PathBuf>,
    pub clock: Clock,
    /// Makes ids, keys and random faults repeatable.
    pub seed: Option<u64>,
    /// What a new sandbox starts with. An existing file keeps its own.
    pub settings: Settings,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            file: None,
            answers_file: None,
            clock: Arc::new(Timestamp::now),
            seed: None,
            settings: Settings::default(),
        }
    }
}

impl Options {
    /// In memory, with the limits off and an agent that answers almost at once.
    pub fn quick() -> Self {
        Self { settings: Settings { limits: false, reply_delay_ms: 20, ..Settings::default() }, ..Self::default() }
    }
}

/// A handle on one sandbox; clones share it. A new sandbox has no threads.
#[derive(Clone)]
pub struct Sandbox(Arc<Mutex<State>>);

impl Sandbox {
    pub fn new(options: Options) -> Result<Self> {
        let state = State::open(options)?;
        Ok(Self(Arc::new_cyclic(|shared| Mutex::new(state.shared_as(shared.clone())))))
    }

    /// Like [`Sandbox::new`], but a damaged file is set aside, as `NAME.damaged`, for a new one.
    pub fn open_or_renew(options: Options) -> Result<Self> {
        let opened = Self::new(options.clone()).and_then(|sandbox| {
            sandbox.state().db.check()?;
            Ok(sandbox)
        });
        match (opened, &options.file) {
            (Err(error), Some(file)) if error.is_damage() => {
                tracing::error!(%error, "the sandbox's file is damaged, so it starts anew");
                // SQLite discards any log that it finds beside an empty file.
                std::fs::rename(file, file.with_extension("damaged")).map_err(Error::file(file))?;
                Self::new(options)
            }
            (opened, _) => opened,
        }
    }

    pub fn agent(&self) -> Uuid {
        self.state().account.agent
    }

    /// The key with every scope. It also opens the control API, even once revoked.
    pub fn api_key(&self) -> String {
        self.state().account.api_key.clone()
    }

    pub fn identity_secret(&self) -> String {
        self.state().account.identity_secret.clone()
    }

    /// Everything that [`Sandbox::serve`] answers, with the API under [`API_PATH`].
    pub fn router(&self) -> axum::Router {
        api::routes().merge(control::routes()).merge(orders::routes()).with_state(self.clone())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock()
    }
}
