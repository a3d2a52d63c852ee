//! Finds a query's words in a text, to mark them and to cut a snippet around them.
//!
//! Invariant: every range lies on character boundaries of the original text, which keeps its case and accents.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Phrase, Query, Term, tokenize};
use crate::Role;

const SNIPPET_CHARS: usize = 160;
/// What a list can be relied on to show of a snippet; half as many of Chinese's wide characters.
const SHOWN_CHARS: usize = 80;
const LEAD_IN_CHARS: usize = 36;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Highlighter {
    phrases: Vec<Phrase>,
    roles: Vec<Role>,
}

/// A piece of a snippet.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fragment {
    pub text: String,
    /// Whether the query matched it.
    pub marked: bool,
}

impl Highlighter {
    pub fn new(query: &Query) -> Self {
        let mut phrases = Vec::new();
        for literal in query.literals().filter(|literal| !literal.negated) {
            let Term::Text(words) = &literal.term else { continue };
            if let [_, .., last] = words.as_slice() {
                // `it's` is marked where it stands together, and not as every word that begins with an s.
                let tokens = words.iter().flat_map(|word| word.tokens.clone()).collect();
                phrases.push(Phrase { tokens, open_ended: last.open_ended });
                phrases.extend(words.iter().filter(|word| word.tokens.concat().len() > 2).cloned());
            } else {
                phrases.extend(words.iter().cloned());
            }
        }
        Self { phrases, roles: query.confined_to() }
    }

    pub fn is_empty(&self) -> bool {
        self.phrases.is_empty()
    }

    /// The byte ranges to mark, in order and not overlapping. `role` is a message's; other text has none.
    pub fn marks(&self, text: &str, role: Option<&Role>) -> Vec<Range<usize>> {
        self.find(text, role).0
    }

    /// How many of the query's terms `text` holds.
    pub fn terms_in(&self, text: &str, role: Option<&Role>) -> usize {
        self.find(text, role).1
    }

    /// Whether a text that holds this many terms holds them all.
    pub fn is_complete(&self, terms: usize) -> bool {
        terms == self.phrases.len()
    }

    fn find(&self, text: &str, role: Option<&Role>) -> (Vec<Range<usize>>, usize) {
        let in_scope = self.roles.is_empty() || role.is_some_and(|role| self.roles.contains(role));
        if self.is_empty() || !in_scope {
            return (Vec::new(), 0);
        }
        let (mut folded, mut tokens) = (String::new(), Vec::new());
        tokenize(text, |token| {
            tokens.push((folded.len()..folded.len() + token.text.len(), token.source));
            folded.push_str(token.text);
        });
        let (mut marks, mut terms) = (Vec::new(), 0);
        for phrase in &self.phrases {
            let before = marks.len();
            let runs = tokens.windows(phrase.tokens.len());
            let found = runs.filter(|run| phrase.matches(run.iter().map(|(token, _)| &folded[token.clone()])));
            marks.extend(found.map(|run| run[0].1.start..run[run.len() - 1].1.end));
            terms += usize::from(marks.len() > before);
        }
        marks.sort_by_key(|mark| mark.start);
        marks.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        (marks, terms)
    }

    /// About two lines of `text`, from a little before its first match.
    pub fn snippet(&self, text: &str, role: Option<&Role>) -> Vec<Fragment> {
        let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let first = self.marks(&line, role).first().map_or(0, |mark| mark.start);
        let lead_in = LEAD_IN_CHARS.max(SHOWN_CHARS.saturating_sub(line[first..].chars().count()));
        let lead_in = if line.len() > 2 * line.chars().count() { lead_in / 2 } else { lead_in };
        let start = match line[..first].char_indices().nth_back(lead_in) {
            Some((at, _)) => line[at..first].find(' ').map_or(at, |space| at + space + 1),
            None => 0,
        };
        let end = line[start..].char_indices().nth(SNIPPET_CHARS).map_or(line.len(), |(length, _)| start + length);
        let ellipsis = |cut: bool| if cut { "…" } else { "" };
        self.fragments(&[ellipsis(start > 0), &line[start..end], ellipsis(end < line.len())].concat(), role)
    }

    /// The whole of `text`, cut at its marks.
    pub fn fragments(&self, text: &str, role: Option<&Role>) -> Vec<Fragment> {
        let mut fragments = Vec::new();
        let mut at = 0;
        let marks = self.marks(text, role).into_iter().flat_map(|mark| [(mark.start, false), (mark.end, true)]);
        for (end, marked) in marks.chain([(text.len(), false)]) {
            if end > at {
                fragments.push(Fragment { text: text[at..end].to_owned(), marked });
            }
            at = end;
        }
        fragments
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn shown(query: &str, text: &str) -> String {
        let snippet = Highlighter::new(&Query::parse(query).unwrap()).snippet(text, Some(&Role::Visitor));
        snippet
            .iter()
            .map(|piece| if piece.marked { format!("[{}]", piece.text) } else { piece.text.clone() })
            .collect()
    }

    #[test]
    fn a_snippet_keeps_its_accents() {
        assert_eq!(shown("ola DEVOLUCAO", "Olá, e a devolução?"), "[Olá], e a [devolução]?");
    }

    #[test]
    fn only_what_matched_is_marked() {
        assert_eq!(shown("refund -late", "Refunded\n late"), "[Refunded] late");
        assert_eq!(shown("it's", "It's so slow"), "[It's] so slow");
        assert_eq!(shown("\"my order\"", "my orders, my order"), "my orders, [my order]");
        assert_eq!(shown("酒店", "找一家酒店，酒，店"), "找一家[酒店]，酒，店");
        assert_eq!(shown("refund role:human", "refund"), "refund");
    }

    #[test]
    fn a_long_text_is_cut_near_its_match() {
        let text = format!("{}zeppelin{}", "word ".repeat(50), " more".repeat(50));
        let snippet = shown("zep", &text);
        assert!(snippet.starts_with("…word ") && snippet.contains("[zeppelin]") && snippet.ends_with('…'), "{snippet}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(4), ..Default::default() })]

        #[test]
        fn any_text_finds_itself_and_survives_marking(text in "\\PC{0,30}") {
            let query = Query::parse(&format!("\"{}\"", text.replace(crate::query::parse::is_quote, " "))).unwrap();
            let highlighter = Highlighter::new(&query);
            let fragments = highlighter.fragments(&text, None);
            prop_assert_eq!(fragments.iter().any(|piece| piece.marked), !highlighter.is_empty());
            prop_assert_eq!(fragments.into_iter().map(|piece| piece.text).collect::<String>(), text);
        }
    }
}
