//! The agent's questions and answers, and the file they are edited in.
//!
//! Invariant: a file that cannot be read never silences the agent: the last good answers stay, and the problem is kept.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::UserMessageFormatter;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use uuid::Uuid;

use crate::{Action, Error, Result};

pub const DEFAULT_ANSWERS: &str = include_str!("../data/answers.yaml");
const MOST_BYTES: usize = 1_000_000;

static DEFAULT: LazyLock<Arc<Answers>> =
    LazyLock::new(|| Arc::new(Answers::parse(DEFAULT_ANSWERS).expect("the built-in answers are valid")));

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Answers {
    pub greeting: String,
    /// Said to a question that matches nothing.
    pub unsure: String,
    /// Said before handing off, when that happens twice in a row.
    pub stuck: String,
    answers: Vec<Answer>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Answer {
    ask: Lines,
    #[serde(default)]
    pub say: Lines,
    action: Option<ActionEntry>,
    #[serde(default)]
    pub hand_off: bool,
    /// Wins over any answer without it, however well that one matches.
    #[serde(default)]
    first: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ActionEntry {
    slug: String,
    uuid: Option<Uuid>,
    #[serde(default)]
    fields: Lines,
    #[serde(default)]
    then: Lines,
    #[serde(default)]
    hand_off: bool,
}

/// One text, or a list of them.
#[derive(Debug, Default)]
pub(crate) struct Lines(pub Vec<String>);

impl Default for Answers {
    fn default() -> Self {
        Self {
            greeting: "Hello! How can I help you today?".into(),
            unsure: "I'm not sure I understood. Could you put it another way?".into(),
            stuck: "I can't work this one out, so I'm bringing in someone from our team.".into(),
            answers: Vec::new(),
        }
    }
}

impl Answers {
    fn parse(yaml: &str) -> Result<Self> {
        if yaml.len() > MOST_BYTES {
            return Err(Error::Answers("they take more than 1 MB".into()));
        }
        let answers: Self = serde_saphyr::from_str(yaml)
            .map_err(|error| Error::Answers(error.without_snippet().render_with_formatter(&UserMessageFormatter)))?;
        match answers.answers.iter().find(|answer| answer.action.is_some() && answer.say.0.is_empty()) {
            Some(answer) => Err(Error::Answers(format!("the answer to {:?} has an action but no `say`", answer.ask.0))),
            None => Ok(answers),
        }
    }

    /// The answer with the longest phrase that the question holds; of equals, the earliest.
    pub fn find(&self, question: &str) -> Option<&Answer> {
        let question = folded(question);
        let stems: Vec<_> = stems(&question).collect();
        let scored = self.answers.iter().filter_map(|answer| {
            let best = answer.ask.0.iter().filter_map(|phrase| score(&folded(phrase), &question, &stems)).max()?;
            Some(((answer.first, best), answer))
        });
        scored.rev().max_by_key(|(rank, _)| *rank).map(|(_, answer)| answer)
    }

    pub fn action_of(&self, answer: &Answer) -> Option<Action> {
        let entry = answer.action.as_ref()?;
        let mut entries = self.answers.iter().filter_map(|answer| answer.action.as_ref());
        Some(Action {
            uuid: entry.uuid.unwrap_or_else(|| Action::uuid_of(&entry.slug)),
            slug: entry.slug.clone(),
            fields: entry.fields.0.clone(),
            ambiguous: entries.any(|other| other.slug == entry.slug && other.uuid != entry.uuid),
            then: entry.then.0.clone(),
            hand_off: entry.hand_off,
            answered: false,
        })
    }
}

/// Without letter case, accents or full-width forms.
pub(crate) fn folded(text: &str) -> String {
    text.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
}

/// How many words the phrase has, if the question holds them all. Scripts without spaces match as substrings.
fn score(phrase: &str, question: &str, question_stems: &[&str]) -> Option<usize> {
    let holds = |stem: &str| question_stems.contains(&stem) || (stem >= "\u{e00}" && question.contains(stem));
    stems(phrase).try_fold(0, |count, stem| holds(stem).then_some(count + 1)).filter(|count| *count > 0)
}

/// Words without the commonest English endings, so that "charge" finds "charged" and "charges".
fn stems(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(|word| {
        let shorter = ["ing", "ed", "es", "s", "e"].iter().find_map(|ending| word.strip_suffix(ending));
        shorter.filter(|stem| stem.len() >= 3).unwrap_or(word)
    })
}

impl<'de> Deserialize<'de> for Lines {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct OneOrMany;
        impl<'de> Visitor<'de> for OneOrMany {
            type Value = Lines;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a text or a list of texts (put quotes around a number, or a text with a colon)")
            }

            fn visit_str<E>(self, text: &str) -> Result<Lines, E> {
                Ok(Lines(vec![text.to_owned()]))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Lines, A::Error> {
                std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Lines)
            }
        }
        from.deserialize_any(OneOrMany)
    }
}

pub(crate) struct AnswerBook {
    file: Option<PathBuf>,
    /// When the file was last changed, and its length, as last read.
    stamp: Option<(SystemTime, u64)>,
    /// None for the built-in answers, which are parsed only if the agent is ever asked.
    good: Option<Arc<Answers>>,
    pub text: String,
    pub problem: Option<String>,
}

impl AnswerBook {
    pub fn open(file: Option<PathBuf>) -> Result<Self> {
        if let Some(path) = file.as_deref().filter(|path| !path.exists()) {
            fs::write(path, DEFAULT_ANSWERS).map_err(Error::file(path))?;
        }
        Ok(Self { file, stamp: None, good: None, text: DEFAULT_ANSWERS.to_owned(), problem: None })
    }

    pub fn current(&mut self) -> Arc<Answers> {
        self.refresh();
        self.good.clone().unwrap_or_else(|| DEFAULT.clone())
    }

    pub fn refresh(&mut self) {
        let Some(path) = self.file.clone() else { return };
        let stamp = fs::metadata(&path).and_then(|file| Ok((file.modified()?, file.len()))).ok();
        if stamp.is_some() && stamp == self.stamp {
            return;
        }
        self.stamp = stamp;
        self.problem = self.read(&path).err().map(|error| error.to_string());
        if self.problem.is_some() {
            tracing::warn!(file = %path.display(), "the sandbox's answers cannot be read; the last good ones stay");
        }
    }

    pub fn replace(&mut self, yaml: &str) -> Result<()> {
        let answers = Answers::parse(yaml)?;
        if let Some(path) = &self.file {
            fs::write(path, yaml).map_err(Error::file(path))?;
        }
        (self.good, self.text, self.problem) = (Some(Arc::new(answers)), yaml.to_owned(), None);
        Ok(())
    }

    fn read(&mut self, path: &Path) -> Result<()> {
        let start = File::open(path).map(|file| decoded(file).take(MOST_BYTES as u64 + 1));
        self.text = start.and_then(io::read_to_string).map_err(Error::file(path))?;
        self.good = Some(Arc::new(Answers::parse(&self.text)?));
        Ok(())
    }
}

/// UTF-8, or whatever a byte order mark says.
pub(crate) fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reply(question: &str) -> Option<String> {
        DEFAULT.find(question).map(|answer| answer.say.0.join(" "))
    }

    #[test]
    fn the_longest_phrase_wins_but_a_request_for_a_person_beats_it() {
        assert!(reply("What is your RETURN policy?").unwrap().contains("30 days"));
        assert!(reply("hi, when is the refund for my return due").unwrap().contains("working days"));
        assert!(DEFAULT.find("Where is my refund? Get me a human").unwrap().hand_off);
        assert!(reply("ＤＥＶＯＬＵＣＩＯＮ").unwrap().contains("30 días"));
        assert!(reply("请问可以退货吗").unwrap().contains("30"));
    }

    #[test]
    fn a_word_inside_another_word_does_not_match() {
        assert_eq!(reply("personal history"), None);
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        let problem = Answers::parse("answers:\n  - ask: hi\n    sai: Hello\n").unwrap_err().to_string();
        assert!(problem.contains("sai") && problem.contains("line 3"), "{problem}");
        let problem = Answers::parse("greeting:\n").unwrap_err().to_string();
        assert!(problem.contains("line 1") && !problem.contains("Option"), "{problem}");
    }
}
