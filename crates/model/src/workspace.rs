//! Workspaces: one agent each, with its own store.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AgentId, Error, operations};

/// What the user calls a workspace. Names that differ only in letter case are the same name.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct WorkspaceName(String);

impl WorkspaceName {
    const MAX_CHARS: usize = 64;

    pub fn sandbox() -> Self {
        Self("Sandbox".into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn folded(&self) -> String {
        self.0.to_lowercase()
    }
}

impl PartialEq for WorkspaceName {
    fn eq(&self, other: &Self) -> bool {
        self.folded() == other.folded()
    }
}

impl Eq for WorkspaceName {}

impl std::hash::Hash for WorkspaceName {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.folded().hash(state);
    }
}

impl FromStr for WorkspaceName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim();
        if name.is_empty() || name.chars().count() > Self::MAX_CHARS || name.contains(char::is_control) {
            return Err(Error::invalid("A workspace's name takes 1 to 64 characters, on one line."));
        }
        Ok(Self(name.into()))
    }
}

impl TryFrom<String> for WorkspaceName {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<WorkspaceName> for String {
    fn from(name: WorkspaceName) -> Self {
        name.0
    }
}

impl fmt::Display for WorkspaceName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct WorkspaceInfo {
    pub name: WorkspaceName,
    #[serde(flatten)]
    pub source: Source,
}

/// Where a workspace's threads come from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Source {
    Live {
        base_url: String,
        agent: AgentId,
    },
    Sandbox,
    /// Imported files; there is no server.
    Archive,
}

/// A key or secret on its way to the engine. It is never printed and never sent back.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secret(pub String);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret")
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListWorkspaces;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Workspaces {
    pub all: Vec<WorkspaceInfo>,
    /// The one last added or chosen.
    pub selected: Option<WorkspaceName>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SelectWorkspace {
    pub name: WorkspaceName,
}

/// Erases a workspace's saved threads, local work and key from this computer. The server is not touched.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RemoveWorkspace {
    pub name: WorkspaceName,
}

/// Selects the sandbox workspace, making it first if need be.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OpenSandbox;

/// Tries a key on an agent, as they were typed.
///
/// A failure's kind names its cause: `Key`, `Scope`, `Agent`, `Unavailable` (the network), or `Invalid` (the base URL).
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckConnection {
    /// Blank means AssistLoop's own.
    pub base_url: String,
    pub agent: String,
    /// `None` means the key in `LOOPDESK_API_KEY`, which is not stored.
    pub key: Option<Secret>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConnectionCheck {
    pub host: String,
    pub conversations: u32,
    pub milliseconds: u32,
}

/// Checks the connection, then adds and selects a workspace. Connecting the same agent again replaces its key.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Connect {
    pub name: WorkspaceName,
    pub connection: CheckConnection,
    /// Fetch the messages of closed threads only this far back.
    pub history_months: Option<u16>,
}

/// Checks a new key, stores it and resumes the workspace.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ReplaceKey {
    pub key: Secret,
}

operations! {
    ListWorkspaces => Workspaces,
    SelectWorkspace => WorkspaceInfo,
    RemoveWorkspace => (),
    OpenSandbox => WorkspaceInfo,
    CheckConnection => ConnectionCheck,
    Connect => WorkspaceInfo,
    ReplaceKey => (),
}
