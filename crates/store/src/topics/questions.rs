//! Reading each thread's question once.

use model::{ConversationId, Role};
use rusqlite::params;

use crate::{
    Db, Result, Tx,
    search::Scope,
    sql::{Columns, Sql},
};

/// A question and its answer are looked for among this many of a thread's first messages.
const MESSAGES_READ: u32 = 200;
const BEST_ANSWERED: usize = 50;

/// What a question is found in.
#[derive(Debug, Clone, PartialEq)]
pub struct Transcript {
    pub id: ConversationId,
    pub turns: Vec<(Role, String)>,
    message_count: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Question {
    pub text: String,
    pub vector: Vec<u8>,
    pub answer: Option<String>,
}

impl Db<'_> {
    /// The threads of a scope that `model` has not read as they now stand, the newest first.
    pub fn unread_by(&self, model: &str, scope: &Scope) -> Result<Vec<ConversationId>> {
        let columns = "t.id, (SELECT model FROM questions INDEXED BY questions_read
                              WHERE thread = t.key AND message_count = t.message_count)";
        let mut unread = Vec::new();
        self.scan(scope, columns, "ORDER BY t.created_at DESC", |row| {
            if row.get_ref(1)?.as_str_or_null().ok().flatten() != Some(model) {
                unread.push(row.at(0)?);
            }
            Ok(())
        })?;
        Ok(unread)
    }

    pub fn transcript(&self, id: ConversationId) -> Result<Option<Transcript>> {
        let sql = "SELECT key, message_count FROM threads WHERE id = ?";
        let Some((key, message_count)) = self.first(sql, [Sql(id)], |row| Ok((row.get::<_, i64>(0)?, row.get(1)?)))?
        else {
            return Ok(None);
        };
        let sql = "SELECT role, content FROM messages WHERE thread = ? AND position < ? AND content IS NOT NULL ORDER BY position";
        let turns = self.all(sql, (key, MESSAGES_READ), |row| Ok((row.at(0)?, row.get(1)?)))?;
        Ok(Some(Transcript { id, turns, message_count }))
    }

    /// As last read, which may be before the thread's latest messages.
    pub fn question(&self, model: &str, id: ConversationId) -> Result<Option<Question>> {
        let sql = "SELECT question, vector, answer FROM questions JOIN threads ON key = thread
                   WHERE id = ? AND model = ? AND question IS NOT NULL";
        self.first(sql, (Sql(id), model), |row| {
            Ok(Question { text: row.get(0)?, vector: row.get(1)?, answer: row.get(2)? })
        })
    }

    /// Of the threads that a human answered, the fifty whose vectors get the best `score`. Tests are left out.
    pub fn score_answered(
        &self,
        model: &str,
        score: impl Fn(&[u8]) -> Option<f32>,
    ) -> Result<Vec<(f32, ConversationId)>> {
        // Few are close, so only theirs are looked up.
        let sql = "SELECT thread, vector FROM questions WHERE answer IS NOT NULL AND model = ? ORDER BY thread DESC";
        let scores =
            self.all(sql, [model], |row| Ok(score(row.get_ref(1)?.as_blob()?).zip(Some(row.get::<_, i64>(0)?))))?;
        let mut scores: Vec<_> = scores.into_iter().flatten().collect();
        scores.sort_by(|a, b| b.0.total_cmp(&a.0));
        let look_up = |(score, key): (f32, i64)| {
            let sql = "SELECT id FROM threads WHERE key = ? AND deleted_at IS NULL AND NOT test";
            self.first(sql, [key], |row| Ok((score, row.at(0)?))).transpose()
        };
        scores.into_iter().filter_map(look_up).take(BEST_ANSWERED).collect()
    }
}

impl Tx<'_> {
    /// Stores what was found in a transcript, unless the thread has changed since. It announces nothing.
    pub fn put_question(&self, model: &str, transcript: &Transcript, question: Option<&Question>) -> Result<()> {
        if self.transcript(transcript.id)?.as_ref() == Some(transcript) {
            let sql = "REPLACE INTO questions SELECT key, ?, message_count, ?, ?, ? FROM threads WHERE id = ?";
            let (vector, text) = question.map(|question| (&question.vector, &question.text)).unzip();
            let answer = question.and_then(|question| question.answer.as_ref());
            self.run(sql, params![model, vector, text, answer, Sql(transcript.id)])?;
        }
        Ok(())
    }
}
