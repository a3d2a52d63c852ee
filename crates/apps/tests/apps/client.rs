//! The client against servers at a URL.

use std::sync::Arc;

use apps::{
    client::{Client, Registration, Remote, Vault},
    server::HttpServer,
};
use async_trait::async_trait;
use axum::{
    Form, Json, Router,
    extract::Query,
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use http::{HeaderMap, StatusCode};
use model::{ErrorKind, Result, Secret};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::support::{Desk, Mock, app_id, call, document, serve};

#[derive(Default)]
struct Memory(Mutex<Option<Secret>>);

#[async_trait]
impl Vault for Memory {
    async fn load(&self) -> Result<Option<Secret>> {
        Ok(self.0.lock().clone())
    }

    async fn save(&self, secret: Secret) -> Result<()> {
        *self.0.lock() = Some(secret);
        Ok(())
    }

    fn registration(&self) -> Option<Registration> {
        None
    }
}

fn remote(url: &str, token: Option<&str>, vault: Arc<Memory>) -> Client {
    Client::remote(Remote::new(url, token.map(|token| Secret(token.into())), vault).unwrap())
}

/// A server of the older generation, with these tools, that gives this result to any call.
fn older_server(request: &Value, tools: &[&str], result: Value) -> Response {
    let tools: Vec<_> = tools.iter().map(|name| json!({ "name": name, "inputSchema": { "type": "object" } })).collect();
    let about = json!({ "name": "older", "version": "1" });
    let (key, value) = match request["method"].as_str().unwrap() {
        _ if request["id"].is_null() => return StatusCode::ACCEPTED.into_response(),
        "initialize" => {
            ("result", json!({ "protocolVersion": "2025-06-18", "capabilities": { "tools": {} }, "serverInfo": about }))
        }
        "tools/list" => ("result", json!({ "tools": tools })),
        "tools/call" => ("result", result),
        _ => ("error", json!({ "code": -32601, "message": "Method not found" })),
    };
    Json(json!({ "jsonrpc": "2.0", "id": request["id"], key: value })).into_response()
}

fn structured_list() -> Value {
    json!({ "content": [], "structuredContent": { "data": [{ "appId": "1", "name": "Time Tracker", "contractHash": "" }] } })
}

#[tokio::test]
async fn our_own_http_server_is_used_with_a_token() {
    let mock = Mock::start().await;
    let server = Desk::with(mock.app(&document(json!({ "/pets/{id}": { "delete": {} } }), json!({})))).server(|_| ());
    let server = HttpServer::bind(server, "127.0.0.1:0".parse().unwrap(), Some(Secret("right".into()))).await.unwrap();
    let url = server.url();
    tokio::spawn(server.run());

    assert_eq!(remote(&url, Some("wrong"), Arc::default()).list(None).await.unwrap_err().kind, ErrorKind::Key);
    let client = remote(&url, Some("right"), Arc::default());
    assert_eq!(client.workspaces().await.unwrap(), ["Shop"]);
    assert_eq!(client.list(Some("Other")).await.unwrap_err().message, "HTTP 404: App not found.");
    let hash = client.list(Some("Shop")).await.unwrap().remove(0).contract_hash;
    assert!(client.contract(&app_id(), None, Some("older")).await.unwrap().is_some());
    assert_eq!(client.contract(&app_id(), None, Some(&hash)).await.unwrap(), None);
    assert!(client.call(&call("DELETE pets/1", None), true).await.unwrap().ok);
    assert_eq!(mock.lines(), ["DELETE /api/pets/1"]);
}

#[tokio::test]
async fn a_server_that_lacks_the_tools_is_explained() {
    let handler =
        async |Json(request): Json<Value>| older_server(&request, &["clients", "invoices"], structured_list());
    let url = serve(Router::new().route("/", post(handler))).await;
    let message = remote(&url, None, Arc::default()).list(None).await.unwrap_err().message;
    assert!(message.contains("does not offer the tools apps and app_api (it offers clients, invoices)"), "{message}");
}

#[tokio::test]
async fn a_sign_in_outlasts_the_process_and_its_token_is_refreshed() {
    type Fields = std::collections::HashMap<String, String>;
    let valid = Arc::new(Mutex::new("first"));
    let accepted = valid.clone();
    let origin = |headers: &HeaderMap| format!("http://{}", headers["host"].to_str().unwrap());
    let mcp = async move |headers: HeaderMap, Json(request): Json<Value>| {
        if headers.get("authorization").is_none_or(|given| *given != format!("Bearer {}", accepted.lock())) {
            return (StatusCode::UNAUTHORIZED, [("www-authenticate", "Bearer")]).into_response();
        }
        older_server(&request, &["apps", "app_api"], structured_list())
    };
    let resource = async move |headers: HeaderMap| {
        Json(json!({ "resource": origin(&headers), "authorization_servers": [origin(&headers)] }))
    };
    let metadata = async move |headers: HeaderMap| {
        let at = |path: &str| format!("{}{path}", origin(&headers));
        Json(json!({
            "issuer": at(""), "authorization_endpoint": at("/authorize"), "token_endpoint": at("/token"),
            "registration_endpoint": at("/register"), "code_challenge_methods_supported": ["S256"],
        }))
    };
    let register = async |Json(asked): Json<Value>| {
        Json(json!({ "client_id": "id", "client_secret": "pw", "redirect_uris": asked["redirect_uris"] }))
    };
    let authorize = async |Query(asked): Query<Fields>| {
        Redirect::to(&format!("{}?code=1&state={}", asked["redirect_uri"], asked["state"]))
    };
    let token = async |headers: HeaderMap, Form(asked): Form<Fields>| {
        assert_eq!(headers["authorization"], "Basic aWQ6cHc=");
        let token = if asked["grant_type"] == "refresh_token" { "second" } else { "first" };
        Json(json!({ "access_token": token, "token_type": "Bearer", "refresh_token": "again" }))
    };
    let router = Router::new()
        .route("/", post(mcp))
        .route("/.well-known/oauth-protected-resource", get(resource))
        .route("/.well-known/oauth-authorization-server", get(metadata))
        .route("/register", post(register))
        .route("/authorize", get(authorize))
        .route("/token", post(token));
    let (url, vault) = (serve(router).await, Arc::<Memory>::default());

    let client = remote(&url, None, vault.clone());
    assert_eq!(client.list(None).await.unwrap_err().kind, ErrorKind::Key);
    let browser = |page: &str| {
        tokio::spawn(reqwest::Client::builder().no_proxy().build().unwrap().get(page).send());
        Ok(())
    };
    client.sign_in(&browser).await.unwrap();

    *valid.lock() = "second";
    assert_eq!(remote(&url, None, vault).list(None).await.unwrap()[0].name, "Time Tracker");
}
