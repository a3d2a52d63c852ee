//! The MCP client: uses `apps` and `app_api` on any server that has them.
//!
//! Invariant: a call is sent again only after the server refused it unread: for want of authorization, or because
//! its session had expired.

mod oauth;
mod reply;
mod session;

use std::{sync::Arc, time::Duration};

use model::{
    Error, ErrorKind, Result,
    apps::{AppAnswer, AppCall, AppDetail, AppId, AppSummary, Method},
};
use rmcp::model::{CallToolRequestParams, Tool, object};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use self::session::{Endpoint, Fault, Session};
pub use self::{
    oauth::{Browser, Registration, Vault},
    session::Remote,
};
use crate::server::{APP_API, APPS, Server};

/// Longer than a server waits for its app, and than a scenario usually runs.
const TIMEOUT: Duration = Duration::from_secs(120);
/// Once to sign in, and once more if the server then asks for a wider scope.
const MAX_SIGN_INS: usize = 2;

pub struct Client {
    endpoint: Endpoint,
    /// Opened on first use, and again after it breaks.
    session: Mutex<Option<Arc<Session>>>,
    /// What the server last refused us with. A sign-in starts from it.
    challenge: parking_lot::Mutex<Option<String>>,
}

impl Client {
    /// A client of a server in this process.
    pub fn local(server: Server) -> Self {
        Self::new(Endpoint::Local(server))
    }

    pub fn remote(remote: Remote) -> Self {
        Self::new(Endpoint::Remote(remote))
    }

    fn new(endpoint: Endpoint) -> Self {
        Self { endpoint, session: Mutex::default(), challenge: Default::default() }
    }

    /// Sends the user to `browser` if the server wants that, until it lists its apps.
    pub async fn sign_in(&self, browser: &Browser) -> Result<()> {
        for _ in 0..MAX_SIGN_INS {
            let challenge = self.challenge.lock().take();
            let challenge = match challenge {
                Some(challenge) => challenge,
                None => match (self.list(None).await, self.challenge.lock().take()) {
                    (Err(_), Some(challenge)) => challenge,
                    (listed, _) => return listed.map(drop),
                },
            };
            self.endpoint.authorize(&challenge, browser).await?;
            *self.session.lock().await = None;
        }
        self.list(None).await.map(drop)
    }

    /// The workspaces that the server's tool description names. It need name none.
    pub async fn workspaces(&self) -> Result<Vec<String>> {
        let tools = self.run(async |session| Ok(session.service.list_all_tools().await?)).await?;
        let field = field(&tools, APP_API, "workspaceId").unwrap_or(&Value::Null);
        let names = field["enum"].as_array().or(field["examples"].as_array());
        Ok(names.into_iter().flatten().filter_map(Value::as_str).map(Into::into).collect())
    }

    pub async fn list(&self, workspace: Option<&str>) -> Result<Vec<AppSummary>> {
        reply::read(self.discover(json!({ "action": "list" }), workspace).await?, |listed| {
            Vec::deserialize(listed.get("data").unwrap_or(listed))
        })
    }

    pub async fn retrieve(&self, app: &AppId, workspace: Option<&str>) -> Result<AppDetail> {
        reply::read(self.discover(json!({ "action": "retrieve", "appId": app }), workspace).await?, reply::detail)
    }

    /// `None` when the copy with the hash `held` is still current.
    pub async fn contract(&self, app: &AppId, workspace: Option<&str>, held: Option<&str>) -> Result<Option<Value>> {
        let mut arguments = json!({ "action": "retrieve_contract", "appId": app });
        if let Some(hash) = held {
            arguments["If-None-Match"] = format!("\"{hash}\"").into();
        }
        let answer = self.discover(arguments, workspace).await?;
        if answer.status == Some(304) { Ok(None) } else { reply::read(answer, |document| Ok(Some(document.clone()))) }
    }

    /// A refusal by the app or the platform is an answer, not an error. `confirmed`: the user has agreed to this DELETE.
    pub async fn call(&self, call: &AppCall, confirmed: bool) -> Result<AppAnswer> {
        let is_delete = call.action == Method::Delete;
        if is_delete && !confirmed {
            return Err(Error::invalid("A DELETE is sent only once you have confirmed it."));
        }
        let answer = self.run(async |session| {
            let _consent = if is_delete { Some(session.consent().await) } else { None };
            call_tool(&session, APP_API, json!(call)).await
        });
        answer.await.map_err(|mut error| {
            if call.action.is_write() && error.kind == ErrorKind::Unavailable {
                error.message += " The change may have been made: check before repeating it.";
            }
            error
        })
    }

    async fn discover(&self, mut arguments: Value, workspace: Option<&str>) -> Result<AppAnswer> {
        self.run(async move |session| {
            // Assembly documents `workspaceId` for `app_api` alone.
            if workspace.is_some() && field(&session.tools, APPS, "workspaceId").is_some() {
                arguments["workspaceId"] = workspace.into();
            }
            call_tool(&session, APPS, arguments).await
        })
        .await
    }

    async fn run<T>(&self, work: impl AsyncFnOnce(Arc<Session>) -> Result<T, Fault>) -> Result<T> {
        let attempt = tokio::time::timeout(TIMEOUT, async { work(self.session().await?).await });
        let timed_out = |_| Err(Fault::Broken(format!("no answer came in {} s", TIMEOUT.as_secs())));
        let fault = match attempt.await.unwrap_or_else(timed_out) {
            Ok(value) => return Ok(value),
            Err(fault) => fault,
        };
        *self.session.lock().await = None;
        let server = self.endpoint.name();
        Err(match fault {
            Fault::Unauthorized(challenge) => {
                *self.challenge.lock() = Some(challenge);
                Error::new(ErrorKind::Key, format!("{server} asks you to sign in."))
            }
            Fault::Broken(cause) => Error::new(ErrorKind::Unavailable, format!("{server} cannot be used: {cause}.")),
            Fault::NotMcp => Error::failed(format!("{server} does not answer as an MCP server does. Check the URL.")),
            Fault::Refused(said) => Error::failed(format!("{server} refused the request: {said}")),
            Fault::LacksTools(offered) => Error::failed(format!(
                "{server} does not offer the tools apps and app_api (it offers {offered}). \
                 Assembly turns them on workspace by workspace, so yours may not have them yet."
            )),
        })
    }

    async fn session(&self) -> Result<Arc<Session>, Fault> {
        let mut slot = self.session.lock().await;
        if let Some(session) = slot.as_ref().filter(|session| !session.service.is_transport_closed()) {
            return Ok(session.clone());
        }
        Ok(slot.insert(Arc::new(self.endpoint.open().await?)).clone())
    }
}

async fn call_tool(session: &Session, tool: &'static str, arguments: Value) -> Result<AppAnswer, Fault> {
    let lacks_tools = [APPS, APP_API].iter().any(|wanted| session.tools.iter().all(|tool| tool.name != *wanted));
    // Ask even so: a server may hide tools until it is granted the scope that its refusal names.
    let result = session.service.call_tool(CallToolRequestParams::new(tool).with_arguments(object(arguments))).await;
    match result.map_err(Fault::from) {
        Ok(_) | Err(Fault::Refused(_)) if lacks_tools => {
            let names: Vec<_> = session.tools.iter().map(|tool| &*tool.name).collect();
            Err(Fault::LacksTools(if names.is_empty() {
                "none".into()
            } else {
                model::one_line(&names.join(", "), 200)
            }))
        }
        result => result.map(reply::answer),
    }
}

fn field<'a>(tools: &'a [Tool], tool: &str, name: &str) -> Option<&'a Value> {
    tools.iter().find(|known| known.name == tool)?.input_schema.get("properties")?.get(name)
}
