//! The MCP server, and apps on it or on another server.

mod access;
mod calls;
mod registry;
mod serve;

use std::io::IsTerminal;

use clap::Subcommand;
use model::{Error, Result, Secret};

use crate::{Outcome, Session, terminal};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Serve the MCP tools apps and app_api to an assistant, on stdio by default
    Mcp(serve::Options),
    /// Add, list and call apps
    #[command(subcommand)]
    Apps(AppsCommand),
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum AppsCommand {
    #[command(flatten)]
    Registry(registry::Command),
    #[command(flatten)]
    Calls(calls::Command),
    #[command(flatten)]
    Access(access::Command),
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Mcp(options) => options.run(session).await,
            Self::Apps(AppsCommand::Registry(command)) => command.run(session).await,
            Self::Apps(AppsCommand::Calls(command)) => command.run(session).await,
            Self::Apps(AppsCommand::Access(command)) => command.run(session).await,
        }
    }
}

/// Never an argument, which other users and the shell's history would see.
fn read_secret(prompt: &str) -> Result<Secret> {
    if !std::io::stdin().is_terminal() {
        return terminal::text_or_stdin("-".into()).map(Secret);
    }
    terminal::tell(prompt);
    console::Term::stderr().read_secure_line().map(Secret).map_err(Error::invalid)
}
