//! What this desk did as a visitor.

use model::{ConversationId, MessageId};

use crate::{
    Db, Result, Tx,
    sql::{Columns, Sql},
};

impl Db<'_> {
    pub fn is_own_chat(&self, id: ConversationId) -> Result<bool> {
        self.value("SELECT EXISTS (SELECT 1 FROM own_chats WHERE conversation = ?)", [Sql(id)])
    }

    pub fn actions_answered_in(&self, id: ConversationId) -> Result<Vec<MessageId>> {
        self.all("SELECT message FROM answered_actions WHERE conversation = ?", [Sql(id)], |row| row.at(0))
    }
}

impl Tx<'_> {
    pub fn add_own_chat(&self, id: ConversationId) -> Result<()> {
        self.run("INSERT OR IGNORE INTO own_chats VALUES (?)", [Sql(id)]).map(drop)
    }
}
