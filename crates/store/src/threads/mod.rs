//! The cache of conversations and their messages.

mod conversations;
mod derive;
mod erase;
mod messages;
pub(crate) mod read;
mod standing;

use rusqlite::{
    ToSql,
    types::{FromSql, FromSqlResult, ToSqlOutput, ValueRef},
};

pub use self::{messages::PageFit, standing::Standing};

/// A thread's row in the cache. It does not outlive the cache, so the user's own work never refers to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThreadKey(pub(crate) i64);

impl ToSql for ThreadKey {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        self.0.to_sql()
    }
}

impl FromSql for ThreadKey {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_i64().map(Self)
    }
}
