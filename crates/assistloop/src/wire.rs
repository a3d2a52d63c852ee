//! Conversations and messages as the API spells them.
//!
//! Invariant: a value or field that the reference does not list is kept, never refused.

use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::{ConversationId, MessageId, Time};

macro_rules! open_enum {
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $text:literal),+ }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($variant,)+
            /// A value newer than this client.
            Other(Box<str>),
        }

        impl $name {
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $text,)+
                    Self::Other(text) => text,
                }
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                match text {
                    $($text => Self::$variant,)+
                    other => Self::Other(other.into()),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Ok(any_text(deserializer)?.as_deref().unwrap_or("unknown").into())
            }
        }

        impl JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": "string", "examples": [$($text),+] })
            }
        }
    };
}

open_enum!(Origin { Widget = "widget", Email = "email", PublicApi = "public_api" });
open_enum!(Status { Open = "open", Closed = "closed" });
open_enum!(
    /// Who answers the visitor.
    Mode { Ai = "ai", Human = "human" }
);
open_enum!(Role { Visitor = "visitor", Assistant = "assistant", Human = "human" });

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Conversation {
    pub id: ConversationId,
    #[serde(default, deserialize_with = "any_text")]
    pub session_id: Option<String>,
    pub origin: Origin,
    pub status: Status,
    pub response_mode: Mode,
    #[serde(default, deserialize_with = "null_as_default")]
    pub chat_user: ChatUser,
    pub created_at: Time,
    /// A change means "fetch the messages". No change proves nothing.
    #[serde(default, deserialize_with = "time_if_readable")]
    pub updated_at: Option<Time>,
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

impl Conversation {
    pub fn is_open(&self) -> bool {
        self.status == Status::Open
    }

    /// Open and in `human` mode.
    pub fn is_with_human(&self) -> bool {
        self.is_open() && self.response_mode == Mode::Human
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ChatUser {
    #[serde(deserialize_with = "any_text")]
    pub id: Option<String>,
    #[serde(deserialize_with = "any_text")]
    pub name: Option<String>,
    #[serde(deserialize_with = "any_text")]
    pub email: Option<String>,
    #[serde(deserialize_with = "only_true")]
    pub identity_verified: bool,
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Message {
    pub id: MessageId,
    #[serde(default, deserialize_with = "any_text")]
    pub content: Option<String>,
    pub role: Role,
    #[serde(default, deserialize_with = "only_true")]
    pub action_required: bool,
    /// Its shape is unpublished; [`Action::read`](crate::Action::read) makes what sense of it there is.
    #[serde(default)]
    pub action: Option<Value>,
    pub created_at: Time,
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

impl Message {
    pub fn text(&self) -> &str {
        self.content.as_deref().unwrap_or_default()
    }
}

pub const MAX_PER_PAGE: u32 = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Paging {
    /// Counted from 1.
    pub page: u32,
    pub per_page: u32,
}

impl Paging {
    pub const FIRST: Self = Self { page: 1, per_page: MAX_PER_PAGE };

    /// The page that holds the row at `position`, counted from 0.
    pub fn holding(position: u32, per_page: u32) -> Self {
        let per_page = per_page.clamp(1, MAX_PER_PAGE);
        Self { page: (position / per_page).saturating_add(1), per_page }
    }

    /// How many rows come before this page.
    pub fn offset(self) -> u32 {
        self.page.saturating_sub(1).saturating_mul(self.per_page)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ListFilter {
    pub status: Option<Status>,
    pub mode: Option<Mode>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Page<T> {
    /// In the server's order. A row that cannot be read is `None`, so that the others keep their places.
    pub rows: Vec<Option<T>>,
    pub paging: Paging,
    pub last_page: u32,
    pub total: u32,
}

impl<T> Page<T> {
    pub fn readable(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.rows.iter().flatten()
    }

    pub fn next(&self) -> Option<Paging> {
        let is_full = self.rows.len() >= self.paging.per_page as usize;
        let short_of_total = is_full && self.paging.offset().saturating_add(self.paging.per_page) < self.total;
        let more = !self.rows.is_empty() && (self.paging.page < self.last_page || short_of_total);
        more.then(|| Paging { page: self.paging.page.saturating_add(1), ..self.paging })
    }
}

/// Reads any JSON value as text, so that a number or an object in a text field is shown rather than lost.
fn any_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::Null => None,
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    })
}

fn time_if_readable<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Time>, D::Error> {
    Ok(any_text(deserializer)?.and_then(|text| text.parse().ok()))
}

fn only_true<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    let value = Value::deserialize(deserializer)?;
    Ok(value == true || value == 1)
}

fn null_as_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}
