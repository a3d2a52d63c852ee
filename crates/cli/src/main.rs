//! The `loopdesk` command. It parses, calls the engine and prints; it holds no rule.

mod apps;
mod inbox;
#[cfg(test)]
mod manual;
mod outbox;
mod qa;
mod review;
mod sandbox;
mod search;
mod session;
mod sync;
mod terminal;
mod topics;
mod upkeep;
mod watch;
mod workspaces;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use model::{Error, ErrorKind, WorkspaceName};
use tokio::runtime::Builder;

use crate::session::Session;

type Outcome = model::Result<ExitCode>;

const DONE: Outcome = Ok(ExitCode::SUCCESS);

/// An inbox, review desk and QA lab for AssistLoop's AI support agent.
#[derive(Parser)]
#[command(name = "loopdesk", version, after_help = EXIT_STATUS)]
struct Arguments {
    /// The workspace to use [default: the one last added or chosen]
    #[arg(long, global = true, value_name = "NAME", help_heading = "For every command")]
    workspace: Option<WorkspaceName>,
    /// Print JSON Lines on stdout, and nothing else
    #[arg(long, global = true, help_heading = "For every command")]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUS: &str = "Exit status: 0 done; 1 failed, or a test failed; 2 wrong usage or unreadable input; \
                           3 the service is unavailable (outage, bad key, spent credits).";

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    #[command(flatten)]
    Workspaces(workspaces::Command),
    #[command(flatten)]
    Sync(sync::Command),
    #[command(flatten)]
    Search(search::Command),
    #[command(flatten)]
    Outbox(outbox::Command),
    #[command(flatten)]
    Inbox(inbox::Command),
    #[command(flatten)]
    Review(review::Command),
    #[command(flatten)]
    Topics(topics::Command),
    #[command(flatten)]
    Qa(qa::Command),
    #[command(flatten)]
    Apps(apps::Command),
    #[command(flatten)]
    Sandbox(sandbox::Command),
    #[command(flatten)]
    Upkeep(upkeep::Command),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

impl Command {
    async fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Workspaces(command) => command.run(session).await,
            Self::Sync(command) => command.run(session).await,
            Self::Search(command) => command.run(session).await,
            Self::Outbox(command) => command.run(session).await,
            Self::Inbox(command) => command.run(session).await,
            Self::Review(command) => command.run(session).await,
            Self::Topics(command) => command.run(session).await,
            Self::Qa(command) => command.run(session).await,
            Self::Apps(command) => command.run(session).await,
            Self::Sandbox(command) => command.run(session).await,
            Self::Upkeep(command) => command.run(session).await,
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "loopdesk", &mut script);
                terminal::print_line(&String::from_utf8_lossy(&script))?;
                DONE
            }
        }
    }
}

fn run(arguments: Arguments) -> Outcome {
    let session = Session::open(arguments.workspace, arguments.json)?;
    // A search is over in about the time that it takes to start threads.
    let mut runtime = match arguments.command {
        Command::Search(_) => Builder::new_current_thread(),
        _ => Builder::new_multi_thread(),
    };
    let runtime = runtime.worker_threads(2).enable_all().build().map_err(Error::failed)?;
    let outcome = runtime.block_on(async {
        let outcome = arguments.command.run(&session).await;
        upkeep::tell_of_rebuild(&session).await;
        session.engine().shutdown().await;
        outcome
    });
    // A read of stdin may still be blocked.
    runtime.shutdown_background();
    outcome
}

fn exit_code(kind: ErrorKind) -> ExitCode {
    ExitCode::from(match kind {
        ErrorKind::NotFound | ErrorKind::Storage | ErrorKind::Cancelled | ErrorKind::Failed => 1,
        ErrorKind::Invalid => 2,
        ErrorKind::Key | ErrorKind::Scope | ErrorKind::Agent | ErrorKind::Credits | ErrorKind::Unavailable => 3,
    })
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(code) => code,
        Err(error) if error == terminal::reader_left() => ExitCode::SUCCESS,
        Err(error) => {
            let request = error.request_id.iter().map(|id| format!(" (request {id})")).collect::<String>();
            terminal::tell(&format!("error: {error}{request}"));
            exit_code(error.kind)
        }
    }
}
