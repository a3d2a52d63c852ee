//! Turning an OpenAPI schema into a JSON Schema 2020-12 that stands alone, and checking values with it.
//!
//! Invariant: the validator is given only well-formed assertions and references to its own `$defs`. So it has nothing
//! to fetch, and a slip in one keyword of a contract does not make its operation uncallable.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use super::Schema;

const MAX_REFERENCE_CHAIN: usize = 32;
const TYPES: [&str; 7] = ["string", "number", "integer", "boolean", "array", "object", "null"];

impl Schema {
    pub fn new(source: &Value) -> Self {
        Self { source: source.clone(), validator: Default::default() }
    }

    /// The error says which part of `value` does not fit, calling the whole of it `name`.
    pub fn check(&self, document: &Value, name: &str, value: &Value) -> Result<(), String> {
        let validator = self.validator.get_or_init(|| {
            let mut bundle = Bundle::new(document);
            let root = bundle.add(&self.source)?;
            compile(&json!({ "allOf": [root], "$defs": bundle.definitions }))
        });
        let validator =
            validator.as_ref().map_err(|cause| format!("The contract's schema for {name} is broken: {cause}"))?;
        validator.validate(value).map_err(|error| format!("{name}{}: {}.", error.instance_path(), error.masked()))
    }
}

fn compile(schema: &Value) -> Result<jsonschema::Validator, String> {
    jsonschema::draft202012::options().offline().build(schema).map_err(|error| error.to_string())
}

pub(super) fn resolve<'a>(document: &'a Value, reference: &str) -> Result<&'a Value, String> {
    let Some(pointer) = reference.strip_prefix('#') else {
        return Err(format!("$ref {reference} points outside the document. Bundle the description into one file."));
    };
    let pointer = percent_decode_str(pointer).decode_utf8_lossy();
    document.pointer(&pointer).ok_or_else(|| format!("$ref {reference} points at nothing."))
}

/// What `object` stands for, if it is a reference; else itself.
pub(super) fn follow<'a>(document: &'a Value, mut object: &'a Value) -> Result<&'a Value, String> {
    for _ in 0..MAX_REFERENCE_CHAIN {
        match object["$ref"].as_str() {
            Some(reference) => object = resolve(document, reference)?,
            None => return Ok(object),
        }
    }
    Err(format!("$ref {} leads round in a circle.", object["$ref"]))
}

/// Converted schemas, with everything that they refer to.
pub(super) struct Bundle<'a> {
    document: &'a Value,
    numbers: HashMap<String, usize>,
    pending: Vec<(usize, &'a Value)>,
    definitions: Map<String, Value>,
}

impl<'a> Bundle<'a> {
    pub fn new(document: &'a Value) -> Self {
        Self { document, numbers: HashMap::new(), pending: Vec::new(), definitions: Map::new() }
    }

    pub fn add(&mut self, schema: &Value) -> Result<Value, String> {
        let root = self.convert(schema)?;
        while let Some((number, target)) = self.pending.pop() {
            let definition = self.convert(target)?;
            self.definitions.insert(number.to_string(), definition);
        }
        Ok(root)
    }

    fn refer(&mut self, reference: &str) -> Result<Value, String> {
        let target = resolve(self.document, reference)?;
        let next = self.numbers.len();
        let number = *self.numbers.entry(reference.into()).or_insert(next);
        if number == next {
            self.pending.push((number, target));
        }
        Ok(format!("#/$defs/{number}").into())
    }

    fn convert(&mut self, schema: &Value) -> Result<Value, String> {
        let Some(keywords) = schema.as_object() else { return Ok((schema != false).into()) };
        let mut converted = Map::new();
        for (keyword, value) in keywords {
            let value = match (keyword.as_str(), value) {
                ("$ref", Value::String(reference)) => self.refer(reference)?,
                (
                    "items"
                    | "additionalProperties"
                    | "unevaluatedItems"
                    | "unevaluatedProperties"
                    | "propertyNames"
                    | "contains"
                    | "not"
                    | "if"
                    | "then"
                    | "else",
                    Value::Object(_) | Value::Bool(_),
                ) => self.convert(value)?,
                ("allOf" | "anyOf" | "oneOf" | "prefixItems", Value::Array(schemas)) if !schemas.is_empty() => {
                    schemas.iter().map(|schema| self.convert(schema)).collect::<Result<_, _>>()?
                }
                ("properties" | "patternProperties" | "dependentSchemas", Value::Object(schemas)) => {
                    let entries = schemas.iter().map(|(name, schema)| Ok((name.clone(), self.convert(schema)?)));
                    Value::Object(entries.collect::<Result<_, String>>()?)
                }
                ("required", Value::Array(names)) => self.required_of_a_request(schema, names),
                _ if is_sound_assertion(keyword, value) => value.clone(),
                _ => continue,
            };
            converted.insert(keyword.clone(), value);
        }
        // A discriminator picks one of several schemas that may well overlap.
        if keywords.contains_key("discriminator")
            && let Some(choices) = converted.remove("oneOf")
        {
            converted.insert("anyOf".into(), choices);
        }
        for (exclusive, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
            if schema[exclusive] == true
                && let Some(limit) = converted.remove(bound)
            {
                converted.insert(exclusive.into(), limit);
            }
        }
        Ok(match schema["nullable"] == true {
            true => json!({ "if": { "type": "null" }, "else": converted }),
            false => converted.into(),
        })
    }

    /// A read-only property is required of answers only.
    fn required_of_a_request(&self, schema: &Value, names: &[Value]) -> Value {
        let writable = |name: &&str| !is_read_only(self.document, &schema["properties"][name]);
        let mut names: Vec<&str> = names.iter().filter_map(Value::as_str).filter(writable).collect();
        names.sort_unstable();
        names.dedup();
        names.into()
    }
}

pub(super) fn is_read_only(document: &Value, property: &Value) -> bool {
    property["readOnly"] == true || follow(document, property).is_ok_and(|target| target["readOnly"] == true)
}

fn is_sound_assertion(keyword: &str, value: &Value) -> bool {
    let is_type = |name: &Value| name.as_str().is_some_and(|name| TYPES.contains(&name));
    match keyword {
        "type" => {
            is_type(value) || value.as_array().is_some_and(|names| !names.is_empty() && names.iter().all(is_type))
        }
        "const" => true,
        "enum" => value.is_array(),
        "uniqueItems" => value.is_boolean(),
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => value.is_number(),
        "multipleOf" => value.as_f64().is_some_and(|step| step > 0.0),
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" | "minContains"
        | "maxContains" => value.is_u64(),
        "pattern" | "dependentRequired" => compile(&json!({ keyword: value })).is_ok(),
        _ => false,
    }
}
