//! The servers that the user has connected, and this process's client of each.
//!
//! Invariant: a server's secrets are filed under its URL, so that they can never be sent to another.

use std::{collections::HashMap, sync::Arc};

use ::apps::{
    client::{Client, Registration, Remote, Vault},
    server::Policy,
};
use async_trait::async_trait;
use model::{
    Error, ErrorKind, Operation, Result, Secret,
    apps::{AppServer, AppSummary, ConnectAppServer, ListAppServers, RemoveAppServer, SignInPage, SignInToAppServer},
    review::GetReviewer,
};
use parking_lot::Mutex;
use secrecy::ExposeSecret;

use super::checked_name;
use crate::{Context, Handle, Keychain, Workspace, home::fingerprint};

const TOKEN: &str = "token";
const CLIENT_SECRET: &str = "client-secret";
const OAUTH: &str = "oauth";

/// By URL; the built-in server's by the member it runs as.
#[derive(Default)]
struct Clients(Mutex<HashMap<String, Arc<Client>>>);

/// The client of a connected server, or with no name of the built-in one.
pub(super) async fn client(context: &Context, name: Option<&str>) -> Result<Arc<Client>> {
    let workspace = context.workspace()?;
    let clients = workspace.state::<Clients>();
    let Some(name) = name else {
        let member = context.call(GetReviewer).await?.name;
        let local = || {
            let context = workspace.engine().context(Some(workspace.name().clone()));
            Arc::new(Client::local(super::server(&context, Policy::for_member(member.clone()))))
        };
        return Ok(clients.0.lock().entry(member.clone()).or_insert_with(local).clone());
    };
    let server = saved(&workspace, name).await?;
    if let Some(client) = clients.0.lock().get(&server.url) {
        return Ok(client.clone());
    }
    let token = if server.has_token { secret(&workspace, &server, TOKEN).await? } else { None };
    let client_secret =
        if server.client_id.is_some() { secret(&workspace, &server, CLIENT_SECRET).await? } else { None };
    let client = remote(&workspace, &server, token, client_secret)?;
    Ok(clients.0.lock().entry(server.url).or_insert(client).clone())
}

pub(super) async fn saved(workspace: &Workspace, name: &str) -> Result<AppServer> {
    let wanted = name.to_owned();
    let server = workspace.read(move |db| db.app_server(&wanted)).await?;
    server.ok_or_else(|| Error::invalid(format!("No server named {name} is connected.")))
}

fn remote(
    workspace: &Workspace,
    server: &AppServer,
    token: Option<Secret>,
    client_secret: Option<Secret>,
) -> Result<Arc<Client>> {
    let registration = server.client_id.clone().map(|client_id| Registration { client_id, client_secret });
    let vault =
        SignIn { workspace: workspace.clone(), server: server.clone(), registration, in_memory: Mutex::default() };
    Ok(Arc::new(Client::remote(Remote::new(&server.url, token, Arc::new(vault))?)))
}

fn account(workspace: &Workspace, server: &AppServer, kind: &str) -> String {
    Keychain::account(workspace.name(), &format!("server/{:.12}/{kind}", fingerprint(&server.url)))
}

async fn secret(workspace: &Workspace, server: &AppServer, kind: &str) -> Result<Option<Secret>> {
    let stored = workspace.engine().keychain().get(&account(workspace, server, kind)).await?;
    Ok(stored.map(|secret| Secret(secret.expose_secret().into())))
}

async fn keep(workspace: &Workspace, server: &AppServer, kind: &str, Secret(secret): Secret) -> Result<()> {
    workspace.engine().keychain().set(&account(workspace, server, kind), secret.into()).await
}

pub(super) async fn forget_secrets(workspace: &Workspace, server: &AppServer) {
    workspace.state::<Clients>().0.lock().remove(&server.url);
    for kind in [TOKEN, CLIENT_SECRET, OAUTH] {
        if let Err(error) = workspace.engine().keychain().delete(&account(workspace, server, kind)).await {
            tracing::warn!(%error, "a server's secret may be left in the keychain");
        }
    }
}

/// OAuth tokens. Where the keychain will not take them, the sign-in lasts as long as the process.
struct SignIn {
    workspace: Workspace,
    server: AppServer,
    registration: Option<Registration>,
    in_memory: Mutex<Option<Secret>>,
}

#[async_trait]
impl Vault for SignIn {
    async fn load(&self) -> Result<Option<Secret>> {
        if let Some(secret) = self.in_memory.lock().clone() {
            return Ok(Some(secret));
        }
        // Read each time, since another process may have spent the refresh token.
        Ok(secret(&self.workspace, &self.server, OAUTH).await.unwrap_or_default())
    }

    async fn save(&self, secret: Secret) -> Result<()> {
        let kept = keep(&self.workspace, &self.server, OAUTH, secret.clone()).await;
        let failure = kept.inspect_err(|error| tracing::warn!(%error, "a sign-in is kept in memory only")).err();
        *self.in_memory.lock() = failure.map(|_| secret);
        Ok(())
    }

    fn registration(&self) -> Option<Registration> {
        self.registration.clone()
    }
}

async fn sign_in<O: Operation>(context: &Context, client: &Client, no_browser: bool) -> Result<()> {
    let (job, context) = (context.job::<O>(), context.clone());
    let browser = move |page: &str| {
        context.emit(&SignInPage { sign_in: page.into() });
        // The page is announced too, so the user can open it by hand.
        if !no_browser && let Err(error) = open::that_detached(page) {
            tracing::warn!(%error, "no browser opened");
        }
        Ok(())
    };
    job.token().run_until_cancelled(client.sign_in(&browser)).await.unwrap_or_else(|| Err(Error::cancelled()))
}

impl Handle for ConnectAppServer {
    async fn handle(self, context: &Context) -> Result<Vec<AppSummary>> {
        let workspace = context.workspace()?;
        let given = |secret: Option<Secret>| {
            secret.map(|Secret(text)| Secret(text.trim().into())).filter(|Secret(text)| !text.is_empty())
        };
        let (token, client_secret) = (given(self.token), given(self.client_secret));
        let server = AppServer {
            name: checked_name(&self.name, "a server")?,
            url: self.url.trim().into(),
            has_token: token.is_some(),
            client_id: self.client_id.map(|id| id.trim().into()).filter(|id: &String| !id.is_empty()),
        };
        let all = context.call(ListAppServers).await?;
        let (earlier, others): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|known| super::same_name(&known.name, &server.name));
        if let Some(other) = others.iter().find(|other| other.url == server.url) {
            return Err(Error::invalid(format!("That server is connected already, as {}.", other.name)));
        }

        let client = remote(&workspace, &server, token.clone(), client_secret.clone())?;
        let connected = sign_in::<Self>(context, &client, self.no_browser).await;
        if connected.is_err() && earlier.iter().all(|known| known.url != server.url) {
            forget_secrets(&workspace, &server).await;
        }
        connected?;
        for (kind, secret) in [(TOKEN, token), (CLIENT_SECRET, client_secret)] {
            if let Some(secret) = secret {
                keep(&workspace, &server, kind, secret).await?;
            }
        }
        for moved in earlier.iter().filter(|known| known.url != server.url) {
            forget_secrets(&workspace, moved).await;
        }
        workspace.state::<Clients>().0.lock().insert(server.url.clone(), client.clone());
        workspace.write(move |tx| tx.put_app_server(&server)).await?;
        client.list(None).await
    }
}

impl Handle for SignInToAppServer {
    async fn handle(self, context: &Context) -> Result<()> {
        if saved(&context.workspace()?, &self.server).await?.has_token {
            return Err(Error::new(
                ErrorKind::Key,
                format!("{} takes a token. Connect it again with a new one.", self.server),
            ));
        }
        sign_in::<Self>(context, &*client(context, Some(&self.server)).await?, false).await
    }
}

impl Handle for ListAppServers {
    async fn handle(self, context: &Context) -> Result<Vec<AppServer>> {
        context.read(|db| db.app_servers()).await
    }
}

impl Handle for RemoveAppServer {
    async fn handle(self, context: &Context) -> Result<()> {
        let workspace = context.workspace()?;
        let server = saved(&workspace, &self.server).await?;
        forget_secrets(&workspace, &server).await;
        workspace.write(move |tx| tx.remove_app_server(&server)).await
    }
}
