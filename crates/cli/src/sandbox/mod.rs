//! Serving a local AssistLoop.

mod flags;

use std::{path::PathBuf, time::Duration};

use engine::sandbox::explain;
use sandbox::{FAULT_SYNTAX, Fault, ORDERS_PATH, Options, Sandbox, Snapshot};
use serde_json::json;

use self::flags::SettingFlags;
use crate::{DONE, Outcome, Session, terminal};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Serve a local AssistLoop, with an invented shop, until stopped
    Sandbox(Serve),
}

#[derive(clap::Args)]
pub struct Serve {
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
    /// Serve the conversations of this .jsonl or .jsonl.gz file in place of the shop's; may be repeated
    #[arg(long, value_name = "FILE", num_args = 1..)]
    load: Vec<PathBuf>,
    /// Start with no conversations
    #[arg(long)]
    empty: bool,
    /// Keep conversations, keys and settings in this SQLite file [default: in memory]
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// The agent's questions and answers; made if missing, and read again when it changes
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Make the ids, the key and random faults the same in every run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[arg(long, value_name = "FAULT", help = format!("Inject a fault; may be repeated. {FAULT_SYNTAX}"))]
    fault: Vec<Fault>,
    #[command(flatten)]
    settings: SettingFlags,
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        let Self::Sandbox(serve) = self;
        let (port, has_answers_file) = (serve.port, serve.answers.is_some());
        let sandbox = serve.prepare().map_err(explain)?;
        let known = sandbox.snapshot();
        let server = sandbox.serve(port).map_err(explain)?;
        let (base_url, agent, api_key) = (&server.base_url, sandbox.agent(), sandbox.api_key());
        let (secret, orders_token) = (sandbox.identity_secret(), sandbox.orders_token());
        let orders_url = format!("http://127.0.0.1:{}{ORDERS_PATH}", server.port);
        let ready = json!({
            "base_url": base_url,
            "agent": agent,
            "api_key": api_key,
            "identity_secret": secret,
            "orders_url": orders_url,
            "orders_token": orders_token,
        });
        session.print(&ready, || {
            format!(
                "The sandbox is running. Stop it with Ctrl+C.\n\n  \
                 Base URL         {base_url}\n  \
                 Agent            {agent}\n  \
                 API key          {api_key}\n  \
                 Identity secret  {secret}\n  \
                 Orders app       {orders_url} (token {orders_token})\n\n\
                 To connect:\n  \
                 LOOPDESK_API_KEY={api_key} loopdesk connect Local --agent {agent} --base-url {base_url}"
            )
        })?;
        tokio::select! {
            () = terminal::interrupted() => DONE,
            never = tell_of_edits(&sandbox, known), if has_answers_file => never,
        }
    }
}

/// Without this, a test could pass on the earlier answers while its author believes the new ones in use.
async fn tell_of_edits(sandbox: &Sandbox, mut known: Snapshot) -> Outcome {
    loop {
        tokio::time::sleep(Duration::from_secs(1)).await;
        let latest = sandbox.snapshot();
        if (&latest.answers, &latest.answers_problem) != (&known.answers, &known.answers_problem) {
            terminal::tell(&match &latest.answers_problem {
                Some(problem) => format!("warning: {problem}. The earlier answers stay in use."),
                None => "The edited answers are in use.".into(),
            });
        }
        known = latest;
    }
}

impl Serve {
    fn prepare(self) -> sandbox::Result<Sandbox> {
        let options = Options { file: self.data, answers_file: self.answers, seed: self.seed, ..Options::default() };
        let sandbox = Sandbox::new(options)?;
        if let Some(problem) = sandbox.snapshot().answers_problem {
            return Err(sandbox::Error::Invalid(problem));
        }
        let settings = sandbox.settings().patched(self.settings.0)?;
        sandbox.change_settings(|current| *current = settings)?;
        // A data file that has conversations already is served as it is, so that the same command starts it again.
        if sandbox.is_new()? {
            if self.load.is_empty() && !self.empty {
                sandbox.stock_shop()?;
            }
            sandbox.load_all(&self.load)?;
        } else if !self.load.is_empty() {
            terminal::tell("The data file has conversations already, so nothing is loaded into it.");
        }
        self.fault.into_iter().for_each(|fault| sandbox.inject(fault));
        Ok(sandbox)
    }
}
