//! A server that gives one fixed answer, and keeps what it was asked.

use std::sync::{Arc, Mutex};

use assistloop::{AgentId, Client, ConversationId, Credentials, LocalLimiter};
use axum::{body::Bytes, http, response::IntoResponse};

pub const AGENT: &str = "497f6eca-6276-4993-bfeb-53cbbbba6f08";
pub const THREAD: &str = "3f1a9c2e-8b4d-4e6a-9c1f-2a3b4c5d6e7f";

pub type Asked = Arc<Mutex<Vec<(http::request::Parts, Bytes)>>>;

pub fn thread() -> ConversationId {
    THREAD.parse().unwrap()
}

pub fn client(port: u16) -> Client {
    let base_url = format!("http://127.0.0.1:{port}/v1").parse().unwrap();
    let credentials = Credentials { base_url, agent: AGENT.parse::<AgentId>().unwrap(), key: "secret-key".into() };
    Client::new(credentials, Arc::new(LocalLimiter::default())).unwrap()
}

pub async fn answering(status: u16, headers: &[(&'static str, &'static str)], body: &str) -> (Client, Asked) {
    let asked = Asked::default();
    let headers: http::HeaderMap =
        headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
    let (log, answer) = (asked.clone(), (http::StatusCode::from_u16(status).unwrap(), headers, body.to_owned()));
    let router = axum::Router::new().fallback(move |head: http::request::Parts, body: Bytes| async move {
        log.lock().unwrap().push((head, body));
        answer.into_response()
    });
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = client(listener.local_addr().unwrap().port());
    tokio::spawn(axum::serve(listener, router).into_future());
    (client, asked)
}
