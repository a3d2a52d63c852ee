//! What the MCP server offers: each workspace's built-in and registered apps.

use std::{net::SocketAddr, sync::Arc};

use ::apps::{
    Account, App, TableApp,
    server::{HttpServer, Policy, Server},
};
use async_trait::async_trait;
use model::{
    Result, Secret, Source, Time, WorkspaceName,
    apps::{AccessToken, Activity, ActivityId, AppId, AppSummary, AppWrite, ListActivity, ListTokens, Outcome},
};

use super::{inbox, registry, same_name, tokens, visitor};
use crate::{Context, Handle, Workspace};

/// A server whose default workspace is the context's.
pub fn server(context: &Context, policy: Policy) -> Server {
    Server::new(Arc::new(Workspaces(context.clone())), policy)
}

/// Also gives a token for this run alone, where none is given and none is stored.
pub async fn http_server(
    context: &Context,
    policy: Policy,
    address: SocketAddr,
    token: Option<Secret>,
) -> Result<(HttpServer, Option<Secret>)> {
    let needs_one = token.is_none() && context.call(ListTokens).await?.iter().all(|token| token.viewer);
    let made = needs_one.then(tokens::new_token);
    Ok((HttpServer::bind(server(context, policy), address, token.or(made.clone())).await?, made))
}

struct Workspaces(Context);

#[async_trait]
impl Account for Workspaces {
    async fn workspace_ids(&self) -> Result<Vec<String>> {
        let home = self.0.engine().home();
        let default = if self.0.named().is_some() { self.0.named().cloned() } else { home.selected()? };
        let mut names: Vec<_> = home.workspaces()?.into_iter().map(|info| info.name).collect();
        names.sort_by_key(|name| Some(name) != default.as_ref());
        Ok(names.into_iter().map(Into::into).collect())
    }

    async fn workspace(&self, id: Option<&str>) -> Result<Option<Arc<dyn ::apps::Workspace>>> {
        let engine = self.0.engine();
        let workspace = match id.map(str::parse::<WorkspaceName>) {
            None => self.0.workspace()?,
            Some(Ok(name)) if engine.home().workspace(&name)?.is_some() => engine.workspace(&name)?,
            Some(_) => return Ok(None),
        };
        Ok(Some(Arc::new(Installed(workspace))))
    }

    async fn token_holder(&self, token: &str) -> Result<Option<AccessToken>> {
        tokens::holder(self.0.engine().home(), token)
    }
}

/// One workspace's apps.
struct Installed(Workspace);

impl Installed {
    fn built_in(&self) -> Result<Vec<&'static TableApp<Context>>> {
        let has_agent = self.0.info().source != Source::Archive;
        [Some(inbox::app()), has_agent.then(visitor::app)].into_iter().flatten().collect()
    }

    fn is_sandbox(&self) -> bool {
        self.0.info().source == Source::Sandbox
    }
}

#[async_trait]
impl ::apps::Workspace for Installed {
    async fn list(&self) -> Result<Vec<AppSummary>> {
        let mut apps: Vec<_> = self.built_in()?.into_iter().map(|app| app.summary().clone()).collect();
        let registered = self.0.read(|db| db.registered_apps()).await?;
        if self.is_sandbox() {
            let (sample, _) = registry::sample()?;
            apps.extend(registered.iter().all(|own| !same_name(&own.app.name, &sample.name)).then_some(sample));
        }
        apps.extend(registered.into_iter().map(|registered| registered.app));
        Ok(apps)
    }

    async fn find(&self, id: &AppId) -> Result<Option<Arc<dyn App>>> {
        if id.0 == registry::SAMPLE_ID && self.is_sandbox() {
            return registry::sample_app(&self.0).await.map(Some);
        }
        if let Some(app) = registry::find(&self.0, id).await? {
            return Ok(Some(app));
        }
        let built_in = self.built_in()?.into_iter().find(|app| app.summary().app_id == *id);
        Ok(built_in.map(|app| app.working_on(self.0.engine().context(Some(self.0.name().clone())))))
    }

    async fn record(&self, write: AppWrite, outcome: Outcome) -> Result<ActivityId> {
        self.0.write(move |tx| tx.record_app_write(&write, outcome, Time::now())).await
    }

    async fn settle(&self, write: ActivityId, outcome: Outcome) -> Result<()> {
        // No wait for the disk: a power cut would leave the write listed as unanswered, which is still true enough.
        let store = self.0.store().clone();
        crate::blocking(move || Ok(store.write_cache(|tx| tx.settle_app_write(write, outcome))?)).await
    }
}

impl Handle for ListActivity {
    async fn handle(self, context: &Context) -> Result<Vec<Activity>> {
        context.read(move |db| db.app_activity(&self)).await
    }
}
