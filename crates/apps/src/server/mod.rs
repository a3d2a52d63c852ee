//! The MCP server: `apps` and `app_api`, over stdio or loopback HTTP, in both generations of the protocol.
//!
//! Invariant: a write is recorded before it leaves, and a DELETE leaves only with the user's consent.

mod calls;
mod confirm;
mod discovery;
mod http;
mod limit;
mod tools;

use std::sync::Arc;

use model::{Error, Result, one_line};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
        PaginatedRequestParams, ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
    transport::IntoTransport,
};
use serde::de::DeserializeOwned;

pub use self::http::HttpServer;
pub(crate) use self::tools::{APP_API, APPS, NOT_MODIFIED, STATUS_KEY};
use self::{confirm::Questions, limit::RateLimit};
use crate::{Account, Caller, Failure};

pub const DEFAULT_CALLS_PER_MINUTE: u32 = 6000;

#[derive(Debug, Clone)]
pub struct Policy {
    /// Whom calls run as where no token says.
    pub member: String,
    pub read_only: bool,
    /// Lets a DELETE through when the client has no way to ask the user.
    pub allow_delete: bool,
    /// 0: no limit.
    pub calls_per_minute: u32,
}

impl Policy {
    pub fn for_member(member: String) -> Self {
        Self { member, read_only: false, allow_delete: false, calls_per_minute: DEFAULT_CALLS_PER_MINUTE }
    }
}

#[derive(Clone)]
pub struct Server {
    account: Arc<dyn Account>,
    policy: Arc<Policy>,
    limit: Arc<RateLimit>,
    questions: Arc<Questions>,
}

impl Server {
    pub fn new(account: Arc<dyn Account>, policy: Policy) -> Self {
        let limit = Arc::new(RateLimit::new(policy.calls_per_minute));
        Self { account, policy: Arc::new(policy), limit, questions: Arc::default() }
    }

    /// Serves one client until it closes standard input.
    pub async fn serve_stdio(self) -> Result<()> {
        self.serve_one(rmcp::transport::io::stdio_pipes()).await
    }

    pub(crate) async fn serve_one<T, E, A>(self, transport: T) -> Result<()>
    where
        T: IntoTransport<RoleServer, E, A>,
        E: std::error::Error + Send + Sync + 'static,
    {
        match self.serve(transport).await {
            Ok(running) => running.waiting().await.map(drop).map_err(Error::failed),
            Err(rmcp::service::ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(Error::failed(error)),
        }
    }

    fn caller(&self, context: &RequestContext<RoleServer>) -> Caller {
        let holder = context.extensions.get::<::http::request::Parts>().and_then(|request| request.extensions.get());
        let member = holder.map_or(&self.policy.member, |http::Member(name)| name);
        let client = context.client_info().map(|client| one_line(&format!("{} {}", client.name, client.version), 80));
        Caller { member: member.clone(), client: client.unwrap_or_else(|| "Unnamed client".into()) }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("loopdesk", env!("CARGO_PKG_VERSION")).with_title("Loopdesk"))
            .with_instructions(tools::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let workspaces =
            self.account.workspace_ids().await.map_err(|error| ErrorData::internal_error(error.message, None))?;
        Ok(ListToolsResult::with_all_items(tools::both(&self.policy, &workspaces)))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let response = match &*request.name {
            APPS => self
                .discover_apps(request)
                .await
                .map(|text| CallToolResult::success(vec![ContentBlock::text(text)]).into()),
            APP_API => self.call_app(request, &context).await,
            other => {
                return Err(ErrorData::invalid_params(
                    format!("There is no tool {other:.80}. Use apps or app_api."),
                    None,
                ));
            }
        };
        Ok(response.unwrap_or_else(|failure| {
            let texts = [Some(failure.to_string()), failure.hint];
            CallToolResult::error(texts.into_iter().flatten().map(ContentBlock::text).collect()).into()
        }))
    }
}

fn arguments<T: DeserializeOwned>(request: &mut CallToolRequestParams) -> Result<T, Failure> {
    serde_json::from_value(request.arguments.take().unwrap_or_default().into()).map_err(Failure::invalid)
}
