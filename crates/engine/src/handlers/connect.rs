//! Trying a key, and adding a workspace with it.

use std::time::Instant;

use assistloop::{ApiErrorKind, BaseUrl, Call, Client, Credentials, ListFilter, Paging, Priority};
use model::{
    CheckConnection, Connect, ConnectionCheck, DEFAULT_BASE_URL, DeskSettings, Error, ErrorKind, ReplaceKey, Result,
    RetryNow, Source, WorkspaceInfo,
};
use secrecy::SecretString;

use crate::{
    Context, Handle, KEY_VARIABLE,
    keys::{MAX_KEY_BYTES, key_from_environment},
};

/// The key that was typed, if one was, and the credentials to try.
fn read(connection: &CheckConnection) -> Result<(Option<SecretString>, Credentials)> {
    let base_url = Some(connection.base_url.trim()).filter(|url| !url.is_empty()).unwrap_or(DEFAULT_BASE_URL);
    let base_url: BaseUrl = base_url.parse().map_err(Error::invalid)?;
    let agent = connection.agent.parse().map_err(|error| Error::new(ErrorKind::Agent, format!("{error}.")))?;
    let typed = connection.key.as_ref().map(|key| model::trim_content(&key.0));
    let key = match typed {
        Some("") => return Err(Error::new(ErrorKind::Key, "The API key is empty.")),
        Some(key) if key.len() > MAX_KEY_BYTES => {
            return Err(Error::invalid("That is over 4,096 characters, too long for an API key."));
        }
        Some(key) => key.into(),
        None => key_from_environment()
            .ok_or_else(|| Error::invalid(format!("No API key was given, and {KEY_VARIABLE} is not set.")))?,
    };
    Ok((typed.map(SecretString::from), Credentials { base_url, agent, key }))
}

async fn check(context: &Context, credentials: Credentials) -> Result<ConnectionCheck> {
    check_key(&context.engine().client(credentials)?).await
}

/// Lists one conversation, which proves the address, the key, the agent and the scope to read.
pub(crate) async fn check_key(client: &Client) -> Result<ConnectionCheck> {
    let host = client.credentials().base_url.authority().to_owned();
    let call = Call::list(&ListFilter::default(), Paging { page: 1, per_page: 1 });
    let permit = client.reserve(call.endpoint.budget(), Priority::Urgent).await;
    let started = Instant::now();
    let page = client.send(permit, &call).await.map_err(|error| {
        let (kind, message) = match error.kind {
            ApiErrorKind::NotFound => {
                (ErrorKind::Agent, "No agent with this id belongs to the key's organization.".into())
            }
            ApiErrorKind::InsufficientScope => {
                (ErrorKind::Scope, format!("The key lacks a scope needed to read conversations. {error}"))
            }
            ApiErrorKind::Refused(None) => {
                (ErrorKind::Unavailable, format!("{host} does not serve the API at this base URL. {error}"))
            }
            ApiErrorKind::Unreachable => {
                (ErrorKind::Unavailable, format!("{error} Check the network, and the address {host}."))
            }
            _ => return error.into(),
        };
        Error { kind, message, request_id: error.request_id }
    })?;
    let milliseconds = started.elapsed().as_millis().try_into().unwrap_or(u32::MAX);
    Ok(ConnectionCheck { host, conversations: page.total, milliseconds })
}

impl Handle for CheckConnection {
    async fn handle(self, context: &Context) -> Result<ConnectionCheck> {
        check(context, read(&self)?.1).await
    }
}

impl Handle for Connect {
    async fn handle(self, context: &Context) -> Result<WorkspaceInfo> {
        let engine = context.engine();
        let (typed, credentials) = read(&self.connection)?;
        let source = Source::Live { base_url: credentials.base_url.to_string(), agent: credentials.agent };
        let info = WorkspaceInfo { name: self.name, source };
        if info.name == model::WorkspaceName::sandbox() && !credentials.base_url.is_loopback() {
            return Err(Error::invalid("The name Sandbox is kept for the sandbox. Choose another."));
        }
        let is_new = engine.check_name(&info)?;
        DeskSettings { history_months: self.history_months, ..DeskSettings::default() }.check()?;
        check(context, credentials.clone()).await?;
        engine.keychain().set_api_key(&info.name, typed).await?;
        let workspace = engine.add_workspace(&info)?;
        workspace.remember(credentials)?;
        if let history_months @ Some(_) = self.history_months {
            workspace.write(move |tx| tx.put_setting(&DeskSettings { history_months, ..tx.setting()? })).await?;
        }
        if !is_new {
            engine.context(Some(info.name)).call(RetryNow).await?;
        }
        Ok(workspace.info().clone())
    }
}

impl Handle for ReplaceKey {
    async fn handle(self, context: &Context) -> Result<()> {
        let workspace = context.workspace()?;
        let Source::Live { base_url, agent } = &workspace.info().source else {
            return Err(Error::invalid(format!("{} has no key to replace.", workspace.name())));
        };
        let (typed, credentials) =
            read(&CheckConnection { base_url: base_url.clone(), agent: agent.to_string(), key: Some(self.key) })?;
        check(context, credentials.clone()).await?;
        context.engine().keychain().set_api_key(workspace.name(), typed).await?;
        workspace.remember(credentials)?;
        context.call(RetryNow).await
    }
}
