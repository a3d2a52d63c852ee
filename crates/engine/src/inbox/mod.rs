//! Drafts, saved replies and saved views.

use crate::Table;

pub(crate) fn register(_table: &mut Table) {}
