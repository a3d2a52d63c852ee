//! How the model's types are written in columns.

use model::{
    ConversationId, MessageId, Mode, Origin, OutboxId, OutboxState, Role, Status, Time, WriteKind, attention::WaitKind,
};
use rusqlite::{
    Row, RowIndex, ToSql,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned, de::IntoDeserializer};

/// A model value as a parameter: `Sql(id)`, `Sql(maybe_time)`. Read one back with [`Columns::at`].
pub(crate) struct Sql<T>(pub T);

/// Any value as JSON text.
pub(crate) struct Json<T>(pub T);

pub(crate) trait Column: Sized {
    fn write(&self) -> ToSqlOutput<'_>;
    fn read(value: ValueRef<'_>) -> FromSqlResult<Self>;
}

pub(crate) trait Columns {
    fn at<T: Column>(&self, index: impl RowIndex) -> rusqlite::Result<T>;
    fn json<T: DeserializeOwned>(&self, index: impl RowIndex) -> rusqlite::Result<T>;
}

impl Columns for Row<'_> {
    fn at<T: Column>(&self, index: impl RowIndex) -> rusqlite::Result<T> {
        self.get(index).map(|Sql(value)| value)
    }

    /// NULL reads as JSON's `null`.
    fn json<T: DeserializeOwned>(&self, index: impl RowIndex) -> rusqlite::Result<T> {
        self.get(index).map(|Json(value)| value)
    }
}

impl<T: Column> ToSql for Sql<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(self.0.write())
    }
}

impl<T: Column> FromSql for Sql<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        T::read(value).map(Self)
    }
}

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        serde_json::to_string(&self.0)
            .map(Into::into)
            .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str_or_null()?.unwrap_or("null")).map(Self).map_err(FromSqlError::other)
    }
}

impl<T: Column> Column for Option<T> {
    fn write(&self) -> ToSqlOutput<'_> {
        self.as_ref().map_or(ToSqlOutput::Borrowed(ValueRef::Null), T::write)
    }

    fn read(value: ValueRef<'_>) -> FromSqlResult<Self> {
        if value == ValueRef::Null { Ok(None) } else { T::read(value).map(Some) }
    }
}

macro_rules! columns {
    ($($type:ty),+ => |$this:ident| $write:expr, |$value:ident| $read:expr) => {
        $(impl Column for $type {
            fn write(&self) -> ToSqlOutput<'_> {
                let $this = self;
                $write.into()
            }

            fn read($value: ValueRef<'_>) -> FromSqlResult<Self> {
                $read
            }
        })+
    };
}

columns!(Time => |time| time.micros(), |value| value.as_i64().map(Time::from_micros));
columns!(OutboxId => |id| id.0, |value| value.as_i64().map(OutboxId));
columns!(ConversationId, MessageId => |id| id.0.hyphenated().encode_lower(&mut [0; 36]).to_owned(), |value| value.as_str()?.parse().map_err(FromSqlError::other));
columns!(Origin, Status, Mode, Role => |word| word.as_str(), |value| value.as_str().map(Self::from));
columns!(
    OutboxState, WaitKind, WriteKind =>
    |variant| serde_json::json!(variant).as_str().unwrap_or_default().to_owned(),
    |value| Self::deserialize(value.as_str()?.into_deserializer()).map_err(FromSqlError::other::<serde::de::value::Error>)
);
