//! Forgetting a visitor.
//!
//! Invariant: once [`Store::purge`] returns, no erased text is left in the index, in a free page or in the log.

use model::{ConversationId, Error, ErrorKind, Time, Topic, review::Forgotten};

use crate::{
    Db, Result, Store, Tx,
    sql::{Columns, Sql},
};

impl Db<'_> {
    /// The threads of the visitor with this id or email address, or who began the conversation with this id.
    pub fn threads_of_visitor(&self, visitor: &str) -> Result<Vec<ConversationId>> {
        let sql = "WITH named AS MATERIALIZED (
                       SELECT id, visitor_id, visitor_email FROM threads
                       WHERE id = lower(?1) OR visitor_id = ?1 OR visitor_email = ?1 COLLATE NOCASE)
                   SELECT id FROM threads WHERE id IN (SELECT id FROM named)
                       OR visitor_id IN (SELECT nullif(visitor_id, '') FROM named)
                       OR visitor_email COLLATE NOCASE IN (SELECT nullif(visitor_email, '') FROM named)";
        self.all(sql, [visitor], |row| row.at(0))
    }

    /// What forgetting these threads would erase.
    pub fn at_stake(&self, ids: &[ConversationId]) -> Result<Forgotten> {
        let mut total = Forgotten::default();
        for &id in ids {
            total.conversations += 1;
            total.messages += self.value::<u32>("SELECT message_count FROM threads WHERE id = ?", [Sql(id)])?;
            total.notes += self.value::<u32>("SELECT count(*) FROM notes WHERE conversation = ?", [Sql(id)])?;
        }
        Ok(total)
    }
}

impl Tx<'_> {
    /// Notes and drafts go too, since they quote and name the visitor, and so do queries for their address. Tags and scores stay.
    pub fn forget_with_notes(&self, id: ConversationId, now: Time) -> Result<()> {
        self.run("DELETE FROM notes WHERE conversation = ?", [Sql(id)])?;
        // A tag may name the visitor, and one that was taken off can no longer be seen to.
        self.run("DELETE FROM removals WHERE conversation = ? AND kind = 'tag'", [Sql(id)])?;
        self.run("DELETE FROM drafts WHERE conversation = ?", [Sql(id)])?;
        for table in ["samples", "saved_views"] {
            let address = "(SELECT lower(nullif(visitor_email, '')) FROM threads WHERE id = ?)";
            self.run(&format!("DELETE FROM {table} WHERE instr(lower(query), {address})"), [Sql(id)])?;
        }
        self.announce(Topic::SavedViews);
        self.announce_on(Topic::Drafts, id);
        self.forget_thread(id, now)
    }
}

impl Store {
    /// Rewrites the index and the file, which keep what was deleted from them until then.
    pub fn purge(&self) -> Result<()> {
        self.maintain(|writer| {
            writer.execute_batch("INSERT INTO search (search) VALUES ('optimize'); VACUUM")?;
            if writer.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
                let message = "The text is erased, but a long read, such as an export, still holds a copy in the file's log. \
                               Forget one of the visitor's conversations again once it has ended.";
                return Err(Error::new(ErrorKind::Storage, message).into());
            }
            Ok(())
        })
    }
}
