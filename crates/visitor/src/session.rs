//! One visitor's conversation: create, send, poll and action-result, and the operator's writes that a test needs.
//!
//! Invariants: messages keep the server's order; and a message whose answer was lost is looked for, never sent again.

use std::time::Duration;

use assistloop::{
    ActionResult, ApiError, ApiErrorKind, Call, Conversation, ConversationId, Message, MessageId, Mode,
    NewConversation, Paging, Priority, Role, Status, Update, trim_content,
};
use model::qa::{Answered, Chat, Reply};
use tokio::time::Instant;

use crate::Line;

/// After this long, a widget stops saying that the agent is typing.
const OVERDUE: Duration = Duration::from_secs(60);
/// How long after a reply a further message, or a handoff, is likely.
const AFTERMATH: Duration = Duration::from_secs(6);

/// Where a turn begins among the messages.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Mark {
    At(MessageId),
    Position(usize),
}

pub struct Session {
    pub line: Line,
    conversation: Conversation,
    /// As last polled.
    messages: Vec<Message>,
    /// Ours that no poll has shown yet.
    unlisted: Vec<Message>,
    answered: Vec<Answered>,
    handoffs: Vec<MessageId>,
    /// What the visitor last did, and when.
    asked: Option<(Mark, Instant)>,
    active: Instant,
    state_read: Instant,
}

impl Session {
    pub async fn create(mut line: Line, visitor: &NewConversation) -> Result<Self, ApiError> {
        let conversation = line.call(&Call::create(visitor)).await?;
        Ok(Self::new(line, conversation))
    }

    pub async fn resume(mut line: Line, id: ConversationId, answered: Vec<MessageId>) -> Result<Self, ApiError> {
        let conversation = line.call(&Call::get(id)).await?;
        let answered = answered.into_iter().map(|message| Answered { message, result: None }).collect();
        let mut session = Self { answered, ..Self::new(line, conversation) };
        session.poll().await?;
        if let Some(last) = session.messages.last().filter(|last| last.role == Role::Visitor) {
            let now = session.line.client().clock().now().plus_seconds(session.line.client().skew_seconds());
            let asked = Instant::now().checked_sub(now.since(last.created_at).min(OVERDUE));
            session.asked = asked.map(|at| (Mark::At(last.id), at));
        }
        Ok(session)
    }

    fn new(line: Line, conversation: Conversation) -> Self {
        let (messages, unlisted, answered, handoffs, asked) = Default::default();
        let now = Instant::now();
        Self { line, conversation, messages, unlisted, answered, handoffs, asked, active: now, state_read: now }
    }

    pub fn conversation(&self) -> &Conversation {
        &self.conversation
    }

    pub fn chat(&self) -> Chat {
        Chat {
            conversation: self.conversation.clone(),
            messages: self.messages.iter().chain(&self.unlisted).cloned().collect(),
            answered: self.answered.clone(),
            handoffs: self.handoffs.clone(),
            reply: self.reply(),
            poll_in_ms: crate::milliseconds(self.poll_gap()),
        }
    }

    pub(crate) fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// The polled messages from `mark` on.
    pub(crate) fn since(&self, mark: Mark) -> &[Message] {
        let start = match mark {
            Mark::At(id) => self.messages.iter().rposition(|message| message.id == id),
            Mark::Position(position) => Some(position),
        };
        start.and_then(|start| self.messages.get(start..)).unwrap_or_default()
    }

    /// Where the next message will be.
    pub(crate) fn end(&self) -> Mark {
        Mark::Position(self.messages.len() + self.unlisted.len())
    }

    /// Whether a poll has shown everything that we sent, and what was there before it.
    pub(crate) fn is_polled(&self) -> bool {
        !self.messages.is_empty() && self.unlisted.is_empty()
    }

    pub(crate) fn is_with_ai(&self) -> bool {
        self.conversation.is_open() && self.conversation.response_mode != Mode::Human
    }

    fn reply(&self) -> Reply {
        let unanswered = |(mark, _): &(Mark, _)| self.since(*mark).iter().all(|message| message.role == Role::Visitor);
        match self.asked.filter(|_| self.is_with_ai()).filter(unanswered) {
            None => Reply::NotDue,
            Some((_, at)) if at.elapsed() < OVERDUE => Reply::Due,
            Some(_) => Reply::Overdue,
        }
    }

    /// Often while a reply is due, then less and less as the chat goes quiet.
    fn poll_gap(&self) -> Duration {
        let quiet = self.active.elapsed();
        match self.reply() {
            Reply::Due => (quiet / 4).clamp(Duration::from_millis(200), Duration::from_millis(1500)),
            _ if !self.conversation.is_open() => Duration::from_secs(15),
            _ if quiet < AFTERMATH => Duration::from_millis(800),
            _ => (quiet / 20).clamp(Duration::from_secs(2), Duration::from_secs(15)),
        }
    }

    /// Reads the messages from the last known page on, and says whether there are new ones.
    pub async fn poll(&mut self) -> Result<bool, ApiError> {
        let known = self.messages.len();
        let mut next = Some(Paging::holding(known.saturating_sub(1) as u32, assistloop::MAX_PER_PAGE));
        let mut rows: Vec<Message> = Vec::new();
        while let Some(paging) = next {
            let page = self.line.call(&Call::messages(self.conversation.id, paging)).await?;
            next = page.next().filter(|next| next.page > paging.page);
            rows.extend(page.rows.into_iter().flatten());
        }
        let overlap = rows.first().and_then(|first| self.messages.iter().rposition(|known| known.id == first.id));
        self.messages.truncate(overlap.unwrap_or(known));
        self.unlisted.retain(|own| rows.iter().all(|row| row.id != own.id));
        self.messages.append(&mut rows);
        let grew = self.messages.len() > known;
        if grew {
            self.active = Instant::now();
        }
        Ok(grew)
    }

    /// Reads the status and the mode, which no poll tells.
    pub async fn read_state(&mut self) -> Result<(), ApiError> {
        let conversation = self.line.call(&Call::get(self.conversation.id)).await?;
        let to_human = conversation.response_mode == Mode::Human && self.conversation.response_mode != Mode::Human;
        let last = self.messages.last().filter(|last| to_human && last.role != Role::Human);
        self.handoffs.extend(last.map(|last| last.id));
        (self.conversation, self.state_read) = (conversation, Instant::now());
        Ok(())
    }

    /// A widget's poll: the messages, and the state whenever it may have changed. Says whether either did.
    pub async fn refresh(&mut self, state_is_stale: bool) -> Result<bool, ApiError> {
        let usual = std::mem::replace(&mut self.line.priority, Priority::Attended);
        let before = self.conversation.clone();
        let outcome = async {
            let grew = self.poll().await?;
            let answered = grew && self.messages.last().is_some_and(|last| last.role != Role::Visitor);
            if answered || state_is_stale || self.state_read.elapsed() >= AFTERMATH.max(self.poll_gap() * 4) {
                self.read_state().await?;
            }
            Ok(grew || self.conversation != before)
        }
        .await;
        self.line.priority = usual;
        outcome
    }

    pub async fn send(&mut self, content: &str) -> Result<Message, ApiError> {
        let message = self.post(Call::send(self.conversation.id, content), Role::Visitor, content).await?;
        self.asked = Some((Mark::At(message.id), Instant::now()));
        Ok(message)
    }

    pub(crate) async fn reply_as_operator(&mut self, content: &str) -> Result<Message, ApiError> {
        let message = self.post(Call::reply(self.conversation.id, content), Role::Human, content).await?;
        self.conversation.response_mode = Mode::Human;
        Ok(message)
    }

    async fn post(&mut self, call: Call<Message>, role: Role, content: &str) -> Result<Message, ApiError> {
        let outcome = self.line.call(&call).await;
        self.active = Instant::now();
        match outcome {
            Ok(message) => {
                self.unlisted.push(message.clone());
                Ok(message)
            }
            Err(error) if error.may_have_arrived() => {
                let (polled, earlier) = (self.messages.len(), self.unlisted.clone());
                self.poll().await.map_err(|_| error.clone())?;
                let is_it = |message: &&Message| {
                    message.role == role
                        && trim_content(message.text()) == trim_content(content)
                        && earlier.iter().all(|own| own.id != message.id)
                };
                self.messages.iter().skip(polled).find(is_it).cloned().ok_or(error)
            }
            Err(error) => Err(self.learn_from(error)),
        }
    }

    pub async fn answer(&mut self, message: MessageId, result: ActionResult) -> Result<(), ApiError> {
        let mark = self.end();
        let outcome = self.line.call(&Call::action_result(self.conversation.id, message, &result)).await;
        outcome.map_err(|error| self.learn_from(error))?;
        self.answered.push(Answered { message, result: Some(result) });
        (self.asked, self.active) = (Some((mark, Instant::now())), Instant::now());
        Ok(())
    }

    pub(crate) async fn update(&mut self, update: &Update) -> Result<(), ApiError> {
        self.conversation = self.line.call(&Call::update(self.conversation.id, update)).await?;
        Ok(())
    }

    pub(crate) async fn delete(&mut self) -> Result<(), ApiError> {
        self.line.call(&Call::delete(self.conversation.id)).await?;
        self.conversation.status = Status::Closed;
        Ok(())
    }

    fn learn_from(&mut self, error: ApiError) -> ApiError {
        if error.kind == ApiErrorKind::ConversationClosed {
            self.conversation.status = Status::Closed;
        }
        error
    }
}
