//! One file that saves and restores all of the user's own work: every workspace's, and the data folder's own files.
//!
//! Invariants: it holds no key; and the whole file is checked before any of it is restored.

use std::{fs, io::Write, path::Path};

use model::{
    Error, Result, Source, WorkspaceInfo,
    upkeep::{BackUp, BackedUp, Restore, Restored},
};
use store::upkeep::{Bundle, BundleWriter, Snapshot};

use super::storage::threads_of;
use crate::{Context, Engine, Handle, Job, blocking, sandbox};

const SETTING: &str = "setting/";
const SCENARIOS: &str = "scenarios";
const WORKSPACE: &str = "workspace/";
const ANSWERS: &str = "sandbox-answers";

impl Handle for BackUp {
    async fn handle(self, context: &Context) -> Result<BackedUp> {
        let (engine, job) = (context.engine().clone(), context.job::<Self>());
        blocking(move || back_up(&engine, self.file, &job)).await
    }
}

impl Handle for Restore {
    async fn handle(self, context: &Context) -> Result<Vec<Restored>> {
        let (engine, job) = (context.engine().clone(), context.job::<Self>());
        let restored = blocking(move || restore(&engine, &self, &job)).await;
        context.engine().announce_workspaces();
        restored
    }
}

fn back_up(engine: &Engine, file: std::path::PathBuf, job: &Job) -> Result<BackedUp> {
    let home = engine.home();
    let all = home.workspaces()?;
    if all.is_empty() {
        return Err(Error::invalid("There is no workspace yet, so there is nothing to back up."));
    }
    let bundle = BundleWriter::create(&file)?;
    for entry in fs::read_dir(home.path()).map_err(|error| Error::file(home.path(), error))?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if is_setting(&name) {
            bundle.add_document(&format!("{SETTING}{name}"), &read(&entry.path())?)?;
        }
    }
    add_scenarios(&bundle, home.path(), SCENARIOS)?;
    for (done, info) in (0..).zip(&all) {
        job.progress(done, Some(all.len() as u64));
        job.check()?;
        let name = format!("{WORKSPACE}{done}");
        let named = |error: Error| Error { message: format!("{}: {error}", info.name), ..error };
        let workspace = engine.workspace(&info.name).map_err(named)?;
        let snapshot = workspace.store().snapshot(threads_of(&info.source), bundle.folder());
        bundle.add_snapshot(&name, &snapshot.map_err(|error| named(error.into()))?)?;
        bundle.add_document(&name, &serde_json::to_vec(info).map_err(Error::failed)?)?;
        let answers = sandbox::answers_file(&workspace);
        if info.source == Source::Sandbox && answers.exists() {
            bundle.add_document(ANSWERS, &read(&answers)?)?;
        }
    }
    Ok(BackedUp { bytes: bundle.finish()?, file, workspaces: all.into_iter().map(|info| info.name).collect() })
}

/// The scenarios in the data folder. A folder that the tester chose is theirs to keep, as a rule in git.
fn add_scenarios(bundle: &BundleWriter, home: &Path, folder: &str) -> Result<()> {
    for entry in fs::read_dir(home.join(folder)).into_iter().flatten().flatten() {
        let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
        match entry.file_type().ok().filter(|_| is_scenario(&name)) {
            Some(kind) if kind.is_dir() => add_scenarios(bundle, home, &name)?,
            Some(kind) if kind.is_file() => bundle.add_document(&name, &read(&entry.path())?)?,
            _ => {}
        }
    }
    Ok(())
}

fn restore(engine: &Engine, request: &Restore, job: &Job) -> Result<Vec<Restored>> {
    let (home, bundle) = (engine.home(), Bundle::open(&request.file)?);
    let unreadable = |error| Error::invalid(format!("{}: this backup is damaged ({error}).", request.file.display()));
    let (mut files, mut workspaces, mut answers) = (Vec::new(), Vec::new(), None);
    for (name, bytes) in bundle.documents()? {
        job.check()?;
        if let Some(name) = name.strip_prefix(SETTING).filter(|name| is_setting(name)) {
            files.push((home.path().join(name), bytes));
        } else if is_scenario(&name) {
            files.push((home.path().join(name), bytes));
        } else if name.starts_with(WORKSPACE) {
            let info: WorkspaceInfo = serde_json::from_slice(&bytes).map_err(unreadable)?;
            workspaces.push((info, bundle.snapshot(&name, home.path())?));
        } else if name == ANSWERS {
            answers = Some(bytes);
        }
    }
    let total = workspaces.len() as u64;
    let mut restored = Vec::new();
    for (done, (info, snapshot)) in (0..).zip(workspaces) {
        job.progress(done, Some(total));
        restored.push(restore_workspace(engine, info, &snapshot, answers.as_deref(), request.replace)?);
    }
    for (file, bytes) in files.into_iter().filter(|(file, _)| request.replace || !file.exists()) {
        write(&file, &bytes)?;
    }
    Ok(restored)
}

fn restore_workspace(
    engine: &Engine,
    info: WorkspaceInfo,
    snapshot: &Snapshot,
    answers: Option<&[u8]>,
    replace: bool,
) -> Result<Restored> {
    let (info, is_new) = place_for(info, &engine.home().workspaces()?)?;
    if is_new {
        engine.home().add_workspace(&info)?;
    }
    let workspace = engine.workspace(&info.name)?;
    let merged = workspace.store().restore(snapshot, replace)?;
    if let Some(answers) = answers.filter(|_| info.source == Source::Sandbox) {
        let file = sandbox::answers_file(&workspace);
        if replace || read(&file).ok().is_none_or(|present| present == ::sandbox::DEFAULT_ANSWERS.as_bytes()) {
            write(&file, answers)?;
        }
    }
    Ok(Restored { workspace: info.name, needs_key: is_new && matches!(info.source, Source::Live { .. }), merged })
}

/// The workspace here that is the backup's, or else a new one under a free name. A live one is known by its agent.
fn place_for(saved: WorkspaceInfo, here: &[WorkspaceInfo]) -> Result<(WorkspaceInfo, bool)> {
    let is_same = |info: &&WorkspaceInfo| match (&info.source, &saved.source) {
        (Source::Live { agent, .. }, Source::Live { agent: saved, .. }) => agent == saved,
        (Source::Sandbox, Source::Sandbox) => true,
        _ => false,
    };
    if let Some(info) = here.iter().filter(is_same).max_by_key(|info| info.name == saved.name) {
        return Ok((info.clone(), false));
    }
    let short: String = saved.name.as_str().chars().take(56).collect();
    let (mut name, mut attempt) = (saved.name, 1);
    while let Some(taken) = here.iter().find(|info| info.name == name) {
        if taken.source == saved.source {
            return Ok((taken.clone(), false));
        }
        attempt += 1;
        name = format!("{short} {attempt}").parse()?;
    }
    Ok((WorkspaceInfo { name, source: saved.source }, true))
}

/// Also keeps a name from the file from being a path.
fn is_setting(file_name: &str) -> bool {
    let plain = |stem: &str| !stem.is_empty() && stem.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    file_name.strip_suffix(".json").is_some_and(plain)
}

/// Likewise keeps a name inside the scenarios' folder. Hidden files, such as git's, are left out.
fn is_scenario(name: &str) -> bool {
    let plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']);
    name.split_once('/').is_some_and(|(folder, rest)| folder == SCENARIOS && rest.split('/').all(plain))
}

fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).map_err(|error| Error::file(file, error))
}

fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let folder = file.parent().unwrap_or(file);
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(bytes)?;
        draft.persist(file).map(drop).map_err(std::io::Error::from)
    };
    write().map_err(|error| Error::file(file, error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_in_a_backup_cannot_lead_out_of_its_folder() {
        assert!(is_setting("reviewer.json") && is_scenario("scenarios/leads/a lead.yaml"));
        for name in ["../a.json", "/a.json", "a\\b.json", "C:a.json", "workspaces/x/workspace.json"] {
            assert!(!is_setting(name) && !is_scenario(name), "{name}");
        }
        for name in ["scenarios/../a", "scenarios//a", "scenarios/a\\..\\b", "scenarios/C:a", "scenarios/"] {
            assert!(!is_scenario(name), "{name}");
        }
    }
}
