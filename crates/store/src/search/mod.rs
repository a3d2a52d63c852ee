//! The text index, and queries over threads.

use crate::{Result, ThreadKey, Tx};

/// Brings threads' entries in the index up to date. Called before the commit, once their derived columns are fresh.
pub(crate) fn reindex(_tx: &Tx<'_>, _keys: &[ThreadKey]) -> Result<()> {
    Ok(())
}

/// Drops a thread's entry, just before its rows are erased.
pub(crate) fn unindex(_tx: &Tx<'_>, _key: ThreadKey) -> Result<()> {
    Ok(())
}

impl crate::Db<'_> {
    /// The threads that match a query.
    pub fn matching_ids(&self, _query: &str, _now: model::Time) -> Result<Vec<model::ConversationId>> {
        Err(model::Error::failed("Queries are not available.").into())
    }
}
