//! `doctor --probe`: tries out, on the user's own account, what the API's reference leaves open.
//!
//! Invariant: it writes only to one test thread of its own, and removes that thread however the probe ends.

use std::{sync::Arc, time::Duration};

use assistloop::{
    Action, ActionResult, ApiError, ApiErrorKind, Call, Client, Exchange, ListFilter, NewConversation, Paging,
    Priority, Update,
};
use model::{
    Conversation, ConversationId, Error, MAX_CONTENT_CHARS, Message, Mode, Origin, Result, Role, Status,
    TEST_VISITOR_PREFIX,
    upkeep::{Finding, Probe},
};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::{Context, Handle, Job};

const QUESTION: &str = "I'd like a demo. Can you take my name and email?";
const WAIT_FOR_ANSWER_SECONDS: u32 = 20;
/// Times have whole seconds.
const NEXT_SECOND: Duration = Duration::from_millis(1100);
const POINTS: u64 = 11;

/// The latest response, before the client read it.
#[derive(Default, Clone)]
struct Raw {
    limit: Option<String>,
    body: Value,
}

struct Prober {
    client: Client,
    raw: Arc<Mutex<Raw>>,
    job: Job,
    findings: Vec<Finding>,
}

impl Handle for Probe {
    async fn handle(self, context: &Context) -> Result<Vec<Finding>> {
        let raw = Arc::new(Mutex::new(Raw::default()));
        let seen = raw.clone();
        let client = context.workspace()?.client().await?.observed(move |exchange: &Exchange<'_>| {
            if let Ok(response) = exchange.response {
                let limit = response.headers().get("x-ratelimit-limit").and_then(|limit| limit.to_str().ok());
                let body = serde_json::from_slice(response.body()).unwrap_or_default();
                *seen.lock() = Raw { limit: limit.map(String::from), body };
            }
        });
        let job = context.job::<Self>();
        let mut prober = Prober { client, raw, job: job.clone(), findings: Vec::new() };
        let chat_user_id = Some(format!("{TEST_VISITOR_PREFIX}probe-{}", uuid::Uuid::new_v4().simple()));
        let id = prober.call(Call::create(&NewConversation { chat_user_id, identity_token: None })).await?.id;
        let probed = job.token().run_until_cancelled(prober.run(id, self.submit_action)).await;
        let removed = prober.remove(id).await;
        probed.unwrap_or_else(|| Err(Error::cancelled())).and(removed).map(|()| prober.findings)
    }
}

impl Prober {
    async fn call<T>(&self, call: Call<T>) -> Result<T, ApiError> {
        self.client.call(&call, Priority::Urgent).await
    }

    fn found(&mut self, point: &str, assumption: &str, holds: Option<bool>, seen: impl Into<String>) {
        self.findings.push(Finding { point: point.into(), assumption: assumption.into(), holds, seen: seen.into() });
        self.job.progress_with_estimate(self.findings.len() as u64, Some(POINTS), None);
    }

    async fn run(&mut self, id: ConversationId, submit_action: bool) -> Result<()> {
        self.lists().await?;
        let asked = self.action(id).await?;
        self.clearing(id, asked.filter(|_| submit_action)).await?;
        self.content(id).await?;
        self.closed_reply(id).await
    }

    async fn lists(&mut self) -> Result<()> {
        let rows: Vec<Conversation> =
            self.call(Call::list(&ListFilter::default(), Paging::FIRST)).await?.readable().cloned().collect();
        let Raw { limit, body } = self.raw.lock().clone();
        let seen =
            limit.as_ref().map_or("No X-RateLimit-Limit header.".into(), |limit| format!("The Read limit is {limit}."));
        self.found("rate_headers", "Responses carry rate-limit headers", Some(limit.is_some()), seen);

        let by_creation = rows.is_sorted_by(|a, b| a.created_at >= b.created_at);
        let by_update = rows.is_sorted_by(|a, b| a.updated_at >= b.updated_at);
        let (holds, seen) = match (by_creation, by_update) {
            (true, true) => (None, "The first page fits both orders."),
            (true, false) => (Some(true), "The first page is in order of created_at only."),
            (false, true) => (Some(false), "The first page is in order of updated_at."),
            (false, false) => (Some(false), "The first page is in order of neither time."),
        };
        self.found("list_by_created_at", "The list is ordered by created_at", holds, seen);

        let link = body["links"]["first"].as_str().map(|link| link.split_once('?').unwrap_or_default().1);
        let seen = link.map_or("There are no links.".into(), |query| format!("The first link's query is {query}."));
        self.found(
            "links_drop_query",
            "Page links drop the query",
            link.map(|query| !query.contains("per_page")),
            seen,
        );

        let whole = rows.iter().all(|row| row.created_at.micros() % 1_000_000 == 0);
        let seen = format!("For example {}.", body["data"][0]["created_at"].as_str().unwrap_or("none"));
        self.found("whole_seconds", "Times are whole seconds", Some(whole), seen);

        let mut novelties: Vec<_> = rows.iter().flat_map(novelties).collect();
        novelties.sort();
        novelties.dedup();
        let seen = if novelties.is_empty() {
            "Nothing new on the first page.".into()
        } else {
            format!("New: {}.", novelties.join(", "))
        };
        self.found(
            "only_documented_fields",
            "Threads have only documented fields and values",
            Some(novelties.is_empty()),
            seen,
        );
        Ok(())
    }

    /// Asks the one question that reaches the AI, and gives its message that asks for an action.
    async fn action(&mut self, id: ConversationId) -> Result<Option<Message>> {
        let asked = match self.call(Call::send(id, QUESTION)).await {
            Err(error) if error.kind == ApiErrorKind::CreditsSpent => None,
            sent => self.wait_for_action(id, sent?).await?,
        };
        let shape = asked.as_ref().map(|message| message.action.clone().unwrap_or_default());
        let seen = match &shape {
            None => "The agent asked for no action.".into(),
            Some(Value::Object(fields)) => {
                format!("An object with {}.", Vec::from_iter(fields.keys().cloned()).join(", "))
            }
            Some(Value::String(_)) => "A string.".into(),
            Some(Value::Null) => "It is null.".into(),
            Some(_) => "Neither a string nor an object.".into(),
        };
        let holds = shape.map(|shape| Action::read(&shape).slug.is_some());
        self.found("action_has_slug", "A message's action names its slug", holds, seen);
        Ok(asked)
    }

    async fn wait_for_action(&self, id: ConversationId, question: Message) -> Result<Option<Message>> {
        let mut answered_for = 0;
        for _ in 0..WAIT_FOR_ANSWER_SECONDS {
            tokio::time::sleep(Duration::from_secs(1)).await;
            let messages = self.messages(id).await?;
            answered_for +=
                u32::from(messages.last().is_some_and(|last| last.id != question.id && last.role == Role::Assistant));
            let asking = messages.into_iter().find(|message| message.action_required);
            if asking.is_some() || answered_for > 3 {
                return Ok(asking);
            }
        }
        Ok(None)
    }

    async fn messages(&self, id: ConversationId) -> Result<Vec<Message>> {
        Ok(self.call(Call::messages(id, Paging::FIRST)).await?.readable().cloned().collect())
    }

    async fn clearing(&mut self, id: ConversationId, asked: Option<Message>) -> Result<()> {
        let (holds, seen) = match asked {
            None => {
                (None, "No action was answered. That takes --submit-action, and an agent that asks for one.".into())
            }
            Some(asked) => match self.call(Call::action_result(id, asked.id, &made_up_result(&asked))).await {
                Err(error) if !error.is_passing() => (None, format!("The result was refused: {error}")),
                submitted => {
                    submitted?;
                    tokio::time::sleep(NEXT_SECOND).await;
                    let pending = self
                        .messages(id)
                        .await?
                        .iter()
                        .any(|message| message.id == asked.id && message.action_required);
                    (Some(!pending), format!("It was {pending} a second after the result."))
                }
            },
        };
        self.found("action_clears", "action_required clears once answered", holds, seen);
        Ok(())
    }

    /// In `human` mode, so that no message reaches the AI and no change of mode moves `updated_at`.
    async fn content(&mut self, id: ConversationId) -> Result<()> {
        let before =
            self.call(Call::update(id, &Update { response_mode: Some(Mode::Human), status: None })).await?.updated_at;
        tokio::time::sleep(NEXT_SECOND).await;
        let padded = self.call(Call::send(id, "\u{feff}\u{a0} probe \u{200b}")).await?;
        let moved = self.call(Call::get(id)).await?.updated_at != before;
        let seen =
            if moved { "It moved with a visitor's message." } else { "It stayed put after a visitor's message." };
        self.found("updated_at_moves", "A message moves updated_at", Some(moved), seen);
        let seen = format!("Padded text came back as \"{}\".", padded.text().escape_default());
        self.found(
            "content_trimmed",
            "Content is trimmed, of invisible characters too",
            Some(padded.text() == "probe"),
            seen,
        );

        let accepted = self.accepts(Call::send(id, &"🌲".repeat(MAX_CONTENT_CHARS))).await?;
        let seen = format!("10,000 four-byte characters were {}.", verdict(accepted));
        self.found("limit_counts_code_points", "The length limit counts code points", Some(accepted), seen);
        Ok(())
    }

    async fn closed_reply(&mut self, id: ConversationId) -> Result<()> {
        self.call(close(id)).await?;
        let accepted = self.accepts(Call::reply(id, "probe")).await?;
        let seen = format!("The reply was {}.", verdict(accepted));
        self.found("closed_accepts_replies", "A closed thread accepts a human reply", Some(accepted), seen);
        Ok(())
    }

    async fn accepts(&self, call: Call<Message>) -> Result<bool> {
        match self.call(call).await {
            Err(ApiError { kind: ApiErrorKind::Validation(_) | ApiErrorKind::ConversationClosed, .. }) => Ok(false),
            sent => Ok(sent.map(|_| true)?),
        }
    }

    /// A key that cannot delete closes the thread instead.
    async fn remove(&self, id: ConversationId) -> Result<()> {
        if self.call(Call::delete(id)).await.is_ok() {
            return Ok(());
        }
        self.call(close(id)).await.map(drop).map_err(|error| {
            let error = Error::from(error);
            Error { message: format!("The probe's test thread {id} is still open. {error}"), ..error }
        })
    }
}

fn close(id: ConversationId) -> Call<Conversation> {
    Call::update(id, &Update { status: Some(Status::Closed), response_mode: None })
}

fn verdict(accepted: bool) -> &'static str {
    if accepted { "accepted" } else { "refused" }
}

fn novelties(thread: &Conversation) -> Vec<String> {
    let fields = thread.extra.keys().chain(thread.chat_user.extra.keys()).map(|field| format!("the field {field}"));
    let values = [
        matches!(thread.origin, Origin::Other(_)).then(|| format!("the origin {}", thread.origin.as_str())),
        matches!(thread.status, Status::Other(_)).then(|| format!("the status {}", thread.status.as_str())),
        matches!(thread.response_mode, Mode::Other(_)).then(|| format!("the mode {}", thread.response_mode.as_str())),
    ];
    fields.chain(values.into_iter().flatten()).collect()
}

fn made_up_result(asked: &Message) -> ActionResult {
    let Action { slug, uuid, .. } = Action::read(asked.action.as_ref().unwrap_or(&Value::Null));
    let fields = [json!({ "name": "Loopdesk probe" }), json!({ "email": "probe@example.com" })];
    ActionResult {
        action: slug.unwrap_or_else(|| "collect_lead".into()),
        result: fields.iter().filter_map(Value::as_object).cloned().collect(),
        agent_action_uuid: uuid,
    }
}
