//! The handlers of the desk's own operations.

mod connect;
mod outbox;
mod sync;
mod threads;
mod workspaces;

use model::*;

pub(crate) use self::connect::check_key;
use crate::Table;

pub(crate) fn register(table: &mut Table) {
    table.add::<ListWorkspaces>().add::<SelectWorkspace>().add::<RemoveWorkspace>().add::<OpenSandbox>();
    table.add::<GetDeskSettings>().add::<SetDeskSettings>().add::<CancelJob>();
    table.add::<CheckConnection>().add::<Connect>().add::<ReplaceKey>();
    table.add::<GetThread>().add::<ListVisitorThreads>().add::<EraseDeleted>();
    table.add::<ListSelected>().add::<MarkRead>().add::<Snooze>().add::<Dismiss>().add::<RestoreMarks>();
    table.add::<QueueReply>().add::<QueueWrite>().add::<QueueBulk>().add::<CancelBulk>().add::<UndoWrites>();
    table.add::<inbox::SendDraft>().add::<QueueEach>().add::<Deliver>().add::<ListOutbox>().add::<ResolveWrite>();
    table.add::<GetStatus>().add::<ViewThread>().add::<RefreshThread>().add::<RetryNow>();
    table.add::<SyncAll>().add::<PrepareOffline>();
}
