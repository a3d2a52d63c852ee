//! An app's contract: the operations it has and what each accepts.
//!
//! Invariant: only the document itself is read. Its `servers` are ignored, and a `$ref` never leaves it.

mod check;
mod form;
mod header;
mod listed;
mod media;
mod openapi;
mod query;
mod schema;
mod shape;

use std::sync::OnceLock;

use model::{
    Error, Result,
    apps::{AppOperation, Auth},
};
use serde_json::Value;
use sha2::{Digest, Sha256};

pub use self::check::Request;
pub(crate) use self::listed::operation_object;
use self::{header::Header, media::Encoding};
use crate::route::Route;

pub const MAX_DOCUMENT_BYTES: usize = 32 << 20;

pub struct Contract {
    /// OpenAPI: as it was published, or made up from a list of operations.
    document: Value,
    /// Empty when nothing was published.
    hash: String,
    operations: Vec<Operation>,
}

struct Operation {
    listing: AppOperation,
    route: Route,
    parameters: Vec<Parameter>,
    /// Only the required ones.
    headers: Vec<Header>,
    /// Nothing is known of its query, so any is passed on.
    open_query: bool,
    body: Option<Body>,
}

struct Parameter {
    name: String,
    in_path: bool,
    required: bool,
    description: Option<String>,
    /// What separates a list's items within one value. With none, each item repeats the name.
    joiner: Option<char>,
    schema: Schema,
}

struct Body {
    required: bool,
    media_type: String,
    encoding: Encoding,
    schema: Schema,
}

/// Compiled on first use: a large contract has thousands, and a session uses a few.
struct Schema {
    source: Value,
    validator: OnceLock<Result<jsonschema::Validator, String>>,
}

impl Contract {
    /// Reads an OpenAPI 3.0 or 3.1 document or a list of operations, as JSON or YAML.
    pub fn read(text: &str) -> Result<Self> {
        match parse(text)? {
            Value::Array(operations) => listed::read(&operations),
            document if document.get("openapi").is_some() => Self::from_openapi(document),
            document if document.get("swagger").is_some() => {
                Err(Error::invalid("This is a Swagger 2 document. Convert it to OpenAPI 3.0 or 3.1."))
            }
            document => match document["operations"].as_array() {
                Some(operations) => listed::read(operations),
                None => listed::read_lines(text),
            },
        }
    }

    pub fn from_openapi(document: Value) -> Result<Self> {
        let operations = openapi::operations(&document)?;
        Ok(Self { hash: hex::encode(Sha256::digest(document.to_string())), document, operations })
    }

    /// For an app that lists its operations but has published no contract.
    pub fn from_operations(operations: Vec<AppOperation>) -> Result<Self> {
        listed::contract(operations)
    }

    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// The OpenAPI document, if the app has published one.
    pub fn published(&self) -> Option<&Value> {
        (!self.hash.is_empty()).then_some(&self.document)
    }

    pub fn operations(&self) -> Vec<AppOperation> {
        self.operations.iter().map(|operation| operation.listing.clone()).collect()
    }

    /// JSON that [`Contract::read`] makes this contract of again.
    pub fn to_json(&self) -> String {
        self.published().map_or_else(|| serde_json::json!(self.operations()).to_string(), Value::to_string)
    }

    /// Stops asking the caller for the parameter that the credential fills.
    pub(crate) fn leave_to_credential(&mut self, auth: &Auth) {
        for operation in &mut self.operations {
            operation.headers.retain(|header| !header.is_filled_by(auth));
            for parameter in operation.parameters.iter_mut().filter(|parameter| !parameter.in_path) {
                parameter.required &= !matches!(auth, Auth::Query(name) if *name == parameter.name);
            }
        }
    }

    /// Where the contract says a credential goes.
    pub fn auth(&self) -> Auth {
        openapi::auth(&self.document).unwrap_or(Auth::Bearer)
    }
}

fn parse(text: &str) -> Result<Value> {
    if text.len() > MAX_DOCUMENT_BYTES {
        return Err(Error::invalid(format!("The description is larger than {} MB.", MAX_DOCUMENT_BYTES >> 20)));
    }
    let not_json = match serde_json::from_str(text) {
        Ok(value) => return Ok(value),
        Err(error) => error,
    };
    // As YAML, a comment would become part of the first key.
    if text.trim_start().starts_with("//") {
        return Err(Error::invalid("The description is not valid JSON: it starts with a comment."));
    }
    // OpenAPI asks for YAML 1.2, where `no` and `on` are words.
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        budget: serde_saphyr::budget! { max_events: 8_000_000, max_nodes: 4_000_000, enforce_alias_anchor_ratio: false },
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|not_yaml| {
        Error::invalid(match text.trim_start().starts_with(['{', '[']) {
            true => format!("The description is not valid JSON: {not_json}."),
            false => format!("The description is not valid YAML: {not_yaml}."),
        })
    })
}
