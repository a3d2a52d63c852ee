//! The data folder: a folder for each workspace, and the settings that belong to none.
//!
//! Invariant: only its user can read it, and a small file in it is replaced whole or not at all.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use model::{Error, ErrorKind, Result, Setting, WorkspaceInfo, WorkspaceName};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

const INFO_FILE: &str = "workspace.json";
pub(crate) const STORE_FILE: &str = "store.db";
/// Where a workspace is put together, out of every other process's sight.
const UNFINISHED: &str = "unfinished";

#[derive(Debug, Clone)]
pub struct Home(PathBuf);

#[derive(Default, Serialize, Deserialize)]
struct Selected(Option<WorkspaceName>);

impl Setting for Selected {
    const KEY: &'static str = "selected";
}

impl Home {
    /// `LOOPDESK_HOME`, or the platform's own place.
    pub fn locate() -> Result<Self> {
        let chosen = std::env::var_os("LOOPDESK_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        let path = chosen.or_else(|| Some(dirs::data_local_dir()?.join("loopdesk")));
        Self::at(&path.ok_or_else(|| Error::new(ErrorKind::Storage, "No data folder is known. Set LOOPDESK_HOME."))?)
    }

    pub fn at(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path).map_err(|error| Error::file(path, error))?;
        make_private(&path)?;
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// A private folder inside this one, made if missing.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.0.join(name);
        make_private(&path)?;
        Ok(path)
    }

    pub fn setting<S: Setting>(&self) -> Result<S> {
        Ok(read_json(&self.0.join(S::KEY).with_extension("json"))?.unwrap_or_default())
    }

    pub fn put_setting<S: Setting>(&self, setting: &S) -> Result<()> {
        write_json(&self.0.join(S::KEY).with_extension("json"), setting)
    }

    /// Any name is safe here: only its plain letters and its hash reach the path.
    pub(crate) fn workspace_folder(&self, name: &WorkspaceName) -> PathBuf {
        let name = name.folded();
        let plain: String = name.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
        self.0.join("workspaces").join(format!("{plain}-{}", &fingerprint(&name)[..12]))
    }

    pub fn workspace(&self, name: &WorkspaceName) -> Result<Option<WorkspaceInfo>> {
        read_json(&self.workspace_folder(name).join(INFO_FILE))
    }

    /// By name. One whose description cannot be read is left out, so that the others still open.
    pub fn workspaces(&self) -> Result<Vec<WorkspaceInfo>> {
        let folder = self.folder("workspaces")?;
        let entries = fs::read_dir(&folder).map_err(|error| Error::file(&folder, error))?;
        let describe = |entry: fs::DirEntry| {
            read_json(&entry.path().join(INFO_FILE))
                .inspect_err(|error| tracing::warn!(%error, "unreadable workspace"))
                .ok()?
        };
        let mut all: Vec<WorkspaceInfo> = entries.flatten().filter_map(describe).collect();
        all.sort_by_key(|info| info.name.folded());
        Ok(all)
    }

    pub(crate) fn add_workspace(&self, info: &WorkspaceInfo) -> Result<()> {
        let folder = self.workspace_folder(&info.name);
        make_private(&folder)?;
        write_json(&folder.join(INFO_FILE), info)
    }

    /// Adds a workspace whose store `fill` makes. It appears whole or not at all, even if the process is killed.
    pub(crate) fn add_filled_workspace<T>(
        &self,
        info: &WorkspaceInfo,
        fill: impl FnOnce(&Path) -> Result<T>,
    ) -> Result<T> {
        self.clear_unfinished();
        let parent = self.folder(UNFINISHED)?;
        let begin = || -> io::Result<_> {
            let lock = fs::File::create(parent.with_extension("lock"))?;
            lock.lock_shared()?;
            Ok((lock, tempfile::tempdir_in(&parent)?))
        };
        let (_lock, draft) = begin().map_err(|error| Error::file(&parent, error))?;
        make_private(draft.path())?;
        let value = fill(&draft.path().join(STORE_FILE))?;
        write_json(&draft.path().join(INFO_FILE), info)?;
        self.folder("workspaces")?;
        let folder = self.workspace_folder(&info.name);
        fs::rename(draft.path(), &folder).map_err(|error| match folder.exists() {
            true => Error::invalid(format!("The name {} is taken by {}. Choose another.", info.name, folder.display())),
            false => Error::file(&folder, error),
        })?;
        Ok(value)
    }

    /// Removes what a killed process left of a new workspace, unless another is at work there.
    pub(crate) fn clear_unfinished(&self) {
        let parent = self.0.join(UNFINISHED);
        if let Ok(lock) = fs::File::open(parent.with_extension("lock"))
            && lock.try_lock().is_ok()
        {
            for left in fs::read_dir(parent).into_iter().flatten().flatten() {
                _ = fs::remove_dir_all(left.path());
            }
        }
    }

    /// From here on no process opens the workspace.
    pub(crate) fn remove_description(&self, name: &WorkspaceName) -> Result<()> {
        let path = self.workspace_folder(name).join(INFO_FILE);
        fs::remove_file(&path).map_err(|error| Error::file(&path, error))
    }

    /// The one last added or chosen, or any other once that is gone.
    pub fn selected(&self) -> Result<Option<WorkspaceName>> {
        // A damaged note of the choice must not shut the user out of every workspace.
        let chosen = self.setting::<Selected>().unwrap_or_default().0.map_or(Ok(None), |name| self.workspace(&name))?;
        let info = if chosen.is_some() { chosen } else { self.workspaces()?.into_iter().next() };
        Ok(info.map(|info| info.name))
    }

    pub(crate) fn select(&self, name: &WorkspaceName) -> Result<()> {
        self.put_setting(&Selected(Some(name.clone())))
    }
}

pub(crate) fn fingerprint(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    match fs::read(path) {
        Ok(bytes) => serde_json::from_slice(&bytes).map(Some).map_err(|error| Error::file(path, error)),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        Err(error) => Err(Error::file(path, error)),
    }
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let write = || -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        file.write_all(&serde_json::to_vec_pretty(value)?)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| Error::file(path, error))
}

fn make_private(path: &Path) -> Result<()> {
    let make = || -> io::Result<()> {
        fs::create_dir_all(path)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            const STICKY: u32 = 0o1000;
            // A sticky folder, such as /tmp, is everyone's on purpose. What is made inside it is private all the same.
            let mode = fs::metadata(path)?.permissions().mode();
            if mode & 0o077 != 0 && mode & STICKY == 0 {
                fs::set_permissions(path, fs::Permissions::from_mode(0o700))?;
            }
        }
        Ok(())
    };
    make().map_err(|error| Error::file(path, error))
}
