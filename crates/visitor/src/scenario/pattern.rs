//! Regular expressions.
//!
//! Invariant: only their text is kept. A compiled one can take megabytes, and each row of a CSV file may have its own.

use std::{collections::HashSet, fmt};

use regex::{Regex, RegexBuilder};

use super::tree::{Node, Read};

/// One that compiles to more than this is slow to compile.
const LARGE_BYTES: usize = 256 << 10;
const MOST_LARGE: usize = 100;

#[derive(Debug)]
pub(crate) struct Pattern(String);

impl Pattern {
    pub fn compile(&self) -> Regex {
        Regex::new(&self.0).expect("it compiled when it was read")
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Those of one file, each checked once however many rows use it.
#[derive(Default)]
pub(super) struct Patterns {
    checked: HashSet<String>,
    large: usize,
}

impl Patterns {
    pub fn read(&mut self, node: &Node, text: &str) -> Read<Pattern> {
        if !self.checked.contains(text) {
            self.check(node, text)?;
            self.checked.insert(text.into());
        }
        Ok(Pattern(text.into()))
    }

    fn check(&mut self, node: &Node, text: &str) -> Read<()> {
        // In double quotes YAML turns \b into a backspace, which no reply holds.
        if text.contains('\u{8}') {
            return Err(
                node.slip("YAML has turned \\b into a backspace.", "Put the expression in single quotation marks.")
            );
        }
        let mut compiled = RegexBuilder::new(text).size_limit(LARGE_BYTES).build();
        if matches!(compiled, Err(regex::Error::CompiledTooBig(_))) {
            self.large += 1;
            if self.large > MOST_LARGE {
                let message = format!("A file takes {MOST_LARGE} large regular expressions at most.");
                return Err(node.slip(message, "Write `\\w+` or `[a-z]{20}` for the likes of `\\w{20}`."));
            }
            compiled = Regex::new(text);
        }
        compiled.map(drop).map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.');
            node.slip(format!("This is not a regular expression: {cause}."), "For plain words, use `contains`.")
        })
    }
}
