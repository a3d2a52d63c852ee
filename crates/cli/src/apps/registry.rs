//! Adding and removing apps and servers.

use std::path::PathBuf;

use clap::{ArgGroup, Args, Subcommand};
use model::{
    apps::{
        AppSource, Auth, ConnectAppServer, Credential, Description, FindApp, ListAppServers, RegisterApp, RemoveApp,
        RemoveAppServer, SignInPage,
    },
    review::words::counted,
};

use super::{calls::print_apps, read_secret};
use crate::{DONE, Outcome, Session, terminal};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Register an outside app. The same name again replaces it
    Add(Add),
    /// Forget an app, with its credential and its pins
    Remove { app: String },
    /// Connect another server that has the tools apps and app_api, such as Assembly's, or sign in to it again
    Connect(Connect),
    /// List the connected servers
    Servers,
    /// Forget a server, with its tokens and its pins
    Disconnect { server: String },
}

#[derive(Args)]
#[command(group(ArgGroup::new("description").required(true).args(["openapi", "operations", "operation"])))]
#[command(group(ArgGroup::new("secret").args(["credential", "credential_env"])))]
pub struct Add {
    name: String,
    /// Where every request goes. The document's `servers` are ignored
    #[arg(long, value_name = "URL")]
    base_url: String,
    /// An OpenAPI 3.0 or 3.1 document, JSON or YAML
    #[arg(long, value_name = "FILE")]
    openapi: Option<PathBuf>,
    /// A list of operations, for an app with no contract
    #[arg(long, value_name = "FILE")]
    operations: Option<PathBuf>,
    /// One operation of an app with no contract, such as "GET /timers". May be repeated
    #[arg(long, value_name = "OPERATION")]
    operation: Vec<String>,
    /// Ask for the app's credential, or read it from stdin, and keep it in the keychain
    #[arg(long)]
    credential: bool,
    /// Read the credential from this environment variable instead, whenever it is needed
    #[arg(long, value_name = "VARIABLE")]
    credential_env: Option<String>,
    /// How it is sent: bearer, basic, header:NAME, query:NAME or cookie:NAME [default: as the document says]
    #[arg(long, value_name = "HOW")]
    auth: Option<Auth>,
}

#[derive(Args)]
pub struct Connect {
    name: String,
    url: String,
    /// Ask for a fixed bearer token, or read it from stdin, rather than sign in
    #[arg(long, conflicts_with = "client_id")]
    token: bool,
    /// An OAuth client that you registered with the server yourself
    #[arg(long, value_name = "ID")]
    client_id: Option<String>,
    /// Ask for that client's secret, or read it from stdin
    #[arg(long, requires = "client_id")]
    client_secret: bool,
    /// Only print the address of the sign-in page
    #[arg(long)]
    no_browser: bool,
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Add(add) => return add.run(session).await,
            Self::Connect(connect) => return connect.run(session).await,
            Self::Remove { app } => {
                let app = session.call(FindApp { source: AppSource::default(), app }).await?;
                session.call(RemoveApp { app: app.app_id }).await?;
                terminal::tell(&format!("Removed {}.", app.name));
            }
            Self::Servers => {
                for server in session.call(ListAppServers).await? {
                    session.print(&server, || format!("{:24} {}", server.name, server.url))?;
                }
            }
            Self::Disconnect { server } => session.call(RemoveAppServer { server }).await?,
        }
        DONE
    }
}

impl Add {
    async fn run(self, session: &Session) -> Outcome {
        let description =
            self.openapi.or(self.operations).map_or(Description::Text(self.operation.join("\n")), Description::File);
        let credential = match self.credential {
            true => Some(Credential::Secret(read_secret("The app's credential:")?)),
            false => self.credential_env.map(Credential::Variable),
        };
        let request =
            RegisterApp { name: self.name, base_url: self.base_url, description, credential, auth: self.auth };
        let added = session.call(request).await?;
        session.print(&added, || {
            let credential =
                added.auth.as_ref().map_or("no credential".into(), |auth| format!("its credential sent as {auth}"));
            let operations = counted(added.operation_count, "operation");
            format!("Added {} ({}), with {operations} and {credential}.", added.app.name, added.app.app_id)
        })?;
        DONE
    }
}

impl Connect {
    async fn run(self, session: &Session) -> Outcome {
        let request = ConnectAppServer {
            name: self.name,
            url: self.url,
            token: self.token.then(|| read_secret("The server's token:")).transpose()?,
            client_id: self.client_id,
            client_secret: self.client_secret.then(|| read_secret("The client's secret:")).transpose()?,
            no_browser: self.no_browser,
        };
        let mut events = session.engine().events();
        let show_pages = async {
            loop {
                if let Some(page) = events.recv().await.ok().and_then(|event| event.read::<SignInPage>()) {
                    session.print(&page, || format!("Sign in at {}", page.sign_in))?;
                }
            }
        };
        let apps = tokio::select! {
            apps = session.call(request) => apps,
            unprintable = show_pages => unprintable,
        };
        print_apps(session, &apps?)?;
        DONE
    }
}
