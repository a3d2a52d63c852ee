//! Diagnosis, backups, the log and webhook hints.

mod backup;
mod doctor;
mod log;
mod probe;
mod storage;
mod webhooks;

use model::upkeep::*;

pub use self::storage::replace_backups;
pub(crate) use self::{
    log::start_log,
    storage::{back_up_daily, open_store, tend},
    webhooks::listen as while_holding,
};
use crate::Table;

pub(crate) fn register(table: &mut Table) {
    table.add::<Doctor>().add::<Probe>().add::<GetStorage>().add::<TakeRebuiltNotice>();
    table.add::<BackUp>().add::<Restore>().add::<GetWebhookUrl>().add::<SetWebhooks>();
}
