//! Drafts, and what happened in a thread while one was written.

use model::{
    ConversationId, Message, OutboxItem, Role, Topic,
    inbox::{Draft, DraftKind},
    trim_content,
};

use crate::{
    Db, Result, Tx,
    sql::{Columns, Sql},
};

impl Db<'_> {
    pub fn drafts(&self) -> Result<Vec<Draft>> {
        self.all("SELECT conversation, kind = 'note', text, seen FROM drafts", [], |row| {
            let kind = if row.get(1)? { DraftKind::Note } else { DraftKind::Reply };
            Ok(Draft { id: row.at(0)?, kind, text: row.get(2)?, seen: row.get(3)? })
        })
    }

    /// The latest message of the AI or a colleague after the first `seen`.
    pub fn other_answer(&self, id: ConversationId, seen: u32) -> Result<Option<Message>> {
        let own = self.own_replies(id)?;
        // A poll may show a reply of this desk's before the answer to its own request names it.
        let sql = "SELECT content FROM outbox WHERE conversation = ? AND state = 'sending' AND kind = 'reply'";
        let leaving: Vec<String> = self.all(sql, [Sql(id)], |row| row.get(0))?;
        let is_other = |message: &Message| match message.role {
            Role::Assistant => true,
            Role::Human => {
                !own.contains(&message.id) && !leaving.iter().any(|text| text == trim_content(message.text()))
            }
            _ => false,
        };
        Ok(self.messages_from(id, seen)?.into_iter().map(|stored| stored.message).rfind(is_other))
    }

    /// The unsent writes whose thread has been erased.
    pub fn stranded_writes(&self) -> Result<Vec<OutboxItem>> {
        let sql = "SELECT DISTINCT conversation FROM outbox
                   WHERE state <> 'sent' AND conversation NOT IN (SELECT id FROM threads)";
        let erased: Vec<ConversationId> = self.all(sql, [], |row| row.at(0))?;
        Ok(erased.into_iter().map(|id| self.unsent_on(id)).collect::<Result<Vec<_>>>()?.concat())
    }
}

impl Tx<'_> {
    /// Only a draft's coming and going is announced: nobody else follows its text.
    pub fn save_draft(&self, draft: &Draft) -> Result<()> {
        let kind = if draft.kind == DraftKind::Note { "note" } else { "reply" };
        let existed = self.run("DELETE FROM drafts WHERE conversation = ? AND kind = ?", (Sql(draft.id), kind))? > 0;
        let exists = !draft.text.trim().is_empty();
        if exists {
            self.run("INSERT INTO drafts VALUES (?, ?, ?, ?)", (Sql(draft.id), kind, &draft.text, draft.seen))?;
        }
        if exists != existed {
            self.announce(Topic::Drafts);
        }
        Ok(())
    }
}
