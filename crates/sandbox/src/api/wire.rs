//! Threads, messages and pages as the API spells them under the current switches.

use axum::http::StatusCode;
use jiff::Timestamp;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use uuid::Uuid;

use super::input::Page;
use super::reply::Reply;
use crate::{Action, ActionShape, Message, Settings, Thread, Visitor};

#[derive(Serialize)]
pub(crate) struct WireThread<'a> {
    id: Uuid,
    session_id: Uuid,
    origin: &'a str,
    status: &'a str,
    response_mode: &'a str,
    chat_user: &'a Visitor,
    created_at: Time,
    updated_at: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    insights: Option<Value>,
}

#[derive(Serialize)]
pub(crate) struct WireMessage<'a> {
    id: Uuid,
    content: Option<&'a str>,
    role: &'a str,
    action_required: bool,
    action: Option<Value>,
    created_at: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    insights: Option<Value>,
}

struct Time {
    at: Timestamp,
    digits: usize,
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&format_args!("{:.*}", self.digits, self.at))
    }
}

fn time(at: Timestamp, settings: &Settings) -> Time {
    Time { at, digits: if settings.fractional_seconds { 6 } else { 0 } }
}

fn unknown_field(settings: &Settings) -> Option<Value> {
    settings.unknown_fields.then(|| json!({ "sentiment": 0.5, "labels": ["new"] }))
}

pub(crate) fn thread<'a>(thread: &'a Thread, settings: &Settings) -> WireThread<'a> {
    WireThread {
        id: thread.id,
        session_id: thread.session_id,
        origin: thread.origin.as_str(),
        status: thread.status.as_str(),
        response_mode: thread.mode.as_str(),
        chat_user: &thread.visitor,
        created_at: time(thread.created_at, settings),
        updated_at: time(thread.updated_at, settings),
        insights: unknown_field(settings),
    }
}

pub(crate) fn message<'a>(message: &'a Message, settings: &Settings) -> WireMessage<'a> {
    WireMessage {
        id: message.id,
        content: Some(message.content.as_str()).filter(|content| !content.is_empty()),
        role: message.role.as_str(),
        action_required: message.action.as_ref().is_some_and(|action| is_pending(action, settings)),
        action: message.action.as_ref().map(|asked| action(asked, settings.action_shape)),
        created_at: time(message.created_at, settings),
        insights: unknown_field(settings),
    }
}

pub(super) fn is_pending(action: &Action, settings: &Settings) -> bool {
    !(action.answered && settings.action_clears)
}

fn action(action: &Action, shape: ActionShape) -> Value {
    let field = |name: &String| {
        let mut label = name.replace('_', " ");
        if let Some(initial) = label.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        json!({ "name": name, "label": label, "type": if name == "email" { "email" } else { "text" }, "required": true })
    };
    let object =
        json!({ "uuid": action.uuid, "slug": action.slug, "fields": Vec::from_iter(action.fields.iter().map(field)) });
    match shape {
        ActionShape::Object => object,
        ActionShape::JsonText => object.to_string().into(),
        ActionShape::Slug => action.slug.as_str().into(),
        ActionShape::Hidden => Value::Null,
    }
}

#[derive(Serialize)]
struct Envelope<T> {
    data: T,
    meta: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    links: Option<Value>,
}

pub(super) fn one(status: StatusCode, data: impl Serialize, request_id: Uuid) -> Reply {
    Reply::json(status, &Envelope { data, meta: json!({ "request_id": request_id }), links: None })
}

/// As in the reference's example, the links drop every other part of the query.
pub(super) fn page(data: Vec<impl Serialize>, page: Page, total: i64, url: &str, request_id: Uuid) -> Reply {
    let last = ((total + page.size - 1) / page.size).max(1);
    let link = |number: i64| format!("{url}?page={number}");
    let meta = json!({
        "current_page": page.number,
        "per_page": page.size,
        "total": total,
        "last_page": last,
        "request_id": request_id,
    });
    let links = json!({
        "first": link(1),
        "last": link(last),
        "prev": (page.number > 1).then(|| link(page.number - 1)),
        "next": (page.number < last).then(|| link(page.number + 1)),
    });
    Reply::json(StatusCode::OK, &Envelope { data, meta, links: Some(links) })
}
