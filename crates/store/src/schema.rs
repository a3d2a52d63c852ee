//! The file's format and its migrations. A released migration is never edited: add another.

use std::path::Path;

use rusqlite::Connection;
use rusqlite_migration::{M, Migrations};

use crate::{Error, Result, apps, inbox, qa, review, upkeep};

const MIGRATIONS: &[M<'_>] = &[
    M::up(concat!(
        include_str!("schema.sql"),
        include_str!("search/schema.sql"),
        include_str!("review/schema.sql"),
        include_str!("inbox/schema.sql"),
        include_str!("topics/schema.sql"),
        include_str!("qa/schema.sql"),
        include_str!("apps/schema.sql"),
    )),
    M::up(concat!(include_str!("review/removals.sql"), include_str!("search/words.sql"))),
];

/// The tables that no sync can bring back.
pub fn own_tables() -> Vec<&'static str> {
    let core: &[&str] = &["settings", "marks", "answered_actions", "outbox"];
    [core, review::OWN_TABLES, inbox::OWN_TABLES, qa::OWN_TABLES, apps::OWN_TABLES].concat()
}

/// Whether the file needs migrating. A newer one is refused before anything is written to it.
pub(crate) fn is_behind(connection: &Connection) -> Result<bool> {
    match format(connection)? {
        format if format as usize > MIGRATIONS.len() => Err(Error::Newer(format)),
        format => Ok((format as usize) < MIGRATIONS.len()),
    }
}

pub(crate) fn format(connection: &Connection) -> Result<u32> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get(0))?)
}

pub(crate) fn migrate(connection: &mut Connection, path: Option<&Path>) -> Result<()> {
    if let Some(path) = path
        && format(connection)? > 0
    {
        upkeep::before_migration(connection, path)?;
    }
    Migrations::from_slice(MIGRATIONS).to_latest(connection).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        other => model::Error::new(model::ErrorKind::Storage, other).into(),
    })
}
