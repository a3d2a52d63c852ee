//! The Inbox app's writes.

use std::time::Duration;

use ::apps::Caller;
use model::{
    ConversationId, Deliver, Error, OutboxItem, OutboxState, QueueReply, QueueWrite, Result, Time, WriteKind,
    review::{AddNote, GetReviewer, Note, Reviewer, TagThread},
};
use review::Author;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Context;

/// Well inside an assistant's own time-out, after which it might send the reply again.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Serialize, JsonSchema)]
pub(super) struct Delivery {
    #[serde(flatten)]
    item: OutboxItem,
    /// What to tell the user, unless it was sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<&'static str>,
}

async fn deliver(context: &Context, queued: OutboxItem) -> Result<Delivery> {
    let delivered = tokio::time::timeout(PATIENCE, context.call(Deliver { items: vec![queued.id] })).await;
    // It is safely queued whatever went wrong with the wait.
    let item = delivered.ok().and_then(Result::ok).and_then(|mut items| items.pop()).unwrap_or(queued);
    let id = item.conversation;
    let blocked = context
        .read(move |db| db.unsent_on(id))
        .await
        .is_ok_and(|unsent| unsent.iter().any(|write| write.state.needs_a_person()));
    let advice = match item.state {
        OutboxState::Sent => None,
        OutboxState::Queued if blocked => {
            Some("Not sent. It waits until the user retries or discards an earlier item in Loopdesk's outbox.")
        }
        OutboxState::Queued | OutboxState::Sending => Some("Not sent yet. The outbox will send it: do not repeat it."),
        OutboxState::Unconfirmed => {
            Some("It may have arrived. Do not repeat it: the user decides in Loopdesk's outbox.")
        }
        OutboxState::Held => Some("Not sent, as the conversation has moved on. The user decides in Loopdesk's outbox."),
        OutboxState::Failed => {
            let reason = item.reason.unwrap_or_default();
            return Err(Error::failed(format!("AssistLoop refused it: {reason} It is kept in Loopdesk's outbox.")));
        }
    };
    Ok(Delivery { item, advice })
}

async fn write(context: &Context, id: ConversationId, kind: WriteKind, seen: Option<u32>) -> Result<Delivery> {
    deliver(context, context.call(QueueWrite { id, kind, seen }).await?).await
}

/// Sends a reply to the visitor, as a human. It cannot be taken back. Check `state` in the answer.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Reply {
    id: ConversationId,
    content: String,
    /// The `message_count` you read. The reply is held if a colleague has answered since.
    seen: Option<u32>,
}

pub(super) async fn reply(context: Context, _: Caller, Reply { id, content, seen }: Reply) -> Result<Delivery> {
    deliver(&context, context.call(QueueReply { seen, ..QueueReply::new(id, content) }).await?).await
}

/// Takes a conversation over from the AI, or hands it back.
#[derive(Deserialize, JsonSchema)]
pub(super) struct SetMode {
    id: ConversationId,
    response_mode: NewMode,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum NewMode {
    Ai,
    Human,
}

pub(super) async fn set_mode(context: Context, _: Caller, request: SetMode) -> Result<Delivery> {
    let kind = match request.response_mode {
        NewMode::Ai => WriteKind::HandBack,
        NewMode::Human => WriteKind::TakeOver,
    };
    write(&context, request.id, kind, None).await
}

/// Closes or reopens a conversation.
#[derive(Deserialize, JsonSchema)]
pub(super) struct SetStatus {
    id: ConversationId,
    status: NewStatus,
    /// The `message_count` you read.
    seen: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum NewStatus {
    Open,
    Closed,
}

pub(super) async fn set_status(context: Context, _: Caller, request: SetStatus) -> Result<Delivery> {
    let kind = match request.status {
        NewStatus::Open => WriteKind::Reopen,
        NewStatus::Closed => WriteKind::Close,
    };
    write(&context, request.id, kind, request.seen).await
}

/// Deletes a conversation from AssistLoop for good. To end one, close it instead.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Delete {
    id: ConversationId,
}

pub(super) async fn delete(context: Context, _: Caller, Delete { id }: Delete) -> Result<Delivery> {
    write(&context, id, WriteKind::Delete, None).await
}

/// Adds a private note. It stays on this computer and never reaches the visitor.
#[derive(Deserialize, JsonSchema)]
pub(super) struct NewNote {
    id: ConversationId,
    text: String,
}

pub(super) async fn add_note(context: Context, caller: Caller, NewNote { id, text }: NewNote) -> Result<Note> {
    let author =
        Author { reviewer: Reviewer { name: caller.member, ..context.call(GetReviewer).await? }, now: Time::now() };
    context.write(move |tx| author.add_note(tx, &AddNote::plain(id, text))).await
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Tagged {
    tags: Vec<String>,
}

pub(super) async fn change_tags(context: Context, _: Caller, change: TagThread) -> Result<Tagged> {
    Ok(Tagged { tags: context.call(change).await? })
}
