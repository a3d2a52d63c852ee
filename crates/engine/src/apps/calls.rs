//! Discovering and calling apps through the MCP client.

use std::{collections::HashMap, sync::Arc};

use ::apps::Contract;
use model::{
    Error, Result,
    apps::{
        AppAnswer, AppDetail, AppId, AppSource, AppSummary, CallApp, CallForm, DescribeApp, FindApp, GetCallForm,
        ListAppWorkspaces, ListApps,
    },
};
use parking_lot::Mutex;

use super::{same_name, servers, servers::client};
use crate::{Context, Handle, blocking};

impl Handle for ListAppWorkspaces {
    async fn handle(self, context: &Context) -> Result<Vec<String>> {
        client(context, self.server.as_deref()).await?.workspaces().await
    }
}

impl Handle for ListApps {
    async fn handle(self, context: &Context) -> Result<Vec<AppSummary>> {
        client(context, self.source.server.as_deref()).await?.list(self.source.workspace_id.as_deref()).await
    }
}

impl Handle for FindApp {
    async fn handle(self, context: &Context) -> Result<AppSummary> {
        let apps = context.call(ListApps { source: self.source }).await?;
        let found: Vec<_> =
            apps.iter().filter(|app| app.app_id.0 == self.app || same_name(&app.name, &self.app)).collect();
        match found[..] {
            [app] => Ok(app.clone()),
            [] => {
                let names: Vec<_> = apps.iter().map(|app| app.name.as_str()).collect();
                Err(Error::invalid(format!("No app is named {}. There are: {}.", self.app, names.join(", "))))
            }
            _ => Err(Error::invalid(format!("Several apps are named {}. Use its id.", self.app))),
        }
    }
}

impl Handle for DescribeApp {
    async fn handle(self, context: &Context) -> Result<AppDetail> {
        let AppSource { server, workspace_id } = &self.source;
        let detail = client(context, server.as_deref()).await?.retrieve(&self.app, workspace_id.as_deref()).await?;
        context.workspace()?.state::<Described>().remember(self.source, detail.clone());
        Ok(detail)
    }
}

type AppKey = (AppSource, AppId);

/// What is known of the apps that were last looked at, so that moving between their operations asks nothing again.
#[derive(Default)]
struct Described {
    details: Mutex<HashMap<AppKey, Arc<AppDetail>>>,
    contracts: Mutex<HashMap<AppKey, (String, Arc<Contract>)>>,
}

impl Described {
    fn remember(&self, source: AppSource, detail: AppDetail) {
        self.details.lock().insert((source, detail.app.app_id.clone()), Arc::new(detail));
    }
}

impl Handle for GetCallForm {
    async fn handle(self, context: &Context) -> Result<CallForm> {
        let (described, key) = (context.workspace()?.state::<Described>(), (self.source.clone(), self.app.clone()));
        let known = described.details.lock().get(&key).cloned();
        let detail = match known {
            Some(detail) => detail,
            None => Arc::new(context.call(DescribeApp { source: self.source.clone(), app: self.app }).await?),
        };
        let missing =
            || Error::not_found(format!("{} has no operation {} {}.", detail.app.name, self.method, self.path));
        let listed = detail.operations.iter().find(|listed| listed.method == self.method && listed.path == self.path);
        let listed = listed.ok_or_else(missing)?;

        let hash = &detail.app.contract_hash;
        let mut contract =
            described.contracts.lock().get(&key).filter(|(held, _)| held == hash).map(|(_, contract)| contract.clone());
        if contract.is_none() && !hash.is_empty() {
            let text = contract_text(context, &self.source, &detail.app).await?;
            // A contract that cannot be read leaves the operation's own `input` to go by.
            contract = blocking(move || Ok(Contract::read(&text).ok().map(Arc::new))).await?;
            described.contracts.lock().extend(contract.clone().map(|contract| (key, (hash.clone(), contract))));
        }
        match contract.and_then(|contract| contract.form(self.method, &self.path)) {
            Some(form) => Ok(form),
            None => {
                let contract = Contract::from_operations(vec![listed.clone()])?;
                contract.form(self.method, &format!("/{}", self.path.trim_start_matches('/'))).ok_or_else(missing)
            }
        }
    }
}

/// An outside server's contract is fetched once for each hash.
async fn contract_text(context: &Context, source: &AppSource, app: &AppSummary) -> Result<String> {
    let client = client(context, source.server.as_deref()).await?;
    let workspace_id = source.workspace_id.as_deref();
    let Some(server) = &source.server else {
        return Ok(client.contract(&app.app_id, workspace_id, None).await?.unwrap_or_default().to_string());
    };
    let key = (servers::saved(&context.workspace()?, server).await?.url, app.app_id.clone());
    let (url, id) = key.clone();
    let (held, text) = context.read(move |db| db.cached_contract(&url, &id)).await?.unzip();
    if held.as_ref() == Some(&app.contract_hash) {
        return Ok(text.unwrap_or_default());
    }
    let fetched = client.contract(&app.app_id, workspace_id, held.as_deref()).await?;
    let (hash, text) =
        (app.contract_hash.clone(), fetched.map(|document| document.to_string()).or(text).unwrap_or_default());
    context.write(move |tx| tx.cache_contract(&key.0, &key.1, &hash, &text).map(|()| text)).await
}

impl Handle for CallApp {
    async fn handle(self, context: &Context) -> Result<AppAnswer> {
        client(context, self.server.as_deref()).await?.call(&self.call, self.confirmed).await
    }
}
