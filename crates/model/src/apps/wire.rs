//! The arguments and replies of the tools `apps` and `app_api`, spelled as Assembly spells them.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Error;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AppId(pub String);

impl fmt::Display for AppId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE", try_from = "String")]
#[schemars(!try_from)]
pub enum Method {
    #[default]
    Get,
    Post,
    Put,
    Patch,
    Delete,
}

impl Method {
    pub const ALL: [Self; 5] = [Self::Get, Self::Post, Self::Put, Self::Patch, Self::Delete];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Get => "GET",
            Self::Post => "POST",
            Self::Put => "PUT",
            Self::Patch => "PATCH",
            Self::Delete => "DELETE",
        }
    }

    pub fn is_write(self) -> bool {
        self != Self::Get
    }

    pub fn takes_body(self) -> bool {
        matches!(self, Self::Post | Self::Put | Self::Patch)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let known = Self::ALL.into_iter().find(|method| method.as_str().eq_ignore_ascii_case(text.trim()));
        known.ok_or_else(|| Error::invalid(format!("{text:?} is not one of GET, POST, PUT, PATCH and DELETE.")))
    }
}

impl TryFrom<String> for Method {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AppSummary {
    pub app_id: AppId,
    pub name: String,
    /// Empty when the app has no contract.
    #[serde(default)]
    pub contract_hash: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AppDetail {
    #[serde(flatten)]
    pub app: AppSummary,
    pub operations: Vec<AppOperation>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AppOperation {
    pub method: Method,
    pub path: String,
    #[serde(default)]
    pub operation_id: String,
    #[serde(default)]
    pub origin: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The fields it takes. Their shape is unpublished, so they are kept as they came.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<Value>,
}

/// One request to one app: the arguments of `app_api`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AppCall {
    pub action: Method,
    pub app_id: AppId,
    pub path: String,
    /// Already encoded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub query: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workspace_id: Option<String>,
}

impl AppCall {
    /// `target` is a path with an optional query: `orders?status=open`.
    pub fn new(action: Method, app_id: AppId, target: &str) -> Self {
        let (path, query) = target.split_once('?').map_or((target, None), |(path, query)| (path, Some(query.into())));
        Self { action, app_id, path: path.into(), query, body: None, workspace_id: None }
    }

    /// The path and query on one line, with a leading slash.
    pub fn target(&self) -> String {
        let path = self.path.strip_prefix('/').unwrap_or(&self.path);
        match self.query.as_deref().filter(|query| !query.is_empty()) {
            Some(query) => format!("/{path}?{query}"),
            None => format!("/{path}"),
        }
    }
}

/// What `app_api` answered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AppAnswer {
    pub ok: bool,
    /// A server need not give the status of a success.
    pub status: Option<u16>,
    /// The reply as it came.
    pub text: String,
    /// The same as JSON, where it is JSON.
    pub data: Option<Value>,
}
