//! A request's query and JSON body as one set of fields, checked by the reference's rules.
//!
//! Invariant: text is trimmed, of invisible characters too, and blank text counts as absent.

use serde_json::{Map, Value};

use super::refusal::Refusal;
use crate::db::Slice;

const LONGEST_CONTENT: usize = 10_000;

pub(super) struct Input(Map<String, Value>);

#[derive(Clone, Copy)]
pub(super) struct Page {
    pub number: i64,
    pub size: i64,
}

impl Page {
    pub fn slice(self) -> Slice {
        Slice { skip: (self.number - 1).saturating_mul(self.size), take: self.size }
    }
}

impl Input {
    /// A body that is not a JSON object has no fields.
    pub fn new(query: Vec<(String, String)>, body: &[u8]) -> Self {
        let mut fields: Map<_, _> = query.into_iter().map(|(name, value)| (name, value.into())).collect();
        fields.extend(serde_json::from_slice::<Map<_, _>>(body).unwrap_or_default());
        Self(fields)
    }

    pub fn text(&self, field: &'static str, longest: usize) -> Result<Option<&str>, Refusal> {
        let text = match self.0.get(field) {
            None | Some(Value::Null) => return Ok(None),
            Some(Value::String(text)) => text.trim_matches(is_invisible),
            Some(_) => return Err(Refusal::field(field, "must be a string")),
        };
        if text.chars().count() > longest {
            return Err(Refusal::field(field, &format!("must not be greater than {longest} characters")));
        }
        Ok(Some(text).filter(|text| !text.is_empty()))
    }

    pub fn required_text(&self, field: &'static str, longest: usize) -> Result<&str, Refusal> {
        self.text(field, longest)?.ok_or_else(|| Refusal::field(field, "is required"))
    }

    pub fn content(&self) -> Result<&str, Refusal> {
        self.required_text("content", LONGEST_CONTENT)
    }

    pub fn choice<T: for<'a> From<&'a str>>(
        &self,
        field: &'static str,
        words: [&str; 2],
    ) -> Result<Option<T>, Refusal> {
        match self.text(field, usize::MAX)? {
            Some(word) if !words.contains(&word) => {
                Err(Refusal::field(field, &format!("must be {}", words.join(" or "))))
            }
            word => Ok(word.map(T::from)),
        }
    }

    pub fn objects(&self, field: &'static str) -> Result<&[Value], Refusal> {
        match self.0.get(field) {
            Some(Value::Array(items)) if items.is_empty() => Err(Refusal::field(field, "is required")),
            Some(Value::Array(items)) if items.iter().all(Value::is_object) => Ok(items),
            None | Some(Value::Null) => Err(Refusal::field(field, "is required")),
            Some(_) => Err(Refusal::field(field, "must be an array of objects")),
        }
    }

    pub fn page(&self) -> Result<Page, Refusal> {
        Ok(Page {
            number: self.count("page", i64::MAX)?.unwrap_or(1),
            size: self.count("per_page", 100)?.unwrap_or(25),
        })
    }

    fn count(&self, field: &'static str, most: i64) -> Result<Option<i64>, Refusal> {
        match self.text(field, usize::MAX)?.map(str::parse).transpose() {
            Err(_) => Err(Refusal::field(field, "must be an integer")),
            Ok(Some(..=0)) => Err(Refusal::field(field, "must be at least 1")),
            Ok(Some(count)) if count > most => Err(Refusal::field(field, &format!("must not be greater than {most}"))),
            Ok(count) => Ok(count),
        }
    }
}

fn is_invisible(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}
