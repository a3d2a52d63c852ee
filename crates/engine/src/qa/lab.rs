//! The workspace's folder of scenarios.
//!
//! Invariant: a file is never written over unless it still holds the text that the person was editing.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use model::{
    Error, Result, Topic,
    qa::{
        AddExamples, CheckScenario, GetLab, Lab, LabSettings, Latest, ListCases, Mistake, Outcome, ReadScenario,
        SaveScenario, ScenarioEntry, SetScenarioFolder, Tally,
    },
};
use store::Db;
use visitor::scenario::{ScenarioFile, find_files, read_text};

use super::{
    examples::EXAMPLES,
    listing::{Listing, Listings},
    subject::read_setup,
};
use crate::{Context, Handle, Workspace, blocking};

const LONGEST_FILE_STEM: usize = 48;

/// Until one is chosen, a folder beside the workspaces, so that removing a workspace removes no scenario.
pub(super) async fn folder(workspace: &Workspace) -> Result<PathBuf> {
    match workspace.read(|db| db.setting::<LabSettings>()).await?.folder {
        Some(folder) => Ok(folder),
        None => workspace.engine().home().folder("scenarios"),
    }
}

pub(super) fn load(path: &Path, rows: Option<&Path>) -> ScenarioFile {
    with_setup_checked(ScenarioFile::load(path, rows))
}

fn with_setup_checked(mut file: ScenarioFile) -> ScenarioFile {
    let mut setups = file.cases.iter().filter_map(|case| case.scenario.sandbox.as_ref());
    if let Some((line, cause)) = setups.find_map(|setup| Some((setup.line, read_setup(setup).err()?))) {
        let message = format!("The sandbox cannot be set up so: {cause}.");
        let suggestion = "`loopdesk sandbox --help` lists its settings.".into();
        file.mistakes.push(Mistake { file: file.path.display().to_string(), line, message, suggestion });
        file.cases.clear();
    }
    file
}

/// The latest results of a file's cases, those that most need a look first. One from before an edit proves nothing.
fn standing(db: &Db<'_>, file: &Listing) -> store::Result<Vec<Latest>> {
    let told = [Outcome::Passed, Outcome::Failed, Outcome::Error, Outcome::Skipped];
    let latest = file.keys.iter().filter_map(|key| db.latest_result(key, &told).transpose());
    let mut latest = latest.collect::<store::Result<Vec<_>>>()?;
    latest.retain(|latest| latest.result.revision == file.revision);
    latest.sort_by_key(|latest| (latest.result.outcome, !latest.result.is_unsteady()));
    Ok(latest)
}

/// Tells every window that the folder's content changed.
async fn announce(context: &Context) -> Result<()> {
    context
        .write(|tx| {
            tx.announce(Topic::Runs);
            Ok(())
        })
        .await
}

impl Handle for GetLab {
    async fn handle(self, context: &Context) -> Result<Lab> {
        let workspace = context.workspace()?;
        let (folder, listings) = (folder(&workspace).await?, workspace.state::<Listings>());
        let paths = [folder.clone()];
        let files: Vec<_> =
            blocking(move || Ok(find_files(&paths)?.iter().map(|path| listings.of(path)).collect())).await?;
        workspace
            .read(move |db| {
                let (mut scenarios, mut all) = (Vec::new(), Vec::new());
                for file in files {
                    let latest = standing(db, &file)?;
                    let tally = Tally::of(latest.iter().map(|latest| &latest.result));
                    scenarios.push(ScenarioEntry { tally, worst: latest.first().cloned(), ..file.entry.clone() });
                    all.extend(latest.into_iter().map(|latest| latest.result));
                }
                Ok(Lab { folder, scenarios, tally: Tally::of(&all), last_run: db.runs(1)?.pop() })
            })
            .await
    }
}

impl Handle for ListCases {
    async fn handle(self, context: &Context) -> Result<Vec<Latest>> {
        let listings = context.workspace()?.state::<Listings>();
        let file = blocking(move || Ok(listings.of(&self.path))).await?;
        context.read(move |db| standing(db, &file)).await
    }
}

impl Handle for SetScenarioFolder {
    async fn handle(self, context: &Context) -> Result<()> {
        if !self.folder.is_dir() {
            return Err(Error::invalid(format!("{} is not a folder.", self.folder.display())));
        }
        context.write(|tx| tx.put_setting(&LabSettings { folder: Some(self.folder) })).await?;
        announce(context).await
    }
}

impl Handle for AddExamples {
    async fn handle(self, context: &Context) -> Result<()> {
        let folder = folder(&context.workspace()?).await?;
        blocking(move || EXAMPLES.iter().try_for_each(|(name, text)| create(&folder.join(name), text).map(drop)))
            .await?;
        announce(context).await
    }
}

impl Handle for ReadScenario {
    async fn handle(self, _: &Context) -> Result<String> {
        blocking(move || {
            read_text(&self.path).map_err(|cause| Error::invalid(format!("{}: {cause}", self.path.display())))
        })
        .await
    }
}

impl Handle for CheckScenario {
    async fn handle(self, context: &Context) -> Result<Vec<Mistake>> {
        let path = self.path.unwrap_or(folder(&context.workspace()?).await?.join("new.yaml"));
        blocking(move || Ok(with_setup_checked(ScenarioFile::parse(&path, &self.text, None)).mistakes)).await
    }
}

impl Handle for SaveScenario {
    async fn handle(self, context: &Context) -> Result<PathBuf> {
        let Self { path, text, opened } = self;
        let folder = folder(&context.workspace()?).await?;
        let saved = blocking(move || match path {
            Some(path) => replace(&path, &opened, &text).map(|()| path),
            None => create_named(&folder, &text),
        });
        let path = saved.await?;
        announce(context).await.map(|()| path)
    }
}

/// False if the file is there already.
fn create(path: &Path, text: &str) -> Result<bool> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create_new(path));
    match written.and_then(|mut file| file.write_all(text.as_bytes())) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists && path.is_file() => Ok(false),
        written => written.map(|()| true).map_err(|cause| Error::file(path, cause)),
    }
}

fn create_named(folder: &Path, text: &str) -> Result<PathBuf> {
    let name =
        ScenarioFile::parse(&folder.join("scenario.yaml"), text, None).name.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").chars().take(LONGEST_FILE_STEM).collect();
    let stem = if stem.is_empty() { "scenario" } else { stem.trim_end_matches('-') };
    let mut path = folder.join(format!("{stem}.yaml"));
    for number in 2.. {
        if create(&path, text)? {
            break;
        }
        path = folder.join(format!("{stem}-{number}.yaml"));
    }
    Ok(path)
}

fn replace(path: &Path, opened: &str, text: &str) -> Result<()> {
    if create(path, text)? {
        return Ok(());
    }
    if read_text(path).ok().is_none_or(|now| now != opened) {
        return Err(Error::failed(format!(
            "{} was changed by another program, so it was not saved. Copy your text, then open it again.",
            path.display()
        )));
    }
    let write = || {
        let target = path.canonicalize()?;
        let mut file = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
        file.write_all(text.as_bytes())?;
        file.as_file().set_permissions(target.metadata()?.permissions())?;
        file.persist(target).map(drop).map_err(|error| error.error)
    };
    write().map_err(|cause: io::Error| Error::file(path, cause))
}
