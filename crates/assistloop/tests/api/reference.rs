//! Every example reply in AssistLoop's reference. The text is theirs, so it is read from beside the checkout.

use assistloop::{ActionResult, ApiError, Call, ListFilter, NewConversation, Paging, Priority, Time, Update};
use serde_json::{Value, json};

use crate::server::{answering, thread};

const REFERENCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/api/assistloop-conversations.txt");

/// Each example with its endpoint's line, such as `GET/agents/{agent}/conversations`.
fn examples(reference: &str) -> Vec<(&str, Value)> {
    let (mut found, mut endpoint, mut rest) = (Vec::new(), "", reference);
    while let Some((line, after)) = rest.split_once('\n') {
        match line.trim_end() {
            "{" => {
                found.push((endpoint, serde_json::Deserializer::from_str(rest).into_iter().next().unwrap().unwrap()))
            }
            "Empty" => found.push((endpoint, Value::Null)),
            line if line.contains("/agents/{agent}/") => endpoint = line,
            _ => {}
        }
        rest = after;
    }
    found
}

/// What the client makes of an example, as JSON again.
async fn read(endpoint: &str, status: u16, example: &Value) -> Result<Value, ApiError> {
    let (client, _) =
        answering(status, &[], &if example.is_null() { String::new() } else { example.to_string() }).await;
    let (id, now) = (thread(), Priority::Urgent);
    let result = ActionResult { action: "collect_lead".into(), result: Vec::new(), agent_action_uuid: None };
    let (method, path) = endpoint.split_once('/').unwrap();
    Ok(match (method, path.rsplit('/').next().unwrap()) {
        ("GET", "conversations") => {
            json!(client.call(&Call::list(&ListFilter::default(), Paging::FIRST), now).await?.rows)
        }
        ("POST", "conversations") => json!(client.call(&Call::create(&NewConversation::default()), now).await?),
        ("GET", "{conversation}") => json!(client.call(&Call::get(id), now).await?),
        ("PATCH", _) => json!(client.call(&Call::update(id, &Update::default()), now).await?),
        ("DELETE", _) => json!(client.call(&Call::delete(id), now).await?),
        ("GET", "messages") => json!(client.call(&Call::messages(id, Paging::FIRST), now).await?.rows),
        ("POST", "messages") => json!(client.call(&Call::send(id, "Hello"), now).await?),
        ("POST", "human-messages") => json!(client.call(&Call::reply(id, "Hello"), now).await?),
        _ => client.call(&Call::action_result(id, assistloop::MessageId(id.0), &result), now).await?,
    })
}

/// The reference spells times with and without a fraction.
fn with_full_times(value: &Value) -> Value {
    match value {
        Value::String(text) => text.parse::<Time>().map_or_else(|_| value.clone(), |time| json!(time)),
        Value::Array(items) => items.iter().map(with_full_times).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), with_full_times(field))).collect(),
        other => other.clone(),
    }
}

#[tokio::test]
async fn every_example_reply_is_read_whole() {
    let Ok(reference) = std::fs::read_to_string(REFERENCE) else {
        return eprintln!("skipped: ../shared/api/assistloop-conversations.txt is absent");
    };
    let examples = examples(&reference);
    let endpoints: std::collections::BTreeSet<_> = examples.iter().map(|(endpoint, _)| endpoint).collect();
    assert_eq!(endpoints.len(), 9);
    for (endpoint, example) in &examples {
        if let Some(code) = example["error"]["code"].as_str() {
            let error = read(endpoint, 422, example).await.unwrap_err();
            assert!(!matches!(error.kind, assistloop::ApiErrorKind::Refused(_)), "{code} has a kind of its own");
            assert_eq!((error.code(), json!(error.message)), (Some(code), example["error"]["message"].clone()));
            assert_eq!(json!(error.request_id), example["meta"]["request_id"]);
        } else if example["message"].is_string() {
            assert_eq!(read(endpoint, 401, example).await.unwrap_err().code(), Some("unauthenticated"));
        } else {
            assert_eq!(read(endpoint, 200, example).await.unwrap(), with_full_times(&example["data"]), "{endpoint}");
        }
    }
}
