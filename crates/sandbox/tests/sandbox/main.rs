//! The sandbox against the reference, through its router under a paused clock and over real sockets.

mod agent;
mod endpoints;
mod faults;
mod serving;
mod shop;
mod switches;

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::{HeaderMap, Request, Response};
use sandbox::{API_PATH, Options, Sandbox, Settings};
use serde_json::{Value, json};
use tower::ServiceExt;
use uuid::Uuid;

const START: &str = "2026-09-05T10:15:30Z";

/// A sandbox whose clock follows tokio's, and a caller of it.
#[derive(Clone)]
struct Site {
    sandbox: Sandbox,
    key: String,
}

struct Answer {
    status: u16,
    headers: HeaderMap,
    json: Value,
}

impl Deref for Site {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Site {
    fn new() -> Self {
        Self::with(|_| {})
    }

    fn with(change: impl FnOnce(&mut Settings)) -> Self {
        let (start, began) = (START.parse::<jiff::Timestamp>().unwrap(), tokio::time::Instant::now());
        let clock = Arc::new(move || start + began.elapsed());
        let mut options = Options { clock, seed: Some(1), ..Options::default() };
        change(&mut options.settings);
        Self::of(Sandbox::new(options).unwrap())
    }

    fn of(sandbox: Sandbox) -> Self {
        Self { key: sandbox.api_key(), sandbox }
    }

    fn using(&self, key: String) -> Self {
        Self { key, ..self.clone() }
    }

    async fn raw(&self, method: &str, path: &str, body: Value) -> Response<Body> {
        let request =
            Request::builder().method(method).uri(path).header("authorization", format!("Bearer {}", self.key));
        let request = request.header("content-type", "application/json").body(Body::from(body.to_string()));
        self.router().oneshot(request.unwrap()).await.unwrap()
    }

    async fn at(&self, method: &str, path: &str, body: Value) -> Answer {
        let (head, body) = self.raw(method, path, body).await.into_parts();
        let bytes = axum::body::to_bytes(body, usize::MAX).await.unwrap();
        Answer {
            status: head.status.as_u16(),
            headers: head.headers,
            json: serde_json::from_slice(&bytes).unwrap_or_default(),
        }
    }

    fn path(&self, rest: &str) -> String {
        format!("{API_PATH}/agents/{}/conversations{rest}", self.agent())
    }

    async fn call(&self, method: &str, rest: &str, body: Value) -> Answer {
        self.at(method, &self.path(rest), body).await
    }

    async fn get(&self, rest: &str) -> Answer {
        self.call("GET", rest, Value::Null).await
    }

    async fn start_chat(&self) -> Uuid {
        self.call("POST", "", json!({})).await.id()
    }

    async fn patch(&self, thread: Uuid, body: Value) -> Answer {
        self.call("PATCH", &format!("/{thread}"), body).await
    }

    async fn send(&self, thread: Uuid, text: &str) -> Answer {
        self.call("POST", &format!("/{thread}/messages"), json!({ "content": text })).await
    }

    async fn reply(&self, thread: Uuid, text: &str) -> Answer {
        self.call("POST", &format!("/{thread}/human-messages"), json!({ "content": text })).await
    }

    /// Sends, lets the agent finish, and gives the last message as the API spells it.
    async fn ask(&self, thread: Uuid, text: &str) -> Value {
        assert_eq!(self.send(thread, text).await.status, 201);
        self.last_after_a_while(thread).await
    }

    async fn last_after_a_while(&self, thread: Uuid) -> Value {
        pass(10).await;
        self.get(&format!("/{thread}/messages")).await.json["data"].as_array().unwrap().last().unwrap().clone()
    }

    async fn submit(&self, thread: Uuid, message: &Value, body: Value) -> Answer {
        self.call("POST", &format!("/{thread}/messages/{}/action-result", message["id"].as_str().unwrap()), body).await
    }

    fn texts(&self, thread: Uuid) -> Vec<String> {
        self.transcript(thread).unwrap().into_iter().map(|message| message.content).collect()
    }
}

impl Answer {
    fn id(&self) -> Uuid {
        self.json["data"]["id"].as_str().unwrap().parse().unwrap()
    }

    fn ids(&self) -> Vec<Uuid> {
        self.json["data"].as_array().unwrap().iter().map(|row| row["id"].as_str().unwrap().parse().unwrap()).collect()
    }

    fn refusal(&self) -> (u16, &str) {
        (self.status, self.json["error"]["code"].as_str().unwrap_or_default())
    }

    fn invalid_field(&self) -> &str {
        assert_eq!(self.refusal(), (422, "validation_failed"));
        self.json["error"]["details"][0]["field"].as_str().unwrap()
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }
}

async fn pass(seconds: u64) {
    tokio::time::sleep(Duration::from_secs(seconds)).await;
}

fn lead() -> Value {
    json!({ "action": "collect_lead", "result": [{ "name": "Jane Doe" }, { "email": "jane@example.com" }] })
}
