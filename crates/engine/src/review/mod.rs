//! Notes, reviews, reports, import and export.

use crate::Table;

pub(crate) fn register(_table: &mut Table) {}
