//! Whether a reply says what a given sentence says.
//!
//! Invariant: closeness alone never passes a reply. "5 days" is as close to "50 days", and "can" to "cannot", as either
//! is to a fair rewording, so the figures and the polarity must agree too.

mod facts;

use std::ops::Range;

use self::facts::{figures, is_negative, missing_name, opposites, words_of_its_own};
use crate::{
    Embedder, Result,
    text::{clauses, sentences, words},
};

/// The least similarity that passes, unless the caller sets another.
pub const CLOSE_ENOUGH: f32 = 0.6;

/// The expected sentence may be spread over this many of the reply's.
const LONGEST_PASSAGE: usize = 3;
/// From this score on, a word without a counterpart is nearly always a rewording.
const SURELY_CLOSE: f32 = 0.78;
/// Two words less alike than this do not stand for one another.
const RELATED_WORDS: f32 = 0.35;
/// How far the words in which two sentences differ may lower their similarity.
const MOST_PULL: f32 = 0.15;
const MAX_OWN_WORDS: usize = 40;
const MAX_SENTENCES: usize = 200;

#[derive(Debug, Clone, PartialEq)]
pub struct Likeness {
    /// The similarity of the reply's closest passage.
    pub score: f32,
    /// How that passage differs in fact, as in "it does not say 5 days".
    pub conflict: Option<String>,
}

impl Likeness {
    pub fn passes(&self, least_score: f32) -> bool {
        self.score >= least_score && self.conflict.is_none()
    }
}

impl Embedder {
    pub fn likeness(&self, expected: &str, reply: &str) -> Result<Likeness> {
        let parts = sentences(reply);
        let parts = &parts[..parts.len().min(MAX_SENTENCES)];
        let passages = (1..=LONGEST_PASSAGE).flat_map(|length| parts.windows(length));
        let passages: Vec<_> = passages.map(|run| reply[run[0].start..run[run.len() - 1].end].trim()).collect();
        let Some((score, passage)) = self.closest(expected, &passages)? else {
            return Ok(Likeness { score: 0.0, conflict: Some("it has no text".into()) });
        };
        let nameless = missing_name(expected, reply).map(|name| format!("it does not say {name}"));
        let mut conflict = self.conflict(expected, passage)?.or(nameless);
        if conflict.is_none() {
            conflict = self.replaced_word(expected, passage, score)?;
        }
        Ok(Likeness { score, conflict })
    }

    fn conflict(&self, expected: &str, passage: &str) -> Result<Option<String>> {
        let given = figures(passage);
        if let Some(missing) =
            figures(expected).iter().find(|figure| !given.iter().any(|given| given.agrees_with(figure)))
        {
            return Ok(Some(format!("it does not say {missing}")));
        }
        let statements = statements(passage);
        for claim in self::statements(expected) {
            let Some((_, statement)) = self.closest(claim, &statements)? else { continue };
            let stated = figures(statement);
            for wanted in figures(claim).iter().filter(|wanted| !stated.iter().any(|stated| stated.agrees_with(wanted)))
            {
                if let Some(stated) = stated.iter().find(|stated| stated.measures_as(wanted)) {
                    return Ok(Some(format!("it says {stated}, not {wanted}")));
                }
            }
            // "Not open" agrees with "closed".
            match (is_negative(claim) != is_negative(statement), opposites(claim, statement)) {
                (true, None) if is_negative(claim) => return Ok(Some(format!("“{statement}” lacks the negation"))),
                (true, None) => return Ok(Some(format!("“{statement}” is negative"))),
                (false, Some((wanted, said))) => return Ok(Some(format!("it says “{said}”, not “{wanted}”"))),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Shared words lift the score, so "your order was cancelled" is close to "your order has shipped". Where each
    /// side has words of its own, those must stand for one another.
    fn replaced_word(&self, expected: &str, passage: &str, score: f32) -> Result<Option<String>> {
        let (wanted, said) = (words_of_its_own(expected, passage), words_of_its_own(passage, expected));
        if wanted.is_empty() || said.is_empty() {
            return Ok(None);
        }
        let frames = [without(expected, &wanted), without(passage, &said)];
        let differs = self.pull_apart(&frames, score)? || score < SURELY_CLOSE && self.are_unrelated(&wanted, &said)?;
        Ok(differs.then(|| format!("nothing in it stands for “{}”", wanted.join(" "))))
    }

    /// Words that mean the same add to the likeness of the frames around them, and words that do not take from it.
    fn pull_apart(&self, frames: &[String; 2], score: f32) -> Result<bool> {
        if words_of_its_own(&frames[0], "").is_empty() {
            return Ok(false);
        }
        let vectors = self.embed(frames)?;
        Ok(vectors[0].similarity(&vectors[1]) - score > MOST_PULL)
    }

    fn are_unrelated(&self, wanted: &[String], said: &[String]) -> Result<bool> {
        let [wanted, said] = [wanted, said].map(|words| &words[..words.len().min(MAX_OWN_WORDS)]);
        let vectors = self.embed(&[wanted, said].concat())?;
        let (ours, theirs) = vectors.split_at(wanted.len());
        Ok(ours.iter().all(|ours| theirs.iter().all(|theirs| ours.similarity(theirs) < RELATED_WORDS)))
    }

    fn closest<'a>(&self, text: &str, candidates: &[&'a str]) -> Result<Option<(f32, &'a str)>> {
        let vectors = self.embed(&[&[text], candidates].concat())?;
        let scores = vectors[1..].iter().map(|vector| vector.similarity(&vectors[0]));
        Ok(scores.zip(candidates.iter().copied()).max_by(|a, b| a.0.total_cmp(&b.0)))
    }
}

/// The stretches that are each affirmed or denied as a whole. "Sorry," and "No," alone state nothing.
fn statements(text: &str) -> Vec<&str> {
    let cut = |clause: Range<usize>| text[clause].split(" but ").map(|part| part.trim().trim_end_matches([',', '.']));
    let all: Vec<_> = clauses(text).into_iter().flat_map(cut).collect();
    let telling: Vec<_> = all.iter().copied().filter(|part| words(part).len() > 2 || !part.is_ascii()).collect();
    if telling.is_empty() { vec![text] } else { telling }
}

/// `text` less these words, with its punctuation.
fn without(text: &str, dropped: &[String]) -> String {
    let is_gap = |c: char| !c.is_alphanumeric() && !matches!(c, '\'' | '’');
    let kept = text.split_inclusive(is_gap).map(|piece| match words(piece).first() {
        Some(word) if dropped.contains(word) => piece.trim_start_matches(|c| !is_gap(c)),
        _ => piece,
    });
    kept.collect()
}
