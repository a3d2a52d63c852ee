//! Variables: `{{column}}` in a scenario stands for that cell of each row of its CSV file.
//!
//! Invariant: a cell is put into the parsed tree as text, so nothing in it can be read as YAML.

use std::{collections::HashMap, fs::File, path::Path, sync::LazyLock};

use regex::{Captures, Regex};

use super::tree::{Node, Read, Slip, Value, folded, nearest, slip, with_plain_spaces};
use crate::sheet::{self, Unreadable};

const MOST_ROWS: usize = 50_000;
const MOST_VARIABLES: usize = 100;
/// What a value takes in memory beside its text.
const VALUE_BYTES: usize = 16;

/// A backslash in front makes the braces plain text.
static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\\{\{|\{\{\s*([^{}\s][^{}]*?)\s*\}\}").expect("the pattern is valid"));

pub(super) struct Variable {
    pub name: String,
    /// Of its first use.
    line: u32,
    uses: usize,
}

/// The variables of a tree in the order of their first use.
pub(super) fn variables(root: &Node) -> Read<Vec<Variable>> {
    let (mut found, mut places) = (Vec::<Variable>::new(), HashMap::new());
    root.each_text(&mut |text, line| {
        for name in VARIABLE.captures_iter(text).filter_map(|captures| captures.get(1)) {
            let place = *places.entry(folded(name.as_str())).or_insert_with(|| {
                found.push(Variable { name: name.as_str().into(), line, uses: 0 });
                found.len() - 1
            });
            found[place].uses += 1;
        }
    });
    match found.get(MOST_VARIABLES) {
        Some(extra) => Err(slip(extra.line, format!("A scenario takes {MOST_VARIABLES} variables at most."), "")),
        None => Ok(found),
    }
}

/// The size of the tree filled in for every row, worked out without filling it.
pub(super) fn filled_bytes(root: &Node, variables: &[Variable], rows: &[(u32, Vec<String>)]) -> usize {
    let mut template = 0;
    root.each_text(&mut |text, _| template += text.len() + VALUE_BYTES);
    let cells = rows.iter().flat_map(|(_, values)| values.iter().zip(variables));
    cells
        .map(|(cell, variable)| cell.len().saturating_mul(variable.uses))
        .fold(template.saturating_mul(rows.len()), usize::saturating_add)
}

/// Each row's line, and its values in the order of `names`.
pub(super) fn read(path: &Path, names: &[&str]) -> Read<Vec<(u32, Vec<String>)>> {
    let column = |header: &[String], name: &str| header.iter().position(|cell| folded(cell) == folded(name));
    let columns = |header: &[String]| names.iter().map(|name| column(header, name)).collect::<Option<Vec<_>>>();
    let sheet = File::open(path).map_err(Unreadable::File).and_then(|file| sheet::read(file, columns));
    let sheet = sheet.map_err(|error| match &error {
        Unreadable::NoHeader(header) => {
            let missing = names.iter().find(|name| column(header, name).is_none()).unwrap_or(&"");
            let advice = match header.is_empty() {
                true => "The file is empty.".into(),
                false => nearest(missing, header.iter().map(String::as_str)),
            };
            slip(0, format!("No header row has a column named `{missing}`."), advice)
        }
        Unreadable::Row { line, .. } => slip(*line, error.to_string(), ""),
        _ => slip(0, error.to_string(), ""),
    })?;
    let header = &sheet.header;
    let is_repeated = |name: &&&str| header.cells.iter().filter(|cell| folded(cell) == folded(name)).count() > 1;
    if let Some(name) = names.iter().find(is_repeated) {
        return Err(slip(header.line, format!("Two columns are named `{name}`."), "Rename one."));
    }
    if !(1..=MOST_ROWS).contains(&sheet.rows.len()) {
        let message = format!("It has {} rows below its header, and needs 1 to {MOST_ROWS}.", sheet.rows.len());
        return Err(slip(header.line, message, ""));
    }
    let values = |row: &sheet::Row| sheet.columns.iter().map(|&column| with_plain_spaces(row.cell(column))).collect();
    Ok(sheet.rows.iter().map(|row| (row.line, values(row))).collect())
}

/// Inside a longer regular expression a cell matches itself; as the whole of one, it is the expression.
pub(super) fn fill(node: &Node, names: &[&str], values: &[String], is_pattern: bool) -> Node {
    let value = match &node.value {
        Value::Nothing => Value::Nothing,
        Value::Text { text, quoted } => {
            let filled = VARIABLE.replace_all(text, |captures: &Captures<'_>| {
                let Some(name) = captures.get(1) else { return "{{".into() };
                let name = folded(name.as_str());
                let column = names.iter().position(|known| folded(known) == name);
                let value = column.map_or("", |column| &values[column]);
                if is_pattern && captures[0].len() < text.len() { regex::escape(value) } else { value.to_owned() }
            });
            Value::Text { quoted: *quoted || filled != *text, text: filled.into() }
        }
        Value::List(items) => Value::List(items.iter().map(|item| fill(item, names, values, is_pattern)).collect()),
        Value::Map(entries) => {
            let entry = |(key, value): &(Node, Node)| {
                let is_pattern = key.text("").is_ok_and(|key| folded(key).ends_with("matches"));
                (fill(key, names, values, false), fill(value, names, values, is_pattern))
            };
            Value::Map(entries.iter().map(entry).collect())
        }
    };
    Node { line: node.line, value }
}

pub(super) fn without_file(Variable { name, line, .. }: &Variable) -> Slip {
    let advice = "Name a CSV file with `rows: questions.csv`, or write \\{{ for plain braces.";
    slip(*line, format!("`{{{{{name}}}}}` is a variable, but the scenario has no rows."), advice)
}
