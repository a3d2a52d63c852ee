//! Reviews and samples.

use model::{
    ConversationId, Topic,
    query::{Highlighter, Query, tag_name},
    review::{Draw, Review, Reviewer, Sample, Subject, Verdict},
};
use rusqlite::params;

use super::Work;
use crate::{
    Db, Result, Tx,
    sql::{Columns, Json, Sql},
};

impl Db<'_> {
    pub(crate) fn reviews_of(&self, id: ConversationId) -> Result<Vec<Review>> {
        self.all("SELECT review FROM reviews WHERE conversation = ? ORDER BY reviewed_at", [Sql(id)], |row| row.json(0))
    }

    pub(crate) fn worst_verdict(&self, id: ConversationId) -> Result<Option<Verdict>> {
        let sql = "SELECT score, passed FROM reviews WHERE conversation = ? ORDER BY passed, score";
        self.first(sql, [Sql(id)], |row| Ok(Verdict { score: row.get(0)?, passed: row.get(1)? }))
    }

    /// The sample last drawn for this query, less any thread deleted since.
    pub fn sample(&self, query: &str, reviewer: &Reviewer) -> Result<Option<Sample>> {
        let sql = "SELECT draw, threads FROM samples WHERE query = ?";
        let stored = self.first(sql, [query], |row| Ok((row.json::<Draw>(0)?, row.json::<Vec<ConversationId>>(1)?)))?;
        let Some((draw, ids)) = stored else { return Ok(None) };
        let highlighter = Highlighter::new(&Query::parse(query).map_err(model::Error::from)?);
        let mut sample = Sample { draw, hits: Vec::new(), scored: Vec::new() };
        for id in ids {
            if self.summary(id)?.is_none_or(|thread| thread.deleted_at.is_some()) {
                continue;
            }
            sample.hits.push(self.hit(id, &highlighter)?);
            let sql = "SELECT EXISTS (SELECT 1 FROM reviews WHERE conversation = ? AND reviewer = ?)";
            if self.value(sql, (Sql(id), reviewer.id.to_string()))? {
                sample.scored.push(id);
            }
        }
        Ok(Some(sample))
    }

    pub fn latest_draws(&self) -> Result<Vec<Draw>> {
        self.all("SELECT draw FROM samples ORDER BY drawn_at DESC LIMIT 20", [], |row| row.json(0))
    }
}

impl Tx<'_> {
    /// Stores a review unless its own reviewer has made a later one, and says whether it did.
    pub fn put_review(&self, id: ConversationId, review: &Review) -> Result<bool> {
        let missed =
            review.marks().filter(|(_, rating)| rating.falls_short()).map(|(criterion, _)| tag_name(&criterion.name));
        let stored = self.run(
            "INSERT INTO reviews VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
             ON CONFLICT DO UPDATE SET reviewed_at = ?4, score = ?5, passed = ?6, missed = ?7, review = ?8 WHERE ?4 > reviewed_at",
            params![
                Sql(id),
                review.reviewer.id.to_string(),
                review.subject.as_str(),
                Sql(review.reviewed_at),
                review.verdict.score,
                review.verdict.passed,
                Json(missed.collect::<Vec<_>>()),
                Json(review),
            ],
        )? > 0;
        if stored {
            self.announce_review(id);
        }
        Ok(stored)
    }

    pub fn delete_review(&self, id: ConversationId, reviewer: &Reviewer, subject: Subject) -> Result<()> {
        let sql = "DELETE FROM reviews WHERE conversation = ? AND reviewer = ? AND subject = ? RETURNING review";
        for review in self.all(sql, (Sql(id), reviewer.id.to_string(), subject.as_str()), |row| row.json(0))? {
            self.record_removal(id, Work::Review(&review))?;
        }
        self.announce_review(id);
        Ok(())
    }

    pub fn put_sample(&self, draw: &Draw, threads: &[ConversationId]) -> Result<()> {
        self.run(
            "REPLACE INTO samples VALUES (?, ?, ?, ?)",
            (&draw.query, Sql(draw.drawn_at), Json(draw), Json(threads)),
        )?;
        self.announce(Topic::Reviews);
        Ok(())
    }

    fn announce_review(&self, id: ConversationId) {
        self.announce(Topic::Reviews);
        self.announce_on(Topic::Threads, id);
    }
}
