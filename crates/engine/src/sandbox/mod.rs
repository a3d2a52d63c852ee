//! The sandbox workspace's server.

use assistloop::Credentials;
use model::{Error, Result};

use crate::{Table, Workspace};

pub(crate) fn register(_table: &mut Table) {}

/// The running server. Dropping it stops it.
pub(crate) struct Hosted;

/// Starts the server and records where it is. Only the holder of the workspace's lock calls this.
pub(crate) async fn host(_workspace: &Workspace) -> Result<Hosted> {
    Err(Error::failed("The sandbox is not available."))
}

/// Where the server was last started, by any process.
pub(crate) fn credentials(_workspace: &Workspace) -> Result<Option<Credentials>> {
    Ok(None)
}
