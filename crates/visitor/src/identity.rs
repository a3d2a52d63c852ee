//! Saying who a visitor is: by id, or by a token minted from the agent's identity secret.

use assistloop::{Client, NewConversation};
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use model::{
    Error, Result,
    qa::{Identity, Visitor},
};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Map, Value};
use uuid::Uuid;

const LIFETIME_SECONDS: i64 = 3600;

/// The body that creates this visitor's conversation.
pub fn introduce(visitor: &Visitor, secret: Option<&SecretString>, client: &Client) -> Result<NewConversation> {
    let id = given(&visitor.id).map(str::to_owned);
    let Some(identity) = visitor.identity else {
        return Ok(NewConversation { chat_user_id: id, identity_token: None });
    };
    let key = match (identity, secret) {
        (Identity::WronglySigned, _) => Uuid::new_v4().to_string(),
        (_, Some(secret)) => secret.expose_secret().trim().to_owned(),
        (_, None) => return Err(secret_needed()),
    };
    let id = id.unwrap_or_else(|| Uuid::new_v4().to_string());
    // It is the server's clock that judges the token.
    let now = client.clock().now().plus_seconds(client.skew_seconds()).timestamp().as_second();
    let issued = if identity == Identity::Expired { now - 25 * LIFETIME_SECONDS } else { now };
    let defaults: [(&str, Value); 6] = [
        ("aud", client.credentials().agent.to_string().into()),
        ("sub", id.as_str().into()),
        ("name", given(&visitor.name).into()),
        ("email", given(&visitor.email).into()),
        ("iat", issued.into()),
        ("exp", (issued + LIFETIME_SECONDS).into()),
    ];
    let mut claims: Map<_, _> = defaults.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
    claims.extend(visitor.claims.clone());
    claims.retain(|_, value| !value.is_null());
    let token = EncodingKey::from_secret(key.as_bytes())
        .and_then(|key| jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &key))
        .map_err(|error| Error::invalid(format!("No token can be signed with this identity secret: {error}.")))?;
    Ok(NewConversation { chat_user_id: Some(id), identity_token: Some(token) })
}

pub fn secret_needed() -> Error {
    Error::invalid(
        "A verified visitor needs the agent's identity secret. \
         Give it under “Choose the visitor” in the window, or put it in LOOPDESK_IDENTITY_SECRET.",
    )
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}
