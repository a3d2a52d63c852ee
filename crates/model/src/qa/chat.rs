//! A chat as its visitor sees it, and the four things that a visitor's client does: create, send, poll, answer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    Action, ActionResult, Conversation, ConversationId, Error, Message, MessageId, Origin, Result, Secret, Thread,
    operations,
};

/// Who is chatting. The default is an anonymous visitor.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Visitor {
    /// The website's own id for the visitor. Without one, a new visitor is made up.
    pub id: Option<String>,
    /// The identity token to send, if any.
    pub identity: Option<Identity>,
    /// Sent as claims of the token.
    pub name: Option<String>,
    pub email: Option<String>,
    /// Further claims. They replace the default ones, and `null` removes one.
    pub claims: Map<String, Value>,
}

/// An HS256 token minted from the agent's identity secret: a good one, or one that should be refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Identity {
    Valid,
    Expired,
    WronglySigned,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Chat {
    pub conversation: Conversation,
    /// Oldest first.
    pub messages: Vec<Message>,
    /// The actions answered from this computer. The server may never clear `action_required`.
    pub answered: Vec<Answered>,
    /// The messages after which the AI handed over to a human.
    pub handoffs: Vec<MessageId>,
    pub reply: Reply,
    /// When a client that shows the chat should poll next.
    pub poll_in_ms: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answered {
    pub message: MessageId,
    /// What was sent, while that is still known.
    pub result: Option<ActionResult>,
}

/// Whether the AI owes the visitor an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    NotDue,
    Due,
    Overdue,
}

impl Chat {
    /// Whether a visitor's client can write here at all.
    pub fn takes_visitor_calls(&self) -> bool {
        self.conversation.origin == Origin::PublicApi
    }

    pub fn answer_to(&self, message: MessageId) -> Option<&Answered> {
        self.answered.iter().find(|answered| answered.message == message)
    }

    /// The latest message that still waits for an action's result.
    pub fn pending_action(&self) -> Option<&Message> {
        self.messages.iter().rfind(|message| message.action_required && self.answer_to(message.id).is_none())
    }
}

/// What was delivered of a saved thread: no notes, and no unsent replies.
impl From<Thread> for Chat {
    fn from(thread: Thread) -> Self {
        let handed_over = thread.messages.iter().filter(|message| thread.handoffs.contains(&message.position));
        Self {
            handoffs: handed_over.map(|placed| placed.message.id).collect(),
            conversation: thread.summary.conversation,
            messages: thread.messages.into_iter().map(|placed| placed.message).collect(),
            answered: thread.answered_actions.into_iter().map(|message| Answered { message, result: None }).collect(),
            reply: Reply::NotDue,
            poll_in_ms: 0,
        }
    }
}

/// The action that a message asks or asked for. What the API does not say of it is left empty.
pub fn action_of(message: &Message) -> Option<Action> {
    let mut action = message.action.as_ref().map(Action::read).or(message.action_required.then(Action::default))?;
    if action.fields.is_empty() && action.slug.as_deref() == Some("collect_lead") {
        action.fields = vec!["name".into(), "email".into()];
    }
    Some(action)
}

/// The fields that the API itself lists for a message's action.
pub fn listed_fields(message: &Message) -> Vec<String> {
    message.action.as_ref().map(|action| Action::read(action).fields).unwrap_or_default()
}

/// A form's values as the API takes them: one object per field.
pub fn action_result(slug: String, action: &Action, fields: impl IntoIterator<Item = (String, Value)>) -> ActionResult {
    ActionResult {
        action: slug,
        result: fields.into_iter().map(|field| Map::from_iter([field])).collect(),
        agent_action_uuid: action.uuid.clone().filter(|uuid| uuid::Uuid::try_parse(uuid).is_ok()),
    }
}

/// Refuses a form with nothing in it, which would be a real lead that nobody can follow up. The API does not say which
/// fields are required, so one that is partly filled goes.
pub fn check_answer(action: &Action, result: &ActionResult) -> Result<()> {
    let is_blank =
        |value: &Value| value.is_null() || value.as_str().is_some_and(|text| crate::trim_content(text).is_empty());
    if !action.fields.is_empty() && result.result.iter().flat_map(Map::values).all(is_blank) {
        return Err(Error::invalid(format!("Fill in the form first: {}.", action.fields.join(", "))));
    }
    Ok(())
}

/// Creates a conversation as a visitor. It is a real one: a handoff in it alerts the team.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct StartChat {
    #[serde(default)]
    pub visitor: Visitor,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum ChatStart {
    Started {
        chat: Box<Chat>,
    },
    /// The visitor has an open conversation already. Unless it was `started_here`, it may be a real customer's.
    AlreadyOpen {
        conversation: ConversationId,
        started_here: bool,
    },
    /// The agent takes verified visitors only, and no token was sent.
    IdentityRequired,
    /// A token cannot be minted until the agent's identity secret is given.
    SecretNeeded,
}

/// Goes on with an existing conversation as its visitor.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ResumeChat {
    pub id: ConversationId,
    /// A person has agreed to write in a conversation that was not started here.
    #[serde(default)]
    pub confirmed: bool,
}

/// Whether a conversation was started by this desk's own visitor.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct IsOwnChat {
    pub id: ConversationId,
}

/// Sends a visitor's message in a chat that was started or resumed here. The reply comes by polling.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SendVisitorMessage {
    pub id: ConversationId,
    pub content: String,
}

/// Reads a chat's messages from the server.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct PollChat {
    pub id: ConversationId,
    /// While the AI owes a reply, keep polling for up to this long (60 at most).
    #[serde(default)]
    pub wait_seconds: u32,
}

/// Posts the result of the action that a message asked for. A submitted lead is a real lead.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct AnswerAction {
    pub id: ConversationId,
    pub message: MessageId,
    #[serde(flatten)]
    pub result: ActionResult,
}

/// Keeps the agent's identity secret in the keychain.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SetIdentitySecret {
    pub secret: Secret,
}

operations! {
    StartChat => ChatStart,
    ResumeChat => Chat,
    IsOwnChat => bool,
    SendVisitorMessage => Chat,
    PollChat => Chat,
    AnswerAction => Chat,
    SetIdentitySecret => (),
}
