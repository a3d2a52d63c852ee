//! The writes, and the outbox that they pass through.

use model::{
    ConversationId, Decision, Deliver, Error, ListOutbox, OutboxId, OutboxItem, OutboxState, PutOff, QueueEach,
    QueueReply, ResolveWrite, Result, WriteKind, not_sent, one_line,
};

use crate::{DONE, Outcome, Session, terminal};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Queue a human reply, then try to send it
    Reply {
        id: ConversationId,
        /// The reply, or - to read it from stdin
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Only queue it
        #[arg(long)]
        queue: bool,
    },
    /// Close threads
    Close(Threads),
    /// Reopen threads
    Reopen(Threads),
    /// Stop the AI and take threads over
    TakeOver(Threads),
    /// Hand threads back to the AI
    HandBack(Threads),
    /// Delete threads on the server
    Delete {
        #[command(flatten)]
        threads: Threads,
        /// Confirm it
        #[arg(long, required = true)]
        yes: bool,
    },
    /// List what is not yet sent, or decide about an item
    Outbox {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(clap::Args)]
pub struct Threads {
    #[arg(required = true, value_name = "ID")]
    ids: Vec<ConversationId>,
    /// Only queue it
    #[arg(long)]
    queue: bool,
}

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Action {
    /// Send a held, failed or unconfirmed item. An unconfirmed reply is looked for once more first
    Retry {
        item: OutboxId,
        /// Send this text instead, or - to read it from stdin
        #[arg(long)]
        text: Option<String>,
    },
    /// Drop an item
    Discard { item: OutboxId },
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        let (kind, threads) = match self {
            Self::Reply { id, text, queue } => {
                let item = session.call(QueueReply::new(id, terminal::text_or_stdin(text)?)).await?;
                // Exit 0 whatever follows: a script that tried again would send it twice.
                if let Err(error) = deliver(session, vec![item], queue).await {
                    terminal::tell(&format!("{error} The reply is saved: do not write it again."));
                }
                return DONE;
            }
            Self::Outbox { action } => return outbox(session, action).await,
            Self::Close(threads) => (WriteKind::Close, threads),
            Self::Reopen(threads) => (WriteKind::Reopen, threads),
            Self::TakeOver(threads) => (WriteKind::TakeOver, threads),
            Self::HandBack(threads) => (WriteKind::HandBack, threads),
            Self::Delete { threads, .. } => (WriteKind::Delete, threads),
        };
        let (mut items, mut errors) = (Vec::new(), Vec::new());
        for queued in session.call(QueueEach { ids: threads.ids, kind }).await? {
            queued.map_or_else(|refusal| errors.push(refusal), |item| items.push(item));
        }
        errors.extend(deliver(session, items, threads.queue).await.err());
        let last = errors.pop();
        errors.iter().for_each(|error| terminal::tell(&format!("error: {error}")));
        last.map_or(DONE, Err)
    }
}

async fn outbox(session: &Session, action: Option<Action>) -> Outcome {
    match action {
        None => {
            let items = session.call(ListOutbox).await?;
            items.iter().try_for_each(|item| print(session, item))?;
            if items.is_empty() && !session.json {
                terminal::tell("The outbox is empty.");
            }
            DONE
        }
        Some(Action::Retry { item, text }) => {
            let decision = text.map(terminal::text_or_stdin).transpose()?.map_or(Decision::Send, Decision::Edit);
            deliver(session, vec![session.call(ResolveWrite { item, decision }).await?], false).await
        }
        Some(Action::Discard { item }) => {
            let item = session.call(ResolveWrite { item, decision: Decision::Discard }).await?;
            terminal::tell(&format!("Discarded item {}.", item.id));
            DONE
        }
    }
}

/// Prints where the items stand after an attempt to send them. Any that is not sent makes it a failure.
async fn deliver(session: &Session, items: Vec<OutboxItem>, only_queue: bool) -> Outcome {
    let ids: Vec<_> = items.iter().map(|item| item.id).collect();
    if only_queue || ids.is_empty() {
        session.call(PutOff { items: ids }).await?;
        items.iter().try_for_each(|item| print(session, item))?;
        return DONE;
    }
    let delivered = session.call_with_progress("Sending", Deliver { items: ids }).await;
    delivered.as_ref().unwrap_or(&items).iter().try_for_each(|item| print(session, item))?;
    let items =
        delivered.map_err(|error| Error { message: format!("Queued, and not known to be sent. {error}"), ..error })?;
    if items.iter().all(|item| item.state == OutboxState::Sent) {
        return DONE;
    }
    Err(not_sent(&items, &session.call(ListOutbox).await?))
}

fn print(session: &Session, item: &OutboxItem) -> Result<()> {
    session.print(item, || {
        let what = item.content.as_deref().map_or(item.kind.label().into(), |text| format!("“{}”", one_line(text, 60)));
        let why = item.reason.iter().map(|reason| format!("\n      {reason}")).collect::<String>();
        format!("{:>4}  {:<13}  {}  {what}{why}", item.id, item.state.label(), item.conversation)
    })
}
