//! The visitor preview and the QA lab.

use crate::Table;

pub(crate) fn register(_table: &mut Table) {}
