//! What an app is, and what the server needs of the program that hosts it.

use std::sync::Arc;

use async_trait::async_trait;
use model::{
    WorkspaceName,
    apps::{AccessToken, ActivityId, AppId, AppSummary, AppWrite, Outcome},
};

use crate::{Contract, Failure, Request};

/// Whom a call runs as.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Caller {
    pub member: String,
    /// The MCP client, as it names itself.
    pub client: String,
}

/// What an app said, be it a success or a refusal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer {
    pub status: u16,
    pub body: String,
}

#[async_trait]
pub trait App: Send + Sync {
    fn summary(&self) -> AppSummary;

    fn contract(&self) -> &Contract;

    /// Fails only when the app gave no answer.
    async fn call(&self, request: Request, caller: &Caller) -> Result<Answer, Failure>;
}

/// The apps of one workspace, and its list of writes.
#[async_trait]
pub trait Workspace: Send + Sync {
    async fn list(&self) -> model::Result<Vec<AppSummary>>;

    async fn find(&self, id: &AppId) -> model::Result<Option<Arc<dyn App>>>;

    async fn record(&self, write: AppWrite, outcome: Outcome) -> model::Result<ActivityId>;

    async fn settle(&self, write: ActivityId, outcome: Outcome) -> model::Result<()>;
}

/// Everything that one server offers.
#[async_trait]
pub trait Account: Send + Sync {
    /// The values that `workspaceId` may take, the default first.
    async fn workspace_ids(&self) -> model::Result<Vec<String>>;

    /// With no id, the default workspace.
    async fn workspace(&self, id: Option<&str>) -> model::Result<Option<Arc<dyn Workspace>>>;

    async fn token_holder(&self, token: &str) -> model::Result<Option<AccessToken>>;
}

/// 122 bits from the system's generator, as 32 hex digits.
pub fn random_token() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

/// The same name gives the same id, in one workspace only.
pub fn app_id(workspace: &WorkspaceName, name: &str) -> AppId {
    let name = format!("loopdesk:{}\n{}", workspace.folded(), name.to_lowercase());
    AppId(uuid::Uuid::new_v5(&uuid::Uuid::NAMESPACE_URL, name.as_bytes()).to_string())
}
