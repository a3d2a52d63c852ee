//! Webhook deliveries for replies and handoffs on public API threads. AssistLoop's payload is unpublished; this is ours.
//!
//! Invariant: a delivery never leaves this machine, and is tried once.

use std::net::IpAddr;
use std::time::Duration;

use reqwest::{Client, Url, redirect};
use serde_json::{Value, json};

use crate::api::wire;
use crate::state::State;
use crate::{Error, Message, Origin, Result, Role, Thread};

pub(crate) fn check_url(url: &str) -> Result<()> {
    let is_loopback = |host: &str| {
        host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
    };
    match Url::parse(url) {
        Ok(url) if url.scheme() == "http" && url.host_str().is_some_and(is_loopback) => Ok(()),
        _ => Err(Error::Invalid("The sandbox sends webhooks only to this machine, as http://127.0.0.1:PORT/…".into())),
    }
}

/// A client for plain HTTP on this machine: no proxy, no redirect, and no time spent loading certificates.
pub(crate) fn loopback_client() -> reqwest::Result<Client> {
    let builder = Client::builder().no_proxy().redirect(redirect::Policy::none()).tls_certs_only([]);
    builder.pool_max_idle_per_host(0).timeout(Duration::from_secs(30)).build()
}

impl State {
    pub fn announce_message(&mut self, thread: &Thread, message: &Message) {
        if message.role != Role::Visitor && self.is_announced(thread) {
            let message = wire::message(message, &self.settings);
            let data = json!({ "conversation_id": thread.id, "message": message });
            self.deliver("public_api_message_created", data);
        }
    }

    pub fn announce_handoff(&mut self, thread: &Thread) {
        if self.is_announced(thread) {
            self.deliver("public_api_human_handoff", json!({ "conversation_id": thread.id }));
        }
    }

    fn is_announced(&self, thread: &Thread) -> bool {
        self.settings.webhook_url.is_some() && thread.origin == Origin::PublicApi
    }

    fn deliver(&mut self, event: &str, data: Value) {
        if self.webhook_client.is_none() {
            self.webhook_client = loopback_client().ok();
        }
        let (Some(client), Some(url)) = (&self.webhook_client, &self.settings.webhook_url) else { return };
        let request = client.post(url).json(&json!({ "event": event, "agent_id": self.account.agent, "data": data }));
        self.spawn(async move {
            if let Err(error) = request.send().await {
                tracing::debug!(error = %error.without_url(), "a webhook was not delivered");
            }
        });
    }
}
