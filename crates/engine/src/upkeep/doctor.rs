//! `doctor`: one line on each thing that can keep a workspace from working.
//!
//! Invariant: it changes no conversation. Scopes are tried on an id that no conversation has.

use std::net::Ipv4Addr;

use assistloop::{ApiErrorKind, Budget, Call, Client, Paging, Priority, Update};
use model::{
    ConnectionCheck, ConversationId, Error, ErrorKind, Result, Source, Status, Time,
    review::words::{count, counted, duration},
    upkeep::{Checkup, Doctor, GetStorage, Health, size_in_words},
};

use super::{storage::DAY, webhooks::Listener};
use crate::{Context, Handle, Workspace, blocking, handlers::check_key, keeper};

const LARGE_SKEW_SECONDS: u64 = 60;

#[derive(Default)]
struct Report(Vec<Checkup>);

impl Report {
    fn note(&mut self, check: &str, is_well: bool, detail: impl Into<String>) {
        let health = if is_well { Health::Ok } else { Health::Warning };
        self.0.push(Checkup { check: check.into(), health, detail: detail.into(), cause: None });
    }

    /// Records a failure, or passes on the value.
    fn passed<T>(&mut self, check: &str, outcome: Result<T>) -> Option<T> {
        let failed = |error: Error| {
            self.0.push(Checkup {
                check: check.into(),
                health: Health::Failed,
                detail: error.message,
                cause: Some(error.kind),
            });
        };
        outcome.map_err(failed).ok()
    }
}

impl Handle for Doctor {
    async fn handle(self, context: &Context) -> Result<Vec<Checkup>> {
        let (mut report, job) = (Report::default(), context.job::<Self>());
        job.progress(0, Some(2));
        let workspace = match checked_workspace(context).await {
            Err(error) if error.kind == ErrorKind::Invalid => return Err(error),
            opened => report.passed("Store", opened),
        };
        let Some(workspace) = workspace else { return Ok(report.0) };
        let stored = check_storage(context, &workspace, &mut report).await;
        report.passed("Store", stored);
        job.progress(1, Some(2));
        if workspace.info().source != Source::Archive {
            let checked = job.token().run_until_cancelled(check_server(&workspace, &mut report)).await;
            checked.ok_or_else(Error::cancelled)?;
            check_webhooks(&workspace, &mut report).await;
        }
        Ok(report.0)
    }
}

/// Reads the whole file, and has it rebuilt if that finds damage.
async fn checked_workspace(context: &Context) -> Result<Workspace> {
    let open = || {
        let context = context.clone();
        blocking(move || context.workspace())
    };
    let workspace = open().await?;
    let store = workspace.store().clone();
    let is_damaged = blocking(move || match store.check() {
        Err(store::Error::Damaged) => Ok(true),
        checked => Ok(checked.map(|()| false)?),
    });
    if !is_damaged.await? {
        return Ok(workspace);
    }
    context.engine().close(workspace.name()).await;
    drop(workspace);
    open().await
}

async fn check_storage(context: &Context, workspace: &Workspace, report: &mut Report) -> Result<()> {
    // Fails if the file is locked.
    workspace.write(|_| Ok(())).await?;
    let storage = context.call(GetStorage).await?;
    let now = Time::now();
    let ago = |at: Time| format!("{} ago", duration(now.since(at).as_secs()));
    report.note("Store", true, format!("Sound, {}, in {}.", size_in_words(storage.bytes), storage.folder.display()));
    if let Some(rebuilt) = storage.rebuilt {
        let spell = |at: Time| at.timestamp().strftime("%Y-%m-%d %H:%M UTC").to_string();
        let advice =
            format!("The damaged file is in {}; remove that folder to end this warning.", rebuilt.set_aside.display());
        report.note("Rebuild", false, format!("{} {advice}", rebuilt.sentence(spell)));
    }
    match storage.backed_up_at {
        Some(at) if now.since(at) > 2 * DAY => {
            report.note("Backup", false, format!("The last one that worked was {}. See the log.", ago(at)))
        }
        Some(at) => report.note("Backup", true, format!("Your own work was last backed up {}.", ago(at))),
        None => report.note("Backup", true, "None yet. One is made each day once there is work of your own."),
    }
    if workspace.info().source != Source::Archive {
        let outbox = workspace.read(|db| db.outbox_counts()).await?;
        match outbox.stuck() {
            0 if outbox.queued == 0 => report.note("Outbox", true, "Empty."),
            0 => report.note("Outbox", true, format!("{} queued.", counted(outbox.queued, "write"))),
            stuck => report.note(
                "Outbox",
                false,
                format!("{} waiting for your look in the outbox.", counted(stuck, "write")),
            ),
        }
    }
    Ok(())
}

async fn check_server(workspace: &Workspace, report: &mut Report) {
    let Some(client) = report.passed("Key", workspace.client().await) else { return };
    let listed = check_key(&client).await;
    let check = match listed.as_ref().map_err(|error| error.kind) {
        Err(ErrorKind::Key) => "Key",
        Err(ErrorKind::Scope) => "Scopes",
        Err(ErrorKind::Agent) => "Agent",
        _ => "Server",
    };
    let Some(ConnectionCheck { host, conversations, milliseconds }) = report.passed(check, listed) else { return };
    report.note("Server", true, format!("{host} answered in {milliseconds} ms."));
    report.note("Key", true, format!("Accepted. The agent has {}.", counted(conversations, "conversation")));
    let scopes = check_scopes(&client, report).await;
    report.passed("Scopes", scopes);

    let (ledger, now) = (client.ledger(), Time::now());
    let usages = Budget::ALL.map(|budget| ledger.usage(budget, now));
    let spelled = usages.map(|usage| format!("{:?} {} of {}", usage.budget, count(usage.used), count(usage.limit)));
    let has_room = usages.iter().all(|usage| usage.used < usage.limit);
    report.note("Limits", has_room, format!("Used this minute: {}.", spelled.join(", ")));
    match client.skew_seconds() {
        0 => report.note("Clock", true, "This computer's clock agrees with the server's."),
        skew => {
            let (gap, side) = (skew.unsigned_abs(), if skew > 0 { "behind" } else { "ahead of" });
            let detail = format!("This computer's clock is {} {side} the server's.", duration(gap));
            report.note("Clock", gap < LARGE_SKEW_SECONDS, detail);
        }
    }
}

async fn check_scopes(client: &Client, report: &mut Report) -> Result<()> {
    let nobody = ConversationId(uuid::Uuid::new_v4());
    let reopen = Update { status: Some(Status::Open), response_mode: None };
    // Shows the Polling limit.
    let _ = client.call(&Call::messages(nobody, Paging::FIRST), Priority::Urgent).await;
    let tries = [
        (
            "conversation:edit",
            "reply or close",
            client.call(&Call::update(nobody, &reopen), Priority::Urgent).await.err(),
        ),
        ("conversation:create", "play a visitor", client.call(&Call::send(nobody, "?"), Priority::Urgent).await.err()),
        ("conversation:delete", "delete", client.call(&Call::delete(nobody), Priority::Urgent).await.err()),
    ];
    let (mut lacking, mut disabled) = (Vec::new(), false);
    for (scope, purpose, refusal) in tries {
        match refusal {
            Some(error) if error.kind == ApiErrorKind::InsufficientScope => {
                lacking.push(format!("{scope} (to {purpose})"))
            }
            Some(error) if error.kind == ApiErrorKind::AgentUnavailable => disabled = true,
            Some(error) if error.is_passing() || error.kind == ApiErrorKind::Unauthenticated => {
                return Err(error.into());
            }
            _ => {}
        }
    }
    match lacking.is_empty() {
        true => report.note("Scopes", true, "None of read, create, edit and delete was refused."),
        false => report.note("Scopes", false, format!("The key lacks {}.", lacking.join(", "))),
    }
    if disabled {
        report
            .passed::<()>("Agent", Err(Error::new(ErrorKind::Agent, "The agent is disabled, so nothing can be sent.")));
    }
    Ok(())
}

async fn check_webhooks(workspace: &Workspace, report: &mut Report) {
    let Some(Listener { port, .. }) = report.passed("Webhooks", Listener::of(workspace)).flatten() else { return };
    let is_open = tokio::net::TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await.is_ok();
    match (keeper::is_held(workspace), is_open) {
        (true, true) => report.note("Webhooks", true, format!("Listening on port {port}.")),
        (true, false) => report.note("Webhooks", false, format!("Nothing listens on port {port}. See the log.")),
        (false, true) => report.note("Webhooks", false, format!("Another program is using port {port}.")),
        (false, false) => {
            report.note("Webhooks", true, format!("Port {port} opens with the window or `loopdesk watch`."))
        }
    }
}
