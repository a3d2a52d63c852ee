//! What a handler works with: the engine, and the workspace that the caller named.

use model::{Error, Event, Notice, Operation, Result, WorkspaceName};
use store::{Db, Tx};
use thread_priority::{ThreadPriority, ThreadPriorityValue};

use crate::{Engine, Job, Workspace};

/// Out of 99, with about 50 as usual. The lowest would all but stop on a busy machine.
const BACKGROUND_PRIORITY: u8 = 25;

/// An operation's one handler.
pub trait Handle: Operation {
    fn handle(self, context: &Context) -> impl Future<Output = Result<Self::Output>> + Send;
}

#[derive(Clone)]
pub struct Context {
    pub(crate) engine: Engine,
    pub(crate) name: Option<WorkspaceName>,
    pub(crate) reads_in_place: bool,
}

impl Context {
    pub async fn call<O: Handle>(&self, operation: O) -> Result<O::Output> {
        operation.handle(self).await
    }

    /// For a brief command with nothing else to do: its reads block its own thread, which spares starting another.
    pub fn reading_in_place(&self) -> Self {
        Self { reads_in_place: true, ..self.clone() }
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The workspace that the caller named, whether or not it exists.
    pub fn named(&self) -> Option<&WorkspaceName> {
        self.name.as_ref()
    }

    /// The workspace that the caller named, or else the selected one.
    pub fn workspace(&self) -> Result<Workspace> {
        match &self.name {
            Some(name) => self.engine.workspace(name),
            None => self.engine.workspace(&self.engine.home().selected()?.ok_or_else(|| {
                Error::invalid("There is no workspace yet. Add one with `loopdesk connect NAME --agent UUID`.")
            })?),
        }
    }

    pub async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Db<'_>) -> store::Result<T> + Send + 'static,
    ) -> Result<T> {
        let workspace = self.workspace()?;
        if self.reads_in_place { Ok(workspace.store().read_briefly(read)?) } else { workspace.read(read).await }
    }

    pub async fn write<T: Send + 'static>(
        &self,
        write: impl FnOnce(&Tx<'_>) -> store::Result<T> + Send + 'static,
    ) -> Result<T> {
        self.workspace()?.write(write).await
    }

    pub fn emit(&self, notice: &impl Notice) {
        self.engine.emit(Event::new(self.name.clone(), notice));
    }

    /// Progress and cancellation for a long operation.
    pub fn job<O: Operation>(&self) -> Job {
        Job::start(self.clone(), O::NAME)
    }
}

/// Runs work that blocks, off the threads that serve other operations.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::failed)?
}

/// Like [`blocking`], for long work that gives way to the window where cores are few.
pub(crate) async fn in_background<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    // On a thread of its own, since a pooled one could not get its priority back.
    let lowered = move || {
        _ = ThreadPriorityValue::try_from(BACKGROUND_PRIORITY)
            .map(|it| ThreadPriority::Crossplatform(it).set_for_current());
        work()
    };
    blocking(move || {
        let thread = std::thread::Builder::new().name("background".into()).spawn(lowered).map_err(Error::failed)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
    .await
}
