//! The sandbox workspace's server.
//!
//! Invariant: only the holder of the workspace's lock runs it, and every process, that one too, reaches it over HTTP.

mod steering;

use std::path::PathBuf;

use assistloop::Credentials;
use model::{AgentId, Error, ErrorKind, Result, Source};
use sandbox::{API_PATH, ORDERS_PATH, Options, Sandbox, Server, Settings};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

pub(crate) use self::steering::register;
use crate::{
    Workspace, blocking,
    home::{read_json, write_json},
};

/// Where the server is. These secrets guard only invented data on this machine, so they need no keychain.
#[derive(Serialize, Deserialize)]
struct Address {
    /// Kept once the server stops, so that the next one can take the same port.
    port: u16,
    serving: bool,
    agent: uuid::Uuid,
    api_key: String,
    identity_secret: String,
    orders_token: String,
}

impl Address {
    fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }
}

/// The running server. Dropping it stops it.
pub(crate) struct Hosted {
    _server: Server,
    address: Address,
    address_file: PathBuf,
}

impl Drop for Hosted {
    fn drop(&mut self) {
        self.address.serving = false;
        // Failing that, others find the port closed.
        let _ = write_json(&self.address_file, &self.address);
    }
}

/// What the sandbox has beside its API.
pub struct Extras {
    pub identity_secret: SecretString,
    /// The base URL of the Orders app, whose document is `sandbox::ORDERS_OPENAPI`.
    pub orders_url: String,
    pub orders_token: SecretString,
}

/// Starts the sandbox if nobody has. Any other workspace is refused.
pub async fn extras(workspace: &Workspace) -> Result<Extras> {
    let address = running(workspace).await?;
    Ok(Extras {
        orders_url: address.url(ORDERS_PATH),
        identity_secret: address.identity_secret.into(),
        orders_token: address.orders_token.into(),
    })
}

/// The limits start off, so that a newcomer sees the whole history at once.
fn first_settings() -> Settings {
    Settings { limits: false, ..Settings::default() }
}

fn address_file(workspace: &Workspace) -> PathBuf {
    workspace.folder().join("sandbox.json")
}

pub(crate) fn answers_file(workspace: &Workspace) -> PathBuf {
    workspace.folder().join("answers.yaml")
}

/// Starts the server and records where it is. Only the holder of the workspace's lock calls this.
pub(crate) async fn host(workspace: &Workspace) -> Result<Hosted> {
    let address_file = address_file(workspace);
    let options = Options {
        file: Some(workspace.folder().join("sandbox.db")),
        answers_file: Some(answers_file(workspace)),
        settings: first_settings(),
        ..Options::default()
    };
    blocking(move || {
        let last_port = read_json::<Address>(&address_file).ok().flatten().map_or(0, |last| last.port);
        let (server, address) = start(options, last_port).map_err(explain)?;
        write_json(&address_file, &address)?;
        Ok(Hosted { _server: server, address, address_file })
    })
    .await
}

fn start(options: Options, last_port: u16) -> sandbox::Result<(Server, Address)> {
    let sandbox = Sandbox::open_or_renew(options)?;
    let is_new = sandbox.is_new()?;
    if is_new {
        sandbox.stock_shop()?;
    }
    // A new shop has a new key, and a new port is how other processes learn of it.
    let server = sandbox.serve(if is_new { 0 } else { last_port }).or_else(|_| sandbox.serve(0))?;
    let address = Address {
        port: server.port,
        serving: true,
        agent: sandbox.agent(),
        api_key: sandbox.api_key(),
        identity_secret: sandbox.identity_secret(),
        orders_token: sandbox.orders_token(),
    };
    Ok((server, address))
}

fn address(workspace: &Workspace) -> Result<Option<Address>> {
    Ok(read_json::<Address>(&address_file(workspace))?.filter(|address| address.serving))
}

/// Where the server was last started, by any process.
pub(crate) fn credentials(workspace: &Workspace) -> Result<Option<Credentials>> {
    let Some(address) = address(workspace)? else { return Ok(None) };
    Ok(Some(Credentials {
        base_url: address.url(API_PATH).parse().map_err(Error::failed)?,
        agent: AgentId(address.agent),
        key: address.api_key.into(),
    }))
}

async fn running(workspace: &Workspace) -> Result<Address> {
    if workspace.info().source != Source::Sandbox {
        return Err(Error::invalid(format!("{} is not the sandbox.", workspace.name())));
    }
    workspace.client().await?;
    address(workspace)?.ok_or_else(|| Error::new(ErrorKind::Unavailable, "The sandbox has stopped."))
}

/// A sandbox's error as the window and the command line show it.
pub fn explain(error: sandbox::Error) -> Error {
    use sandbox::Error::*;
    let kind = match error {
        Database(_) => ErrorKind::Storage,
        File { .. } | Corpus { .. } | Answers(_) | Invalid(_) => ErrorKind::Invalid,
        NoThread(_) => ErrorKind::NotFound,
        Listen { .. } => ErrorKind::Failed,
        Unreachable(_) => ErrorKind::Unavailable,
    };
    Error::new(kind, error)
}
