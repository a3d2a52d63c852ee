//! Apps with no contract: a list of operations, each with or without its `input` fields.
//!
//! The list is turned into an OpenAPI document that is never published, so that calls and forms have one code path.

use std::collections::HashMap;

use model::{
    Error, Result,
    apps::{AppOperation, Method},
};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Contract, openapi};
use crate::route::Route;

/// Each entry is `GET /timers`, or an object as `retrieve` gives it.
pub(super) fn read(entries: &[Value]) -> Result<Contract> {
    let read = |(index, entry): (usize, &Value)| {
        let operation = match entry.as_str() {
            Some(line) => read_line(line).ok_or_else(|| format!("{line:?} should look like \"GET /timers\"")),
            None => AppOperation::deserialize(entry).map_err(|error| error.to_string()),
        };
        operation.map_err(|cause| Error::invalid(format!("Operation {}: {}.", index + 1, cause.trim_end_matches('.'))))
    };
    contract(entries.iter().enumerate().map(read).collect::<Result<_>>()?)
}

/// One `GET /timers` a line.
pub(super) fn read_lines(text: &str) -> Result<Contract> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines = text.lines().map(str::trim).enumerate().filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let read = |(index, line): (usize, &str)| {
        read_line(line).ok_or_else(|| {
            Error::invalid(format!(
                "This is not an OpenAPI document, as it has no `openapi` field, nor a list of operations, as line {} \
                 does not look like \"GET /timers\".",
                index + 1
            ))
        })
    };
    contract(lines.map(read).collect::<Result<_>>()?)
}

fn read_line(line: &str) -> Option<AppOperation> {
    let [method, path] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    AppOperation::deserialize(json!({ "method": method, "path": path })).ok()
}

pub(super) fn contract(listed: Vec<AppOperation>) -> Result<Contract> {
    let mut document = json!({ "openapi": "3.1.0", "paths": {} });
    let mut by_route = HashMap::new();
    for mut operation in listed {
        if operation.path.contains(['?', '#']) || operation.path.contains("://") {
            let path = operation.path;
            return Err(Error::invalid(format!("{path} is more than a path. Leave out the base URL and the query.")));
        }
        operation.path = format!("/{}", operation.path.trim_start_matches('/'));
        let input = operation.input.as_ref().map(input_schema);
        let mut object = operation_object(operation.method, &operation.path, input.as_ref().unwrap_or(&json!({})));
        if input.is_none() && operation.method.takes_body() {
            object["requestBody"] = json!({ "content": { "application/json": {} } });
        }
        object["operationId"] = operation.operation_id.clone().into();
        document["paths"][&operation.path][operation.method.as_str()] = object;
        by_route.insert((operation.method, operation.path.clone()), operation);
    }
    let mut operations = openapi::operations(&document)?;
    for operation in &mut operations {
        let listing = &mut operation.listing;
        let Some(listed) = by_route.remove(&(listing.method, listing.path.clone())) else { continue };
        operation.open_query = listed.input.is_none();
        *listing = AppOperation { operation_id: listing.operation_id.clone(), origin: "scan".into(), ..listed };
    }
    Ok(Contract { document, hash: String::new(), operations })
}

/// Reads `input` as a JSON Schema, a map from name to field or type, or a list of fields or names.
fn input_schema(input: &Value) -> Value {
    let named: Vec<(&str, &Value)> = match input {
        _ if input["properties"].is_object() => return input.clone(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.as_str(), field)).collect(),
        Value::Array(fields) => {
            let named = fields.iter().filter_map(|field| match field {
                Value::String(name) => Some((name.as_str(), &Value::Null)),
                _ => Some((field["name"].as_str().or(field["key"].as_str())?, field)),
            });
            named.collect()
        }
        _ => Vec::new(),
    };
    let schema = |field: &Value| if field.is_string() { json!({ "type": field }) } else { field.clone() };
    let properties: Map<_, _> = named.iter().map(|(name, field)| (name.to_string(), schema(field))).collect();
    let required: Vec<_> = named.iter().filter(|(_, field)| field["required"] == true).map(|(name, _)| name).collect();
    json!({ "properties": properties, "required": required })
}

/// An OpenAPI operation that takes the properties of `input`: in the path where it has a placeholder for one,
/// else where the property says with `in`, else in the body, else in the query.
pub(crate) fn operation_object(method: Method, path: &str, input: &Value) -> Value {
    let route = Route::new(path);
    let (mut parameters, mut properties, mut required) = (Vec::new(), Map::new(), Vec::new());
    for (name, schema) in input["properties"].as_object().into_iter().flatten() {
        let is_required = input["required"].as_array().is_some_and(|names| names.iter().any(|known| known == name));
        if route.placeholders().any(|placeholder| placeholder == name) {
            parameters.push(json!({ "name": name, "in": "path", "required": true, "schema": schema }));
        } else if matches!(schema["in"].as_str(), Some("header" | "cookie")) {
            parameters.push(json!({ "name": name, "in": schema["in"], "required": is_required, "schema": schema }));
        } else if !method.takes_body() || schema["in"] == "query" {
            parameters.push(json!({ "name": name, "in": "query", "required": is_required, "schema": schema }));
        } else {
            properties.insert(name.clone(), schema.clone());
            required.extend(is_required.then_some(name));
        }
    }
    let mut object = json!({ "parameters": parameters });
    if !properties.is_empty() {
        let schema =
            json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false });
        object["requestBody"] =
            json!({ "required": !required.is_empty(), "content": { "application/json": { "schema": schema } } });
    }
    object
}
