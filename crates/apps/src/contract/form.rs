//! An operation's fields: as a form for a person, and as the `input` that `retrieve` gives an assistant.

use model::apps::{CallForm, FieldKind, FieldPlace, FormField, Method};
use serde_json::{Value, json};

use super::{Contract, Operation, openapi::text, shape::Shape};

impl Contract {
    pub fn form(&self, method: Method, path: &str) -> Option<CallForm> {
        let is_it = |operation: &&Operation| operation.listing.method == method && operation.listing.path == path;
        let operation = self.operations.iter().find(is_it)?;
        let fields: Vec<_> = fields(&self.document, operation).into_iter().map(|(field, _)| field).collect();
        let has_body_fields = fields.iter().any(|field| field.place == FieldPlace::Body);
        let needs_body = has_body_fields && operation.body.as_ref().is_some_and(|body| body.required);
        Some(CallForm { method, path: path.into(), fields, needs_body })
    }
}

pub(super) fn input(document: &Value, operation: &Operation) -> Value {
    let describe = |(field, shape): (FormField, Shape)| {
        let type_name = shape.types.first().unwrap_or(&"string");
        let mut input = json!({ "name": field.name, "in": field.place, "type": type_name, "required": field.required });
        if !shape.choices.is_empty() {
            input["enum"] = json!(shape.choices);
        }
        if let Some(description) = field.description {
            input["description"] = description.into();
        }
        input
    };
    fields(document, operation).into_iter().map(describe).collect()
}

fn fields<'a>(document: &'a Value, operation: &'a Operation) -> Vec<(FormField, Shape<'a>)> {
    let field = |name: &str, place, required, schema: &'a Value| {
        let shape = Shape::of(document, schema);
        let description = shape.description.and_then(text);
        (FormField { name: name.into(), place, kind: kind(document, &shape, place), required, description }, shape)
    };
    let mut fields = Vec::new();
    for parameter in &operation.parameters {
        let place = if parameter.in_path { FieldPlace::Path } else { FieldPlace::Query };
        let (mut field, shape) = field(&parameter.name, place, parameter.required, &parameter.schema.source);
        field.description = parameter.description.clone().or(field.description);
        if let FieldKind::List { joiner } = &mut field.kind {
            *joiner = parameter.joiner;
        } else if shape.is_object() && !parameter.in_path {
            field.place = FieldPlace::WholeQuery;
            field.description = Some(format!("As it is sent: {}[field]=value", parameter.name));
        }
        fields.push((field, shape));
    }
    if operation.open_query {
        let (mut field, shape) = field("query", FieldPlace::WholeQuery, false, &Value::Null);
        field.description = Some("As it is sent: status=open&limit=10".into());
        fields.push((field, shape));
    }
    if let Some(body) = &operation.body {
        let (mut whole, shape) = field("body", FieldPlace::WholeBody, body.required, &body.schema.source);
        if !body.encoding.is_structured() {
            whole.kind = FieldKind::Text;
            fields.push((whole, shape));
        } else if shape.properties.is_empty() {
            fields.push((whole, shape));
        } else {
            let required = |name| shape.required.contains(name);
            fields.extend(
                shape.properties.iter().map(|(name, schema)| field(name, FieldPlace::Body, required(name), schema)),
            );
        }
    }
    fields
}

fn kind(document: &Value, shape: &Shape, place: FieldPlace) -> FieldKind {
    let in_body = matches!(place, FieldPlace::Body | FieldPlace::WholeBody);
    let holds_strings = || shape.items.is_some_and(|items| Shape::of(document, items).is("string"));
    if !shape.choices.is_empty() {
        FieldKind::Choice(shape.choices.iter().copied().cloned().collect())
    } else if shape.is("array") && (!in_body || holds_strings()) {
        FieldKind::List { joiner: None }
    } else if shape.is("string") {
        FieldKind::Text
    } else if shape.is("integer") || shape.is("number") {
        FieldKind::Number
    } else if shape.is("boolean") {
        FieldKind::Choice(vec![true.into(), false.into()])
    } else if in_body && (shape.is_object() || shape.is("array") || place == FieldPlace::WholeBody) {
        FieldKind::Json
    } else {
        FieldKind::Text
    }
}
