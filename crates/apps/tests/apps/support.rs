//! A mock app that records what it is sent, and a workspace in memory.

use std::sync::Arc;

use apps::{
    Account, App, Contract, OutsideApp, Workspace,
    client::Client,
    server::{Policy, Server},
};
use async_trait::async_trait;
use axum::{Router, extract::Request, response::Response};
use http::HeaderMap;
use model::{
    Result, Secret,
    apps::{AccessToken, ActivityId, AppAnswer, AppCall, AppId, AppSummary, AppWrite, Auth, Outcome},
};
use parking_lot::Mutex;
use serde_json::{Value, json};

#[derive(Debug, Clone)]
pub struct Received {
    /// Such as `GET /api/pets?limit=1`.
    pub line: String,
    pub headers: HeaderMap,
    pub body: String,
}

pub struct Mock {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
}

impl Mock {
    pub async fn answering(answer: impl Fn() -> Response + Clone + Send + Sync + 'static) -> Self {
        let received = Arc::<Mutex<Vec<Received>>>::default();
        let log = received.clone();
        let handler = async move |request: Request| {
            let (head, body) = request.into_parts();
            let body = String::from_utf8(axum::body::to_bytes(body, usize::MAX).await.unwrap().into()).unwrap();
            log.lock().push(Received { line: format!("{} {}", head.method, head.uri), headers: head.headers, body });
            answer()
        };
        Self { url: serve(Router::new().fallback(handler)).await, received }
    }

    pub async fn start() -> Self {
        Self::answering(|| Response::new("{}".into())).await
    }

    /// What has come since the last time of asking.
    pub fn take(&self) -> Vec<Received> {
        std::mem::take(&mut self.received.lock())
    }

    pub fn lines(&self) -> Vec<String> {
        self.take().into_iter().map(|request| request.line).collect()
    }

    pub fn app(&self, description: &str) -> OutsideApp {
        outside(&format!("{}/api", self.url), description, Auth::Bearer)
    }
}

pub async fn serve(router: Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, router).into_future());
    url
}

pub fn app_id() -> AppId {
    AppId("app-1".into())
}

pub fn outside(base_url: &str, description: &str, auth: Auth) -> OutsideApp {
    let contract = Contract::read(description).unwrap();
    let summary = AppSummary { app_id: app_id(), name: "Pets".into(), contract_hash: contract.hash().into() };
    OutsideApp::new(summary, contract, base_url.parse().unwrap(), Ok(Some((auth, Secret("me:s3cret".into()))))).unwrap()
}

/// A 3.0 document with these paths and schemas.
pub fn document(paths: Value, schemas: Value) -> String {
    json!({ "openapi": "3.0.3", "paths": paths, "components": { "schemas": schemas } }).to_string()
}

/// `line` is such as `GET pets?limit=1`.
pub fn call(line: &str, body: Option<Value>) -> AppCall {
    let (method, target) = line.split_once(' ').unwrap();
    AppCall { body, ..AppCall::new(method.parse().unwrap(), app_id(), target) }
}

#[derive(Clone)]
pub struct Desk {
    app: Arc<dyn App>,
    pub writes: Arc<Mutex<Vec<(AppWrite, Outcome)>>>,
}

impl Desk {
    pub fn with(app: OutsideApp) -> Self {
        Self { app: Arc::new(app), writes: Arc::default() }
    }

    pub fn server(&self, change: impl FnOnce(&mut Policy)) -> Server {
        let mut policy = Policy::for_member("Zoë Lee".into());
        change(&mut policy);
        Server::new(Arc::new(self.clone()), policy)
    }

    pub fn client(&self) -> Client {
        Client::local(self.server(|_| ()))
    }

    pub async fn send(&self, line: &str, body: Option<Value>) -> AppAnswer {
        self.client().call(&call(line, body), true).await.unwrap()
    }
}

#[async_trait]
impl Account for Desk {
    async fn workspace_ids(&self) -> Result<Vec<String>> {
        Ok(vec!["Shop".into()])
    }

    async fn workspace(&self, id: Option<&str>) -> Result<Option<Arc<dyn Workspace>>> {
        Ok(id.is_none_or(|id| id == "Shop").then(|| Arc::new(self.clone()) as _))
    }

    async fn token_holder(&self, _: &str) -> Result<Option<AccessToken>> {
        Ok(None)
    }
}

#[async_trait]
impl Workspace for Desk {
    async fn list(&self) -> Result<Vec<AppSummary>> {
        Ok(vec![self.app.summary()])
    }

    async fn find(&self, id: &AppId) -> Result<Option<Arc<dyn App>>> {
        Ok((*id == app_id()).then(|| self.app.clone()))
    }

    async fn record(&self, write: AppWrite, outcome: Outcome) -> Result<ActivityId> {
        let mut writes = self.writes.lock();
        writes.push((write, outcome));
        Ok(ActivityId(writes.len() as i64 - 1))
    }

    async fn settle(&self, write: ActivityId, outcome: Outcome) -> Result<()> {
        self.writes.lock()[write.0 as usize].1 = outcome;
        Ok(())
    }
}
