//! The nine endpoints. Page URLs are built here because the server's `links` drop the query.

use http::Method;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    ActionResult, Budget, Conversation, ConversationId, ListFilter, Message, MessageId, Mode, Page, Paging, Status,
    reply,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Endpoint {
    List,
    Create,
    Get,
    Update,
    Delete,
    Messages,
    Send,
    Reply,
    ActionResult,
}

impl Endpoint {
    pub fn budget(self) -> Budget {
        match self {
            Self::List | Self::Get => Budget::Read,
            Self::Messages => Budget::Polling,
            _ => Budget::Write,
        }
    }

    pub fn method(self) -> Method {
        match self {
            Self::List | Self::Get | Self::Messages => Method::GET,
            Self::Update => Method::PATCH,
            Self::Delete => Method::DELETE,
            _ => Method::POST,
        }
    }
}

#[derive(Clone, Default, Serialize)]
pub struct NewConversation {
    /// Without one the server makes up a visitor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chat_user_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity_token: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Update {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub response_mode: Option<Mode>,
}

/// One request, and how to read its answer.
#[derive(Clone)]
pub struct Call<T> {
    pub endpoint: Endpoint,
    /// What follows `/agents/{agent}/conversations`.
    pub(crate) path: String,
    pub(crate) body: Option<Value>,
    pub(crate) read: fn(&[u8]) -> serde_json::Result<T>,
}

fn page_query(paging: Paging) -> String {
    format!("?page={}&per_page={}", paging.page, paging.per_page)
}

impl Call<Page<Conversation>> {
    /// The agent's conversations, newest first.
    pub fn list(filter: &ListFilter, paging: Paging) -> Self {
        let mut path = url::form_urlencoded::Serializer::for_suffix(page_query(paging), 1);
        path.extend_pairs(filter.status.iter().map(|status| ("status", status.as_str())));
        path.extend_pairs(filter.mode.iter().map(|mode| ("response_mode", mode.as_str())));
        Self { endpoint: Endpoint::List, path: path.finish(), body: None, read: reply::page }
    }
}

impl Call<Conversation> {
    pub fn create(new: &NewConversation) -> Self {
        Self { endpoint: Endpoint::Create, path: String::new(), body: Some(json!(new)), read: reply::data }
    }

    pub fn get(id: ConversationId) -> Self {
        Self { endpoint: Endpoint::Get, path: format!("/{id}"), body: None, read: reply::data }
    }

    pub fn update(id: ConversationId, update: &Update) -> Self {
        Self { endpoint: Endpoint::Update, path: format!("/{id}"), body: Some(json!(update)), read: reply::data }
    }
}

impl Call<()> {
    pub fn delete(id: ConversationId) -> Self {
        Self { endpoint: Endpoint::Delete, path: format!("/{id}"), body: None, read: reply::nothing }
    }
}

impl Call<Page<Message>> {
    /// A conversation's messages, oldest first.
    pub fn messages(id: ConversationId, paging: Paging) -> Self {
        let path = format!("/{id}/messages{}", page_query(paging));
        Self { endpoint: Endpoint::Messages, path, body: None, read: reply::page }
    }
}

impl Call<Message> {
    /// A visitor's message. The agent's answer comes later, by polling.
    pub fn send(id: ConversationId, content: &str) -> Self {
        Self::post(Endpoint::Send, format!("/{id}/messages"), content)
    }

    /// A human's reply, which also puts the conversation in `human` mode.
    pub fn reply(id: ConversationId, content: &str) -> Self {
        Self::post(Endpoint::Reply, format!("/{id}/human-messages"), content)
    }

    fn post(endpoint: Endpoint, path: String, content: &str) -> Self {
        Self { endpoint, path, body: Some(json!({ "content": content })), read: reply::data }
    }
}

impl Call<Value> {
    pub fn action_result(id: ConversationId, message: MessageId, result: &ActionResult) -> Self {
        let path = format!("/{id}/messages/{message}/action-result");
        Self { endpoint: Endpoint::ActionResult, path, body: Some(json!(result)), read: reply::data }
    }
}
