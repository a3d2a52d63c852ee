//! An operation as a form, and the call that its filled fields make.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{
    AppCall, AppId, Method,
    template::{encode, encode_around_places},
};
use crate::Error;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CallForm {
    pub method: Method,
    /// With its placeholders: `/orders/{id}`.
    pub path: String,
    pub fields: Vec<FormField>,
    /// The body is an object that must be sent even if no field of it is filled.
    pub needs_body: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FormField {
    pub name: String,
    pub place: FieldPlace,
    pub kind: FieldKind,
    pub required: bool,
    pub description: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldPlace {
    Path,
    Query,
    Body,
    /// A query string typed as it is sent, where the parameters are not known one by one.
    WholeQuery,
    /// The body, where it is not an object with known fields.
    WholeBody,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    Text,
    Number,
    Choice(Vec<Value>),
    /// Typed with commas between. In a query the items are joined by `joiner`, or with none each repeats the name.
    List {
        joiner: Option<char>,
    },
    Json,
}

/// A JSON value as a field shows it: a string without its quotes.
pub fn plain_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

impl CallForm {
    /// `typed` holds the text of each field, in order. A blank field is left out.
    pub fn call(&self, app: AppId, typed: &[String]) -> Result<AppCall, Error> {
        self.assemble(app, typed, encode)
    }

    /// A first draft of the path and query for any visitor: their email where a field asks for one, their id in other
    /// required fields that are blank, and the rest as typed.
    pub fn template(&self, typed: &[String]) -> String {
        let open = |(index, field): (usize, &FormField)| match typed.get(index).map_or("", |text| text.trim()) {
            _ if field.name.to_lowercase().contains("email") => "{visitor.email}".into(),
            "" if field.required => "{visitor.id}".into(),
            text => text.into(),
        };
        let in_target =
            self.fields.iter().filter(|field| !matches!(field.place, FieldPlace::Body | FieldPlace::WholeBody));
        let form = Self { fields: in_target.cloned().collect(), ..self.clone() };
        let typed: Vec<String> = form.fields.iter().enumerate().map(open).collect();
        let call = form.assemble(AppId(String::new()), &typed, encode_around_places);
        call.map(|call| call.target()[1..].into()).unwrap_or_default()
    }

    fn assemble(&self, app: AppId, typed: &[String], encode: fn(&str) -> String) -> Result<AppCall, Error> {
        let mut call = AppCall::new(self.method, app, self.path.trim_start_matches('/'));
        let (mut query, mut body) = (Vec::new(), Map::new());
        for (field, text) in self.fields.iter().zip(typed.iter().map(|text| text.trim()).chain(std::iter::repeat(""))) {
            let name = &field.name;
            match (field.place, &field.kind) {
                _ if text.is_empty() && field.required => return Err(Error::invalid(format!("Fill in {name}."))),
                _ if text.is_empty() => {}
                (FieldPlace::Path, _) => call.path = call.path.replace(&format!("{{{name}}}"), &encode(text)),
                (FieldPlace::Query, FieldKind::List { joiner: None }) => {
                    query.extend(items(text).map(|item| format!("{}={}", encode(name), encode(item))));
                }
                (FieldPlace::Query, FieldKind::List { joiner: Some(joiner) }) => {
                    let joiner = if *joiner == ',' { ",".into() } else { encode(&joiner.to_string()) };
                    query.push(format!(
                        "{}={}",
                        encode(name),
                        items(text).map(encode).collect::<Vec<_>>().join(&joiner)
                    ));
                }
                (FieldPlace::Query, _) => query.push(format!("{}={}", encode(name), encode(text))),
                (FieldPlace::WholeQuery, _) => query.push(text.trim_start_matches('?').into()),
                (FieldPlace::Body, _) => drop(body.insert(name.clone(), field.value(text)?)),
                (FieldPlace::WholeBody, _) => call.body = Some(field.value(text)?),
            }
        }
        call.query = (!query.is_empty()).then(|| query.join("&"));
        if self.needs_body || !body.is_empty() {
            call.body = Some(body.into());
        }
        Ok(call)
    }
}

impl FormField {
    fn value(&self, text: &str) -> Result<Value, Error> {
        let wrong = |what: String| Error::invalid(format!("{} must be {what}.", self.name));
        match &self.kind {
            FieldKind::Text => Ok(text.into()),
            FieldKind::Number => {
                text.parse().map(Value::Number).map_err(|_| wrong("a number, such as 12 or 3.5".into()))
            }
            FieldKind::Choice(choices) => {
                let chosen = choices.iter().find(|choice| plain_text(choice) == text);
                chosen.cloned().ok_or_else(|| wrong("one of its choices".into()))
            }
            FieldKind::List { .. } => Ok(items(text).collect()),
            FieldKind::Json => serde_json::from_str(text).map_err(|error| wrong(format!("JSON ({error})"))),
        }
    }
}

fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}
