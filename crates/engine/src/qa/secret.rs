//! The agent's identity secret, which signs verified visitors' tokens.

use model::{Error, Result, Source, qa::SetIdentitySecret};
use secrecy::SecretString;

use crate::{Context, Handle, Keychain, Workspace};

const VARIABLE: &str = "LOOPDESK_IDENTITY_SECRET";

pub(super) fn from_environment() -> Option<SecretString> {
    std::env::var(VARIABLE).ok().filter(|secret| !secret.trim().is_empty()).map(SecretString::from)
}

/// A keychain that cannot be read holds no secret, and storing one then says what is wrong with it.
pub(super) async fn of(workspace: &Workspace) -> Result<Option<SecretString>> {
    if workspace.info().source == Source::Sandbox {
        return Ok(Some(crate::sandbox::extras(workspace).await?.identity_secret));
    }
    if let Some(secret) = from_environment() {
        return Ok(Some(secret));
    }
    Ok(workspace.engine().keychain().get(&account(workspace)).await.unwrap_or_default())
}

fn account(workspace: &Workspace) -> String {
    Keychain::account(workspace.name(), Keychain::IDENTITY_SECRET)
}

impl Handle for SetIdentitySecret {
    async fn handle(self, context: &Context) -> Result<()> {
        let secret = self.secret.0.trim();
        if secret.is_empty() {
            return Err(Error::invalid("Paste the agent's identity secret."));
        }
        context.engine().keychain().set(&account(&context.workspace()?), secret.into()).await.map_err(|error| Error {
            message: format!("{} Without a keychain, put the secret in {VARIABLE}.", error.message),
            ..error
        })
    }
}
