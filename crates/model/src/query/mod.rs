//! The query language behind every view, search, report, sample and export. docs/search.md is its manual.
//!
//! Invariant: parsing is pure and knows no clock; a [`Calendar`] gives relative days their dates at each use.

mod dates;
mod filter;
mod fold;
mod highlight;
mod parse;

pub use dates::{Calendar, Day, add_days, monday_of};
pub use filter::{Comparison, Filter, Part, State, WEEKDAYS, tag_name};
pub use fold::{Token, tokenize};
pub use highlight::{Fragment, Highlighter};
pub use parse::{filter_spans, narrowed};

use crate::{Error, Role, review::Subject};

const MAX_QUERY_CHARS: usize = 4_000;
/// With the words that `OR` joins to them. Each is a level of an SQL expression, and counts twice in a subquery; SQLite
/// takes 1,000.
const MAX_FILTERS: usize = 250;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum QueryError {
    #[error(
        "“{filter}:{value}” is not a date that Loopdesk can read. Write the year first, as in {filter}:2026-11-01, or use today, 7d, 3mo or last-week."
    )]
    Date { filter: String, value: String },
    #[error("A search can be 4,000 characters long at most.")]
    TooLong,
    #[error("A search takes 250 filters at most.")]
    TooManyFilters,
}

impl From<QueryError> for Error {
    fn from(error: QueryError) -> Self {
        Self::invalid(error)
    }
}

/// A thread matches when every clause holds. The default matches all that are not deleted.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Query {
    pub clauses: Vec<Clause>,
    /// Says which terms looked like filters but were read as text.
    pub hints: Vec<String>,
}

/// Terms joined by `OR`.
#[derive(Debug, Clone, PartialEq)]
pub struct Clause(pub Vec<Literal>);

#[derive(Debug, Clone, PartialEq)]
pub struct Literal {
    pub negated: bool,
    pub term: Term,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Term {
    /// Each phrase occurs somewhere in the thread.
    Text(Vec<Phrase>),
    Filter(Filter),
}

/// Folded tokens that stand together, in order, in one message. Never empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Phrase {
    tokens: Vec<String>,
    open_ended: bool,
}

impl Query {
    pub fn parse(text: &str) -> Result<Self, QueryError> {
        parse::parse(text)
    }

    /// This query, further limited to the threads that pass `filter`.
    pub fn and(mut self, filter: Filter) -> Self {
        self.clauses.push(Clause(vec![Literal { negated: false, term: Term::Filter(filter) }]));
        self
    }

    pub fn literals(&self) -> impl Iterator<Item = &Literal> {
        self.clauses.iter().flat_map(|clause| &clause.0)
    }

    /// Whether `is:state` stands anywhere in the query, not negated.
    pub fn asks_for(&self, state: State) -> bool {
        self.literals().any(|literal| literal.filter() == Some(&Filter::Is(state)))
    }

    /// The filters that every result passes.
    pub fn required(&self) -> impl Iterator<Item = &Filter> {
        self.clauses.iter().filter_map(|clause| match clause.0.as_slice() {
            [only] => only.filter(),
            _ => None,
        })
    }

    /// Whose reviews its filters on scores are about. `None`: anyone's.
    pub fn reviewed_subject(&self) -> Option<Subject> {
        let mut subjects = self.required().filter_map(|filter| match filter {
            Filter::Reviewed(subject) => Some(*subject),
            _ => None,
        });
        subjects.next().filter(|first| subjects.all(|other| other == *first))
    }

    /// The threads that might match, as far as can be told without their messages.
    pub fn candidates(mut self) -> Self {
        self.clauses.retain(|clause| !clause.0.iter().any(Literal::needs_messages));
        self
    }

    /// The roles in whose messages the words are looked for. None: everywhere.
    pub fn confined_to(&self) -> Vec<Role> {
        let role = |literal: &Literal| match literal.filter()? {
            Filter::Role(role) => Some(role.clone()),
            _ => None,
        };
        self.clauses
            .iter()
            .filter_map(|clause| clause.0.iter().map(role).collect::<Option<Vec<_>>>())
            .flatten()
            .collect()
    }
}

impl Literal {
    fn needs_messages(&self) -> bool {
        use {Filter::*, Part::*, State::*};
        match &self.term {
            Term::Text(_) => true,
            Term::Filter(filter) => matches!(
                filter,
                Is(Waiting | Unread)
                    | Has(Handoff | Action | Question | Reply)
                    | Filter::Role(_)
                    | Idle(..)
                    | HandoffDay(_)
                    | HandoffHour(_)
            ),
        }
    }

    /// Its filter, unless it is text or negated.
    pub fn filter(&self) -> Option<&Filter> {
        match &self.term {
            Term::Filter(filter) if !self.negated => Some(filter),
            _ => None,
        }
    }
}

impl Phrase {
    /// All of `text` as one phrase.
    fn of(text: &str, open_ended: bool) -> Option<Self> {
        let mut phrase = Self { tokens: Vec::new(), open_ended };
        tokenize(text, |token| {
            phrase.tokens.push(token.text.to_owned());
            phrase.open_ended = open_ended && !token.unspaced;
        });
        (!phrase.tokens.is_empty()).then_some(phrase)
    }

    /// A phrase for each run of letters and digits in `text`.
    fn words(text: &str) -> Vec<Self> {
        let mut words: Vec<Self> = Vec::new();
        tokenize(text, |token| match words.last_mut() {
            _ if token.text == fold::GAP => {}
            Some(word) if token.joined => {
                word.tokens.push(token.text.to_owned());
                word.open_ended = !token.unspaced;
            }
            _ => words.push(Self { tokens: vec![token.text.to_owned()], open_ended: !token.unspaced }),
        });
        words
    }

    pub fn tokens(&self) -> &[String] {
        &self.tokens
    }

    /// Whether its last token matches the start of a word, and not only a whole one.
    pub fn is_open_ended(&self) -> bool {
        self.open_ended
    }

    fn matches<'a>(&self, run: impl Iterator<Item = &'a str>) -> bool {
        self.tokens.iter().zip(run).enumerate().all(|(index, (wanted, found))| {
            if self.open_ended && index + 1 == self.tokens.len() { found.starts_with(wanted) } else { found == wanted }
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::test_runner::{Config as ProptestConfig, RngSeed};

    use super::*;

    /// The query with `|` for `OR`, `&` between a term's phrases and `*` for an open end.
    fn read(text: &str) -> String {
        let phrase = |phrase: &Phrase| phrase.tokens.join("_") + if phrase.open_ended { "*" } else { "" };
        let literal = |literal: &Literal| {
            let term = match &literal.term {
                Term::Text(phrases) => phrases.iter().map(phrase).collect::<Vec<_>>().join("&"),
                Term::Filter(filter) => format!("{filter:?}"),
            };
            format!("{}{term}", if literal.negated { "-" } else { "" })
        };
        let clause = |clause: &Clause| clause.0.iter().map(literal).collect::<Vec<_>>().join("|");
        Query::parse(text).unwrap().clauses.iter().map(clause).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn operators_are_read() {
        assert_eq!(read("Refund “late parcel” -sorry a OR b OR -c"), "refund* late_parcel -sorry* a*|b*|-c*");
        assert_eq!(read("IS:Open -status:ai tag:\"Big  deal\""), "Is(Open) -Is(Ai) Tag(\"big deal\")");
        assert_eq!(read("score:<80 idle:>2h"), "Score(Less, 80.0) Idle(More, 7200s)");
        assert_eq!(read("酒店，北京 200元"), "酒_店&北_京 200_元");
    }

    #[test]
    fn anything_else_is_text() {
        assert_eq!(read("order #12-B it's"), "order* 12*&b* it*&s*");
        assert_eq!(read("https://example.com/a?b"), "https*&example*&com*&a*&b*");
        assert_eq!(read("OR \"lone quote - * OR"), "or* lone* quote* or*");
    }

    #[test]
    fn a_mistyped_filter_is_text_with_a_hint() {
        assert_eq!(read("is:opne"), "is*&opne*");
        assert!(Query::parse("is:opne").unwrap().hints[0].contains("takes open, closed"));
    }

    #[test]
    fn an_unreadable_date_is_an_error_that_quotes_it() {
        let error = Query::parse("refund before:01/02/2026").unwrap_err().to_string();
        assert!(error.contains("“before:01/02/2026”") && error.contains("year first"), "{error}");
    }

    #[test]
    fn narrowing_cannot_be_swallowed() {
        assert_eq!(read(&narrowed("\"lone OR", "tag:\"a b\"")), "lone* or* Tag(\"a b\")");
        assert_eq!(narrowed("", "is:open"), "is:open");
        assert_eq!(read("origin:“email"), "Origin(Email)");
        assert_eq!(read(&narrowed("origin:“email", "is:open")), "Origin(Email) Is(Open)");
    }

    proptest::proptest! {
        #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(4), ..ProptestConfig::default() })]

        #[test]
        fn narrowing_only_adds_a_clause(text in "( | OR |\"|-|\\*|a|b|tag:|from:|origin:|is:open){0,8}") {
            let more = "tag:\"a b\"";
            proptest::prop_assert_eq!(read(&narrowed(&text, more)), format!("{} {}", read(&text), read(more)).trim().to_owned());
        }
    }
}
