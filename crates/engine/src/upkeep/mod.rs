//! Diagnosis, backups, the log and webhook hints.

use std::path::Path;

use model::Result;
use store::Store;

use crate::{Home, Table, Workspace};

pub(crate) fn register(_table: &mut Table) {}

/// Called once in each process, before anything else.
pub(crate) fn start_log(_home: &Home) {}

pub(crate) fn open_store(path: &Path) -> Result<Store> {
    Ok(Store::open(path)?)
}

/// The chores of the process that holds the workspace's lock. The future is dropped when it lets go.
pub(crate) async fn while_holding(_workspace: &Workspace) {}
