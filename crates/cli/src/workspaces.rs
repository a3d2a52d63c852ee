//! Adding, listing, choosing and removing workspaces.

use std::io::{IsTerminal, Read};

use engine::{MAX_KEY_BYTES, key_from_environment};
use model::{
    AgentId, CheckConnection, Connect, Error, ListWorkspaces, OpenSandbox, RemoveWorkspace, Result, Secret,
    SelectWorkspace, Source, WorkspaceInfo, WorkspaceName,
};
use serde_json::json;

use crate::{DONE, Outcome, Session};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Check a key and add a workspace
    ///
    /// The key is LOOPDESK_API_KEY, which is not stored. Without that it is read from stdin and kept in the keychain.
    /// Connecting the same name and agent again replaces the key.
    Connect {
        name: WorkspaceName,
        /// The agent's id, from Settings > Integration in AssistLoop's dashboard
        #[arg(long, value_name = "UUID", env = "LOOPDESK_AGENT")]
        agent: AgentId,
        #[arg(long, value_name = "URL", env = "LOOPDESK_BASE_URL", default_value = model::DEFAULT_BASE_URL)]
        base_url: String,
        /// Fetch the messages of closed threads only this far back
        #[arg(long, value_name = "N")]
        months: Option<u16>,
    },
    /// List, choose or remove workspaces
    Workspaces {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Action {
    /// Choose the workspace that commands and the window use
    Use { name: WorkspaceName },
    /// Add the sandbox as a workspace, and choose it
    Sandbox,
    /// Erase a workspace's saved threads, local work and key from this computer
    Remove {
        name: WorkspaceName,
        /// Confirm it
        #[arg(long, required = true)]
        yes: bool,
    },
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        let chosen = match self {
            Self::Connect { name, agent, base_url, months } => {
                let connection = CheckConnection { base_url, agent: agent.to_string(), key: ask_for_key()? };
                session.call(Connect { name, connection, history_months: months }).await?
            }
            Self::Workspaces { action: Some(Action::Use { name }) } => session.call(SelectWorkspace { name }).await?,
            Self::Workspaces { action: Some(Action::Sandbox) } => session.call(OpenSandbox).await?,
            Self::Workspaces { action: Some(Action::Remove { name, .. }) } => {
                session.call(RemoveWorkspace { name }).await?;
                return DONE;
            }
            Self::Workspaces { action: None } => {
                let workspaces = session.call(ListWorkspaces).await?;
                for info in &workspaces.all {
                    let selected = workspaces.selected.as_ref() == Some(&info.name);
                    let mut line = json!(info);
                    line["selected"] = selected.into();
                    session.print(&line, || format!("{} {}", if selected { '*' } else { ' ' }, describe(info)))?;
                }
                return DONE;
            }
        };
        session.print(&chosen, || format!("Using {}", describe(&chosen)))?;
        DONE
    }
}

fn describe(info: &WorkspaceInfo) -> String {
    match &info.source {
        Source::Live { base_url, agent } => format!("{}: agent {agent} at {base_url}", info.name),
        Source::Sandbox => format!("{}: a made-up shop on this computer", info.name),
        Source::Archive => format!("{}: an archive", info.name),
    }
}

/// Never an argument, which other users could read in the list of processes.
fn ask_for_key() -> Result<Option<Secret>> {
    if key_from_environment().is_some() {
        return Ok(None);
    }
    let typed = if std::io::stdin().is_terminal() {
        let terminal = console::Term::stderr();
        terminal.write_str("API key: ").and_then(|()| terminal.read_secure_line())
    } else {
        // Enough for the engine to see that it is too long.
        std::io::read_to_string(std::io::stdin().take(2 * MAX_KEY_BYTES as u64))
    };
    let key = typed.map_err(|error| Error::invalid(format!("The key cannot be read: {error}.")))?;
    Ok((!key.trim().is_empty()).then_some(Secret(key)))
}
