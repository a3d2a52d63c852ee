//! Webhook hints: an optional listener on loopback, behind a secret path, for users who bring a tunnel.
//!
//! Invariant: nothing in a delivery is stored or believed. It only names threads to read now, at a bounded rate.

use std::{collections::VecDeque, net::Ipv4Addr, path::PathBuf, sync::Arc, time::Duration};

use axum::{Router, body::Bytes, extract::Path, http::StatusCode, routing::post};
use model::{
    ConversationId, Error, RefreshThread, Result, Source, Topic,
    sandbox::SetKnob,
    upkeep::{GetWebhookUrl, SetWebhooks},
};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use subtle::ConstantTimeEq;
use tokio::{net::TcpListener, sync::Notify};

use crate::{
    Context, Handle, Workspace,
    home::{read_json, write_json},
};

/// A hint costs a Read and a Polling request. This leaves the watch for handoffs its share however many arrive.
const HINT_EVERY: Duration = Duration::from_secs(2);
const MOST_WAITING_HINTS: usize = 8;
const RETRY_AFTER: Duration = Duration::from_secs(5);

/// Kept out of the store, so that the secret is in no backup.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Listener {
    pub port: u16,
    secret: String,
}

impl Listener {
    pub fn of(workspace: &Workspace) -> Result<Option<Self>> {
        Ok(read_json::<Option<Self>>(&file(workspace))?.flatten())
    }

    fn url(&self) -> String {
        format!("http://127.0.0.1:{}/hooks/{}", self.port, self.secret)
    }
}

fn file(workspace: &Workspace) -> PathBuf {
    workspace.folder().join("webhooks.json")
}

impl Handle for GetWebhookUrl {
    async fn handle(self, context: &Context) -> Result<Option<String>> {
        Ok(Listener::of(&context.workspace()?)?.map(|listener| listener.url()))
    }
}

impl Handle for SetWebhooks {
    async fn handle(self, context: &Context) -> Result<Option<String>> {
        let workspace = context.workspace()?;
        workspace.require_server()?;
        let listener = match (self.listen, Listener::of(&workspace).unwrap_or_default()) {
            (false, _) => None,
            (true, Some(present)) if self.port.is_none_or(|port| port == present.port) => Some(present),
            (true, present) => Some(Listener {
                port: bind(self.port.unwrap_or(0)).await?.local_addr().map_err(Error::failed)?.port(),
                secret: present.map_or_else(|| uuid::Uuid::new_v4().simple().to_string(), |present| present.secret),
            }),
        };
        write_json(&file(&workspace), &listener)?;
        workspace
            .write(|tx| {
                tx.announce(Topic::Settings);
                Ok(())
            })
            .await?;
        let url = listener.map(|listener| listener.url());
        if workspace.info().source == Source::Sandbox {
            context.call(SetKnob { name: "webhook_url".into(), value: url.clone().unwrap_or_default() }).await?;
        }
        Ok(url)
    }
}

async fn bind(port: u16) -> Result<TcpListener> {
    let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
    bound.map_err(|error| Error::invalid(format!("Port {port} cannot be used: {error}.")))
}

/// Listens whenever the workspace says to, for as long as the future runs. Only the lock's holder does.
pub(crate) async fn listen(workspace: &Workspace) {
    let mut last_error = None;
    loop {
        if let Err(error) = listen_until_changed(workspace).await {
            if last_error.replace(error.clone()).as_ref() != Some(&error) {
                tracing::warn!(%error, "cannot listen for webhooks");
            }
            tokio::time::sleep(RETRY_AFTER).await;
        }
    }
}

async fn listen_until_changed(workspace: &Workspace) -> Result<()> {
    let mut changes = workspace.follow()?;
    let wanted = Listener::of(workspace)?;
    let changed = async {
        while !(changes.next().await?.touches(Topic::Settings) && Listener::of(workspace)? != wanted) {}
        Ok(())
    };
    let Some(listener) = wanted.clone() else { return changed.await };
    let hints = Arc::new(Hints::default());
    let serving = axum::serve(bind(listener.port).await?, routes(listener.secret, hints.clone()));
    tokio::select! {
        changed = changed => changed,
        served = serving => served.map_err(Error::failed),
        followed = hints.follow(workspace) => followed,
    }
}

fn routes(secret: String, hints: Arc<Hints>) -> Router {
    let receive = async move |Path(given): Path<String>, body: Bytes| {
        if !bool::from(given.as_bytes().ct_eq(secret.as_bytes())) {
            return StatusCode::NOT_FOUND;
        }
        if let Some(id) = serde_json::from_slice(&body).ok().and_then(|body| thread_named_in(&body)) {
            hints.add(id);
        }
        StatusCode::NO_CONTENT
    };
    Router::new().route("/hooks/{secret}", post(receive))
}

/// The payload is unpublished, so this takes the first id under any key that speaks of a conversation.
fn thread_named_in(payload: &Value) -> Option<ConversationId> {
    let id = |value: &Value| value.as_str()?.parse().ok();
    match payload {
        Value::Object(fields) => {
            let named = fields.iter().filter(|(key, _)| key.to_lowercase().contains("conversation"));
            let direct = named.flat_map(|(_, value)| [value, &value["id"], &value["uuid"]]).find_map(id);
            direct.or_else(|| fields.values().find_map(thread_named_in))
        }
        Value::Array(items) => items.iter().find_map(thread_named_in),
        _ => None,
    }
}

/// Threads to read. When too many wait the oldest is dropped, which polling makes good.
#[derive(Default)]
struct Hints {
    waiting: Mutex<VecDeque<ConversationId>>,
    added: Notify,
}

impl Hints {
    fn add(&self, id: ConversationId) {
        let mut waiting = self.waiting.lock();
        if !waiting.contains(&id) {
            waiting.push_back(id);
        }
        if waiting.len() > MOST_WAITING_HINTS {
            waiting.pop_front();
        }
        self.added.notify_one();
    }

    async fn follow(&self, workspace: &Workspace) -> Result<()> {
        let context = workspace.engine().context(Some(workspace.name().clone()));
        loop {
            let next = self.waiting.lock().pop_front();
            match next {
                Some(id) => {
                    context.call(RefreshThread { id }).await?;
                    tokio::time::sleep(HINT_EVERY).await;
                }
                None => self.added.notified().await,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_thread_is_found_however_the_payload_nests_it() {
        let (id, other) = ("3f1a9c2e-8b4d-4e6a-9c1f-2a3b4c5d6e7f", "9e8d7c6b-5a4f-4302-91b0-1c2d3e4f5a6b");
        let payloads = [
            json!({ "id": other, "data": { "message": { "id": other }, "conversation_id": id } }),
            json!({ "conversation_status": "open", "conversation": { "id": id } }),
            json!([{ "payload": { "conversationUuid": id } }]),
        ];
        for payload in payloads {
            assert_eq!(thread_named_in(&payload), id.parse().ok());
        }
        assert_eq!(thread_named_in(&json!({ "id": other, "conversation_id": 7 })), None);
    }
}
