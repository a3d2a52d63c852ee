//! People's names: those on record, and those that the words around them give away.
//!
//! Invariant: a name found once is hidden wherever else it stands, in time that grows only with the text.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
    sync::LazyLock,
};

use model::query::tokenize;
use regex::Regex;

use super::{BLANKS, NAME, pattern};

/// A longer name or id is known by its start.
const MAX_TOKENS: usize = 32;

/// Capitalised words that stand where a name could, without being one.
const NOT_NAMES: &str = "the there team all my we our you it is and but so for to in at on not no yes ok okay please \
    thanks thank again sorry sir madam customer support everyone how what where when why who can could do good great \
    bye goodbye hello hi mr mrs ms miss dr doctor monday tuesday wednesday thursday friday saturday sunday";

static STATED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i:my name(?: is|['’]s)|name:)\s*(\p{L}[\p{L}'’-]+(?: \p{Lu}[\p{L}'’-]+){0,3})"));

/// Someone who is introduced, given a title or called a relative; or greeted, thanked or signed.
static IMPLIED: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(\p{Lu}['’]?\p{L}[\p{L}-]*(?: \p{Lu}['’]?\p{L}[\p{L}-]*){0,2})";
    let relative = "wife|husband|partner|girlfriend|boyfriend|son|daughter|mother|mum|mom|father|dad|brother|sister|\
                    aunt|uncle|cousin|friend|colleague|coworker|boss|manager|assistant|neighbou?r|roommate|landlord";
    let before = format!(
        r"(?:mrs?|ms|dr|prof)\.?|miss|doctor|herr|frau|mme|sra?\.|i am|i'm|this is|call me|name is|named|on behalf of|attn:?|c/o|(?:spoke|talked) (?:to|with)|(?:my|our|his|her|your) (?:{relative})(?:,| is)?"
    );
    let greeting = "hi|hello|hey|dear|thanks|thank you|regards|sincerely|cheers";
    pattern(&format!(r"(?-u:\b)(?:(?:(?i-u:{before})|I’m) {name}|(?i-u:{greeting}),?\s+{name}(?:[,.!:\r\n]|$))"))
});

/// Where a name is hidden.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spelling {
    /// "Will" may be a name, and "will" is not.
    Capitalised,
    Any,
}

#[derive(Default)]
pub(super) struct Names {
    /// Folded tokens, each followed by a space.
    spellings: HashMap<String, Spelling>,
    /// In tokens.
    lengths: BTreeSet<usize>,
}

impl Names {
    /// An id or an address, which is hidden only where it stands whole.
    pub fn add_whole(&mut self, text: &str) {
        self.insert(text, Spelling::Any);
    }

    /// A name, each part of which is hidden.
    pub fn add(&mut self, name: &str) {
        parts(name).for_each(|part| self.insert(part, Spelling::Any));
    }

    /// Whatever names `text` gives away.
    pub fn learn_from(&mut self, text: &str) {
        STATED.captures_iter(text).for_each(|found| self.add(&found[1]));
        let is_name = |part: &&str| {
            part.contains(char::is_lowercase) && !NOT_NAMES.split(' ').any(|word| word.eq_ignore_ascii_case(part))
        };
        let mut from = 0;
        while let Some(name) = IMPLIED.captures_at(text, from).and_then(|found| found.get(1).or(found.get(2))) {
            parts(name.as_str()).take_while(is_name).for_each(|part| self.insert(part, Spelling::Capitalised));
            // What was taken for a name may be a title, as in "I am Mr Okafor".
            from = name.start();
        }
    }

    fn insert(&mut self, text: &str, spelling: Spelling) {
        let (folded, tokens) = fold(text);
        let length = tokens.len().min(MAX_TOKENS);
        if let Some((last, _)) = tokens[..length].last() {
            let known = self.spellings.entry(folded[..last.end].to_owned()).or_insert(spelling);
            *known = spelling.max(*known);
            self.lengths.insert(length);
        }
    }

    pub fn hide_in(&self, text: &str) -> String {
        if self.spellings.is_empty() {
            return text.to_owned();
        }
        let (folded, tokens) = fold(text);
        let (mut hidden, mut done) = (String::new(), 0);
        for (at, (first, source)) in tokens.iter().enumerate() {
            let least = if text[source.start..].starts_with(char::is_uppercase) {
                Spelling::Capitalised
            } else {
                Spelling::Any
            };
            let mut runs = self.lengths.iter().rev().filter_map(|length| tokens.get(at + length - 1));
            let found = runs.find(|(last, _)| self.spellings.get(&folded[first.start..last.end]) >= Some(&least));
            if let Some((_, last)) = found.filter(|_| !is_blank(text, source.start)) {
                if source.start >= done {
                    hidden.extend([&text[done..source.start], NAME]);
                }
                done = done.max(last.end);
            }
        }
        hidden + &text[done..]
    }
}

/// One letter is an initial, but one Chinese character can be a whole name.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| c.is_whitespace() || "-,.".contains(c)).filter(|part| part.len() > 1)
}

/// Where a token stands in the folded text, and in the original.
type Places = (Range<usize>, Range<usize>);

fn fold(text: &str) -> (String, Vec<Places>) {
    let (mut folded, mut tokens) = (String::new(), Vec::new());
    tokenize(text, |token| {
        let start = folded.len();
        folded.extend([token.text, " "]);
        tokens.push((start..folded.len(), token.source));
    });
    (folded, tokens)
}

/// Whether the word at `at` is that of a blank such as `[email]`.
fn is_blank(text: &str, at: usize) -> bool {
    text[..at].ends_with('[') && BLANKS.iter().any(|blank| text[at - 1..].starts_with(blank))
}

#[cfg(test)]
mod tests {
    use crate::mask_text;

    #[test]
    fn other_people_are_known_by_the_words_around_them() {
        for (text, masked) in [
            ("My wife Ana Ruiz ordered it. Ana is away.", "My wife [name] [name] ordered it. [name] is away."),
            ("I am Mr Okafor; I spoke to Will, who will call.", "I am Mr [name]; I spoke to [name], who will call."),
            ("Book Dr. O'Brien, on behalf of Émile", "Book Dr. [name], on behalf of [name]"),
            ("Hi Tom, it came.\nRegards,\nSue", "Hi [name], it came.\nRegards,\n[name]"),
            ("my name is email, me@example.com", "my name is [name], [email]"),
        ] {
            assert_eq!(mask_text(text), masked);
        }
    }

    #[test]
    fn words_that_only_stand_where_a_name_could_stay() {
        for text in
            ["Hi, Refund status please", "Dear Customer, this is Monday's order", "I am NOT happy. Hello There!"]
        {
            assert_eq!(mask_text(text), text);
        }
    }
}
