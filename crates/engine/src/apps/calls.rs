//! Discovering and calling apps through the MCP client.

use std::sync::Arc;

use ::apps::Contract;
use model::{
    Error, Result,
    apps::{
        AppAnswer, AppDetail, AppSource, AppSummary, CallApp, CallForm, DescribeApp, FindApp, GetCallForm,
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
        client(context, server.as_deref()).await?.retrieve(&self.app, workspace_id.as_deref()).await
    }
}

/// The contract last used, so that moving between one app's operations reads nothing again.
#[derive(Default)]
struct LastContract(Mutex<Option<(AppSummary, Arc<Contract>)>>);

impl Handle for GetCallForm {
    async fn handle(self, context: &Context) -> Result<CallForm> {
        let Self { source, app, operation } = self;
        let last = context.workspace()?.state::<LastContract>();
        let mut contract = last.0.lock().clone().filter(|(of, _)| *of == app).map(|(_, contract)| contract);
        if contract.is_none() && !app.contract_hash.is_empty() {
            let text = contract_text(context, &source, &app).await?;
            // A contract that cannot be read leaves the operation's own `input` to go by.
            contract = blocking(move || Ok(Contract::read(&text).ok().map(Arc::new))).await?;
            *last.0.lock() = contract.clone().map(|contract| (app, contract));
        }
        let (method, path) = (operation.method, format!("/{}", operation.path.trim_start_matches('/')));
        let form = match contract.and_then(|contract| contract.form(method, &path)) {
            None => Contract::from_operations(vec![operation])?.form(method, &path),
            form => form,
        };
        form.ok_or_else(|| Error::not_found(format!("No form can be made for {method} {path}.")))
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
