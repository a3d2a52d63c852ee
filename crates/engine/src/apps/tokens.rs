//! Tokens for the HTTP server. They hold for every workspace in the data folder.
//!
//! Invariant: only a token's hash is kept, in a file of its own, so that no two processes undo each other's change.

use std::{fs, io, path::PathBuf};

use model::{
    Error, Result, Secret, Time,
    apps::{AccessToken, CreateToken, ListTokens, RevokeToken},
};

use super::{checked_name, same_name};
use crate::{
    Context, Handle, Home,
    home::{fingerprint, read_json, write_json},
};

const FOLDER: &str = "mcp-tokens";

pub(super) fn new_token() -> Secret {
    Secret(format!("ldk_{}", ::apps::random_token()))
}

pub(super) fn holder(home: &Home, token: &str) -> Result<Option<AccessToken>> {
    read_json(&home.path().join(FOLDER).join(fingerprint(token)))
}

fn stored(home: &Home) -> Result<Vec<(PathBuf, AccessToken)>> {
    let folder = home.folder(FOLDER)?;
    let paths = fs::read_dir(&folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
    let paths = paths.map_err(|error| Error::file(&folder, error))?;
    let mut tokens: Vec<(_, AccessToken)> =
        paths.into_iter().filter_map(|path| Some((path.clone(), read_json(&path).ok()??))).collect();
    tokens.sort_by_key(|(_, token)| token.created_at);
    Ok(tokens)
}

impl Handle for CreateToken {
    async fn handle(self, context: &Context) -> Result<Secret> {
        let (home, member) = (context.engine().home(), checked_name(&self.member, "a member")?);
        if stored(home)?.iter().any(|(_, token)| same_name(&token.member, &member)) {
            return Err(Error::invalid(format!("{member} has a token already. Revoke it first, or use another name.")));
        }
        let token = new_token();
        let holder = AccessToken { member, viewer: self.viewer, created_at: Time::now() };
        write_json(&home.folder(FOLDER)?.join(fingerprint(&token.0)), &holder)?;
        Ok(token)
    }
}

impl Handle for ListTokens {
    async fn handle(self, context: &Context) -> Result<Vec<AccessToken>> {
        Ok(stored(context.engine().home())?.into_iter().map(|(_, token)| token).collect())
    }
}

impl Handle for RevokeToken {
    async fn handle(self, context: &Context) -> Result<()> {
        let mut theirs = stored(context.engine().home())?;
        theirs.retain(|(_, token)| same_name(&token.member, &self.member));
        if theirs.is_empty() {
            return Err(Error::not_found(format!("{} has no token.", self.member)));
        }
        theirs.iter().try_for_each(|(path, _)| fs::remove_file(path).map_err(|error| Error::file(path, error)))
    }
}
