//! Preferences of the window.

use crate::Table;

pub(crate) fn register(_table: &mut Table) {}
