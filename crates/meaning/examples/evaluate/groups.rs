//! Grouping, scored against BANKING77's published intents.
//!
//! Two rows in every five were used to choose the method and its constants. The other three were never tuned on.

use std::{collections::HashMap, fs, path::Path, time::Instant};

use meaning::{Embedder, Question, Speaker, Vector, exchange, gist, group};
use sha2::{Digest, Sha256};

use crate::Outcome;

struct Row {
    question: String,
    intent: String,
    vector: Vector,
}

pub fn report(model: &Path, csv: &Path) -> Outcome {
    let rows = rows(model, csv)?;
    let (tuning, held_out): (Vec<_>, Vec<_>) = rows.iter().enumerate().partition(|(index, _)| index % 5 < 2);
    let mut intents: Vec<_> = rows.iter().map(|row| &row.intent).collect();
    intents.sort();
    intents.dedup();
    println!("rows      questions intents   F1: mean  least   most  precision recall groups");
    for (name, pool) in [("tuning", tuning), ("held out", held_out)] {
        for (size, kinds) in [(3000, 77), (pool.len(), 77), (1000, 20), (300, 20), (40, 10)] {
            let mut scores = Vec::new();
            for seed in 0..if size == pool.len() { 1 } else { 10 } {
                let mut random = fastrand::Rng::with_seed(seed);
                let chosen = random.choose_multiple(intents.iter().copied(), kinds);
                let within = pool.iter().map(|(_, row)| *row).filter(|row| chosen.contains(&&row.intent));
                scores.push(score(&random.choose_multiple(within, size))?);
            }
            let column = |at: usize| scores.iter().map(move |score| score[at]);
            let [f1, precision, recall, groups] = [0, 1, 2, 3].map(|at| column(at).sum::<f64>() / scores.len() as f64);
            let (least, most) = (column(0).fold(1.0, f64::min), column(0).fold(0.0, f64::max));
            println!(
                "{name:<9} {size:>9} {kinds:>7} {f1:>10.3} {least:>6.3} {most:>6.3} {precision:>10.3} {recall:>6.3} {groups:>6.0}"
            );
        }
    }
    Ok(())
}

/// B-cubed F1, precision and recall, and the number of groups.
fn score(rows: &[&Row]) -> Outcome<[f64; 4]> {
    let groups =
        group(&rows.iter().map(|row| Question { text: &row.question, vector: &row.vector }).collect::<Vec<_>>())?;
    let tally = |members: &[usize]| {
        let mut counts = HashMap::<&str, f64>::new();
        members.iter().for_each(|&member| *counts.entry(&rows[member].intent).or_default() += 1.0);
        counts
    };
    let totals = tally(&groups.concat());
    let (mut precision, mut recall) = (0.0, 0.0);
    for members in &groups {
        for (intent, count) in tally(members) {
            precision += count * count / members.len() as f64 / rows.len() as f64;
            recall += count * count / totals[intent] / rows.len() as f64;
        }
    }
    Ok([2.0 * precision * recall / (precision + recall), precision, recall, groups.len() as f64])
}

pub fn speed(model: &Path, csv: &Path) -> Outcome {
    let questions: Vec<_> = questions(csv)?.into_iter().step_by(10).map(|(question, _)| question).collect();
    let started = Instant::now();
    let embedder = Embedder::load(model)?;
    println!("loading: {:.0?}", started.elapsed());
    let started = Instant::now();
    embedder.embed(&questions)?;
    println!("embedding: {:.0} questions a second", questions.len() as f64 / started.elapsed().as_secs_f64());
    Ok(())
}

/// Each row's question as the product finds it, and its intent.
fn questions(csv: &Path) -> Outcome<Vec<(String, String)>> {
    let rows = csv::Reader::from_path(csv)?.deserialize().collect::<Result<Vec<(String, String)>, _>>()?;
    let question = |text: &str| exchange(&[(Speaker::Visitor, text)]).map(|found| gist(&found.question));
    Ok(rows.into_iter().map(|(text, intent)| (question(&text).unwrap_or_default(), intent)).collect())
}

/// The vectors are kept in the temporary folder for the next run.
fn rows(model: &Path, csv: &Path) -> Outcome<Vec<Row>> {
    let questions = questions(csv)?;
    let texts: Vec<_> = questions.iter().map(|(question, _)| question).collect();
    println!("{} rows, {} taken for small talk", texts.len(), texts.iter().filter(|text| text.is_empty()).count());
    let name = hex::encode(&Sha256::digest(format!("{model:?} {texts:?}"))[..8]);
    let cache = std::env::temp_dir().join(format!("loopdesk-vectors-{name}"));
    if !cache.exists() {
        fs::write(
            &cache,
            Embedder::load(model)?.embed(&texts)?.iter().map(Vector::as_bytes).collect::<Vec<_>>().concat(),
        )?;
    }
    let bytes = fs::read(&cache)?;
    let vectors = bytes.chunks(bytes.len() / texts.len()).map(Vector::from_bytes);
    Ok(questions
        .into_iter()
        .zip(vectors)
        .map(|((question, intent), vector)| Row { question, intent, vector })
        .collect())
}
