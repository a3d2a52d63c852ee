//! Checking a call against the contract.

use http::{HeaderName, HeaderValue};
use model::apps::{AppCall, Method, plain_text};
use serde_json::{Map, Value};

use super::{Body, Contract, Encoding, Header, shape::Shape};
use crate::{Failure, route::Path};

const MAX_QUERY_BYTES: usize = 16 << 10;
const MAX_BODY_BYTES: usize = 2 << 20;

/// A call that fits its app's contract.
#[derive(Debug)]
pub struct Request {
    pub(crate) operation_id: String,
    pub(crate) method: Method,
    /// Encoded, with a leading slash.
    pub(crate) path: String,
    /// As the caller encoded it.
    pub(crate) query: String,
    /// The parameters of path and query, typed.
    pub(crate) parameters: Map<String, Value>,
    pub(crate) headers: Vec<(HeaderName, HeaderValue)>,
    pub(crate) body: Option<Payload>,
}

#[derive(Debug)]
pub(crate) struct Payload {
    pub value: Value,
    pub media_type: String,
    /// The value, written as that media type.
    pub text: String,
}

impl Contract {
    pub fn check(&self, call: &AppCall) -> Result<Request, Failure> {
        let path = Path::parse(&call.path).ok_or_else(Failure::no_operation)?;
        let candidates = self.operations.iter().filter(|operation| operation.listing.method == call.action);
        let matches = candidates.filter_map(|operation| Some((operation, operation.route.read(&path)?)));
        let best = matches.rev().max_by_key(|(operation, _)| operation.route.precedence());
        let (operation, placeholders) = best.ok_or_else(Failure::no_operation)?;

        let headers =
            operation.headers.iter().map(Header::filled).collect::<Result<_, _>>().map_err(Failure::invalid)?;

        let query = call.query.as_deref().unwrap_or_default();
        let query = query.strip_prefix('?').unwrap_or(query);
        if query.len() > MAX_QUERY_BYTES {
            return Err(Failure::invalid(format!("The query is longer than {} kB.", MAX_QUERY_BYTES >> 10)));
        }
        // A URL drops these, so what was sent would not be what was checked.
        if query.contains(char::is_control) {
            return Err(Failure::invalid("The query holds a control character that is not encoded."));
        }
        let parameters = operation.read_parameters(&self.document, &placeholders, query).map_err(Failure::invalid)?;

        let body = match (&operation.body, &call.body) {
            (Some(body), given) if body.encoding == Encoding::Unsendable && (body.required || given.is_some()) => {
                return Err(Failure::invalid(format!(
                    "This operation takes its body as {}, and app_api cannot upload one. Nothing was sent.",
                    body.media_type
                )));
            }
            (Some(body), Some(value)) => Some(body.payload(&self.document, value).map_err(Failure::invalid)?),
            (Some(body), None) if body.required => return Err(Failure::invalid("This operation needs a body.")),
            // Assistants often send `{}` for "nothing".
            (None, Some(value)) if value.as_object().is_none_or(|fields| !fields.is_empty()) => {
                return Err(Failure::invalid("This operation takes no body."));
            }
            _ => None,
        };
        let operation_id = operation.listing.operation_id.clone();
        Ok(Request {
            operation_id,
            method: call.action,
            path: path.encoded.clone(),
            query: query.into(),
            parameters,
            headers,
            body,
        })
    }
}

impl Body {
    fn payload(&self, document: &Value, value: &Value) -> Result<Payload, String> {
        let structured = self.encoding.is_structured();
        // Some assistants quote the JSON that they mean to send.
        let quoted = value.as_str().filter(|_| structured && !Shape::of(document, &self.schema.source).is("string"));
        let unquoted = quoted.and_then(|text| serde_json::from_str(text).ok());
        let value =
            unquoted.filter(|value: &Value| value.is_object() || value.is_array()).unwrap_or_else(|| value.clone());
        let text = match (self.encoding, &value) {
            (Encoding::Json, _) => value.to_string(),
            (Encoding::Form, Value::Object(fields)) => form_text(fields),
            (Encoding::Form, _) => return Err("The body must be an object of the form's fields.".into()),
            (_, Value::String(text)) => text.clone(),
            _ => return Err(format!("The body must be a string, which is sent as {}.", self.media_type)),
        };
        if text.len() > MAX_BODY_BYTES {
            return Err(format!("The body is larger than {} MB.", MAX_BODY_BYTES >> 20));
        }
        if structured {
            self.schema.check(document, "body", &value)?;
        }
        Ok(Payload { value, media_type: self.media_type.clone(), text })
    }
}

fn form_text(fields: &Map<String, Value>) -> String {
    let mut form = url::form_urlencoded::Serializer::new(String::new());
    for (name, value) in fields {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        form.extend_pairs(items.iter().filter(|item| !item.is_null()).map(|item| (name, plain_text(item))));
    }
    form.finish()
}
