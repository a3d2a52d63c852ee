//! The sandbox's SQL.
//!
//! Invariant: a deleted thread keeps its rows, and no query returns it. Times are whole seconds.

use std::path::Path;

use jiff::Timestamp;
use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Row, ffi, params, params_from_iter};
use serde::Serialize;
use serde::de::DeserializeOwned;
use uuid::Uuid;

use crate::{Action, ListOrder, Message, Mode, Order, Result, Status, Thread, Visitor};

const THREAD_COLUMNS: &str =
    "id, session_id, origin, status, mode, visitor_id, visitor_name, visitor_email, verified, created_at, updated_at";

pub(crate) struct Db(Connection);

#[derive(Default)]
pub(crate) struct Filter {
    pub status: Option<Status>,
    pub mode: Option<Mode>,
}

#[derive(Clone, Copy)]
pub(crate) struct Slice {
    pub skip: i64,
    pub take: i64,
}

impl Slice {
    pub const ALL: Self = Self { skip: 0, take: i64::MAX };
}

impl Filter {
    fn sql(&self) -> String {
        let status = if self.status.is_some() { " AND status = ?" } else { "" };
        let mode = if self.mode.is_some() { " AND mode = ?" } else { "" };
        format!("FROM thread WHERE deleted_at IS NULL{status}{mode}")
    }

    fn values(&self) -> impl Iterator<Item = &dyn rusqlite::ToSql> {
        let status = self.status.iter().map(|status| status as &dyn rusqlite::ToSql);
        status.chain(self.mode.iter().map(|mode| mode as &dyn rusqlite::ToSql))
    }
}

impl Db {
    pub fn open(file: Option<&Path>) -> Result<Self> {
        let connection = file.map_or_else(Connection::open_in_memory, Connection::open)?;
        connection.set_prepared_statement_cache_capacity(64);
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
        connection.execute_batch(include_str!("schema.sql"))?;
        Ok(Self(connection))
    }

    pub fn check(&self) -> Result<()> {
        match self.0.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? {
            verdict if verdict == "ok" => Ok(()),
            problem => Err(rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_CORRUPT), Some(problem)).into()),
        }
    }

    pub fn begin(&self) -> Result<()> {
        Ok(self.0.execute_batch("BEGIN")?)
    }

    pub fn end(&self, commit: bool) -> Result<()> {
        Ok(self.0.execute_batch(if commit { "COMMIT" } else { "ROLLBACK" })?)
    }

    pub fn document<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let mut select = self.0.prepare_cached("SELECT json FROM document WHERE name = ?")?;
        Ok(select.query_row([name], |row| json_at(row, 0)).optional()?)
    }

    pub fn save_document(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string(value)?;
        self.0.prepare_cached("REPLACE INTO document VALUES (?, ?)")?.execute([name, &json])?;
        Ok(())
    }

    /// How many threads and messages were ever stored.
    pub fn rows_written(&self) -> Result<i64> {
        let sql = "SELECT (SELECT ifnull(max(n), 0) FROM thread) + (SELECT ifnull(max(n), 0) FROM message)";
        Ok(self.0.query_row(sql, [], |row| row.get(0))?)
    }

    /// False if the id is taken.
    pub fn insert_thread(&self, thread: &Thread) -> Result<bool> {
        let sql = format!("INSERT OR IGNORE INTO thread ({THREAD_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
        let Thread { id, session_id, origin, status, mode, visitor, created_at, updated_at } = thread;
        let inserted = self.0.prepare_cached(&sql)?.execute(params![
            id.as_bytes(),
            session_id.as_bytes(),
            origin,
            status,
            mode,
            visitor.id,
            visitor.name,
            visitor.email,
            visitor.identity_verified,
            created_at.as_second(),
            updated_at.as_second(),
        ])?;
        Ok(inserted == 1)
    }

    pub fn update_thread(&self, thread: &Thread) -> Result<()> {
        let mut update =
            self.0.prepare_cached("UPDATE thread SET status = ?, mode = ?, updated_at = ? WHERE id = ?")?;
        update.execute(params![thread.status, thread.mode, thread.updated_at.as_second(), thread.id.as_bytes()])?;
        Ok(())
    }

    pub fn delete_thread(&self, id: Uuid, now: Timestamp) -> Result<()> {
        let mut update = self.0.prepare_cached("UPDATE thread SET deleted_at = ? WHERE id = ?")?;
        update.execute(params![now.as_second(), id.as_bytes()])?;
        Ok(())
    }

    pub fn thread(&self, id: Uuid) -> Result<Option<Thread>> {
        let sql = format!("SELECT {THREAD_COLUMNS} FROM thread WHERE id = ? AND deleted_at IS NULL");
        Ok(self.0.prepare_cached(&sql)?.query_row([id.as_bytes()], thread_from).optional()?)
    }

    pub fn open_api_thread_of(&self, visitor: &str) -> Result<Option<Uuid>> {
        let mut select = self.0.prepare_cached(
            "SELECT id FROM thread INDEXED BY by_api_visitor
             WHERE origin = 'public_api' AND visitor_id = ? AND status = 'open' AND deleted_at IS NULL",
        )?;
        Ok(select.query_row([visitor], |row| row.get(0).map(Uuid::from_bytes)).optional()?)
    }

    pub fn count_threads(&self, filter: &Filter) -> Result<i64> {
        let mut select = self.0.prepare_cached(&format!("SELECT count(*) {}", filter.sql()))?;
        Ok(select.query_row(params_from_iter(filter.values()), |row| row.get(0))?)
    }

    /// Newest first. Within one second the later thread comes first, unless `flip_ties`.
    pub fn threads(&self, filter: &Filter, order: ListOrder, flip_ties: bool, slice: Slice) -> Result<Vec<Thread>> {
        let time = match order {
            ListOrder::CreatedAt => "created_at",
            ListOrder::UpdatedAt => "updated_at",
        };
        let order = format!("ORDER BY {time} DESC, n {}", if flip_ties { "ASC" } else { "DESC" });
        // The inner query skips rows in the index alone.
        let page = format!("SELECT n {} {order} LIMIT ? OFFSET ?", filter.sql());
        let mut select =
            self.0.prepare_cached(&format!("SELECT {THREAD_COLUMNS} FROM thread WHERE n IN ({page}) {order}"))?;
        let values = filter.values().chain([&slice.take as &dyn rusqlite::ToSql, &slice.skip]);
        Ok(select.query_map(params_from_iter(values), thread_from)?.collect::<Result<_, _>>()?)
    }

    pub fn insert_message(&self, thread: Uuid, message: &Message) -> Result<()> {
        let sql = "INSERT INTO message (thread, id, role, content, action, created_at) VALUES (?, ?, ?, ?, ?, ?)";
        self.0.prepare_cached(sql)?.execute(params![
            thread.as_bytes(),
            message.id.as_bytes(),
            message.role,
            message.content,
            message.action.as_ref().map(serde_json::to_string).transpose()?,
            message.created_at.as_second(),
        ])?;
        Ok(())
    }

    pub fn update_action(&self, thread: Uuid, message: Uuid, action: &Action) -> Result<()> {
        let mut update = self.0.prepare_cached("UPDATE message SET action = ? WHERE thread = ? AND id = ?")?;
        update.execute(params![serde_json::to_string(action)?, thread.as_bytes(), message.as_bytes()])?;
        Ok(())
    }

    pub fn count_messages(&self, thread: Uuid) -> Result<i64> {
        let mut select = self.0.prepare_cached("SELECT count(*) FROM message WHERE thread = ?")?;
        Ok(select.query_row([thread.as_bytes()], |row| row.get(0))?)
    }

    /// In the order they were stored.
    pub fn messages(&self, thread: Uuid, slice: Slice) -> Result<Vec<Message>> {
        let mut select = self.0.prepare_cached(
            "SELECT id, role, content, ifnull(action, 'null'), created_at FROM message
             WHERE thread = ? ORDER BY n LIMIT ? OFFSET ?",
        )?;
        let rows = select.query_map(params![thread.as_bytes(), slice.take, slice.skip], |row| {
            Ok(Message {
                id: Uuid::from_bytes(row.get(0)?),
                role: row.get(1)?,
                content: row.get(2)?,
                action: json_at(row, 3)?,
                created_at: time_at(row, 4)?,
            })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    pub fn next_order_id(&self) -> Result<u32> {
        let mut select = self.0.prepare_cached("SELECT ifnull(max(id), 45000) + 1 FROM shop_order")?;
        Ok(select.query_row([], |row| row.get(0))?)
    }

    pub fn save_order(&self, order: &Order) -> Result<()> {
        let mut replace = self.0.prepare_cached("REPLACE INTO shop_order VALUES (?, ?, ?)")?;
        replace.execute(params![order.id, order.email, serde_json::to_string(order)?])?;
        Ok(())
    }

    pub fn order(&self, id: u32) -> Result<Option<Order>> {
        let mut select = self.0.prepare_cached("SELECT json FROM shop_order WHERE id = ?")?;
        Ok(select.query_row([id], |row| json_at(row, 0)).optional()?)
    }

    pub fn orders_of(&self, email: &str) -> Result<Vec<Order>> {
        let mut select = self.0.prepare_cached("SELECT json FROM shop_order WHERE email = ? ORDER BY id DESC")?;
        Ok(select.query_map([email], |row| json_at(row, 0))?.collect::<Result<_, _>>()?)
    }

    pub fn delete_order(&self, id: u32) -> Result<()> {
        self.0.prepare_cached("DELETE FROM shop_order WHERE id = ?")?.execute([id])?;
        Ok(())
    }
}

fn thread_from(row: &Row) -> rusqlite::Result<Thread> {
    Ok(Thread {
        id: Uuid::from_bytes(row.get(0)?),
        session_id: Uuid::from_bytes(row.get(1)?),
        origin: row.get(2)?,
        status: row.get(3)?,
        mode: row.get(4)?,
        visitor: Visitor { id: row.get(5)?, name: row.get(6)?, email: row.get(7)?, identity_verified: row.get(8)? },
        created_at: time_at(row, 9)?,
        updated_at: time_at(row, 10)?,
    })
}

fn time_at(row: &Row, column: usize) -> rusqlite::Result<Timestamp> {
    let second = row.get(column)?;
    Timestamp::from_second(second).map_err(|_| rusqlite::Error::IntegralValueOutOfRange(column, second))
}

fn json_at<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?)
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}
