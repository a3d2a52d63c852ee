//! Listing and counting threads.

use crate::Table;

pub(crate) fn register(_table: &mut Table) {}
