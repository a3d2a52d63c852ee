//! The agent under test: a workspace's, the one that the environment names, or a throwaway sandbox.

use std::sync::Arc;

use assistloop::{Client, Credentials, LocalLimiter};
use model::{DEFAULT_BASE_URL, Error, ErrorKind, Result, Source, qa::Against};
use sandbox::{Fault, Options, Sandbox, Settings};
use store::Store;
use visitor::{run::Stage, scenario::SandboxSetup};

use super::secret;
use crate::{
    Context, KEY_VARIABLE, Workspace, blocking, home::fingerprint, keys::key_from_environment, sandbox::explain,
};

const AGENT_VARIABLE: &str = "LOOPDESK_AGENT";
const BASE_URL_VARIABLE: &str = "LOOPDESK_BASE_URL";

pub(super) enum Subject {
    Workspace(Workspace),
    Environment { base_url: String, agent: String },
    Sandbox,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

impl Subject {
    pub fn find(context: &Context, against: Against) -> Result<Self> {
        let agent = variable(AGENT_VARIABLE);
        match against {
            Against::Sandbox => Ok(Self::Sandbox),
            Against::EnvironmentOrWorkspace if agent.is_some() => Ok(Self::Environment {
                base_url: variable(BASE_URL_VARIABLE).unwrap_or_else(|| DEFAULT_BASE_URL.into()),
                agent: agent.unwrap_or_default(),
            }),
            Against::EnvironmentOrWorkspace if context.named().is_none() => Err(Error::invalid(format!(
                "There is no agent to test. Set {AGENT_VARIABLE} and {KEY_VARIABLE}, \
                 add a workspace with `loopdesk connect`, or pass --sandbox."
            ))),
            _ => {
                let workspace = context.workspace()?;
                workspace.require_server()?;
                Ok(Self::Workspace(workspace))
            }
        }
    }

    pub fn is_live(&self) -> bool {
        match self {
            Self::Workspace(workspace) => workspace.info().source != Source::Sandbox,
            Self::Environment { .. } => true,
            Self::Sandbox => false,
        }
    }

    /// Where its runs are remembered. An agent with no workspace has a file of its own.
    pub async fn history(&self, context: &Context) -> Result<Store> {
        let name = match self {
            Self::Workspace(workspace) => return Ok(workspace.store().clone()),
            Self::Environment { base_url, agent } => fingerprint(&format!("{base_url} {agent}"))[..16].to_owned(),
            Self::Sandbox => "sandbox".into(),
        };
        let path = context.engine().home().folder("runs")?.join(name).with_extension("db");
        blocking(move || Ok(Store::open(&path)?)).await
    }

    /// The keychain is asked for the identity secret only if a scenario needs it.
    pub async fn stage(&self, context: &Context, needs_secret: bool) -> Result<Stage> {
        let (client, secret) = match self {
            Self::Sandbox => return private_sandbox(&SandboxSetup::default()),
            Self::Workspace(workspace) => {
                (workspace.client().await?, if needs_secret { secret::of(workspace).await? } else { None })
            }
            Self::Environment { base_url, agent } => {
                let wrong = |name: &str, cause: String| Error::invalid(format!("{name}: {cause}"));
                let missing =
                    || Error::new(ErrorKind::Key, format!("{AGENT_VARIABLE} is set, but {KEY_VARIABLE} is not."));
                let credentials = Credentials {
                    base_url: base_url.parse().map_err(|cause| wrong(BASE_URL_VARIABLE, format!("{cause}")))?,
                    agent: agent.parse().map_err(|cause| wrong(AGENT_VARIABLE, format!("{cause}")))?,
                    key: key_from_environment().ok_or_else(missing)?,
                };
                (context.engine().client(credentials)?, secret::from_environment())
            }
        };
        if needs_secret && secret.is_none() {
            return Err(visitor::secret_needed());
        }
        Ok(Stage::new(client, secret))
    }
}

pub(super) fn read_setup(setup: &SandboxSetup) -> sandbox::Result<(Settings, Option<Fault>)> {
    let settings = Options::quick().settings.patched(setup.settings.clone())?;
    if settings.webhook_url.is_some() {
        return Err(sandbox::Error::Invalid("a scenario cannot set a webhook".into()));
    }
    Ok((settings, setup.fault.as_deref().map(str::parse).transpose()?))
}

pub(super) fn private_sandbox(setup: &SandboxSetup) -> Result<Stage> {
    let (settings, fault) = read_setup(setup).map_err(explain)?;
    let sandbox = Sandbox::new(Options { settings, ..Options::default() }).map_err(explain)?;
    fault.into_iter().for_each(|fault| sandbox.inject(fault));
    let server = sandbox.serve(0).map_err(explain)?;
    let credentials = Credentials {
        base_url: server.base_url.parse().map_err(Error::failed)?,
        agent: model::AgentId(sandbox.agent()),
        key: sandbox.api_key().into(),
    };
    let client = Client::new(credentials, Arc::new(LocalLimiter::default()))?;
    Ok(Stage::new(client, Some(sandbox.identity_secret().into())).served_by(server))
}
