//! Header and cookie parameters, which `app_api` has no field for.
//!
//! Invariant: a request never leaves without one that its operation requires.

use http::{HeaderName, HeaderValue};
use model::apps::{Auth, plain_text};
use serde_json::Value;

use super::{schema::follow, shape::Shape};

/// OpenAPI has a parameter by one of these names ignored.
const IGNORED: [&str; 3] = ["accept", "content-type", "authorization"];
/// Where a request goes, where it ends and whom it runs as are not a contract's to choose.
const OUR_OWN: [&str; 6] =
    ["host", "content-length", "transfer-encoding", "connection", "x-loopdesk-member", "x-loopdesk-client"];

pub(super) struct Header {
    name: String,
    is_cookie: bool,
    pub required: bool,
    /// The value that the contract itself gives it, as is usual for a version.
    fixed: Option<String>,
}

impl Header {
    /// `None` for any other kind of parameter.
    pub fn read(document: &Value, object: &Value) -> Option<Self> {
        let name = object["name"].as_str()?;
        let is_cookie = match object["in"].as_str()? {
            "cookie" => true,
            "header" if !IGNORED.iter().chain(&OUR_OWN).any(|known| known.eq_ignore_ascii_case(name)) => false,
            _ => return None,
        };
        let schema = follow(document, &object["schema"]).ok()?;
        let fixed =
            if let [only] = Shape::of(document, schema).choices[..] { Some(only) } else { schema.get("default") };
        let fixed = fixed.filter(|value| !is_cookie && !value.is_null()).map(plain_text);
        Some(Self { name: name.into(), is_cookie, required: object["required"] == true, fixed })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.is_cookie == other.is_cookie && self.name.eq_ignore_ascii_case(&other.name)
    }

    pub fn is_filled_by(&self, auth: &Auth) -> bool {
        match auth {
            Auth::Header(name) => !self.is_cookie && self.name.eq_ignore_ascii_case(name),
            Auth::Cookie(name) => self.is_cookie && self.name == *name,
            _ => false,
        }
    }

    /// The error says why the operation cannot be called.
    pub fn filled(&self) -> Result<(HeaderName, HeaderValue), String> {
        let (name, kind) = (&self.name, if self.is_cookie { "cookie" } else { "header" });
        self.fixed.as_ref().and_then(|value| name.parse().ok().zip(value.parse().ok())).ok_or_else(|| {
            let default = if self.is_cookie { "" } else { "give it a `default` in the app's description, or " };
            format!(
                "This operation needs the {kind} {name}, which app_api has no field for. Nothing was sent. \
                 The user can {default}add the app with it as the credential (--auth {kind}:{name})."
            )
        })
    }
}
