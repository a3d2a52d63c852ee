//! Listing, calling and pinning apps' operations.

use std::process::ExitCode;

use clap::{Args, Subcommand};
use model::{
    ConversationId, Error, Result,
    apps::{
        AppCall, AppSource, AppSummary, CallApp, DescribeApp, FindApp, GetLookups, ListApps, ListPins, Lookup, Method,
        PinId, PinLookup, RefreshLookup, Template, Unpin,
    },
};
use serde_json::json;

use crate::{DONE, Outcome, Session, terminal};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// List the apps, or one app's operations
    List {
        app: Option<String>,
        #[command(flatten)]
        source: Source,
    },
    /// Call an operation, and print the app's answer
    Call {
        /// Its name or id
        app: String,
        method: Method,
        /// The path and query, already encoded: "orders?status=open"
        path: String,
        /// The JSON body; - reads stdin
        #[arg(long, value_name = "JSON")]
        body: Option<String>,
        /// Confirm a DELETE
        #[arg(long)]
        yes: bool,
        #[command(flatten)]
        source: Source,
    },
    /// Show a GET beside every thread
    Pin {
        app: String,
        /// With {visitor.email}, {visitor.id}, {visitor.name} or {conversation.id}: "orders?email={visitor.email}"
        path: Template,
        /// [default: the app's name]
        #[arg(long)]
        title: Option<String>,
        #[command(flatten)]
        source: Source,
    },
    /// List the pinned look-ups, or make them for one conversation
    Pins { conversation: Option<ConversationId> },
    /// Remove a pinned look-up
    Unpin { pin: i64 },
}

#[derive(Args)]
pub struct Source {
    /// A connected server [default: the built-in one]
    #[arg(long, value_name = "NAME")]
    server: Option<String>,
    /// That server's workspace
    #[arg(long, value_name = "ID")]
    workspace_id: Option<String>,
}

impl Source {
    fn into_model(self) -> AppSource {
        AppSource { server: self.server, workspace_id: self.workspace_id }
    }

    async fn find(self, session: &Session, app: String) -> Result<(AppSource, AppSummary)> {
        let source = self.into_model();
        Ok((source.clone(), session.call(FindApp { source, app }).await?))
    }
}

pub(super) fn print_apps(session: &Session, apps: &[AppSummary]) -> Result<()> {
    apps.iter().try_for_each(|app| session.print(app, || format!("{:24} {}", app.name, app.app_id)))
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        match self {
            Self::List { app: None, source } => {
                print_apps(session, &session.call(ListApps { source: source.into_model() }).await?)?
            }
            Self::List { app: Some(app), source } => {
                let (source, app) = source.find(session, app).await?;
                for operation in session.call(DescribeApp { source, app: app.app_id }).await?.operations {
                    let about = operation.description.as_ref().unwrap_or(&operation.operation_id);
                    session.print(&operation, || format!("{:6} {:40} {about}", operation.method, operation.path))?;
                }
            }
            Self::Call { method: Method::Delete, yes: false, .. } => {
                return Err(Error::invalid("Add --yes to confirm the DELETE."));
            }
            Self::Call { app, method, path, body, yes, source } => {
                let body = body.map(terminal::text_or_stdin).transpose()?.map(|text| serde_json::from_str(&text));
                let body =
                    body.transpose().map_err(|error| Error::invalid(format!("The body is not JSON: {error}.")))?;
                let (AppSource { server, workspace_id }, app) = source.find(session, app).await?;
                let call = AppCall { body, workspace_id, ..AppCall::new(method, app.app_id, &path) };
                let answer = session.call(CallApp { server, call, confirmed: yes }).await?;
                session.print(&answer, || answer.text.clone())?;
                return Ok(if answer.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE });
            }
            Self::Pin { app, path, title, source } => {
                let (source, app) = source.find(session, app).await?;
                let pin = PinLookup { title: title.unwrap_or(app.name), source, app: app.app_id, target: path };
                let id = session.call(pin).await?;
                session.print(&json!({ "id": id }), || format!("Pinned as {}.", id.0))?;
            }
            Self::Pins { conversation: None } => {
                for pin in session.call(ListPins).await? {
                    session.print(&pin, || format!("{:<4} {:24} {}", pin.id.0, pin.lookup.title, pin.lookup.target))?;
                }
            }
            Self::Pins { conversation: Some(conversation) } => look_up(session, conversation).await?,
            Self::Unpin { pin } => session.call(Unpin { pin: PinId(pin) }).await?,
        }
        DONE
    }
}

async fn look_up(session: &Session, conversation: ConversationId) -> Result<()> {
    for lookup in session.call(GetLookups { conversation }).await?.into_iter().filter(|lookup| lookup.skipped.is_none())
    {
        if let Err(error) = session.call(RefreshLookup { conversation, pin: lookup.pin }).await {
            terminal::tell(&format!("{} is not up to date: {error}", lookup.title));
        }
    }
    session
        .call(GetLookups { conversation })
        .await?
        .iter()
        .try_for_each(|lookup| session.print(lookup, || describe(lookup)))
}

fn describe(lookup: &Lookup) -> String {
    let mut lines = vec![format!("{}{}", lookup.title, if lookup.unverified { " (visitor not verified)" } else { "" })];
    lines.extend(lookup.skipped.clone());
    if let Some(answer) = &lookup.answer {
        let line = |record: &Vec<_>| {
            record.iter().map(|(label, value)| format!("{label}: {value}")).collect::<Vec<_>>().join(", ")
        };
        lines.extend(answer.records.shown.iter().map(line));
        lines.extend((answer.records.left_out > 0).then(|| format!("and {} more", answer.records.left_out)));
        lines.push(format!("as of {}", terminal::local_time(answer.fetched_at)));
    }
    lines.join("\n  ")
}
