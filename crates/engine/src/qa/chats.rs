//! The preview's chats.
//!
//! Invariant: nothing is written in a conversation that was not started here, until a person has agreed to that.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use model::{
    ApiError, ApiErrorKind, ConversationId, Error, ErrorKind, RefreshThread, Result, Time, check_content,
    qa::{
        AnswerAction, Chat, ChatStart, Identity, IsOwnChat, ListChatRequests, PollChat, Reply, RequestRecord,
        ResumeChat, SendVisitorMessage, StartChat, action_of, check_answer,
    },
};
use parking_lot::Mutex;
use tokio::{sync::OwnedMutexGuard, time::Instant};
use visitor::{Line, Session, Timeline};

use super::secret;
use crate::{Context, Handle, Workspace};

/// Older ones are read from the server again when they are next used.
const MOST_SESSIONS: usize = 32;
const LONGEST_WAIT_SECONDS: u32 = 60;

#[derive(Default)]
struct Chats {
    open: VecDeque<OpenChat>,
    last_start: Timeline,
    /// Conversations from elsewhere that a person chose to go on with.
    confirmed: Vec<ConversationId>,
}

struct OpenChat {
    id: ConversationId,
    session: Arc<tokio::sync::Mutex<Session>>,
    timeline: Timeline,
}

impl Chats {
    fn of(workspace: &Workspace) -> Arc<Mutex<Self>> {
        workspace.state()
    }

    fn find(&self, id: ConversationId) -> Option<&OpenChat> {
        self.open.iter().find(|chat| chat.id == id)
    }

    fn keep(&mut self, session: Session) -> Arc<tokio::sync::Mutex<Session>> {
        let (id, timeline) = (session.conversation().id, session.line.timeline().clone());
        if let Some(kept) = self.find(id) {
            return kept.session.clone();
        }
        let session = Arc::new(tokio::sync::Mutex::new(session));
        self.open.truncate(MOST_SESSIONS - 1);
        self.open.push_front(OpenChat { id, session: session.clone(), timeline });
        session
    }
}

pub(super) async fn session(workspace: &Workspace, id: ConversationId) -> Result<OwnedMutexGuard<Session>> {
    let (chats, client) = (Chats::of(workspace), workspace.client().await?);
    let kept = chats.lock().find(id).map(|chat| chat.session.clone());
    let session = match kept {
        Some(session) => session,
        None => {
            let answered = workspace.read(move |db| db.actions_answered_in(id)).await?;
            let session = Session::resume(Line::attended(&client), id, answered).await.map_err(explain)?;
            chats.lock().keep(session)
        }
    };
    let mut session = session.lock_owned().await;
    session.line.switch_to(&client);
    Ok(session)
}

async fn writable_session(context: &Context, id: ConversationId) -> Result<OwnedMutexGuard<Session>> {
    let workspace = context.workspace()?;
    let confirmed = Chats::of(&workspace).lock().confirmed.contains(&id);
    if !confirmed && !context.call(IsOwnChat { id }).await? {
        return Err(Error::invalid(
            "This conversation was not started here, so it may be a real customer's. Start a new chat instead.",
        ));
    }
    session(&workspace, id).await
}

/// Has the inbox show a change at once. Failing that, the sync finds it a little later.
async fn show_in_inbox(context: &Context, session: &Session) -> Chat {
    let _ = context.call(RefreshThread { id: session.conversation().id }).await;
    session.chat()
}

/// Says what a refusal means for the visitor, and what to do.
fn explain(error: ApiError) -> Error {
    let advice = match &error.kind {
        ApiErrorKind::ConversationClosed => "This chat is closed. Start a new one, or reopen it in the inbox.",
        ApiErrorKind::CreditsSpent => {
            "The organization's message credits are used up, so the AI takes no more messages. \
             A chat that a person has taken over still works."
        }
        ApiErrorKind::AgentUnavailable => {
            "The agent is disabled, so visitors cannot chat. Enable it in the AssistLoop dashboard."
        }
        ApiErrorKind::RateLimited { .. } => "The key's requests for this minute are used up. Try again shortly.",
        _ => return error.into(),
    };
    Error { message: advice.into(), ..error.into() }
}

fn explain_write(error: ApiError) -> Error {
    match error.may_have_arrived() {
        true => {
            let message = format!("{error} It may still have arrived: look at the chat before you send it again.");
            Error { message, ..error.into() }
        }
        false => explain(error),
    }
}

impl Handle for StartChat {
    async fn handle(self, context: &Context) -> Result<ChatStart> {
        let workspace = context.workspace()?;
        let (chats, line) = (Chats::of(&workspace), Line::attended(&workspace.client().await?));
        chats.lock().last_start = line.timeline().clone();
        let secret = match self.visitor.identity {
            None | Some(Identity::WronglySigned) => None,
            Some(_) => match secret::of(&workspace).await? {
                None => return Ok(ChatStart::SecretNeeded),
                secret => secret,
            },
        };
        let visitor = visitor::introduce(&self.visitor, secret.as_ref(), line.client())?;
        let mut session = match Session::create(line, &visitor).await {
            Ok(session) => session,
            Err(error) => return refused_start(context, error, self.visitor.identity).await,
        };
        let conversation = session.conversation().clone();
        let id = conversation.id;
        workspace
            .write(move |tx| {
                tx.add_own_chat(id)?;
                if tx.summary(id)?.is_none() {
                    tx.put_conversation(&conversation, Time::now())?;
                }
                Ok(())
            })
            .await?;
        // The chat exists either way, and its next poll brings the greeting.
        let _ = session.poll().await;
        let chat = Box::new(show_in_inbox(context, &session).await);
        chats.lock().keep(session);
        Ok(ChatStart::Started { chat })
    }
}

async fn refused_start(context: &Context, error: ApiError, identity: Option<Identity>) -> Result<ChatStart> {
    let about_identity = match &error.kind {
        ApiErrorKind::Validation(fields) => fields.iter().any(|field| field == "identity_token"),
        ApiErrorKind::Refused(code) => code.as_deref().is_some_and(|code| code.contains("identity")),
        _ => false,
    };
    match error.kind {
        ApiErrorKind::Conflict(Some(id)) => {
            Ok(ChatStart::AlreadyOpen { conversation: id, started_here: context.call(IsOwnChat { id }).await? })
        }
        _ if about_identity && identity.is_none() => Ok(ChatStart::IdentityRequired),
        _ if about_identity && identity == Some(Identity::Valid) => {
            let message = format!("{error} Check the identity secret and the claims.");
            Err(Error { kind: ErrorKind::Failed, message, request_id: error.request_id })
        }
        _ => Err(explain(error)),
    }
}

impl Handle for IsOwnChat {
    async fn handle(self, context: &Context) -> Result<bool> {
        context.read(move |db| db.is_own_chat(self.id)).await
    }
}

impl Handle for ResumeChat {
    async fn handle(self, context: &Context) -> Result<Chat> {
        if self.confirmed {
            Chats::of(&context.workspace()?).lock().confirmed.push(self.id);
        }
        let chat = writable_session(context, self.id).await?.chat();
        match chat.takes_visitor_calls() {
            true => Ok(chat),
            false => Err(Error::invalid("Only a conversation made through the public API takes a visitor's message.")),
        }
    }
}

impl Handle for SendVisitorMessage {
    async fn handle(self, context: &Context) -> Result<Chat> {
        let content = check_content(&self.content).map_err(Error::invalid)?;
        let mut session = writable_session(context, self.id).await?;
        session.send(content).await.map_err(explain_write)?;
        Ok(show_in_inbox(context, &session).await)
    }
}

impl Handle for AnswerAction {
    async fn handle(self, context: &Context) -> Result<Chat> {
        let Self { id, message, result } = self;
        let mut session = writable_session(context, id).await?;
        let chat = session.chat();
        if chat.answer_to(message).is_some() {
            return Err(Error::invalid("This action has been answered already."));
        }
        if let Some(action) = chat.messages.iter().find(|asking| asking.id == message).and_then(action_of) {
            check_answer(&action, &result)?;
        }
        session.answer(message, result).await.map_err(explain_write)?;
        context.write(move |tx| tx.mark_action_answered(id, message)).await?;
        Ok(show_in_inbox(context, &session).await)
    }
}

impl Handle for PollChat {
    async fn handle(self, context: &Context) -> Result<Chat> {
        let (workspace, id) = (context.workspace()?, self.id);
        let deadline = Instant::now() + Duration::from_secs(self.wait_seconds.min(LONGEST_WAIT_SECONDS).into());
        loop {
            let cached = workspace.read(move |db| db.summary(id)).await?.map(|summary| summary.conversation);
            let mut session = session(&workspace, id).await?;
            let known = session.conversation();
            let stale =
                cached.is_some_and(|it| (&it.status, &it.response_mode) != (&known.status, &known.response_mode));
            let changed = session.refresh(stale).await.map_err(explain)?;
            let chat = if changed { show_in_inbox(context, &session).await } else { session.chat() };
            drop(session);
            let next = Instant::now() + Duration::from_millis(chat.poll_in_ms.into());
            if chat.reply != Reply::Due || next > deadline {
                return Ok(chat);
            }
            tokio::time::sleep_until(next).await;
        }
    }
}

impl Handle for ListChatRequests {
    async fn handle(self, context: &Context) -> Result<Vec<RequestRecord>> {
        let chats = Chats::of(&context.workspace()?);
        let chats = chats.lock();
        Ok(match self.id {
            Some(id) => chats.find(id).map(|chat| chat.timeline.records()).unwrap_or_default(),
            None => chats.last_start.records(),
        })
    }
}
