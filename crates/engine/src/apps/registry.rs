//! The user's own apps, and the sandbox's sample.
//!
//! Invariant: a credential is filed under its base URL, so that it can never be sent to another.

use std::{collections::HashMap, fs::File, io::Read, path::Path, sync::Arc};

use ::apps::{App, Contract, MAX_DOCUMENT_BYTES, OutsideApp};
use assistloop::BaseUrl;
use model::{
    Error, ErrorKind, Result, Secret, Time,
    apps::{
        AppId, AppSummary, Auth, Credential, Description, ListRegisteredApps, RegisterApp, RegisteredApp, RemoveApp,
    },
};
use parking_lot::Mutex;
use secrecy::ExposeSecret;

use super::{checked_name, same_name};
use crate::{Context, Handle, Keychain, Workspace, blocking, home::fingerprint};

pub(super) const SAMPLE_ID: &str = "orders";

pub(super) fn is_built_in(name: &str) -> bool {
    ["Inbox", "Visitor"].iter().any(|taken| same_name(taken, name))
}

/// Apps that are ready to call, each with the time of the registration it was made from.
#[derive(Default)]
struct Loaded(Mutex<HashMap<AppId, Registration>>);

type Registration = (Time, Arc<dyn App>);

pub(super) async fn find(workspace: &Workspace, id: &AppId) -> Result<Option<Arc<dyn App>>> {
    // Read in place: it is one indexed row, and every call waits for it.
    let Some(registered_at) = workspace.store().read(|db| db.app_registered_at(id))? else { return Ok(None) };
    let loaded = workspace.state::<Loaded>();
    if let Some((_, app)) = loaded.0.lock().get(id).filter(|(at, _)| *at == registered_at) {
        return Ok(Some(app.clone()));
    }
    let wanted = id.clone();
    let Some((registered, text)) = workspace.read(move |db| db.app_with_contract(&wanted)).await? else {
        return Ok(None);
    };
    let credential = credential(workspace, &registered).await;
    let is_whole = credential.is_ok();
    let base = registered.base_url.parse().map_err(Error::invalid)?;
    let app = blocking(move || OutsideApp::new(registered.app, Contract::read(&text)?, base, credential)).await?;
    let app: Arc<dyn App> = Arc::new(app);
    if is_whole {
        loaded.0.lock().insert(id.clone(), (registered_at, app.clone()));
    }
    Ok(Some(app))
}

pub(super) fn sample() -> Result<(AppSummary, Contract)> {
    let contract = Contract::read(sandbox::ORDERS_OPENAPI)?;
    Ok((
        AppSummary { app_id: AppId(SAMPLE_ID.into()), name: "Orders".into(), contract_hash: contract.hash().into() },
        contract,
    ))
}

/// Made afresh for each call, since the sandbox may have moved to another port.
pub(super) async fn sample_app(workspace: &Workspace) -> Result<Arc<dyn App>> {
    let (extras, (summary, contract)) = (crate::sandbox::extras(workspace).await?, sample()?);
    let credential = (contract.auth(), Secret(extras.orders_token.expose_secret().into()));
    Ok(Arc::new(OutsideApp::new(
        summary,
        contract,
        extras.orders_url.parse().map_err(Error::failed)?,
        Ok(Some(credential)),
    )?))
}

fn account(workspace: &Workspace, app: &RegisteredApp) -> String {
    Keychain::account(workspace.name(), &format!("app/{}/{:.12}", app.app.app_id, fingerprint(&app.base_url)))
}

async fn credential(workspace: &Workspace, app: &RegisteredApp) -> Result<Option<(Auth, Secret)>> {
    let Some(auth) = app.auth.clone() else { return Ok(None) };
    let missing =
        |place: &str| Error::new(ErrorKind::Key, format!("The credential of {} is not in {place}.", app.app.name));
    let secret = match &app.credential_variable {
        Some(name) => std::env::var(name).ok().filter(|value| !value.trim().is_empty()).ok_or_else(|| missing(name))?,
        None => {
            let stored = workspace.engine().keychain().get(&account(workspace, app)).await?;
            stored.ok_or_else(|| missing("the keychain. Add the app again with it"))?.expose_secret().into()
        }
    };
    Ok(Some((auth, Secret(secret.trim().into()))))
}

pub(super) async fn forget_credential(workspace: &Workspace, app: &RegisteredApp) {
    if is_in_keychain(app)
        && let Err(error) = workspace.engine().keychain().delete(&account(workspace, app)).await
    {
        tracing::warn!(%error, "an app's credential was left in the keychain");
    }
}

fn is_in_keychain(app: &RegisteredApp) -> bool {
    app.auth.is_some() && app.credential_variable.is_none()
}

fn read_file(path: &Path) -> Result<Contract> {
    let in_file = |cause: &dyn std::fmt::Display| Error::invalid(format!("{}: {cause}", path.display()));
    let file = File::open(path).map_err(|error| in_file(&error))?;
    let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
    let text = std::io::read_to_string(decoded.take(MAX_DOCUMENT_BYTES as u64 + 4)).map_err(|error| in_file(&error))?;
    Contract::read(&text).map_err(|error| in_file(&error))
}

impl Handle for RegisterApp {
    async fn handle(self, context: &Context) -> Result<RegisteredApp> {
        let workspace = context.workspace()?;
        let name = checked_name(&self.name, "an app")?;
        if is_built_in(&name) {
            return Err(Error::invalid(format!("{name} is the name of a built-in app. Choose another.")));
        }
        let base_url = self.base_url.parse::<BaseUrl>().map_err(Error::invalid)?.to_string();
        let contract = blocking(move || match self.description {
            Description::File(path) => read_file(&path),
            Description::Text(text) => Contract::read(&text),
        })
        .await?;

        let earlier =
            context.call(ListRegisteredApps).await?.into_iter().find(|known| same_name(&known.app.name, &name));
        let app_id =
            earlier.as_ref().map_or_else(|| ::apps::app_id(workspace.name(), &name), |known| known.app.app_id.clone());
        let kept = earlier.as_ref().filter(|known| known.base_url == base_url && known.auth.is_some());
        let auth = self.auth.or(kept.and_then(|known| known.auth.clone())).unwrap_or_else(|| contract.auth());
        let app = RegisteredApp {
            app: AppSummary { app_id, name, contract_hash: contract.hash().into() },
            base_url,
            operation_count: contract.operations().len() as u32,
            auth: (self.credential.is_some() || kept.is_some()).then(|| auth.clone()),
            credential_variable: match &self.credential {
                Some(Credential::Variable(name)) => Some(checked_name(name, "a variable")?),
                Some(Credential::Secret(_)) => None,
                None => kept.and_then(|known| known.credential_variable.clone()),
            },
        };
        if let Some(Credential::Secret(Secret(secret))) = self.credential {
            OutsideApp::check_credential(&auth, &Secret(secret.trim().into()))?;
            let stored = context.engine().keychain().set(&account(&workspace, &app), secret.trim().into()).await;
            let hint = "Without one, name a variable that holds the credential: `loopdesk apps add --credential-env`.";
            stored.map_err(|error| Error { message: format!("{error} {hint}"), ..error })?;
        }
        let row = app.clone();
        workspace.write(move |tx| tx.put_app(&row, &contract.to_json(), Time::now())).await?;
        if let Some(earlier) = earlier.filter(|known| known.base_url != app.base_url || !is_in_keychain(&app)) {
            forget_credential(&workspace, &earlier).await;
        }
        Ok(app)
    }
}

impl Handle for ListRegisteredApps {
    async fn handle(self, context: &Context) -> Result<Vec<RegisteredApp>> {
        context.read(|db| db.registered_apps()).await
    }
}

impl Handle for RemoveApp {
    async fn handle(self, context: &Context) -> Result<()> {
        let workspace = context.workspace()?;
        let app = context.call(ListRegisteredApps).await?.into_iter().find(|known| known.app.app_id == self.app);
        let app = app.ok_or_else(|| Error::not_found("Only an app that you added can be removed."))?;
        workspace.state::<Loaded>().0.lock().remove(&self.app);
        workspace.write(move |tx| tx.remove_app(&self.app)).await?;
        forget_credential(&workspace, &app).await;
        Ok(())
    }
}
