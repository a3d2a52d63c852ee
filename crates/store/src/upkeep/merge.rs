//! Adds another file's rows to this store. Making a backup, restoring one and rebuilding are all this one merge.
//!
//! Invariants: it removes none of this store's work; merging twice adds nothing more; and no write that it brings is
//! sent before a person has looked at it, since it may have been sent after the other file was made.

use std::collections::{BTreeSet, HashSet};

use model::{ConversationId, Time, Topic, upkeep::Merged};
use rusqlite::{Connection, ErrorCode, params_from_iter, types::Value};

use super::{
    runs::{RUNS, add_runs},
    scan::{Shape, fingerprint, values},
};
use crate::{
    Result, ThreadKey, Tx, own_tables, schema,
    sql::{Columns, Sql},
};

const HELD_BECAUSE: &str = "It comes from a backup or a rebuilt file. Check that it was not sent already.";

/// A sync writes marks too, so they are merged column by column.
const MERGE_MARKS: &str = "ON CONFLICT DO UPDATE SET
    seen_human_at = coalesce(min(seen_human_at, excluded.seen_human_at), seen_human_at, excluded.seen_human_at),
    mine = mine OR excluded.mine,
    read_count = max(read_count, excluded.read_count),
    dismissed_count = coalesce(dismissed_count, excluded.dismissed_count),
    snoozed_count = iif(snoozed_until IS NULL, excluded.snoozed_count, snoozed_count),
    snoozed_until = coalesce(snoozed_until, excluded.snoozed_until),
    forgotten_at = coalesce(max(forgotten_at, excluded.forgotten_at), forgotten_at, excluded.forgotten_at)";

const ALL_OWN_WORK: [Topic; 10] = {
    use Topic::*;
    [Threads, Outbox, Settings, Drafts, SavedReplies, SavedViews, Tags, Reviews, Runs, Apps]
};

/// The tables that a backup holds. A run's results go with the run.
pub(super) fn kept_tables() -> impl Iterator<Item = &'static str> {
    own_tables().into_iter().chain([RUNS])
}

pub(super) struct Merge<'a> {
    tx: &'a Tx<'a>,
    /// Where a row is in both and differs, take the other file's.
    pub replace: bool,
    /// A backup is never searched or listed, so it needs no index and no derived columns.
    pub for_backup: bool,
    pub merged: Merged,
    /// The tables that were read whole. A later file adds nothing to them, or it would bring back what was deleted.
    pub whole: BTreeSet<&'static str>,
    /// The first failure to read.
    pub damage: Option<rusqlite::Error>,
}

impl<'a> Merge<'a> {
    pub fn into(tx: &'a Tx<'a>) -> Self {
        Self { tx, replace: false, for_backup: false, merged: Merged::default(), whole: BTreeSet::new(), damage: None }
    }

    pub fn has_all_own_work(&self) -> bool {
        kept_tables().all(|table| self.whole.contains(table))
    }

    /// For a source that must be whole.
    pub fn finish(self) -> Result<Merged> {
        self.damage.map_or(Ok(self.merged), |error| Err(error.into()))
    }

    pub fn own_work(&mut self, source: &Connection) -> Result<()> {
        for table in kept_tables() {
            if !self.whole.contains(table) {
                let shape = Shape::of(self.tx, table)?;
                let damage = match table {
                    _ if predates(source, table) => Ok(None),
                    "outbox" => self.outbox(&shape, source),
                    RUNS => add_runs(self.tx, &shape, source, &mut self.merged.items),
                    _ => self.rows(&shape, source),
                }?;
                self.record(table, damage);
            }
        }
        ALL_OWN_WORK.into_iter().for_each(|topic| self.tx.announce(topic));
        self.honour_forgetting()
    }

    /// Adds the threads that this store lacks, or lacks the messages of.
    pub fn threads(&mut self, source: &Connection) -> Result<()> {
        if self.whole.contains("threads") {
            return Ok(());
        }
        let (threads, messages) = (Shape::of(self.tx, "threads")?, Shape::of(self.tx, "messages")?);
        let select = format!("SELECT {} FROM messages WHERE thread = ?", messages.list());
        let (insert_thread, insert_message) = (threads.insert("IGNORE"), messages.insert("IGNORE"));
        let mut lost_messages = None;
        let damage = threads.scan(source, ", key", |mut row| {
            let (Some(old_key), Some(id)) = (row.pop(), thread_id(&row[threads.place_of("id")])) else { return Ok(()) };
            let sql = "SELECT key, fetched_at IS NOT NULL FROM threads WHERE id = ?";
            let known: Option<(ThreadKey, bool)> = self.tx.first(sql, [Sql(id)], |row| row.try_into())?;
            if known.is_some_and(|(_, fetched)| fetched || row[threads.place_of("fetched_at")] == Value::Null) {
                return Ok(());
            }
            let read = source.prepare_cached(&select).and_then(|mut all| all.query_map([old_key], values)?.collect());
            let transcript: Vec<_> = read.unwrap_or_else(|error| {
                lost_messages = Some(error);
                row[threads.place_of("fetched_at")] = Value::Null;
                row[threads.place_of("message_count")] = 0.into();
                Vec::new()
            });
            if let Some((key, _)) = known {
                crate::search::unindex(self.tx, key)?;
                self.tx.run("DELETE FROM messages WHERE thread = ?", [key])?;
                self.tx.run("DELETE FROM threads WHERE key = ?", [key])?;
            }
            if !self.insert(&insert_thread, &row)? {
                return Ok(());
            }
            let key = ThreadKey(self.tx.connection.last_insert_rowid());
            for mut message in transcript {
                message[messages.place_of("thread")] = key.0.into();
                self.insert(&insert_message, &message)?;
            }
            if !self.for_backup {
                self.tx.touch_row(key, id, true);
            }
            self.merged.conversations += 1;
            Ok(())
        })?;
        self.record("threads", damage.or(lost_messages));
        self.honour_forgetting()
    }

    fn record(&mut self, table: &'static str, damage: Option<rusqlite::Error>) {
        match damage {
            None => drop(self.whole.insert(table)),
            Some(error) => drop(self.damage.get_or_insert(error)),
        }
    }

    fn rows(&mut self, shape: &Shape, source: &Connection) -> Result<Option<rusqlite::Error>> {
        let select = format!("SELECT {} FROM {}", shape.list(), shape.table);
        let here: HashSet<_> = self.tx.all(&select, [], |row| Ok(fingerprint(&values(row)?)))?.into_iter().collect();
        let is_marks = shape.table == "marks";
        let insert = match (is_marks, self.replace) {
            (true, _) => format!("{} {MERGE_MARKS}", shape.insert("IGNORE")),
            (false, true) => shape.insert("REPLACE"),
            (false, false) => shape.insert("IGNORE"),
        };
        let thread_place = shape.columns.iter().position(|column| column == "\"conversation\"");
        shape.scan(source, "", |row| {
            let thread = thread_place.and_then(|place| thread_id(&row[place]));
            if here.contains(&fingerprint(&row)) || self.is_forgotten_note(shape, thread, &row)? {
                return Ok(());
            }
            if !self.insert(&insert, &row)? {
                self.merged.kept += 1;
                return Ok(());
            }
            self.merged.items += u64::from(!is_marks);
            thread.filter(|_| !self.for_backup).map_or(Ok(()), |id| self.tx.touch(id, shape.table == "notes"))
        })
    }

    fn is_forgotten_note(&self, shape: &Shape, thread: Option<ConversationId>, row: &[Value]) -> Result<bool> {
        let Some(id) = thread.filter(|_| shape.table == "notes") else { return Ok(false) };
        let Value::Integer(written) = row[shape.place_of("created_at")] else { return Ok(false) };
        Ok(self.tx.forgotten_at(id)?.is_some_and(|forgotten| written <= forgotten.micros()))
    }

    /// A write is the same write, whatever its state, if it was queued for the same thread at the same instant.
    fn outbox(&mut self, shape: &Shape, source: &Connection) -> Result<Option<rusqlite::Error>> {
        let [thread, kind, queued_at, state] =
            ["conversation", "kind", "queued_at", "state"].map(|c| shape.place_of(c));
        let mut writes = Vec::new();
        let damage = shape.scan(source, ", id", |row| {
            writes.push(row);
            Ok(())
        })?;
        writes.sort_by_key(|row| if let Some(Value::Integer(id)) = row.last() { *id } else { 0 });
        for mut row in writes {
            row.pop();
            let sql = "SELECT EXISTS (SELECT 1 FROM outbox WHERE conversation = ? AND kind = ? AND queued_at = ?)";
            if self.tx.value(sql, [&row[thread], &row[kind], &row[queued_at]])? {
                continue;
            }
            let is_sent = row[state] == Value::from("sent".to_owned());
            if is_sent {
                // Only its message id is of use now, and its text may since have been forgotten.
                row[shape.place_of("content")] = Value::Null;
            }
            if self.insert(&shape.insert("IGNORE"), &row)? && !is_sent {
                let sql = "UPDATE outbox SET state = iif(state = 'sending' AND kind = 'reply', 'unconfirmed', 'held'),
                               doubted = doubted OR state = 'sending', delayed = 1, bulk = 0, reason = ?
                           WHERE id = last_insert_rowid() AND state IN ('queued', 'sending')";
                self.tx.run(sql, [HELD_BECAUSE])?;
                self.merged.held += 1;
            }
        }
        Ok(damage)
    }

    /// A visitor forgotten in either file stays forgotten.
    fn honour_forgetting(&self) -> Result<()> {
        let sql = "SELECT id, forgotten_at FROM marks JOIN threads ON id = conversation
                   WHERE forgotten_at IS NOT NULL AND coalesce(visitor_id, visitor_name, visitor_email) IS NOT NULL";
        let remembered: Vec<(ConversationId, Time)> = self.tx.all(sql, [], |row| Ok((row.at(0)?, row.at(1)?)))?;
        remembered.into_iter().try_for_each(|(id, at)| self.tx.forget_with_notes(id, at))
    }

    /// False if the row is not taken: it clashes with one that is here, or damage has made nonsense of it.
    fn insert(&self, sql: &str, row: &[Value]) -> Result<bool> {
        match self.tx.connection.prepare_cached(sql)?.execute(params_from_iter(row)) {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => Ok(false),
            changed => Ok(changed? > 0),
        }
    }
}

/// Whether the file is of an earlier format, which did not have this table yet.
fn predates(source: &Connection, table: &str) -> bool {
    matches!((schema::is_behind(source), source.table_exists(None, table)), (Ok(true), Ok(false)))
        && schema::format(source).is_ok_and(|format| format > 0)
}

fn thread_id(value: &Value) -> Option<ConversationId> {
    if let Value::Text(id) = value { id.parse().ok() } else { None }
}
