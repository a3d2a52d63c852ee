//! Secrets, in the system's keychain.
//!
//! Invariant: the key in the environment is never stored, and is sent to one workspace's server only.

use std::{
    fmt::Display,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

#[cfg(target_os = "macos")]
use apple_native_keyring_store::keychain::Store as SystemStore;
use keyring_core::{Entry, api::CredentialStoreApi};
use model::{Error, ErrorKind, Result, WorkspaceName};
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
#[cfg(windows)]
use windows_native_keyring_store::Store as SystemStore;
#[cfg(not(any(target_os = "macos", windows)))]
use zbus_secret_service_keyring_store::Store as SystemStore;

use crate::{Home, blocking, home::fingerprint};

pub const KEY_VARIABLE: &str = "LOOPDESK_API_KEY";
pub const MAX_KEY_BYTES: usize = 4096;

pub fn key_from_environment() -> Option<SecretString> {
    std::env::var(KEY_VARIABLE).ok().filter(|key| !key.trim().is_empty()).map(SecretString::from)
}

/// One data folder's entries in the keychain.
pub struct Keychain {
    folder: String,
    /// The workspace that the key in the environment is for.
    environment_serves: Mutex<Option<WorkspaceName>>,
    absent: Arc<AtomicBool>,
}

impl Keychain {
    pub const API_KEY: &str = "api-key";
    pub const IDENTITY_SECRET: &str = "identity-secret";
    pub(crate) const WORKSPACE_SECRETS: [&str; 2] = [Self::API_KEY, Self::IDENTITY_SECRET];

    pub(crate) fn new(home: &Home, selected: Option<WorkspaceName>) -> Self {
        let path = home.path().canonicalize().unwrap_or_else(|_| home.path().into());
        Self {
            folder: fingerprint(&path.to_string_lossy())[..12].into(),
            environment_serves: selected.into(),
            absent: Arc::default(),
        }
    }

    /// The name of a workspace's secret of one of the kinds above.
    pub fn account(workspace: &WorkspaceName, kind: &str) -> String {
        format!("{}/{kind}", workspace.folded())
    }

    pub async fn get(&self, account: &str) -> Result<Option<SecretString>> {
        self.with_entry(account, |entry| match entry.get_password() {
            Err(keyring_core::Error::NoEntry) => Ok(None),
            found => found.map(|secret| Some(secret.into())),
        })
        .await
    }

    pub async fn set(&self, account: &str, secret: SecretString) -> Result<()> {
        self.with_entry(account, move |entry| entry.set_password(secret.expose_secret())).await
    }

    pub async fn delete(&self, account: &str) -> Result<()> {
        self.with_entry(account, |entry| match entry.delete_credential() {
            Err(keyring_core::Error::NoEntry) => Ok(()),
            deleted => deleted,
        })
        .await
    }

    /// Whether there was a keychain to ask, the last time. Where there was none, asking again shows no prompt.
    pub(crate) fn is_running(&self) -> bool {
        !self.absent.load(Ordering::Relaxed)
    }

    /// Connects afresh each time: a keychain may start after Loopdesk does, as at login, or start again.
    async fn with_entry<T: Send + 'static>(
        &self,
        account: &str,
        work: impl FnOnce(Entry) -> keyring_core::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (user, absent) = (format!("{account} ({})", self.folder), self.absent.clone());
        let unusable = |cause: &dyn Display| {
            Error::new(ErrorKind::Key, format!("The system's keychain cannot be used ({cause})."))
        };
        blocking(move || {
            let store = SystemStore::new();
            absent.store(store.is_err(), Ordering::Relaxed);
            let store = store.map_err(|_| unusable(&"none is running"))?;
            store.build("Loopdesk", &user, None).and_then(work).map_err(|error| unusable(&error))
        })
        .await
    }

    pub(crate) async fn api_key(&self, workspace: &WorkspaceName) -> Result<SecretString> {
        let served = self.environment_serves.lock().as_ref() == Some(workspace);
        if let Some(key) = key_from_environment().filter(|_| served) {
            return Ok(key);
        }
        let missing = || Error::new(ErrorKind::Key, format!("No API key is stored for {workspace}."));
        self.get(&Self::account(workspace, Self::API_KEY))
            .await
            .and_then(|key| key.ok_or_else(missing))
            .map_err(suggest_variable)
    }

    /// Stores a workspace's key. `None` has it use the one in the environment.
    pub(crate) async fn set_api_key(&self, workspace: &WorkspaceName, key: Option<SecretString>) -> Result<()> {
        match key {
            Some(key) => {
                self.set(&Self::account(workspace, Self::API_KEY), key).await.map_err(suggest_variable)?;
                self.environment_serves.lock().take_if(|served| served == workspace);
            }
            None => *self.environment_serves.lock() = Some(workspace.clone()),
        }
        Ok(())
    }
}

fn suggest_variable(error: Error) -> Error {
    Error { message: format!("{} Without a keychain, put the key in {KEY_VARIABLE}.", error.message), ..error }
}
