//! Signing in to a server with OAuth: authorization code with PKCE, redirected to a loopback port.
//!
//! Invariant: tokens and client secrets are kept only in the [`Vault`].

use std::{net::Ipv4Addr, sync::Arc, time::Duration};

use assistloop::BaseUrl;
use async_trait::async_trait;
use axum::{Router, extract::RawQuery, routing::get};
use http::StatusCode;
use model::{Error, ErrorKind, Result, Secret, one_line};
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, AuthorizationRequest, AuthorizationSession, CredentialStore, OAuthClientConfig,
    StoredCredentials, WWWAuthenticateParams,
};
use serde::{Deserialize, Serialize};
use tokio::{net::TcpListener, sync::mpsc};
use url::Url;

const TIME_TO_SIGN_IN: Duration = Duration::from_secs(300);

/// Shows the user a sign-in page.
pub type Browser = dyn Fn(&str) -> Result<()> + Send + Sync;

/// Keeps one secret text for one server.
#[async_trait]
pub trait Vault: Send + Sync {
    async fn load(&self) -> Result<Option<Secret>>;

    async fn save(&self, secret: Secret) -> Result<()>;

    /// A client that the user registered with the server themselves. Without one, Loopdesk registers itself.
    fn registration(&self) -> Option<Registration>;
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Registration {
    pub client_id: String,
    pub client_secret: Option<Secret>,
}

#[derive(Default, Serialize, Deserialize)]
struct Kept {
    /// rmcp does not store the secret, and a refresh needs it.
    client: Option<Registration>,
    tokens: Option<StoredCredentials>,
}

#[derive(Clone)]
pub(super) struct Keeper(Arc<dyn Vault>);

impl Keeper {
    pub fn new(vault: Arc<dyn Vault>) -> Self {
        Self(vault)
    }

    /// `None` when the user has not signed in.
    pub async fn resume(&self, server: &str) -> Result<Option<AuthorizationManager>, AuthError> {
        let Kept { client: Some(client), tokens: Some(_) } = self.read().await? else { return Ok(None) };
        let mut manager = self.manager(server).await?;
        if !manager.initialize_from_store().await? {
            return Ok(None);
        }
        if let Some(Secret(secret)) = client.client_secret {
            manager.configure_client(OAuthClientConfig::new(client.client_id, server).with_client_secret(secret))?;
        }
        Ok(Some(manager))
    }

    pub async fn sign_in(&self, server: &str, challenge: &str, browser: &Browser) -> Result<()> {
        let failed = |cause: &dyn std::fmt::Display| Error::new(ErrorKind::Key, format!("Signing in failed: {cause}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(|error| failed(&error))?;
        let redirect = format!("http://{}/callback", listener.local_addr().map_err(|error| failed(&error))?);
        let (session, client) = self.begin(server, challenge, &redirect).await.map_err(|error| failed(&error))?;

        // The server chose this address, and the system would open any kind of URL.
        let page = Url::parse(session.get_authorization_url()).map_err(|error| failed(&error))?;
        if page.origin().ascii_serialization().parse::<BaseUrl>().is_err() {
            return Err(failed(&"the server's sign-in page is not an https address."));
        }
        browser(page.as_str())?;
        let state = parameter(page.query().unwrap_or_default(), "state");
        let query = tokio::time::timeout(TIME_TO_SIGN_IN, callback(listener, state)).await;
        let query = query.ok().flatten().ok_or_else(|| failed(&"it was not finished in five minutes."))?;
        if let Some(refusal) = parameter(&query, "error") {
            return Err(failed(&one_line(&parameter(&query, "error_description").unwrap_or(refusal), 200)));
        }
        session.handle_callback_url(&format!("{redirect}?{query}")).await.map_err(|error| failed(&error))?;
        self.update(|kept| kept.client = Some(client)).await.map_err(|error| failed(&error))
    }

    async fn begin(
        &self,
        server: &str,
        challenge: &str,
        redirect: &str,
    ) -> Result<(AuthorizationSession, Registration), AuthError> {
        let mut manager = self.manager(server).await?;
        let resolved = manager.resolve_metadata_from_challenge(Some(challenge)).await?;
        manager.set_metadata(resolved.metadata);

        let mut scopes = manager.select_initial_scopes(&[]).await;
        if WWWAuthenticateParams::parse(challenge, &Url::parse(server)?).is_insufficient_scope() {
            scopes.extend(self.read().await?.tokens.into_iter().flat_map(|tokens| tokens.granted_scopes));
            scopes.sort();
            scopes.dedup();
        }
        let client = match self.0.registration() {
            Some(client) => client,
            None => {
                let scopes: Vec<_> = scopes.iter().map(String::as_str).collect();
                let config = manager.register_client("Loopdesk", redirect, &scopes).await?;
                Registration { client_id: config.client_id, client_secret: config.client_secret.map(Secret) }
            }
        };
        let mut request = AuthorizationRequest::new(redirect).with_initial_scope_selection().with_scopes(scopes);
        request.client_id = Some(client.client_id.clone());
        request.client_secret = client.client_secret.clone().map(|Secret(secret)| secret);
        Ok((AuthorizationSession::new(manager, request).await.map_err(|(_, error)| error)?, client))
    }

    async fn manager(&self, server: &str) -> Result<AuthorizationManager, AuthError> {
        let mut manager = AuthorizationManager::new(server).await?;
        manager.set_credential_store(self.clone());
        Ok(manager)
    }

    async fn read(&self) -> Result<Kept, AuthError> {
        let kept = self.0.load().await.map_err(|error| AuthError::CredentialStoreError(error.message))?;
        Ok(kept.and_then(|Secret(text)| serde_json::from_str(&text).ok()).unwrap_or_default())
    }

    async fn update(&self, change: impl FnOnce(&mut Kept)) -> Result<(), AuthError> {
        let mut kept = self.read().await?;
        change(&mut kept);
        let saved = self.0.save(Secret(serde_json::json!(kept).to_string())).await;
        saved.map_err(|error| AuthError::CredentialStoreError(error.message))
    }
}

#[async_trait]
impl CredentialStore for Keeper {
    async fn load(&self) -> Result<Option<StoredCredentials>, AuthError> {
        Ok(self.read().await?.tokens)
    }

    async fn save(&self, tokens: StoredCredentials) -> Result<(), AuthError> {
        self.update(|kept| kept.tokens = Some(tokens)).await
    }

    async fn clear(&self) -> Result<(), AuthError> {
        self.update(|kept| kept.tokens = None).await
    }
}

/// The query of the first redirect that brings `state` back. Any other request is turned away.
async fn callback(listener: TcpListener, state: Option<String>) -> Option<String> {
    let (sender, mut received) = mpsc::unbounded_channel();
    let page = async move |RawQuery(query): RawQuery| match query.filter(|query| parameter(query, "state") == state) {
        Some(query) if sender.send(query.clone()).is_ok() => {
            (StatusCode::OK, "You can close this page and go back to Loopdesk.")
        }
        _ => (StatusCode::BAD_REQUEST, "Loopdesk is not waiting for this sign-in."),
    };
    tokio::select! {
        query = received.recv() => query,
        _ = axum::serve(listener, Router::new().route("/callback", get(page))).into_future() => None,
    }
}

fn parameter(query: &str, name: &str) -> Option<String> {
    url::form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}
