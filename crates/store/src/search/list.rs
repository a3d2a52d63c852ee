//! Pages, counts and ids of the threads in a scope.

use model::{
    ConversationId, Error, Role, Time,
    query::{Calendar, Highlighter, Term},
    search::{Hit, ListThreads, Order, Snippet, ThreadPage},
};
use rusqlite::{Row, params_from_iter};

use super::{Scope, scope::Matching};
use crate::{
    Db, Result, ThreadKey,
    sql::{Columns, Sql},
};

const DEFAULT_PAGE: u32 = 50;

impl Db<'_> {
    pub fn list_threads(&self, request: &ListThreads, calendar: &Calendar) -> Result<ThreadPage> {
        let scope = Scope::new(&request.query, calendar.clone())?;
        let limit = request.limit.unwrap_or(DEFAULT_PAGE).max(1) as usize;
        let mut rows = self.page(&scope, request.order, request.after.as_deref(), limit + 1)?;
        let next = (rows.len() > limit).then(|| rows[limit - 1].1.clone());
        rows.truncate(limit);

        let highlighter = Highlighter::new(&scope.query);
        let hits = rows.into_iter().map(|(id, _)| self.hit(id, &highlighter)).collect::<Result<_>>()?;
        let has_words = scope.query.literals().any(|literal| matches!(literal.term, Term::Text(_)));
        let unsearched = if has_words { self.lacking(&scope)? } else { 0 };
        Ok(ThreadPage { hits, next, hints: scope.query.hints, loading: self.sync_state()?.loading, unsearched })
    }

    /// Each thread with the cursor that follows it.
    fn page(
        &self,
        scope: &Scope,
        order: Order,
        after: Option<&str>,
        limit: usize,
    ) -> Result<Vec<(ConversationId, String)>> {
        let Matching { mut sql, mut params, recency } = scope.matching(self)?;
        let (place, beyond, direction) = match order {
            Order::Latest => (vec![recency.to_owned()], "<", "DESC"),
            Order::LongestWait => {
                (vec![format!("coalesce(t.waiting_since, {})", i64::MAX), recency.to_owned()], ">", "ASC")
            }
        };
        if let Some(after) = after {
            let values = after.split(',').map(str::parse::<i64>).collect::<Result<Vec<_>, _>>().ok();
            let values = values.filter(|values| values.len() == place.len());
            let values = values
                .ok_or_else(|| Error::invalid("`after` must be the `next` of an earlier page in the same order."))?;
            let marks: Vec<_> = (1..=values.len()).map(|offset| format!("?{}", params.len() + offset)).collect();
            sql += &format!(" AND ({}) {beyond} ({})", place.join(", "), marks.join(", "));
            params.extend(values.into_iter().map(Into::into));
        }
        let sql =
            format!("SELECT t.id, concat_ws(',', {0}) {sql} ORDER BY {0} {direction} LIMIT {limit}", place.join(", "));
        self.all(&sql, params_from_iter(params), |row| Ok((row.at(0)?, row.get(1)?)))
    }

    pub fn count(&self, scope: &Scope) -> Result<u32> {
        let Matching { sql, params, .. } = scope.matching(self)?;
        self.value(&format!("SELECT count(*) {sql}"), params_from_iter(params))
    }

    /// How many threads might be in the scope if their messages were saved.
    pub fn lacking(&self, scope: &Scope) -> Result<u32> {
        if !self.value("SELECT EXISTS (SELECT 1 FROM threads WHERE fetched_at IS NULL)", [])? {
            return Ok(0);
        }
        let candidates = Scope { query: scope.query.clone().candidates(), calendar: scope.calendar.clone() };
        let Matching { sql, params, .. } = candidates.matching(self)?;
        self.value(&format!("SELECT count(*) {sql} AND t.fetched_at IS NULL"), params_from_iter(params))
    }

    /// The latest first.
    pub fn ids_in(&self, scope: &Scope) -> Result<Vec<ConversationId>> {
        let Matching { sql, params, recency } = scope.matching(self)?;
        self.all(&format!("SELECT t.id {sql} ORDER BY {recency} DESC"), params_from_iter(params), |row| row.at(0))
    }

    /// The threads that match a query, the latest first.
    pub fn matching_ids(&self, query: &str, now: Time) -> Result<Vec<ConversationId>> {
        self.ids_in(&Scope::new(query, Calendar::local(now))?)
    }

    /// Calls `each` with `columns` of every thread in the scope, holding one row at a time. `rest` ends the statement.
    pub(crate) fn scan(
        &self,
        scope: &Scope,
        columns: &str,
        rest: &str,
        mut each: impl FnMut(&Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let Matching { sql, params, .. } = scope.matching(self)?;
        let mut statement = self.connection.prepare(&format!("SELECT {columns} {sql} {rest}"))?;
        let mut rows = statement.query(params_from_iter(params))?;
        while let Some(row) = rows.next()? {
            each(row)?;
        }
        Ok(())
    }

    pub(crate) fn hit(&self, id: ConversationId, highlighter: &Highlighter) -> Result<Hit> {
        let (key, thread) = self.keyed_summary(id)?.ok_or_else(|| Error::unknown_thread(id))?;
        let snippet = if highlighter.is_empty() { None } else { self.snippet(key, id, highlighter)? };
        Ok(Hit { thread, snippet, tags: self.tags_on(id)?, verdict: self.worst_verdict(id)? })
    }

    /// From the first message or note that holds the most of the query's terms.
    fn snippet(&self, key: ThreadKey, id: ConversationId, highlighter: &Highlighter) -> Result<Option<Snippet>> {
        let mut statement = self.connection.prepare_cached(
            "SELECT position, role, content FROM messages WHERE thread = ?
             UNION ALL SELECT NULL, NULL, text FROM notes WHERE conversation = ?",
        )?;
        let mut rows = statement.query((key, Sql(id)))?;
        let (mut best, mut most) = (None, 0);
        while !highlighter.is_complete(most)
            && let Some(row) = rows.next()?
        {
            let (role, text) = (row.at::<Option<Role>>(1)?, row.get::<_, Option<String>>(2)?.unwrap_or_default());
            let terms = highlighter.terms_in(&text, role.as_ref());
            if terms > most {
                (best, most) = (Some((row.get(0)?, role, text)), terms);
            }
        }
        Ok(best
            .map(|(position, role, text)| Snippet { fragments: highlighter.snippet(&text, role.as_ref()), position }))
    }
}
