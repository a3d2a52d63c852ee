//! YAML as a tree that knows its lines.
//!
//! Invariant: a scalar stays the text that was typed, so `say: no` and `contains: 1.50` mean what they show.

use std::collections::HashMap;

use model::one_line;
use serde_json::Value as Json;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

const DEEPEST: usize = 32;
/// Both count a value once for each level that holds it, and each use of an alias in full.
const MOST_NODES: usize = 400_000;
const MOST_BYTES: usize = 32 << 20;
/// A mistake may quote the file, where one word can be a megabyte long.
const LONGEST_SENTENCE: usize = 400;
const QUOTE_IT: &str = "Put the text in quotation marks.";

/// A mistake whose file is not yet known.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Slip {
    pub line: u32,
    pub message: String,
    pub suggestion: String,
}

pub(super) type Read<T> = Result<T, Slip>;

#[derive(Debug, Clone)]
pub(super) struct Node {
    pub line: u32,
    pub value: Value,
}

#[derive(Debug, Clone)]
pub(super) enum Value {
    Nothing,
    Text { text: String, quoted: bool },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

pub(super) fn slip(line: u32, message: impl Into<String>, suggestion: impl Into<String>) -> Slip {
    let [message, suggestion] = [message.into(), suggestion.into()].map(|text| one_line(&text, LONGEST_SENTENCE));
    Slip { line, message, suggestion }
}

/// Text copied from a page brings no-break spaces along. To send one on purpose, write `"\u00A0"`.
pub(super) fn with_plain_spaces(text: &str) -> String {
    text.replace('\u{A0}', " ")
}

pub(super) fn parse(source: &str) -> Read<Node> {
    if source.trim_start().starts_with("```") {
        return Err(slip(1, "The file begins with a Markdown code fence.", "Remove the lines of three backticks."));
    }
    let source = &*with_plain_spaces(source);
    let mut open: Vec<(Node, usize, Vec<Node>)> = Vec::new();
    let (mut anchors, mut root) = (HashMap::<usize, Node>::new(), None);
    let (mut nodes, mut bytes) = (0, 0);
    for event in Parser::new_from_str(source) {
        let (event, span) = event.map_err(|error| syntax(source, error.marker().line(), &error.info()))?;
        let line = span.start.line() as u32;
        let begin = |value| Node { line, value };
        let (node, anchor) = match event {
            Event::SequenceStart { .. } | Event::MappingStart { .. } if open.len() == DEEPEST => {
                return Err(slip(line, format!("This is nested more than {DEEPEST} deep."), ""));
            }
            Event::SequenceStart { anchor_id, .. } => {
                open.push((begin(Value::List(Vec::new())), anchor_id, Vec::new()));
                continue;
            }
            Event::MappingStart { anchor_id, .. } => {
                open.push((begin(Value::Map(Vec::new())), anchor_id, Vec::new()));
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some((mut node, anchor, children)) = open.pop() else { continue };
                node.value = match node.value {
                    Value::Map(_) => Value::Map(children.as_chunks().0.iter().cloned().map(Into::into).collect()),
                    _ => Value::List(children),
                };
                (node, anchor)
            }
            Event::Scalar { tag: Some(tag), .. } if !tag.is_yaml_core_schema() => {
                return Err(slip(line, "YAML reads a word that begins with ! as a tag, and drops it.", QUOTE_IT));
            }
            Event::Scalar { value, style, anchor_id, .. } => {
                let quoted = !matches!(style, ScalarStyle::Plain { .. });
                let rest = span.end.byte_offset().and_then(|end| source.get(end..)).unwrap_or_default();
                let after_hash = rest.trim_start_matches([' ', '\t']).strip_prefix('#');
                if !quoted && after_hash.is_some_and(|after| after.starts_with(char::is_alphanumeric)) {
                    let advice = "Put the text in quotation marks or, for a comment, a space after the #.";
                    return Err(slip(
                        line,
                        "YAML reads # as the start of a comment, which cuts this text short.",
                        advice,
                    ));
                }
                let empty = !quoted && matches!(&*value, "" | "~");
                (begin(if empty { Value::Nothing } else { Value::Text { text: value.into(), quoted } }), anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let unknown = || slip(line, "This alias refers to something that is not complete yet.", QUOTE_IT);
                (anchors.get(&anchor_id).cloned().ok_or_else(unknown)?, 0)
            }
            _ => continue,
        };
        node.each_text(&mut |text, _| (nodes, bytes) = (nodes + 1, bytes + text.len()));
        if nodes > MOST_NODES || bytes > MOST_BYTES {
            return Err(slip(line, "The file is too large once its aliases are written out.", "Split it up."));
        }
        if anchor != 0 {
            anchors.insert(anchor, node.clone());
        }
        match open.last_mut() {
            Some((.., children)) => children.push(node),
            None if matches!(node.value, Value::Nothing) => {}
            None if root.is_some() => {
                return Err(slip(node.line, "A second document begins here.", "Give each scenario its own file."));
            }
            None => root = Some(node),
        }
    }
    root.ok_or_else(|| slip(0, "The file is empty.", "A scenario needs `steps`."))
}

fn syntax(source: &str, line: usize, cause: &str) -> Slip {
    let text = source.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    let indent = &text[..text.len() - text.trim_start().len()];
    let suggestion = if indent.contains(|c| c != ' ') {
        "Indent with spaces, not with tabs."
    } else {
        "Line the steps up, close each bracket and quotation mark, and quote any text that holds a colon."
    };
    slip(line as u32, format!("This is not valid YAML: {cause}."), suggestion)
}

/// A key or a fixed word, without its letter case and however its parts are joined.
pub(super) fn folded(word: &str) -> String {
    word.to_lowercase().split(|c: char| c.is_whitespace() || c == '-' || c == '_').collect()
}

/// Names the nearest of `known`, or else all of them.
pub(super) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> String {
    let start = |text: &str| folded(&one_line(text, 60));
    let likeness = |known: &str| match (start(word), start(known)) {
        (word, known) if word.len() > 2 && strsim::osa_distance(&word, &known) == 1 => 1.0,
        (word, known) => strsim::jaro_winkler(&word, &known),
    };
    match known.clone().into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(best) if likeness(best) > 0.8 => format!("Did you mean `{best}`?"),
        _ => format!("Use one of: {}.", known.into_iter().collect::<Vec<_>>().join(", ")),
    }
}

impl Node {
    pub fn slip(&self, message: impl Into<String>, suggestion: impl Into<String>) -> Slip {
        slip(self.line, message, suggestion)
    }

    /// Visits each scalar, keys included, with its line. An empty list or map counts as an empty text.
    pub fn each_text(&self, visit: &mut impl FnMut(&str, u32)) {
        match &self.value {
            Value::Text { text, .. } => visit(text, self.line),
            Value::List(items) if !items.is_empty() => items.iter().for_each(|item| item.each_text(visit)),
            Value::Map(entries) if !entries.is_empty() => {
                entries.iter().flat_map(|(key, value)| [key, value]).for_each(|node| node.each_text(visit));
            }
            _ => visit("", self.line),
        }
    }

    pub fn text(&self, key: &str) -> Read<&str> {
        match &self.value {
            Value::Text { text, .. } => Ok(text),
            Value::Nothing => Err(self.slip(format!("`{key}` has no value."), "Write it after the colon.")),
            _ => Err(self.slip(
                format!("`{key}` takes text, but YAML reads this as a list or a map."),
                "Put a text that holds a colon, or begins with { or [, in quotation marks.",
            )),
        }
    }

    /// One text or a list of them, none blank.
    pub fn texts(&self, key: &str) -> Read<Vec<&str>> {
        let items = if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) };
        let texts = items.iter().map(|item| item.text(key)).collect::<Read<Vec<_>>>()?;
        match texts.is_empty() || texts.iter().any(|text| text.trim().is_empty()) {
            true => Err(self.slip(format!("`{key}` is empty."), "Give it some text, or leave it out.")),
            false => Ok(texts),
        }
    }

    /// The one of `words` that this spells.
    pub fn word(&self, key: &str, words: &[&'static str]) -> Read<&'static str> {
        let text = self.text(key)?;
        let unknown = || self.slip(format!("`{key}` cannot be `{text}`."), nearest(text, words.iter().copied()));
        words.iter().copied().find(|word| folded(word) == folded(text)).ok_or_else(unknown)
    }

    pub fn flag(&self, key: &str) -> Read<bool> {
        Ok(matches!(self.word(key, &["true", "false", "yes", "no"])?, "true" | "yes"))
    }

    fn pairs(&self, what: &str) -> Read<&[(Node, Node)]> {
        match &self.value {
            Value::Map(entries) => Ok(entries),
            _ => Err(self
                .slip(format!("{what} takes keys with values."), "Write `key: value`, with a space after the colon.")),
        }
    }

    /// A map whose keys are all among `keys`, each once.
    pub fn entries(&self, what: &str, keys: &[&'static str]) -> Read<Vec<(&'static str, &Node)>> {
        let mut entries: Vec<(&str, &Node)> = Vec::new();
        for (key, value) in self.pairs(what)? {
            let text = key.text("A key")?;
            let Some(known) = keys.iter().copied().find(|known| folded(known) == folded(text)) else {
                let suggestion = match value.value {
                    Value::Nothing if !entries.is_empty() && !text.contains(':') => {
                        "Between { and }, a comma ends a text. Put the whole text in quotation marks.".into()
                    }
                    _ if text.contains(':') => "Put a space after the colon.".into(),
                    _ => nearest(text, keys.iter().copied()),
                };
                return Err(key.slip(format!("{what} has no key `{text}`."), suggestion));
            };
            if entries.iter().any(|(earlier, _)| *earlier == known) {
                return Err(key.slip(format!("`{known}` is given twice."), "Keep one, with a list for several values."));
            }
            entries.push((known, value));
        }
        Ok(entries)
    }

    /// A map with keys of the user's own.
    pub fn object(&self, what: &str) -> Read<serde_json::Map<String, Json>> {
        let mut object = serde_json::Map::new();
        for (key, value) in self.pairs(what)? {
            let name = key.text("A key")?;
            if matches!(value.value, Value::Nothing) {
                let advice = "Write \"\" for an empty one, and put a text that holds a comma in quotation marks.";
                return Err(key.slip(format!("`{name}` has no value."), advice));
            }
            if object.insert(name.into(), value.json()?).is_some() {
                return Err(key.slip(format!("`{name}` is given twice."), "Keep one."));
            }
        }
        Ok(object)
    }

    /// An unquoted number is one only if JSON spells it the same way, so `01234` and `+1555` stay text.
    fn json(&self) -> Read<Json> {
        Ok(match &self.value {
            Value::Nothing => Json::Null,
            Value::Text { text, quoted } => match serde_json::from_str::<Json>(text) {
                Ok(value) if !quoted && serde_json::to_string(&value).is_ok_and(|spelled| spelled == *text) => value,
                _ => text.as_str().into(),
            },
            Value::List(items) => items.iter().map(Self::json).collect::<Read<_>>()?,
            Value::Map(_) => self.object("A map")?.into(),
        })
    }
}
