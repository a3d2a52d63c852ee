//! Topics, similar threads and the model behind them.

use crate::Table;

pub(crate) fn register(_table: &mut Table) {}
