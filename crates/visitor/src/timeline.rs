//! A record of one visitor's requests.
//!
//! Invariant: the key and any identity token are taken out before anything is kept, even where a server echoes them.

use std::sync::Arc;

use assistloop::{Client, Endpoint, Exchange};
use model::{qa::RequestRecord, review::inert};
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

/// Beyond this many, the oldest poll that found nothing new is dropped, or else the oldest request.
const MOST_RECORDS: usize = 500;
const MOST_RESPONSE_BYTES: usize = 200_000;
const KEY: &str = "$LOOPDESK_API_KEY";
const TOKEN: &str = "$IDENTITY_TOKEN";
/// The other response headers may hold cookies, and tell a tester nothing.
const SHOWN_HEADERS: [&str; 6] =
    ["content-type", "date", "retry-after", "x-ratelimit-limit", "x-ratelimit-remaining", "x-request-id"];

/// Clones share the record.
#[derive(Clone, Default)]
pub struct Timeline(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    records: Vec<RequestRecord>,
    count: u32,
    /// The last answers to the two polls, without their request ids.
    last_messages: String,
    last_state: String,
}

impl Timeline {
    pub fn records(&self) -> Vec<RequestRecord> {
        self.0.lock().records.clone()
    }

    /// A client whose requests are recorded here.
    pub(crate) fn watch(&self, client: &Client) -> Client {
        let (timeline, key) = (self.clone(), client.credentials().key.clone());
        client.observed(move |exchange| timeline.0.lock().add(exchange, &key))
    }
}

impl Kept {
    fn add(&mut self, exchange: &Exchange<'_>, key: &SecretString) {
        let token = exchange.body.and_then(|body| body["identity_token"].as_str());
        let hide = |text: &str| {
            let text = text.replace(key.expose_secret().trim(), KEY);
            token.map(|token| text.replace(token, TOKEN)).unwrap_or(text)
        };
        let (request_id, status) = (exchange.request_id(), exchange.response.ok().map(|answer| answer.status()));
        let mut response = match exchange.response {
            Ok(answer) => hide(&String::from_utf8_lossy(answer.body())),
            Err(error) => error.message.clone(),
        };
        let last = match exchange.endpoint {
            Endpoint::Messages => Some(&mut self.last_messages),
            Endpoint::Get => Some(&mut self.last_state),
            _ => None,
        };
        let unchanged = last.is_some_and(|last| {
            let content = request_id.as_ref().map_or_else(|| response.clone(), |id| response.replace(id, ""));
            std::mem::replace(last, content) == *last && status.is_some_and(|status| status.is_success())
        });
        response.truncate(response.floor_char_boundary(MOST_RESPONSE_BYTES));
        let header =
            |name: &str| Some((name.into(), exchange.response.ok()?.headers().get(name)?.to_str().ok()?.into()));
        self.count += 1;
        self.records.push(RequestRecord {
            number: self.count,
            call: call_name(exchange.endpoint).into(),
            method: exchange.endpoint.method().to_string(),
            url: exchange.url.into(),
            sent: exchange.sent,
            milliseconds: crate::milliseconds(exchange.took),
            status: status.map(|status| status.as_u16()),
            request_id,
            body: exchange.body.map(|body| hide(&body.to_string())),
            response: (!unchanged).then_some(response),
            headers: SHOWN_HEADERS.into_iter().filter_map(header).collect(),
            curl: curl(exchange.endpoint, exchange.url, exchange.body, token, key.expose_secret().trim()),
        });
        if self.records.len() > MOST_RECORDS {
            self.records.remove(self.records.iter().position(|record| record.response.is_none()).unwrap_or(0));
        }
    }
}

fn call_name(endpoint: Endpoint) -> &'static str {
    match endpoint {
        Endpoint::List => "list",
        Endpoint::Create => "create",
        Endpoint::Get => "get",
        Endpoint::Update => "update",
        Endpoint::Delete => "delete",
        Endpoint::Messages => "poll",
        Endpoint::Send => "send",
        Endpoint::Reply => "human-reply",
        Endpoint::ActionResult => "action-result",
    }
}

/// Only the two variables are left for the shell to expand; whatever a visitor typed is quoted.
fn curl(endpoint: Endpoint, url: &str, body: Option<&Value>, token: Option<&str>, key: &str) -> String {
    // JSON and URLs hold no NUL, the one thing that cannot be quoted.
    let quote = |text: &str| shlex::try_quote(text).unwrap_or_default().into_owned();
    let mut command = format!(
        "curl -X {} {} \\\n  -H \"Authorization: Bearer {KEY}\" \\\n  -H 'Accept: application/json'",
        endpoint.method(),
        quote(url)
    );
    if let Some(body) = body.map(|body| inert::json(&body.to_string()).replace(key, KEY)) {
        let data = match token.and_then(|token| body.split_once(token)) {
            Some((before, after)) => format!("{}\"{TOKEN}\"{}", quote(before), quote(after)),
            None => quote(&body),
        };
        command += &format!(" \\\n  -H 'Content-Type: application/json' \\\n  --data-raw {data}");
    }
    command
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_shell_reads_the_body_back_as_it_was_sent(text in r#"[a-z '"$`\\!;\né]{0,30}"#) {
            let body = json!({ "content": text });
            let command = curl(Endpoint::Send, "http://127.0.0.1/x?a=1&b=2", Some(&body), None, "KEY-1");
            let words = shlex::split(&command).unwrap();
            prop_assert!(words.contains(&"http://127.0.0.1/x?a=1&b=2".to_owned()));
            prop_assert_eq!(words.last(), Some(&body.to_string()));
        }
    }
}
