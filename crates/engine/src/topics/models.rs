//! Which model is chosen, fetching it, and keeping it in memory while it is in use.

use std::{
    fs,
    path::PathBuf,
    sync::{Arc, Weak},
    time::Duration,
};

use meaning::{Embedder, hub};
use model::{
    Error, ErrorKind, Event, Result,
    topics::{
        ChooseModel, FetchModel, GetModels, ModelChoice, ModelInfo, Models, ModelsChanged, RemoveModels, no_model,
    },
};
use parking_lot::Mutex;
use tokio::{runtime, task::JoinHandle};

use crate::{Context, Engine, Handle, Home, blocking, home::fingerprint};

const FOLDER: &str = "models";
const MEGABYTE: u64 = 1_000_000;
/// A model that has not been asked for in this long leaves memory.
const KEPT_FOR: Duration = Duration::from_secs(300);

/// The chosen model, whose files are there. It is loaded only once something needs a new vector.
#[derive(Clone)]
pub(crate) struct Model {
    /// Tells its vectors from any other model's.
    pub key: String,
    folder: PathBuf,
    loaded: Arc<Loaded>,
    runtime: runtime::Handle,
}

/// The model last loaded.
#[derive(Default)]
struct Loaded(Mutex<Option<Kept>>);

struct Kept {
    key: String,
    embedder: Weak<Embedder>,
    /// Holds on to it for [`KEPT_FOR`].
    holder: JoinHandle<()>,
}

impl Drop for Kept {
    fn drop(&mut self) {
        self.holder.abort();
    }
}

#[derive(Default)]
struct Downloading(tokio::sync::Mutex<()>);

impl Model {
    pub(crate) fn installed(engine: &Engine) -> Result<Option<Self>> {
        let choice = engine.home().setting()?;
        let folder = folder(engine.home(), &choice);
        let key = hub::weights_saved_at(&folder).map(|saved_at| match published(&choice) {
            Some(published) => published.name.to_owned(),
            None => fingerprint(&format!("{folder:?} {saved_at:?}"))[..16].to_owned(),
        });
        Ok(key.map(|key| Self { key, folder, loaded: engine.state(), runtime: runtime::Handle::current() }))
    }

    pub(crate) fn required(engine: &Engine) -> Result<Self> {
        Self::installed(engine)?.ok_or_else(|| match engine.home().setting() {
            Ok(ModelChoice::Folder(folder)) => no_model_in(&folder),
            _ => no_model(),
        })
    }

    /// Blocks while it loads.
    pub(crate) fn embedder(&self) -> Result<Arc<Embedder>> {
        let mut loaded = self.loaded.0.lock();
        let kept = loaded.as_ref().filter(|kept| kept.key == self.key).and_then(|kept| kept.embedder.upgrade());
        let embedder = kept.map_or_else(|| Embedder::load(&self.folder).map(Arc::new).map_err(explain), Ok)?;
        let held = embedder.clone();
        let holder = self.runtime.spawn(async move {
            tokio::time::sleep(KEPT_FOR).await;
            drop(held);
        });
        *loaded = Some(Kept { key: self.key.clone(), embedder: Arc::downgrade(&embedder), holder });
        Ok(embedder)
    }
}

pub(crate) fn explain(error: meaning::Error) -> Error {
    let kind = match error {
        meaning::Error::Unusable { .. } => ErrorKind::Invalid,
        meaning::Error::Download { .. } => ErrorKind::Unavailable,
        meaning::Error::Save { .. } => ErrorKind::Storage,
        meaning::Error::Inference(_) => ErrorKind::Failed,
    };
    Error::new(kind, error)
}

fn no_model_in(folder: &std::path::Path) -> Error {
    Error::invalid(format!("{} holds no model: it needs {}.", folder.display(), hub::FILES.join(", ")))
}

fn published(choice: &ModelChoice) -> Option<hub::Published> {
    match choice {
        ModelChoice::English => Some(hub::ENGLISH),
        ModelChoice::Multilingual => Some(hub::MULTILINGUAL),
        ModelChoice::Folder(_) => None,
    }
}

fn folder(home: &Home, choice: &ModelChoice) -> PathBuf {
    match choice {
        ModelChoice::Folder(folder) => folder.clone(),
        _ => home.path().join(FOLDER).join(published(choice).map_or("", |published| published.name)),
    }
}

fn choose(engine: &Engine, choice: &ModelChoice) -> Result<()> {
    engine.home().put_setting(choice)?;
    engine.emit(Event::new(None, &ModelsChanged {}));
    Ok(())
}

impl Handle for GetModels {
    async fn handle(self, context: &Context) -> Result<Models> {
        let home = context.engine().home();
        let chosen: ModelChoice = home.setting()?;
        let own = Some(chosen.clone()).filter(|choice| published(choice).is_none());
        let describe = |choice: ModelChoice| {
            let (folder, published) = (folder(home, &choice), published(&choice));
            ModelInfo {
                name: published.map_or_else(|| folder.display().to_string(), |published| published.name.into()),
                megabytes: published.map(|published| published.bytes.div_ceil(MEGABYTE)),
                installed: hub::weights_saved_at(&folder).is_some(),
                chosen: choice == chosen,
                choice,
            }
        };
        let offered = [ModelChoice::English, ModelChoice::Multilingual].into_iter().chain(own).map(describe).collect();
        Ok(Models { offered, source: hub::source(&hub::endpoint()) })
    }
}

impl Handle for ChooseModel {
    async fn handle(self, context: &Context) -> Result<()> {
        let ModelChoice::Folder(folder) = self.choice else { return choose(context.engine(), &self.choice) };
        let tried = blocking(move || {
            hub::weights_saved_at(&folder).ok_or_else(|| no_model_in(&folder))?;
            Embedder::load(&folder).and_then(|embedder| embedder.embed(&["Where is my order?"])).map_err(explain)?;
            std::path::absolute(&folder).map_err(|error| Error::file(&folder, error))
        });
        choose(context.engine(), &ModelChoice::Folder(tried.await?))
    }
}

impl Handle for FetchModel {
    async fn handle(self, context: &Context) -> Result<()> {
        let (engine, job) = (context.engine(), context.job::<Self>());
        let choice = self.choice.map_or_else(|| engine.home().setting(), Ok)?;
        let Some(published) = published(&choice) else { return context.call(ChooseModel { choice }).await };
        let (folder, endpoint, turn) = (folder(engine.home(), &choice), hub::endpoint(), engine.state::<Downloading>());
        let download = async {
            let _turn = turn.0.lock().await;
            if hub::weights_saved_at(&folder).is_some() {
                return Ok(());
            }
            let progress = |bytes: u64| job.progress(bytes / MEGABYTE, Some(published.bytes.div_ceil(MEGABYTE)));
            published.download(&endpoint, &folder, progress).await.map_err(explain)
        };
        job.token().run_until_cancelled(download).await.ok_or_else(Error::cancelled)??;
        choose(engine, &choice)
    }
}

impl Handle for RemoveModels {
    async fn handle(self, context: &Context) -> Result<()> {
        let engine = context.engine();
        *engine.state::<Loaded>().0.lock() = None;
        let folder = engine.home().folder(FOLDER)?;
        blocking(move || fs::remove_dir_all(&folder).map_err(|error| Error::file(&folder, error))).await?;
        choose(engine, &ModelChoice::default())
    }
}
