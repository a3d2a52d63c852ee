//! Syncing once or until stopped, and reading what is saved.

use model::{ConversationId, GetStatus, GetThread, Role, SyncAll, Thread, review::words::label, visitor_label};

use crate::{DONE, Outcome, Session, terminal, watch::watch};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Fetch until the cache matches the server, and send what is queued
    Sync {
        /// Also read again closed threads that show no sign of change
        #[arg(long)]
        full: bool,
    },
    /// Sync until stopped, printing each handoff
    Watch {
        /// Watch every workspace
        #[arg(long)]
        all: bool,
    },
    /// Print one saved thread
    Show { id: ConversationId },
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Sync { full } => {
                let synced = session.call_with_progress("Syncing", SyncAll { full }).await?;
                session.print(&synced, || {
                    format!("{} conversations are saved; {} were read.", synced.conversations, synced.fetched)
                })?;
                let outbox = session.call(GetStatus).await?.outbox;
                if let left @ 1.. = outbox.total() {
                    terminal::tell(&format!("Writes not sent: {left}. See `loopdesk outbox`."));
                }
            }
            Self::Watch { all } => watch(session, all).await?,
            Self::Show { id } => {
                let thread = session.call(GetThread::whole(id)).await?;
                session.print(&thread, || transcript(&thread))?;
            }
        }
        DONE
    }
}

fn transcript(thread: &Thread) -> String {
    let summary = &thread.summary;
    let conversation = &summary.conversation;
    let visitor = visitor_label(conversation);
    let verified = if conversation.chat_user.identity_verified { "verified" } else { "not verified" };
    let status = if summary.deleted_at.is_some() { "deleted" } else { conversation.status.as_str() };
    let [origin, status, mode] = [conversation.origin.as_str(), status, conversation.response_mode.as_str()].map(label);
    let mut text = format!("{visitor} ({verified}) · {origin} · {status} · {mode} mode\n");
    if summary.fetched_at.is_none() {
        text.push_str("\nIts messages are not saved yet. Run `loopdesk sync`.\n");
    }
    let mut add = |heading: String, body: &str| {
        text.extend(["\n", &heading, "\n"]);
        // Indented, so that no text can pass for a heading.
        text.extend(body.lines().flat_map(|line| ["  ", line, "\n"]));
    };
    for row in &thread.messages {
        let author = match &row.message.role {
            Role::Visitor => "Visitor",
            Role::Assistant => "AI agent",
            Role::Human => "Human",
            Role::Other(role) => &label(role),
        };
        add(format!("{} {author}", terminal::local_time(row.message.created_at)), row.message.text());
        if thread.handoffs.contains(&row.position) {
            add("Handed to a human".into(), "");
        }
    }
    for item in &thread.outbox {
        add(
            format!("Outbox {}: {}, {}", item.id, item.kind.label(), item.state.label().to_lowercase()),
            item.content.as_deref().unwrap_or_default(),
        );
    }
    text.trim_end().into()
}
