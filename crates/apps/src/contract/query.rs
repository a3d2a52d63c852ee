//! Reading path and query parameters as the values their schemas describe.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::{Operation, Parameter, shape::Shape};

type Pair<'a> = (Cow<'a, str>, Cow<'a, str>);

impl Operation {
    /// The error names the parameter that is unknown, missing or wrong.
    pub fn read_parameters(
        &self,
        document: &Value,
        path: &[(&str, &str)],
        query: &str,
    ) -> Result<Map<String, Value>, String> {
        let mut in_path: Vec<Pair> = path.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let mut in_query: Vec<Pair> = url::form_urlencoded::parse(query.as_bytes()).collect();
        let mut values = Map::new();
        for parameter in &self.parameters {
            let pairs = if parameter.in_path { &mut in_path } else { &mut in_query };
            match parameter.take(document, pairs)? {
                Some(value) => {
                    parameter.schema.check(document, &parameter.name, &value)?;
                    values.insert(parameter.name.clone(), value);
                }
                None if parameter.required => {
                    return Err(format!("The query parameter {} is required.", parameter.name));
                }
                None => {}
            }
        }
        match in_query.first() {
            Some((unknown, _)) if !self.open_query => {
                let known: Vec<_> =
                    self.parameters.iter().filter(|known| !known.in_path).map(|known| &*known.name).collect();
                let known = if known.is_empty() { "none".into() } else { known.join(", ") };
                Err(format!("There is no query parameter {unknown:.80}. This operation takes: {known}."))
            }
            _ => Ok(values),
        }
    }
}

impl Parameter {
    /// Removes this parameter's pairs, and gives the value they make.
    fn take(&self, document: &Value, pairs: &mut Vec<Pair>) -> Result<Option<Value>, String> {
        let shape = Shape::of(document, &self.schema.source);
        let typed =
            |schema: Option<&Value>, text: &str| Shape::of(document, schema.unwrap_or(&Value::Null)).typed(text);
        // `name[]=` for a list, `name[key]=` for an object.
        let bracketed =
            |key: &str| Some(key.strip_prefix(&self.name)?.strip_prefix('[')?.strip_suffix(']')?.to_owned());
        if shape.is_object() && !self.in_path {
            let field_of = |key: &str| bracketed(key).or_else(|| shape.property(key).map(|_| key.into()));
            let mut fields = Map::new();
            pairs.retain(|(key, text)| {
                field_of(key).map(|field| fields.insert(field.clone(), typed(shape.property(&field), text))).is_none()
            });
            if !fields.is_empty() {
                return Ok(Some(fields.into()));
            }
        }
        let is_own =
            |key: &str| key == self.name || shape.is("array") && bracketed(key).is_some_and(|key| key.is_empty());
        let texts: Vec<_> = pairs.extract_if(.., |(key, _)| is_own(key)).map(|(_, text)| text).collect();
        Ok(match &texts[..] {
            [] => None,
            _ if shape.is("array") => {
                let items = texts.iter().flat_map(|text| text.split(|c| Some(c) == self.joiner));
                Some(items.map(|item| typed(shape.items, item)).collect())
            }
            [text] if shape.is_object() => {
                let parts: Vec<_> = text.split(',').collect();
                let fields =
                    parts.chunks_exact(2).map(|pair| (pair[0].to_owned(), typed(shape.property(pair[0]), pair[1])));
                Some(serde_json::from_str(text).unwrap_or_else(|_| Value::Object(fields.collect())))
            }
            [text] => Some(shape.typed(text)),
            _ if shape.types.is_empty() => Some(texts.iter().map(|text| shape.typed(text)).collect()),
            _ => return Err(format!("The query parameter {} is given more than once.", self.name)),
        })
    }
}
