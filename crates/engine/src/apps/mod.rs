//! Apps over MCP: what the server offers, and the desk's use of the client.
//!
//! Invariant: the window and the command line reach even the built-in apps through the MCP client, so that their calls
//! are checked and recorded exactly as an assistant's are.

mod account;
mod calls;
mod inbox;
mod lookups;
mod paging;
mod registry;
mod servers;
mod setup;
mod tokens;
mod visitor;

pub use ::apps::server::{DEFAULT_CALLS_PER_MINUTE, HttpServer, Policy};
use model::{Error, Result, apps::*};

pub use self::account::{http_server, server};
use crate::{Table, Workspace};

const MAX_NAME_CHARS: usize = 64;

pub(crate) fn register(table: &mut Table) {
    table.add::<RegisterApp>().add::<ListRegisteredApps>().add::<RemoveApp>().add::<ListActivity>();
    table.add::<CreateToken>().add::<ListTokens>().add::<RevokeToken>().add::<GetAssistantSetup>();
    table.add::<ListAppServers>().add::<ConnectAppServer>().add::<SignInToAppServer>().add::<RemoveAppServer>();
    table.add::<ListAppWorkspaces>().add::<ListApps>().add::<FindApp>().add::<DescribeApp>();
    table.add::<GetCallForm>().add::<CallApp>().add::<FetchActionResult>();
    table.add::<PinLookup>().add::<ListPins>().add::<Unpin>().add::<GetLookups>().add::<RefreshLookup>();
}

/// Takes the credentials of a workspace's apps and servers out of the keychain, before the workspace is removed.
pub async fn forget_secrets(workspace: &Workspace) -> Result<()> {
    let (apps, servers) = workspace.read(|db| Ok((db.registered_apps()?, db.app_servers()?))).await?;
    for app in &apps {
        registry::forget_credential(workspace, app).await;
    }
    for server in &servers {
        servers::forget_secrets(workspace, server).await;
    }
    Ok(())
}

fn checked_name(name: &str, of: &str) -> Result<String> {
    let name = name.trim();
    if name.is_empty() || name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
        return Err(Error::invalid(format!("The name of {of} takes 1 to {MAX_NAME_CHARS} characters, on one line.")));
    }
    Ok(name.into())
}

fn same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}
