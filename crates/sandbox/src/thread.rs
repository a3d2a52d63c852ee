//! Threads and messages as the sandbox keeps them. [`NewThread`] is also a line of a corpus file.

use jiff::Timestamp;
use rusqlite::types::{FromSql, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use uuid::Uuid;

use crate::answers::folded;

/// An enum of the API's words. `Other` plays a word that a later AssistLoop may add; the first word is the default.
macro_rules! words {
    ($name:ident { $($variant:ident = $word:literal),+ }) => {
        #[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(from = "String", into = "String")]
        pub enum $name {
            #[default]
            $($variant,)+
            Other(String),
        }

        impl $name {
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $word,)+
                    Self::Other(word) => word,
                }
            }
        }

        impl From<&str> for $name {
            fn from(word: &str) -> Self {
                match word {
                    $($word => Self::$variant,)+
                    _ => Self::Other(word.to_owned()),
                }
            }
        }

        impl From<String> for $name {
            /// As a file may spell it: ` Open.` is `open`.
            fn from(word: String) -> Self {
                match folded(&word).trim_matches(|c: char| !c.is_alphanumeric()).into() {
                    Self::Other(_) => Self::Other(word),
                    known => known,
                }
            }
        }

        impl From<$name> for String {
            fn from(word: $name) -> Self {
                word.as_str().to_owned()
            }
        }

        impl ToSql for $name {
            fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
                Ok(self.as_str().into())
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                value.as_str().map(Self::from)
            }
        }
    };
}

words!(Origin { Widget = "widget", Email = "email", PublicApi = "public_api" });
words!(Status { Open = "open", Closed = "closed" });
words!(Mode { Ai = "ai", Human = "human" });
words!(Role { Visitor = "visitor", Assistant = "assistant", Human = "human" });

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Visitor {
    /// Left empty, one is minted.
    pub id: String,
    pub name: Option<String>,
    pub email: Option<String>,
    pub identity_verified: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thread {
    pub id: Uuid,
    pub session_id: Uuid,
    pub origin: Origin,
    pub status: Status,
    #[serde(rename = "response_mode")]
    pub mode: Mode,
    #[serde(rename = "chat_user")]
    pub visitor: Visitor,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub id: Uuid,
    pub role: Role,
    /// An empty one is served as `null`.
    pub content: String,
    pub action: Option<Action>,
    pub created_at: Timestamp,
}

/// What the agent asked the visitor to fill in, and how it goes on afterwards.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Action {
    pub uuid: Uuid,
    pub slug: String,
    pub fields: Vec<String>,
    /// Another action has the same slug, so a result must name the UUID.
    pub ambiguous: bool,
    pub then: Vec<String>,
    pub hand_off: bool,
    pub answered: bool,
}

impl Action {
    /// The form that asks for a name and an email address.
    pub fn collect_lead() -> Self {
        Self {
            uuid: Self::uuid_of("collect_lead"),
            slug: "collect_lead".into(),
            fields: vec!["name".into(), "email".into()],
            then: vec!["Thank you, {name}.".into()],
            ..Self::default()
        }
    }

    /// The same slug always gets the same UUID, so that a scenario can name it.
    pub(crate) fn uuid_of(slug: &str) -> Uuid {
        let seed = slug.bytes().fold(0u64, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
        random_id(&mut fastrand::Rng::with_seed(seed))
    }
}

pub(crate) fn random_id(rng: &mut fastrand::Rng) -> Uuid {
    uuid::Builder::from_random_bytes(rng.u128(..).to_le_bytes()).into_uuid()
}

/// A thread to add. By default it is an open widget thread in `ai` mode, begun now by a new visitor.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NewThread {
    pub id: Option<Uuid>,
    pub session_id: Option<Uuid>,
    pub origin: Origin,
    pub status: Status,
    #[serde(rename = "response_mode")]
    pub mode: Mode,
    #[serde(rename = "chat_user", deserialize_with = "null_as_default")]
    pub visitor: Visitor,
    pub created_at: Option<Timestamp>,
    /// By default, the time of the last message.
    pub updated_at: Option<Timestamp>,
    pub messages: Vec<NewMessage>,
}

impl NewThread {
    /// A thread with the AI in which the visitor said `text`.
    pub fn asking(text: &str) -> Self {
        Self::default().with(Role::Visitor, text)
    }

    /// A thread that needs a human, in which the visitor said `text`.
    pub fn waiting(text: &str) -> Self {
        Self { mode: Mode::Human, ..Self::asking(text) }
    }

    pub fn with(mut self, role: Role, text: &str) -> Self {
        self.messages.push(NewMessage::new(role, text));
        self
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct NewMessage {
    pub id: Option<Uuid>,
    pub role: Role,
    #[serde(default, deserialize_with = "null_as_default")]
    pub content: String,
    #[serde(default, deserialize_with = "action_of_any_shape")]
    pub action: Option<Action>,
    /// By default, the thread's start for a message that comes with its thread, and otherwise now.
    pub created_at: Option<Timestamp>,
}

impl NewMessage {
    pub fn new(role: Role, text: &str) -> Self {
        Self { role, content: text.to_owned(), ..Self::default() }
    }
}

fn null_as_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(from: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_default())
}

/// An export spells an action however its server did; the slug is the part worth keeping.
fn action_of_any_shape<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Action>, D::Error> {
    let value = Value::deserialize(from)?;
    let slug = value.as_str().or_else(|| value["slug"].as_str());
    Ok(slug.map(|slug| {
        Action::deserialize(&value).unwrap_or_else(|_| Action {
            uuid: Action::uuid_of(slug),
            slug: slug.to_owned(),
            ..Action::default()
        })
    }))
}
