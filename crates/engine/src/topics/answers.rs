//! A topic's phrasings, and what humans answered.
//!
//! Invariant: these are made to be passed on, so names, addresses and phone numbers are masked.

use std::collections::{HashMap, HashSet};

use meaning::Vector;
use model::{
    ChatUser, Result,
    review::Format,
    topics::{ExportAnswers, GetTopic, HumanAnswer, TopicDetail, readdressed},
};
use review::{Cell, Column, Failure, Out, json_line, mask_text, table, write_whole};
use serde_json::Value;
use store::topics::Asked;

use super::Model;
use crate::{Context, Handle};

const ANSWERS_SHOWN: usize = 5;
const PHRASINGS: usize = 8;
/// Closer than this, two phrasings are the same test.
const SAME_PHRASING: f32 = 0.92;

pub(super) fn anonymous(text: &str, asked: &Asked) -> String {
    mask_text(&readdressed(text, &asked.visitor, &ChatUser::default()))
}

/// What two texts that differ only in figures, case or punctuation have in common.
pub(super) fn essence(text: &str) -> String {
    text.to_lowercase().matches(char::is_alphabetic).collect()
}

/// The most frequent first, and among those the answer to the most typical question.
pub(super) fn answers<'a>(members: impl Iterator<Item = &'a Asked>) -> Vec<HumanAnswer> {
    let (mut answers, mut places) = (Vec::new(), HashMap::new());
    for (asked, answer) in members.filter_map(|asked| Some((asked, asked.question.as_ref()?.answer.as_ref()?))) {
        let unnamed = readdressed(answer, &asked.visitor, &ChatUser::default());
        let place = *places.entry(essence(&unnamed)).or_insert(answers.len());
        if place == answers.len() {
            answers.push(HumanAnswer { text: unnamed, times: 0, conversation: asked.id });
        }
        answers[place].times += 1;
    }
    answers.sort_by_key(|answer| std::cmp::Reverse(answer.times));
    answers.truncate(ANSWERS_SHOWN);
    answers.into_iter().map(|answer| HumanAnswer { text: mask_text(&answer.text), ..answer }).collect()
}

fn phrasings(members: &[Asked]) -> Vec<String> {
    let mut chosen: Vec<(Vector, String)> = Vec::new();
    for (asked, question) in members.iter().filter_map(|asked| Some((asked, asked.question.as_ref()?))) {
        if chosen.len() < PHRASINGS
            && chosen.iter().all(|(other, _)| other.similarity_to_bytes(&question.vector) < SAME_PHRASING)
        {
            chosen.push((Vector::from_bytes(&question.vector[..]), anonymous(&question.text, asked)));
        }
    }
    chosen.into_iter().map(|(_, text)| text).collect()
}

impl Handle for GetTopic {
    async fn handle(self, context: &Context) -> Result<TopicDetail> {
        let model = Model::required(context.engine())?;
        context
            .read(move |db| {
                let members = db.topic(&model.key, self.id)?;
                Ok(TopicDetail { phrasings: phrasings(&members), answers: answers(members.iter()) })
            })
            .await
    }
}

impl Handle for ExportAnswers {
    async fn handle(self, context: &Context) -> Result<u32> {
        let model = Model::required(context.engine())?;
        context
            .read(move |db| {
                let topics =
                    self.topics.iter().map(|&id| db.topic(&model.key, id)).collect::<store::Result<Vec<_>>>()?;
                let rows: Vec<_> = topics.iter().flat_map(|members| pairs(members)).collect();
                let format = Format::of_file(&self.path).unwrap_or(Format::Csv);
                write_whole(Some(&self.path), |out| Ok(write_pairs(format, out, &rows)?))?;
                Ok(u32::try_from(rows.len()).unwrap_or(u32::MAX))
            })
            .await
    }
}

const COLUMNS: &[Column] = &[("question", 60), ("answer", 80), ("topic", 40), ("conversation", 12)];

/// A row of [`COLUMNS`] for each distinct question and answer.
fn pairs(members: &[Asked]) -> Vec<[String; 4]> {
    let questions = members.iter().filter_map(|asked| Some((asked, asked.question.as_ref()?)));
    let label = questions.clone().next().map(|(asked, question)| anonymous(&question.text, asked)).unwrap_or_default();
    let rows = questions.filter_map(|(asked, question)| {
        let answer = anonymous(question.answer.as_ref()?, asked);
        Some([anonymous(&question.text, asked), answer, label.clone(), asked.id.to_string()])
    });
    let mut seen = HashSet::new();
    rows.filter(|[question, answer, ..]| seen.insert((question.to_lowercase(), answer.clone()))).collect()
}

fn write_pairs(format: Format, out: Out<'_>, rows: &[[String; 4]]) -> Result<(), Failure> {
    if format == Format::Jsonl {
        let object = |row: &[String; 4]| Value::from_iter(COLUMNS.iter().map(|(name, _)| *name).zip(row.clone()));
        return rows.iter().try_for_each(|row| json_line(out, &object(row)));
    }
    let mut table = table(format, out, "Answers", COLUMNS)?;
    rows.iter().try_for_each(|row| table.row(&row.each_ref().map(Cell::text)))?;
    table.finish()
}
