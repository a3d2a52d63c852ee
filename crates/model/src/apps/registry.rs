//! The user's own apps, and the assistants that may call them.

use std::{fmt, path::PathBuf, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{AppId, AppSummary, Method};
use crate::{Error, Secret, Time, operations};

/// Where in a request an app wants its credential.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Auth {
    Bearer,
    /// The credential is `user:password`.
    Basic,
    Header(String),
    Query(String),
    Cookie(String),
}

impl FromStr for Auth {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (kind, name) = text.split_once(':').unwrap_or((text, ""));
        match (kind.trim().to_lowercase().as_str(), name.trim()) {
            ("bearer", "") => Ok(Self::Bearer),
            ("basic", "") => Ok(Self::Basic),
            ("header", name) if !name.is_empty() => Ok(Self::Header(name.into())),
            ("query", name) if !name.is_empty() => Ok(Self::Query(name.into())),
            ("cookie", name) if !name.is_empty() => Ok(Self::Cookie(name.into())),
            _ => Err(Error::invalid("A credential is sent as bearer, basic, header:NAME, query:NAME or cookie:NAME.")),
        }
    }
}

impl fmt::Display for Auth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bearer => f.write_str("bearer"),
            Self::Basic => f.write_str("basic"),
            Self::Header(name) => write!(f, "header:{name}"),
            Self::Query(name) => write!(f, "query:{name}"),
            Self::Cookie(name) => write!(f, "cookie:{name}"),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Credential {
    /// Kept in the keychain.
    Secret(Secret),
    /// Read from this environment variable, for machines without a keychain.
    Variable(String),
}

/// An OpenAPI document or a list of operations, as JSON or YAML.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Description {
    File(PathBuf),
    Text(String),
}

/// Adds an outside app to the workspace. The same name again replaces it and keeps its id.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RegisterApp {
    pub name: String,
    pub base_url: String,
    pub description: Description,
    /// `None` keeps the one it has, unless the base URL changes.
    pub credential: Option<Credential>,
    /// Default: what the contract says, else a bearer token.
    pub auth: Option<Auth>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RegisteredApp {
    #[serde(flatten)]
    pub app: AppSummary,
    pub base_url: String,
    pub operation_count: u32,
    /// `None`: it has no credential.
    pub auth: Option<Auth>,
    pub credential_variable: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListRegisteredApps;

/// Forgets an app, with its credential and its pins.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RemoveApp {
    pub app: AppId,
}

/// Lets its holder use the HTTP server. Only its hash is kept.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccessToken {
    /// Whom calls made with it run as.
    pub member: String,
    /// A viewer is no member of the workspace, and is refused.
    pub viewer: bool,
    pub created_at: Time,
}

/// Gives the token, this once.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CreateToken {
    pub member: String,
    pub viewer: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListTokens;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RevokeToken {
    pub member: String,
}

/// A write that was asked of an app.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AppWrite {
    pub member: String,
    /// The MCP client, as it names itself.
    pub client: String,
    pub app: String,
    pub method: Method,
    pub target: String,
    /// The start of the body.
    pub body: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "outcome", content = "status")]
pub enum Outcome {
    /// It was sent, and no answer has come. It may have been carried out.
    Unanswered,
    Answered(u16),
    /// It was never sent: the server is read-only, or the user did not confirm.
    Refused,
}

impl Outcome {
    pub fn label(self) -> String {
        match self {
            Self::Unanswered => "No answer".into(),
            Self::Answered(status) => status.to_string(),
            Self::Refused => "Not sent".into(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ActivityId(pub i64);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activity {
    pub id: ActivityId,
    pub at: Time,
    #[serde(flatten)]
    pub write: AppWrite,
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// The latest first.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListActivity {
    pub before: Option<ActivityId>,
    pub limit: u32,
}

/// The lines that connect the common assistants to this workspace.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetAssistantSetup {
    pub read_only: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AssistantSetup {
    pub assistant: String,
    /// Where the lines go.
    pub instruction: String,
    pub lines: String,
}

operations! {
    RegisterApp => RegisteredApp,
    ListRegisteredApps => Vec<RegisteredApp>,
    RemoveApp => (),
    CreateToken => Secret,
    ListTokens => Vec<AccessToken>,
    RevokeToken => (),
    ListActivity => Vec<Activity>,
    GetAssistantSetup => Vec<AssistantSetup>,
}
