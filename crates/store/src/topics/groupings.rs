//! What grouping reads, and the topics that it leaves.

use model::{ChatUser, ConversationId, Error, Time, topics::TopicId};

use super::Question;
use crate::{
    Db, Result, Tx,
    search::Scope,
    sql::{Columns, Json},
};

/// A topic can be opened until this many groupings in a row have not found it.
const GROUPINGS_KEPT: u32 = 50;

/// A thread, and what was asked in it.
#[derive(Debug, Clone, PartialEq)]
pub struct Asked {
    pub id: ConversationId,
    /// Only their name and address.
    pub visitor: ChatUser,
    pub question: Option<Question>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Member {
    pub asked: Asked,
    pub created_at: Time,
    pub handed_off: bool,
    /// From when to when the visitor waited for the first human reply.
    pub first_wait: Option<(Time, Time)>,
}

const ASKED_COLUMNS: &str = "t.id, t.visitor_name, t.visitor_email";

impl Db<'_> {
    /// The threads of a scope, the newest first.
    pub fn members(&self, model: &str, scope: &Scope) -> Result<Vec<Member>> {
        let mut members = Vec::new();
        let columns = format!("t.created_at, t.handed_off, t.handoff_at, t.first_human_at, {ASKED_COLUMNS}");
        self.scan(scope, &columns, "ORDER BY t.created_at DESC, t.id", |row| {
            members.push(Member {
                asked: self.asked_from(model, row)?,
                created_at: row.at(0)?,
                handed_off: row.get(1)?,
                first_wait: row.at::<Option<Time>>(2)?.zip(row.at(3)?),
            });
            Ok(())
        })?;
        Ok(members)
    }

    /// Those of a topic's threads that are still there, the most typical first.
    pub fn topic(&self, model: &str, id: TopicId) -> Result<Vec<Asked>> {
        if !self.value("SELECT EXISTS (SELECT 1 FROM topics WHERE id = ?)", [id.to_string()])? {
            let message = format!("No recent grouping found a topic {id}. List the topics again for its new id.");
            return Err(Error::not_found(message).into());
        }
        let sql = format!(
            "SELECT {ASKED_COLUMNS} FROM topics, json_each(conversations) AS member CROSS JOIN threads t ON t.id = member.value
             WHERE topics.id = ? AND t.deleted_at IS NULL ORDER BY member.key"
        );
        self.all(&sql, [id.to_string()], |row| Ok(self.asked_from(model, row)))?.into_iter().collect()
    }

    fn asked_from(&self, model: &str, row: &rusqlite::Row<'_>) -> Result<Asked> {
        let at = row.as_ref().column_count() - 3;
        let id = row.at(at)?;
        let visitor = ChatUser { name: row.get(at + 1)?, email: row.get(at + 2)?, ..ChatUser::default() };
        Ok(Asked { id, visitor, question: self.question(model, id)? })
    }
}

impl Tx<'_> {
    /// Keeps one grouping's topics, and lets go of the oldest.
    pub fn put_topics<'a>(&self, topics: impl Iterator<Item = (TopicId, &'a [ConversationId])>) -> Result<()> {
        let grouping: i64 = self.value("SELECT coalesce(max(grouping), 0) + 1 FROM topics", [])?;
        for (id, conversations) in topics {
            self.run("REPLACE INTO topics VALUES (?, ?, ?)", (id.to_string(), grouping, Json(conversations)))?;
        }
        self.run("DELETE FROM topics WHERE grouping <= ? - ?", (grouping, GROUPINGS_KEPT)).map(drop)
    }
}
