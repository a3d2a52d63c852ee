//! Diagnosis, backups and webhook hints.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{ErrorKind, Time, WorkspaceName, operations, review::words::counted};

/// Checks the data folder, the store, the key, its scopes and the limits. It changes no conversation.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Doctor;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkup {
    pub check: String,
    pub health: Health,
    pub detail: String,
    /// Why it failed.
    pub cause: Option<ErrorKind>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Ok,
    Warning,
    Failed,
}

impl Health {
    pub fn word(self) -> &'static str {
        match self {
            Self::Ok => "OK",
            Self::Warning => "Warning",
            Self::Failed => "Failed",
        }
    }
}

/// Settles what the API's reference leaves open, in one test thread that it then deletes. It uses one message credit.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Probe {
    /// Also answer the agent's action with made-up details. On a live agent, that records a real lead.
    pub submit_action: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// A name for scripts.
    pub point: String,
    pub assumption: String,
    /// `None` if the probe could not tell. Loopdesk works either way.
    pub holds: Option<bool>,
    pub seen: String,
}

impl Finding {
    pub fn verdict(&self) -> &'static str {
        self.holds.map_or("Unknown", |holds| if holds { "Yes" } else { "No" })
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetStorage;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Storage {
    pub folder: PathBuf,
    pub log_folder: PathBuf,
    pub bytes: u64,
    /// The latest automatic backup.
    pub backed_up_at: Option<Time>,
    /// The last rebuild of a damaged file, until its folder is removed.
    pub rebuilt: Option<Rebuilt>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rebuilt {
    pub at: Time,
    /// Where the damaged file is kept.
    pub set_aside: PathBuf,
    /// All of the user's own work could be read from the damaged file.
    pub complete: bool,
    /// When the backup that filled the gaps was made.
    pub backup_at: Option<Time>,
}

impl Rebuilt {
    pub fn sentence(&self, spell: impl Fn(Time) -> String) -> String {
        let work = match (self.complete, self.backup_at) {
            (true, _) => "All of your own work was saved from it.".into(),
            (false, Some(at)) => format!("Some of your own work since the backup of {} may be missing.", spell(at)),
            (false, None) => "There was no backup yet, so some of your own work may be missing.".into(),
        };
        format!("The workspace's file was found damaged on {} and was rebuilt. {work}", spell(self.at))
    }
}

/// Says once that a damaged file has just been rebuilt.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TakeRebuiltNotice;

/// Writes the user's own work in every workspace, archives included, to one file. It holds no key.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BackUp {
    pub file: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BackedUp {
    pub file: PathBuf,
    pub workspaces: Vec<WorkspaceName>,
    pub bytes: u64,
}

/// Adds a backup's work to what is here, making any workspace that is missing. Nothing is removed, and nothing is sent.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Restore {
    pub file: PathBuf,
    /// Where an item is in both and differs, take the backup's.
    pub replace: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Restored {
    pub workspace: WorkspaceName,
    /// The workspace was made for it, and so has no key yet.
    pub needs_key: bool,
    #[serde(flatten)]
    pub merged: Merged,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Merged {
    /// Notes, tags, reviews, drafts, settings and the like.
    pub items: u64,
    pub conversations: u64,
    /// Unsent writes, which wait for a person since they may have been sent since.
    pub held: u64,
    /// Items that differ here from the backup, and were left as they are here.
    pub kept: u64,
}

impl Restored {
    pub fn sentence(&self) -> String {
        let Merged { items, conversations, held, kept } = self.merged;
        let nothing = items + conversations + held + kept == 0;
        let parts = [
            nothing.then(|| "Nothing was missing.".into()),
            (items > 0).then(|| format!("Restored {}.", counted(items, "item"))),
            (conversations > 0).then(|| format!("Restored {}.", counted(conversations, "conversation"))),
            (held > 0).then(|| format!("Put {} in the outbox, to wait for your look.", counted(held, "unsent write"))),
            (kept > 0).then(|| format!("Kept this computer's version of {}.", counted(kept, "item"))),
            self.needs_key.then(|| "It needs its API key.".into()),
        ];
        format!("{}: {}", self.workspace, parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

/// The listener's address, or `None` while it is off.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetWebhookUrl;

/// Switching the listener on after it was off gives it a new secret path.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SetWebhooks {
    pub listen: bool,
    /// `None` keeps the present port, or picks a free one.
    pub port: Option<u16>,
}

operations! {
    Doctor => Vec<Checkup>,
    Probe => Vec<Finding>,
    GetStorage => Storage,
    TakeRebuiltNotice => Option<Rebuilt>,
    BackUp => BackedUp,
    Restore => Vec<Restored>,
    GetWebhookUrl => Option<String>,
    SetWebhooks => Option<String>,
}

/// "3.2 MB"
pub fn size_in_words(bytes: u64) -> String {
    match bytes {
        ..1_000_000 => format!("{} kB", bytes.div_ceil(1000)),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}
