//! App calls filled from a visitor: look-ups pinned beside every thread, and answers to pending actions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{AppId, AppSource, Method, Template, plain_text};
use crate::{Conversation, ConversationId, Time, one_line, operations};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PinId(pub i64);

/// A GET to show beside every thread. Gives its id.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PinLookup {
    pub title: String,
    pub source: AppSource,
    pub app: AppId,
    pub target: Template,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pin {
    pub id: PinId,
    #[serde(flatten)]
    pub lookup: PinLookup,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListPins;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unpin {
    pub pin: PinId,
}

/// Each pin with its saved answer for one thread. It makes no request.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetLookups {
    pub conversation: ConversationId,
}

/// Asks the app now, and saves its answer. A failure leaves the saved one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RefreshLookup {
    pub conversation: ConversationId,
    pub pin: PinId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lookup {
    pub pin: PinId,
    pub title: String,
    /// It goes by details that the visitor gave and nobody checked, so the answer may be about someone else.
    pub unverified: bool,
    /// Why it cannot be made for this visitor.
    pub skipped: Option<String>,
    pub answer: Option<LookupAnswer>,
    /// It can be made, and has no recent answer.
    pub due: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LookupAnswer {
    pub fetched_at: Time,
    #[serde(flatten)]
    pub records: Records,
}

/// An answer of any shape, cut down to what a narrow pane can show.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Records {
    /// Each record's labels and values.
    pub shown: Vec<Vec<(String, String)>>,
    pub left_out: usize,
}

impl Records {
    const MAX_RECORDS: usize = 25;
    const MAX_FIELDS: usize = 40;
    const MAX_VALUE_CHARS: usize = 300;

    pub fn of(answer: &Value) -> Self {
        let records = records(answer);
        let fields = |record| {
            let mut fields = Vec::new();
            flatten("", record, &mut fields);
            fields
        };
        let shown = records.iter().take(Self::MAX_RECORDS).map(fields).filter(|fields| !fields.is_empty()).collect();
        Self { shown, left_out: records.len().saturating_sub(Self::MAX_RECORDS) }
    }
}

/// Looks through envelopes such as `{"orders": […], "total": 2}` and `{"data": {…}}`.
fn records(answer: &Value) -> &[Value] {
    const PAGING: [&str; 14] = [
        "meta", "links", "total", "count", "pag", "limit", "offset", "next", "prev", "cursor", "has", "per_page",
        "object", "url",
    ];
    match answer {
        Value::Array(items) => items,
        Value::Object(fields) => {
            let mut content =
                fields.iter().filter(|(name, _)| !PAGING.iter().any(|word| name.to_lowercase().starts_with(word)));
            let alone = content.next().filter(|_| content.next().is_none()).map(|(_, value)| value);
            let inner = alone.filter(|value| {
                value.is_array() || value.is_object() && fields.len() == 1 || fields.contains_key("data")
            });
            inner.map_or(std::slice::from_ref(answer), records)
        }
        _ => std::slice::from_ref(answer),
    }
}

fn flatten(label: &str, value: &Value, fields: &mut Vec<(String, String)>) {
    let within = |name: &str| format!("{label} {}", name.replace('_', " ")).trim().to_owned();
    let text = match value {
        _ if fields.len() >= Records::MAX_FIELDS => return,
        Value::Null => return,
        Value::Object(inner) => return inner.iter().for_each(|(name, value)| flatten(&within(name), value, fields)),
        Value::Array(items) if items.iter().any(Value::is_object) => {
            return (1..).zip(items).for_each(|(number, item)| flatten(&within(&number.to_string()), item, fields));
        }
        Value::Array(items) => items.iter().map(plain_text).collect::<Vec<_>>().join(", "),
        _ => plain_text(value),
    };
    if !text.trim().is_empty() {
        fields.push((one_line(label, 60), one_line(&text, Records::MAX_VALUE_CHARS)));
    }
}

/// A call to an app, as a scenario spells it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AppRequest {
    /// The app's name or id.
    pub app: String,
    /// Anything but DELETE.
    #[serde(default)]
    pub method: Method,
    /// The path and query, such as `orders?email={visitor.email}`.
    pub path: Template,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<Value>,
    /// The name of a connected server. Default: the built-in one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    /// That server's workspace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workspace_id: Option<String>,
}

/// Calls an app for a conversation's visitor, and gives its answer as the `result` of an action. It sends no result.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FetchActionResult {
    pub request: AppRequest,
    pub conversation: Conversation,
}

/// An action's result is a list of objects: a list's own, or one for each field of a single object.
pub fn action_result(answer: Value) -> Vec<Map<String, Value>> {
    let one = |field: (String, Value)| Map::from_iter([field]);
    match answer {
        Value::Object(fields) if !fields.is_empty() => fields.into_iter().map(one).collect(),
        Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_object) => {
            items.iter().filter_map(Value::as_object).cloned().collect()
        }
        other => vec![one(("result".into(), other))],
    }
}

operations! {
    PinLookup => PinId,
    ListPins => Vec<Pin>,
    Unpin => (),
    GetLookups => Vec<Lookup>,
    RefreshLookup => (),
    FetchActionResult => Vec<Map<String, Value>>,
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn shown(answer: Value) -> Vec<String> {
        let line =
            |record: &Vec<(String, String)>| record.iter().map(|(label, value)| format!("{label}={value};")).collect();
        Records::of(&answer).shown.iter().map(line).collect()
    }

    #[test]
    fn a_list_is_found_inside_its_envelope() {
        assert_eq!(shown(json!({ "orders": [{ "id": 1 }, { "id": 2 }], "total_count": 2 })), ["id=1;", "id=2;"]);
        assert_eq!(shown(json!({ "data": { "plan": "Pro", "seats": 3 }, "meta": {} })), ["plan=Pro;seats=3;"]);
        assert_eq!(shown(json!({ "accounts": [{ "id": 1 }], "has_more": false })), ["id=1;"]);
        assert_eq!(shown(json!({ "lines": [{ "id": 1 }], "discount": 5 })), ["lines 1 id=1;discount=5;"]);
        assert!(shown(json!({ "orders": [] })).is_empty());
    }

    #[test]
    fn a_record_that_holds_a_list_keeps_its_own_fields() {
        let order = json!({ "id": 7, "note": null, "ship_to": { "city": "Oslo" }, "lines": [{ "sku": "A" }], "tags": ["x", "y"] });
        assert_eq!(shown(order), ["id=7;ship to city=Oslo;lines 1 sku=A;tags=x, y;"]);
    }

    #[test]
    fn any_answer_becomes_a_list_of_objects() {
        let result = |answer| json!(action_result(answer));
        assert_eq!(result(json!({ "a": 1, "b": [2] })), json!([{ "a": 1 }, { "b": [2] }]));
        assert_eq!(result(json!([{ "a": 1, "b": 2 }])), json!([{ "a": 1, "b": 2 }]));
        assert_eq!(result(json!([])), json!([{ "result": [] }]));
    }
}
