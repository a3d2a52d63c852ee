//! Who a new thread's visitor is: anonymous, named by the caller, or vouched for by an HS256 token.

use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use serde::Deserialize;

use super::input::Input;
use super::refusal::Refusal;
use crate::Visitor;
use crate::state::State;

const FIELD: &str = "identity_token";

#[derive(Deserialize)]
struct Claims {
    sub: Option<String>,
    name: Option<String>,
    email: Option<String>,
    exp: Option<i64>,
}

/// A token's `sub` wins over `chat_user_id`. The id is empty when the caller gave neither.
pub(super) fn visitor(state: &State, input: &Input) -> Result<Visitor, Refusal> {
    let id = input.text("chat_user_id", 255)?.unwrap_or_default().to_owned();
    match input.text(FIELD, usize::MAX)? {
        None if state.settings.identity_required => Err(Refusal::field(FIELD, "is required")),
        None => Ok(Visitor { id, ..Visitor::default() }),
        Some(token) => {
            let claims = verify(state, token).map_err(|_| Refusal::invalid(FIELD, "The identity token is invalid."))?;
            if claims.exp.is_some_and(|expiry| expiry <= state.now().as_second()) {
                return Err(Refusal::invalid(FIELD, "The identity token has expired."));
            }
            Ok(Visitor {
                id: claims.sub.unwrap_or(id),
                name: claims.name,
                email: claims.email,
                identity_verified: true,
            })
        }
    }
}

fn verify(state: &State, token: &str) -> jsonwebtoken::errors::Result<Claims> {
    let mut rules = Validation::new(Algorithm::HS256);
    rules.set_audience(&[state.account.agent]);
    rules.set_required_spec_claims(&["aud"]);
    // Expiry goes by the sandbox's clock, not the machine's.
    rules.validate_exp = false;
    let key = DecodingKey::from_secret(state.account.identity_secret.as_bytes())?;
    Ok(jsonwebtoken::decode(token, &key, &rules)?.claims)
}
