//! The four things that a visitor's client does: create, send, poll and answer an action.

use ::apps::Caller;
use model::{
    ConversationId, Error, Message, Mode, Result, Status,
    qa::{self, AnswerAction, ChatStart, Identity, PollChat, Reply, SendVisitorMessage, StartChat},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Context, apps::paging::fitting};

#[derive(Serialize, JsonSchema)]
pub(super) struct Chat {
    id: ConversationId,
    status: Status,
    response_mode: Mode,
    /// While it is `due`, poll again.
    reply: Reply,
    /// The message that waits for an action's result.
    pending_action: Option<Message>,
    /// The latest that fit, oldest first.
    messages: Vec<Message>,
    message_count: usize,
}

impl Chat {
    fn after(seen: usize, chat: qa::Chat) -> Self {
        let (pending_action, message_count) = (chat.pending_action().cloned(), chat.messages.len());
        let mut messages = fitting(chat.messages.into_iter().skip(seen).rev());
        messages.reverse();
        let model::Conversation { id, status, response_mode, .. } = chat.conversation;
        Self { id, status, response_mode, reply: chat.reply, pending_action, messages, message_count }
    }
}

/// Starts a conversation as a new test visitor.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Create {
    /// Sends an identity token, good or bad. Without one the visitor is anonymous.
    identity: Option<Identity>,
    /// A claim of that token.
    name: Option<String>,
    /// A claim of that token.
    email: Option<String>,
}

pub(super) async fn create(context: Context, _: Caller, Create { identity, name, email }: Create) -> Result<Chat> {
    let visitor = qa::Visitor { identity, name, email, ..qa::Visitor::default() };
    match context.call(StartChat { visitor }).await? {
        ChatStart::Started { chat } => Ok(Chat::after(0, *chat)),
        ChatStart::AlreadyOpen { conversation, .. } => {
            Err(Error::failed(format!("This visitor has an open conversation: {conversation}.")))
        }
        ChatStart::IdentityRequired => {
            Err(Error::invalid("This agent takes verified visitors only. Send \"identity\": \"valid\"."))
        }
        ChatStart::SecretNeeded => {
            Err(Error::failed("No token can be made until the user gives Loopdesk the agent's identity secret."))
        }
    }
}

pub(super) async fn send(context: Context, _: Caller, message: SendVisitorMessage) -> Result<Chat> {
    Ok(Chat::after(0, context.call(message).await?))
}

/// Reads a chat's messages from the server, waiting for the AI's reply if it owes one.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Poll {
    id: ConversationId,
    /// How long to wait for it. Default 20.
    #[schemars(range(max = 45))]
    wait_seconds: Option<u32>,
    /// Leaves out the first so many messages: the `message_count` you have read.
    #[serde(default)]
    seen: usize,
}

pub(super) async fn poll(context: Context, _: Caller, Poll { id, wait_seconds, seen }: Poll) -> Result<Chat> {
    Ok(Chat::after(seen, context.call(PollChat { id, wait_seconds: wait_seconds.unwrap_or(20) }).await?))
}

pub(super) async fn answer(context: Context, _: Caller, result: AnswerAction) -> Result<Chat> {
    Ok(Chat::after(0, context.call(result).await?))
}
