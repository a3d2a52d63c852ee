//! Reads a table of another store's file, which may be damaged, as rows that this store could take.

use std::hash::{DefaultHasher, Hash, Hasher};

use rusqlite::{Connection, Row, types::Value};

use crate::{Db, Result};

/// A table as this release has it.
pub(super) struct Shape {
    pub table: &'static str,
    /// Without a lone integer key: that is a number given by one file, which says nothing of what the row is.
    pub columns: Vec<String>,
    order: Vec<String>,
}

impl Shape {
    pub fn of(db: &Db<'_>, table: &'static str) -> Result<Self> {
        let sql = "SELECT format('\"%w\"', name), pk, type = 'INTEGER' FROM pragma_table_info(?) ORDER BY pk, cid";
        let all: Vec<(String, u32, bool)> = db.all(sql, [table], |row| row.try_into())?;
        let key: Vec<_> = all.iter().filter(|(_, place, _)| *place > 0).collect();
        let numbered = matches!(key[..], [(_, _, true)]);
        let order = match db.value("SELECT wr FROM pragma_table_list WHERE name = ?", [table])? {
            true => key.iter().map(|(name, ..)| name.clone()).collect(),
            false => vec!["rowid".into()],
        };
        let columns =
            all.into_iter().filter(|(_, place, _)| !(numbered && *place > 0)).map(|(name, ..)| name).collect();
        Ok(Self { table, columns, order })
    }

    pub fn list(&self) -> String {
        self.columns.join(", ")
    }

    pub fn insert(&self, on_conflict: &str) -> String {
        let marks = vec!["?"; self.columns.len()].join(", ");
        format!("INSERT OR {on_conflict} INTO {} ({}) VALUES ({marks})", self.table, self.list())
    }

    pub fn place_of(&self, column: &str) -> usize {
        self.columns.iter().position(|name| name.trim_matches('"') == column).expect("the schema has this column")
    }

    /// Shows `visit` each row that can be read, with `extra` columns after its own. Where reading from the start
    /// fails it reads from the end too, and then gives the failure.
    pub fn scan(
        &self,
        source: &Connection,
        extra: &str,
        mut visit: impl FnMut(Vec<Value>) -> Result<()>,
    ) -> Result<Option<rusqlite::Error>> {
        let mut damage = None;
        for direction in ["ASC", "DESC"] {
            let order = self.order.iter().map(|column| format!("{column} {direction}")).collect::<Vec<_>>().join(", ");
            let sql = format!("SELECT {}{extra} FROM {} ORDER BY {order}", self.list(), self.table);
            let mut statement = match source.prepare(&sql) {
                Ok(statement) => statement,
                Err(error) => return Ok(Some(error)),
            };
            let mut failure = None;
            for row in statement.query_map([], values)? {
                match row {
                    Ok(row) => visit(row)?,
                    Err(error) => failure = Some(error),
                }
            }
            damage = damage.or(failure);
            if damage.is_none() {
                break;
            }
        }
        Ok(damage)
    }
}

pub(super) fn values(row: &Row<'_>) -> rusqlite::Result<Vec<Value>> {
    (0..row.as_ref().column_count()).map(|column| row.get(column)).collect()
}

pub(super) fn fingerprint(row: &[Value]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for value in row {
        match value {
            Value::Null => 0u8.hash(&mut hasher),
            Value::Integer(number) => (1u8, number).hash(&mut hasher),
            Value::Real(number) => (2u8, number.to_bits()).hash(&mut hasher),
            Value::Text(text) => (3u8, text).hash(&mut hasher),
            Value::Blob(bytes) => (4u8, bytes).hash(&mut hasher),
        }
    }
    hasher.finish()
}
