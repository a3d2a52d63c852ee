//! The sandbox's one account: its agent, secrets and keys.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Read,
    Create,
    Edit,
    Delete,
}

impl Scope {
    pub const ALL: [Self; 4] = [Self::Read, Self::Create, Self::Edit, Self::Delete];

    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "conversation:read",
            Self::Create => "conversation:create",
            Self::Edit => "conversation:edit",
            Self::Delete => "conversation:delete",
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Key {
    pub token: String,
    pub scopes: Vec<Scope>,
    pub revoked: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Account {
    pub agent: Uuid,
    pub api_key: String,
    pub identity_secret: String,
    pub orders_token: String,
    /// Keys are never removed, so a key's position identifies it.
    pub keys: Vec<Key>,
    pub credits_used: u32,
}

impl Account {
    pub fn new(mut random: impl FnMut() -> Uuid) -> Self {
        let mut account = Self {
            agent: random(),
            api_key: String::new(),
            identity_secret: format!("{}{}", random().simple(), random().simple()),
            orders_token: format!("orders_{}", random().simple()),
            keys: Vec::new(),
            credits_used: 0,
        };
        account.api_key = account.mint(random(), &Scope::ALL);
        account
    }

    pub fn mint(&mut self, random: Uuid, scopes: &[Scope]) -> String {
        let token = format!("sandbox_{}", random.simple());
        self.keys.push(Key { token: token.clone(), scopes: scopes.to_vec(), revoked: false });
        token
    }

    pub fn valid_key(&self, token: &str) -> Option<usize> {
        self.keys.iter().position(|key| key.token == token && !key.revoked)
    }
}
