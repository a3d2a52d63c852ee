//! The top level of a schema, seen through its references and combinations: enough to read a query or draw a form.

use std::collections::HashSet;

use serde_json::Value;

use super::schema::{is_read_only, resolve};

#[derive(Default)]
pub(super) struct Shape<'a> {
    /// Without `null`. Empty: anything.
    pub types: Vec<&'a str>,
    pub choices: Vec<&'a Value>,
    pub properties: Vec<(&'a str, &'a Value)>,
    pub required: Vec<&'a str>,
    pub items: Option<&'a Value>,
    pub description: Option<&'a Value>,
}

impl<'a> Shape<'a> {
    pub fn of(document: &'a Value, schema: &'a Value) -> Self {
        let mut shape = Self::default();
        let (mut seen, mut is_free) = (HashSet::new(), false);
        // Each schema, and whether it always applies rather than being one of several.
        let mut pending = std::collections::VecDeque::from([(schema, true)]);
        while let Some((schema, always)) = pending.pop_front() {
            let list = |keyword: &str| schema[keyword].as_array().into_iter().flatten();
            let types = list("type").chain([&schema["type"]]).filter_map(Value::as_str).filter(|name| *name != "null");
            let choices = list("enum").chain(schema.get("const")).filter(|choice| !choice.is_null());
            is_free |= !always && types.clone().next().is_some() && choices.clone().next().is_none();
            shape.types.extend(types);
            shape.choices.extend(choices);
            shape.required.extend(list("required").filter_map(Value::as_str).filter(|_| always));
            shape.items = shape.items.or(schema.get("items"));
            shape.description = shape.description.or(schema.get("description"));
            for (name, property) in schema["properties"].as_object().into_iter().flatten() {
                if shape.property(name).is_none() && !is_read_only(document, property) {
                    shape.properties.push((name, property));
                }
            }
            let reference = schema["$ref"].as_str().filter(|reference| seen.insert(*reference));
            pending.extend(
                reference.and_then(|reference| resolve(document, reference).ok()).map(|target| (target, always)),
            );
            pending.extend(list("allOf").map(|part| (part, always)));
            pending.extend(list("anyOf").chain(list("oneOf")).map(|part| (part, false)));
        }
        if is_free {
            shape.choices.clear();
        }
        shape
    }

    pub fn is(&self, type_name: &str) -> bool {
        self.types.contains(&type_name)
    }

    pub fn is_object(&self) -> bool {
        self.is("object") || !self.properties.is_empty()
    }

    pub fn property(&self, name: &str) -> Option<&'a Value> {
        self.properties.iter().find(|(known, _)| *known == name).map(|(_, schema)| *schema)
    }

    /// A path or query holds only text. This is the value that it stands for.
    pub fn typed(&self, text: &str) -> Value {
        let fits = |value: &Value| match value {
            Value::Number(number) => self.is("number") || self.is("integer") && !number.is_f64(),
            Value::Bool(_) => self.is("boolean"),
            _ => false,
        };
        let parsed = serde_json::from_str(text).ok().filter(|value| fits(value) || self.choices.contains(&value));
        parsed.unwrap_or_else(|| text.into())
    }
}
