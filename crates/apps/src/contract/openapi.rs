//! Reading the operations out of an OpenAPI document.

use model::{
    Error, Result,
    apps::{AppOperation, Auth, Method},
    one_line,
};
use serde_json::{Value, json};

use super::{
    Body, Header, MAX_DOCUMENT_BYTES, Operation, Parameter, Schema, form, media,
    schema::{Bundle, follow},
};
use crate::route::Route;

const MAX_DESCRIPTION_CHARS: usize = 600;
const MAX_OPERATIONS: usize = 20_000;
const MAX_PARAMETERS: usize = 500;

pub(super) fn operations(document: &Value) -> Result<Vec<Operation>> {
    let version = model::apps::plain_text(&document["openapi"]);
    if !matches!(version.split('.').take(2).collect::<Vec<_>>()[..], ["3", "0" | "1"]) {
        return Err(Error::invalid(format!("OpenAPI {version} is not supported. Use 3.0 or 3.1.")));
    }
    let mut operations = Vec::new();
    // One bundle for all, so that each shared schema's references are followed once.
    let mut references = Bundle::new(document);
    // Each operation keeps its own copy of the parameters and the body that it refers to.
    let mut copied = 0;
    for (path, item) in document["paths"].as_object().into_iter().flatten().filter(|(key, _)| !key.starts_with("x-")) {
        let item = follow(document, item).map_err(|cause| Error::invalid(format!("{path}: {cause}")))?;
        for (method, object) in item.as_object().into_iter().flatten() {
            let Ok(method) = method.parse() else { continue };
            if operations.len() == MAX_OPERATIONS {
                return Err(Error::invalid(format!("The description has more than {MAX_OPERATIONS} operations.")));
            }
            let operation = read(document, method, path, item, object).and_then(|operation| {
                let parameters = operation.parameters.iter().map(|parameter| &parameter.schema);
                for schema in parameters.chain(operation.body.iter().map(|body| &body.schema)) {
                    references.add(&schema.source)?;
                    copied += schema.source.to_string().len() + size_of::<Parameter>();
                }
                if copied > MAX_DOCUMENT_BYTES {
                    let limit = MAX_DOCUMENT_BYTES >> 20;
                    return Err(format!("The parameters and bodies up to here come to more than {limit} MB."));
                }
                Ok(operation)
            });
            operations.push(operation.map_err(|cause| Error::invalid(format!("{method} {path}: {cause}")))?);
        }
    }
    if operations.is_empty() {
        return Err(Error::invalid("The description has no GET, POST, PUT, PATCH or DELETE operation."));
    }
    Ok(operations)
}

fn read(document: &Value, method: Method, path: &str, item: &Value, object: &Value) -> Result<Operation, String> {
    let route = Route::new(path);
    let (mut parameters, mut headers) = (Vec::<Parameter>::new(), Vec::<Header>::new());
    let declared = [item, object].into_iter().filter_map(|owner| owner["parameters"].as_array()).flatten();
    if declared.clone().count().max(route.placeholders().count()) > MAX_PARAMETERS {
        return Err(format!("It has more than {MAX_PARAMETERS} parameters."));
    }
    for declared in declared {
        let declared = follow(document, declared)?;
        if let Some(new) = Header::read(document, declared) {
            headers.retain(|old| !old.is_same(&new));
            headers.extend(new.required.then_some(new));
        }
        let Some(new) = parameter(declared) else { continue };
        parameters.retain(|old| (&old.name, old.in_path) != (&new.name, new.in_path));
        if !new.in_path || route.placeholders().any(|name| name == new.name) {
            parameters.push(new);
        }
    }
    for name in route.placeholders() {
        if !parameters.iter().any(|parameter| parameter.in_path && parameter.name == name) {
            parameters.extend(parameter(&json!({ "name": name, "in": "path" })));
        }
    }
    let body = body(follow(document, &object["requestBody"])?).filter(|_| method.is_write());
    let listing = AppOperation {
        method,
        path: path.into(),
        operation_id: text(&object["operationId"]).unwrap_or_else(|| made_up_id(method, path)),
        origin: "scan+contract".into(),
        description: text(&object["summary"]).or_else(|| text(&object["description"])),
        input: None,
    };
    let mut operation = Operation { listing, route, parameters, headers, open_query: false, body };
    if object["x-automation"] == true {
        operation.listing.input = Some(form::input(document, &operation));
    }
    Ok(operation)
}

/// `None` for a header or cookie.
fn parameter(object: &Value) -> Option<Parameter> {
    let in_path = match object["in"].as_str()? {
        "path" => true,
        "query" => false,
        _ => return None,
    };
    let joiner = match (object["style"].as_str(), object["explode"].as_bool()) {
        _ if in_path => Some(','),
        (_, Some(true)) => None,
        (Some("spaceDelimited"), _) => Some(' '),
        (Some("pipeDelimited"), _) => Some('|'),
        (_, Some(false)) => Some(','),
        _ => None,
    };
    Some(Parameter {
        name: object["name"].as_str()?.into(),
        in_path,
        required: in_path || object["required"] == true,
        description: text(&object["description"]),
        joiner,
        schema: Schema::new(&object["schema"]),
    })
}

fn body(object: &Value) -> Option<Body> {
    let choices = object["content"].as_object()?.iter().map(|(declared, media)| (media::choose(declared), media));
    let ((media_type, encoding), media) =
        choices.min_by_key(|((media_type, encoding), _)| (*encoding, *media_type != "application/json"))?;
    Some(Body {
        required: object["required"] == true,
        media_type: media_type.into(),
        encoding,
        schema: Schema::new(&media["schema"]),
    })
}

pub(super) fn text(value: &Value) -> Option<String> {
    Some(one_line(value.as_str()?, MAX_DESCRIPTION_CHARS)).filter(|text| !text.is_empty())
}

fn made_up_id(method: Method, path: &str) -> String {
    let words = path.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(method.as_str().to_lowercase(), |id, word| format!("{id}_{word}"))
}

/// The scheme that the whole document asks for, else the first that it defines.
pub(super) fn auth(document: &Value) -> Option<Auth> {
    let schemes = document["components"]["securitySchemes"].as_object()?;
    let asked_for = document["security"][0].as_object().and_then(|names| schemes.get(names.keys().next()?));
    let scheme = follow(document, asked_for.or_else(|| schemes.values().next())?).ok()?;
    let basic = scheme["scheme"].as_str().is_some_and(|scheme| scheme.eq_ignore_ascii_case("basic"));
    match scheme["type"].as_str()? {
        "apiKey" => format!("{}:{}", scheme["in"].as_str()?, scheme["name"].as_str()?).parse().ok(),
        "http" if basic => Some(Auth::Basic),
        _ => Some(Auth::Bearer),
    }
}
