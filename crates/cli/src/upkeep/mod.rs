//! Diagnosis, backups and webhook hints.

use std::{path::PathBuf, process::ExitCode};

use model::{
    review::words::counted,
    upkeep::{BackUp, Doctor, GetWebhookUrl, Probe, Restore, SetWebhooks, TakeRebuiltNotice, size_in_words},
};
use serde_json::json;

use crate::{DONE, Outcome, Session, exit_code, terminal};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Check the store, the key, its scopes and the limits
    Doctor {
        /// Also settle what the API leaves open, in one test thread that is then deleted; uses one message credit
        #[arg(long)]
        probe: bool,
        /// Let the probe answer the agent's action with made-up details; on a live agent that records a real lead
        #[arg(long, requires = "probe")]
        submit_action: bool,
    },
    /// Save your own work in every workspace to one file: notes, tags, reviews, drafts, archives, settings; no keys
    Backup { file: PathBuf },
    /// Add a backup's work to what is here; nothing is removed, and nothing is sent
    Restore {
        file: PathBuf,
        /// Where an item differs, take the backup's version
        #[arg(long)]
        replace: bool,
    },
    /// Show or switch the listener for webhook hints, which runs while the workspace syncs
    Webhooks {
        #[arg(value_enum, ignore_case = true)]
        switch: Option<Switch>,
        /// The port on 127.0.0.1 [default: the present one, or a free one]
        #[arg(long, value_name = "N", requires = "switch")]
        port: Option<u16>,
    },
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Switch {
    On,
    Off,
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Doctor { probe, submit_action } => {
                return doctor(session, probe.then_some(Probe { submit_action })).await;
            }
            Self::Backup { file } => {
                let saved = session.call_with_progress("Backing up", BackUp { file }).await?;
                let workspaces = counted(saved.workspaces.len() as u64, "workspace");
                session.print(&saved, || {
                    format!("Saved {workspaces} to {} ({}).", saved.file.display(), size_in_words(saved.bytes))
                })?;
            }
            Self::Restore { file, replace } => {
                let all = session.call_with_progress("Restoring", Restore { file, replace }).await?;
                all.iter().try_for_each(|restored| session.print(restored, || restored.sentence()))?;
                if all.iter().any(|restored| restored.merged.kept > 0) {
                    terminal::tell("To take the backup's version of what was kept, restore again with --replace.");
                }
            }
            Self::Webhooks { switch, port } => {
                let url = match switch {
                    Some(switch) => session.call(SetWebhooks { listen: switch == Switch::On, port }).await?,
                    None => session.call(GetWebhookUrl).await?,
                };
                let text = url.as_ref().map(|url| format!("Point your tunnel at {url}, and keep that path secret."));
                session.print(&json!({ "url": url }), || text.unwrap_or_else(|| "Webhook hints are off.".into()))?;
            }
        }
        DONE
    }
}

async fn doctor(session: &Session, probe: Option<Probe>) -> Outcome {
    let checkups = session.call_with_progress("Checking", Doctor).await?;
    for checkup in &checkups {
        session.print(checkup, || format!("{:<8} {:<9} {}", checkup.health.word(), checkup.check, checkup.detail))?;
    }
    tell_of_rebuild(session).await;
    let failure = checkups.iter().find_map(|checkup| checkup.cause);
    if let Some(probe) = probe.filter(|_| failure.is_none()) {
        terminal::tell("\nProbing with one test thread. Loopdesk works whatever the answers are.\n");
        for finding in session.call_with_progress("Probing", probe).await? {
            session
                .print(&finding, || format!("{:<8} {:<48} {}", finding.verdict(), finding.assumption, finding.seen))?;
        }
    }
    Ok(failure.map_or(ExitCode::SUCCESS, exit_code))
}

/// Says so if this command, or one that nobody saw, had to rebuild the workspace's file.
pub async fn tell_of_rebuild(session: &Session) {
    if let Ok(Some(rebuilt)) = session.call(TakeRebuiltNotice).await {
        let place = rebuilt.set_aside.display();
        terminal::tell(&format!("{} The damaged file is in {place}.", rebuilt.sentence(terminal::local_time)));
    }
}
