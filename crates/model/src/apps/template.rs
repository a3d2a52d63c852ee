//! A path and query with places for the visitor's details: `orders?email={visitor.email}`.
//!
//! Invariant: whatever a visitor calls themselves, it fills its own place and changes nothing else in the request.

use std::{fmt, str::FromStr};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Conversation, Error};

/// Each place, and what it holds in plain words.
pub const PLACES: [(&str, &str); 4] = [
    ("{visitor.email}", "email"),
    ("{visitor.id}", "id"),
    ("{visitor.name}", "name"),
    ("{conversation.id}", "conversation id"),
];

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Percent-encodes a value for a path segment or a query.
pub fn encode(value: &str) -> String {
    utf8_percent_encode(value, RESERVED).to_string()
}

/// Encodes what a person typed, but leaves the places in it as they are.
pub(super) fn encode_around_places(value: &str) -> String {
    PLACES.iter().fold(encode(value), |text, (place, _)| text.replace(&encode(place), place))
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Template(String);

impl Template {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it looks the visitor up by something that an unverified visitor can make up.
    pub fn trusts_the_visitor(&self) -> bool {
        self.0.contains("{visitor.")
    }

    /// With something in each place.
    pub fn example(&self) -> String {
        PLACES.iter().fold(self.0.clone(), |target, (place, _)| target.replace(place, "0"))
    }

    /// Fails when a detail is missing: without it the request would find other people's records.
    pub fn fill(&self, conversation: &Conversation) -> Result<String, Error> {
        let visitor = &conversation.chat_user;
        let id = Some(conversation.id.to_string());
        let mut target = self.0.clone();
        for ((place, detail), value) in PLACES.iter().zip([&visitor.email, &visitor.id, &visitor.name, &id]) {
            let Some(first_use) = target.find(place) else { continue };
            let value = value.as_deref().map(str::trim).filter(|value| !value.is_empty());
            let value = value.ok_or_else(|| Error::not_found(format!("This visitor has given no {detail}.")))?;
            // Many frameworks decode a path before they route it, so an encoded slash is still a slash to them.
            let in_path = !target[..first_use].contains('?');
            if in_path && (value.contains(['/', '\\']) || matches!(value, "." | "..")) {
                return Err(Error::invalid(format!("This visitor's {detail} cannot be part of a path.")));
            }
            target = target.replace(place, &encode(value));
        }
        Ok(target)
    }
}

impl FromStr for Template {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let rest = PLACES.iter().fold(text.to_owned(), |rest, (place, _)| rest.replace(place, ""));
        let Some(start) = rest.find(['{', '}']) else { return Ok(Self(text.into())) };
        let unknown = rest[start..].split_inclusive('}').next().unwrap_or_default();
        let known = PLACES.map(|(place, _)| place).join(", ");
        Err(Error::invalid(format!("{unknown} cannot be filled in. Use {known}.")))
    }
}

impl TryFrom<String> for Template {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<Template> for String {
    fn from(template: Template) -> Self {
        template.0
    }
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use percent_encoding::percent_decode_str;
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::json;

    use super::*;

    fn fill(template: &str, email: Option<&str>) -> Result<String, Error> {
        let conversation = json!({
            "id": "497f6eca-6276-4993-bfeb-53cbbbba6f08", "origin": "widget", "status": "open", "response_mode": "ai",
            "created_at": "2026-09-05T10:16:00Z", "chat_user": { "email": email, "name": "Zoë" },
        });
        template.parse::<Template>()?.fill(&serde_json::from_value(conversation).unwrap())
    }

    #[test]
    fn details_are_encoded_and_never_read_as_places() {
        let target = fill("orders?email={visitor.email}&name={visitor.name}", Some("a+b&all=1{visitor.name}@x.io"));
        assert_eq!(target.unwrap(), "orders?email=a%2Bb%26all%3D1%7Bvisitor.name%7D%40x.io&name=Zo%C3%AB");
    }

    #[test]
    fn a_missing_detail_makes_no_request() {
        for email in [None, Some(""), Some("  ")] {
            assert_eq!(
                fill("orders?email={visitor.email}", email).unwrap_err().message,
                "This visitor has given no email."
            );
        }
    }

    #[test]
    fn a_detail_cannot_add_to_the_path() {
        for email in ["..", ".", "7/invoices", "7\\invoices"] {
            assert!(fill("customers/{visitor.email}", Some(email)).is_err(), "{email}");
        }
        assert_eq!(fill("customers/{visitor.email}", Some("a?b#c")).unwrap(), "customers/a%3Fb%23c");
    }

    #[test]
    fn an_unknown_place_is_named() {
        assert!(fill("orders?phone={visitor.phone}", None).unwrap_err().message.starts_with("{visitor.phone} cannot"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn any_email_arrives_as_the_one_value(email in "[a-z&=#?%+/{}é]\\PC{0,20}[a-z]") {
            let target = fill("orders?email={visitor.email}", Some(&email)).unwrap();
            let value = target.strip_prefix("orders?email=").unwrap();
            prop_assert!(!value.contains(['&', '#', '+', '=', ' ']));
            prop_assert_eq!(percent_decode_str(value).decode_utf8().unwrap(), email);
        }
    }
}
