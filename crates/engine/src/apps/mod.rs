//! Apps over MCP.

use crate::Table;

pub(crate) fn register(_table: &mut Table) {}
