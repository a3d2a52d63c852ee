//! The Inbox app's reads.

use ::apps::Caller;
use model::{
    ConversationId, GetStatus, GetThread, ListOutbox, Mode, Origin, OutboxItem, Result, Source, Status, ThreadMessage,
    ThreadSummary, Time, one_line,
    review::{GetLocalWork, GetQuality, GetReport, ListTags, Note, QualityReport, Report, TagUse, words::label},
    search::{Hit, ListThreads, Order},
    visitor_label,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Context,
    apps::paging::{Page, fitting, page},
};

const DEFAULT_ROWS: u32 = 20;
const DEFAULT_MESSAGES: u32 = 50;
const MAX_REPORT_DAYS: usize = 92;

#[derive(Serialize, JsonSchema)]
pub(super) struct Cached<T> {
    freshness: Freshness,
    #[serde(flatten)]
    content: T,
}

#[derive(Serialize, JsonSchema)]
struct Freshness {
    /// By the server's clock.
    now: Time,
    /// When the server last answered. Null: never.
    synced_at: Option<Time>,
    age_seconds: Option<u64>,
    /// Why the answer may be out of date or incomplete. Pass these on to the user.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Freshness {
    async fn of(context: &Context) -> Result<Self> {
        let sync = context.call(GetStatus).await?.sync;
        let warning = match (&context.workspace()?.info().source, &sync.behind, sync.synced_at) {
            (Source::Archive, ..) => Some("This workspace is an imported archive. It is never synced.".into()),
            (_, Some(trouble), _) => Some(format!("Syncing has failed since {}: {}", trouble.since, trouble.cause)),
            (_, _, None) => Some("The first sync has not finished. Ask again in a few seconds.".into()),
            _ => sync.loading.map(|loading| {
                format!("History is still loading: {} of {} conversations.", loading.done, loading.total)
            }),
        };
        let now = Time::now();
        Ok(Self {
            now: now.plus_seconds(sync.skew_seconds),
            synced_at: sync.synced_at,
            age_seconds: sync.synced_at.map(|at| now.since(at).as_secs()),
            warnings: warning.into_iter().collect(),
        })
    }
}

async fn cached<T>(context: &Context, content: T) -> Result<Cached<T>> {
    Ok(Cached { freshness: Freshness::of(context).await?, content })
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Row {
    id: ConversationId,
    visitor: String,
    email: Option<String>,
    /// Whether the name and email were checked. If not, the visitor may be anyone.
    verified: bool,
    origin: Origin,
    status: Status,
    response_mode: Mode,
    created_at: Time,
    last_activity: Time,
    message_count: u32,
    preview: String,
    /// How long it has needed a human.
    #[serde(skip_serializing_if = "Option::is_none")]
    waited_minutes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deleted_at: Option<Time>,
    /// Where the query's words are.
    #[serde(skip_serializing_if = "Option::is_none")]
    snippet: Option<String>,
    tags: Vec<String>,
}

impl Row {
    fn new(thread: ThreadSummary, tags: Vec<String>, now: Time) -> Self {
        let conversation = thread.conversation;
        Self {
            id: conversation.id,
            visitor: visitor_label(&conversation),
            email: conversation.chat_user.email.map(|email| one_line(&email, 254)),
            verified: conversation.chat_user.identity_verified,
            origin: short(conversation.origin),
            status: short(conversation.status),
            response_mode: short(conversation.response_mode),
            created_at: conversation.created_at,
            last_activity: thread.last_activity,
            message_count: thread.message_count,
            preview: thread.preview,
            waited_minutes: thread.waiting_since.map(|since| now.since(since).as_secs() / 60),
            deleted_at: thread.deleted_at,
            snippet: None,
            tags,
        }
    }
}

/// The server may send any word, of any length.
fn short<T: ToString + for<'a> From<&'a str>>(word: T) -> T {
    label(&word.to_string()).as_str().into()
}

/// Finds conversations, the latest activity first.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Search {
    /// Words, "a phrase", -word, a OR b, and filters: is:open|closed|ai|human|waiting, origin:email, from:jane,
    /// tag:billing, has:handoff|note, idle:>2d, after:7d, before:2026-09-01. Empty: all.
    #[serde(default)]
    query: String,
    /// The `next` of the page before.
    after: Option<String>,
    /// Default 20.
    #[schemars(range(min = 1, max = 50))]
    limit: Option<u32>,
}

/// Conversations that are waiting for a human, the longest wait first.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Handoffs {
    /// Only those that have waited this many minutes or more.
    #[serde(default)]
    min_minutes: u64,
    /// The `next` of the page before.
    after: Option<String>,
}

async fn rows(context: &Context, list: ListThreads) -> Result<Cached<Page<Row>>> {
    let (found, mut freshness) = (context.call(list).await?, Freshness::of(context).await?);
    freshness.warnings.extend(found.caveat().filter(|_| found.loading.is_none()).into_iter().chain(found.hints));
    let row = |hit: Hit| Row {
        snippet: hit.snippet.map(|snippet| snippet.fragments.into_iter().map(|fragment| fragment.text).collect()),
        ..Row::new(hit.thread, hit.tags, freshness.now)
    };
    Ok(Cached { content: Page { data: found.hits.into_iter().map(row).collect(), next: found.next }, freshness })
}

pub(super) async fn search(
    context: Context,
    _: Caller,
    Search { query, after, limit }: Search,
) -> Result<Cached<Page<Row>>> {
    rows(&context, ListThreads { query, after, limit: limit.or(Some(DEFAULT_ROWS)), ..ListThreads::default() }).await
}

pub(super) async fn handoffs(
    context: Context,
    _: Caller,
    Handoffs { min_minutes, after }: Handoffs,
) -> Result<Cached<Page<Row>>> {
    let list = ListThreads { query: "is:waiting".into(), order: Order::LongestWait, after, ..ListThreads::default() };
    let mut found = rows(&context, list).await?;
    if let Some(first_shorter) = found.content.data.iter().position(|row| row.waited_minutes < Some(min_minutes)) {
        found.content.data.truncate(first_shorter);
        found.content.next = None;
    }
    Ok(found)
}

/// One conversation with its latest messages.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Read {
    id: ConversationId,
    /// The `earlier` of the page before.
    before: Option<u32>,
    /// Default 50; fewer if they are long.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Transcript {
    #[serde(flatten)]
    conversation: Row,
    /// When its messages were last read from the server. Null: they are not saved yet.
    fetched_at: Option<Time>,
    /// Oldest first.
    messages: Vec<ThreadMessage>,
    /// Pass it as `before` for earlier messages. Null at the start.
    earlier: Option<u32>,
    note_count: usize,
    /// This desk's writes that the messages do not show yet.
    outbox: Vec<OutboxItem>,
}

pub(super) async fn conversation(
    context: Context,
    _: Caller,
    Read { id, before, limit }: Read,
) -> Result<Cached<Transcript>> {
    let thread = context.call(GetThread { id, before, limit: limit.or(Some(DEFAULT_MESSAGES)) }).await?;
    let (work, freshness) = (context.call(GetLocalWork { id }).await?, Freshness::of(&context).await?);
    let mut messages = fitting(thread.messages.into_iter().rev());
    messages.reverse();
    let content = Transcript {
        fetched_at: thread.summary.fetched_at,
        conversation: Row::new(thread.summary, work.tags, freshness.now),
        earlier: messages.first().map(|first| first.position).filter(|position| *position > 0),
        messages,
        note_count: work.notes.len(),
        outbox: thread.outbox,
    };
    Ok(Cached { freshness, content })
}

/// A conversation's private notes, oldest first.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Notes {
    id: ConversationId,
    /// The `next` of the page before.
    after: Option<String>,
}

pub(super) async fn notes(context: Context, _: Caller, Notes { id, after }: Notes) -> Result<Cached<Page<Note>>> {
    context.call(GetThread { id, before: None, limit: Some(1) }).await?;
    cached(&context, page(context.call(GetLocalWork { id }).await?.notes, after.as_deref())?).await
}

/// The tags in use, the commonest first.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Tags {
    /// The `next` of the page before.
    after: Option<String>,
}

pub(super) async fn tags(context: Context, _: Caller, Tags { after }: Tags) -> Result<Cached<Page<TagUse>>> {
    cached(&context, page(context.call(ListTags).await?, after.as_deref())?).await
}

/// Writes that have not been sent, oldest first. Only a person can retry or discard them, in Loopdesk.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Outbox {
    /// The `next` of the page before.
    after: Option<String>,
}

pub(super) async fn outbox(context: Context, _: Caller, Outbox { after }: Outbox) -> Result<Cached<Page<OutboxItem>>> {
    cached(&context, page(context.call(ListOutbox).await?, after.as_deref())?).await
}

pub(super) async fn report(context: Context, _: Caller, request: GetReport) -> Result<Cached<Report>> {
    let mut report = cached(&context, context.call(request).await?).await?;
    report.content.origins.iter_mut().for_each(|volume| volume.origin = short(volume.origin.clone()));
    let left_out = report.content.days.len().saturating_sub(MAX_REPORT_DAYS);
    if report.content.days.drain(..left_out).count() > 0 {
        let warning = format!("`days` leaves out the first {left_out}; the totals do not. Use before: to see them.");
        report.freshness.warnings.push(warning);
    }
    Ok(report)
}

pub(super) async fn quality(context: Context, _: Caller, request: GetQuality) -> Result<Cached<QualityReport>> {
    cached(&context, context.call(request).await?).await
}
