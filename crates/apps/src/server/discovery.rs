//! The tool `apps`.

use std::sync::Arc;

use model::apps::{AppDetail, AppId};
use rmcp::model::CallToolRequestParams;
use serde::Deserialize;
use serde_json::json;

use super::{NOT_MODIFIED, Server, arguments};
use crate::{App, Failure, Workspace};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    action: Action,
    app_id: Option<AppId>,
    #[serde(rename = "If-None-Match")]
    if_none_match: Option<String>,
    workspace_id: Option<String>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Action {
    List,
    Retrieve,
    RetrieveContract,
}

impl Server {
    pub(super) async fn discover_apps(&self, mut request: CallToolRequestParams) -> Result<String, Failure> {
        let Arguments { action, app_id, if_none_match, workspace_id } = arguments(&mut request)?;
        let workspace = self.workspace(workspace_id.as_deref()).await?;
        if action == Action::List {
            return Ok(json!({ "data": workspace.list().await? }).to_string());
        }
        let app = find(&*workspace, &app_id.ok_or_else(|| Failure::invalid("This action needs an appId."))?).await?;
        let contract = app.contract();
        if action == Action::Retrieve {
            return Ok(json!(AppDetail { app: app.summary(), operations: contract.operations() }).to_string());
        }
        let document = contract.published().ok_or_else(Failure::no_contract)?;
        let is_current = if_none_match.is_some_and(|tags| names(&tags, contract.hash()));
        Ok(if is_current { NOT_MODIFIED.into() } else { document.to_string() })
    }

    /// An unknown workspace answers as an unknown app does.
    pub(super) async fn workspace(&self, id: Option<&str>) -> Result<Arc<dyn Workspace>, Failure> {
        self.account.workspace(id.filter(|id| !id.is_empty())).await?.ok_or_else(Failure::app_not_found)
    }
}

pub(super) async fn find(workspace: &dyn Workspace, id: &AppId) -> Result<Arc<dyn App>, Failure> {
    workspace.find(id).await?.ok_or_else(Failure::app_not_found)
}

/// As in HTTP, only a quoted tag counts.
fn names(entity_tags: &str, hash: &str) -> bool {
    entity_tags
        .split(',')
        .map(|tag| tag.trim().trim_start_matches("W/"))
        .any(|tag| tag == "*" || tag == format!("\"{hash}\""))
}
