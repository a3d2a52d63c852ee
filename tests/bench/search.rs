//! The top 50 for queries drawn from the corpus, each as a whole command.

use std::{collections::HashMap, process::Command};

use e2e::Home;

use crate::{
    archive::Archives,
    corpus::{THREADS, messages, text},
    figures::{Samples, header, row, span, time},
    notmuch::Notmuch,
};

const QUERIES_OF_A_KIND: usize = 6;

#[derive(Clone)]
struct Query {
    /// Each must occur. One with a space is a phrase.
    terms: Vec<String>,
    origin: Option<&'static str>,
}

fn draw() -> Vec<(&'static str, Vec<Query>)> {
    let texts: Vec<_> =
        THREADS.iter().flat_map(messages).map(|message| text(&message["content"]).to_lowercase()).collect();
    let is_word = |word: &&str| {
        word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase()) && !["and", "or", "not"].contains(word)
    };
    let mut counts = HashMap::<&str, usize>::new();
    texts
        .iter()
        .flat_map(|text| text.split(' ').filter(is_word))
        .for_each(|word| *counts.entry(word).or_default() += 1);
    let words = |range: std::ops::Range<usize>| -> Vec<String> {
        counts
            .iter()
            .filter(|(word, count)| word.len() > 3 && range.contains(count))
            .map(|(word, _)| word.to_string())
            .collect()
    };
    let (common, middling, rare) = (words(2000..usize::MAX), words(30..2000), words(1..3));
    let pairs = texts.iter().flat_map(|text| text.split(' ').zip(text.split(' ').skip(1)));
    let phrases: Vec<_> = pairs.filter(|(a, b)| is_word(a) && is_word(b)).map(|(a, b)| format!("{a} {b}")).collect();
    let runs =
        texts.iter().flat_map(|text| text.split(|c| !('一'..='鿿').contains(&c))).filter(|run| run.chars().count() > 4);
    let chinese: Vec<String> = runs.map(|run| run.chars().skip(1).take(fastrand::usize(2..5)).collect()).collect();

    let any = |from: &[String]| fastrand::choice(from).unwrap().clone();
    let kind = |origin, terms: &dyn Fn() -> Vec<String>| {
        (0..QUERIES_OF_A_KIND).map(|_| Query { terms: terms(), origin }).collect()
    };
    vec![
        ("A common word", kind(None, &|| vec![any(&common)])),
        ("A rare word", kind(None, &|| vec![any(&rare)])),
        ("Two letters", kind(None, &|| vec![any(&middling)[..2].into()])),
        ("Two words", kind(None, &|| vec![any(&common), any(&middling)])),
        ("A phrase", kind(None, &|| vec![any(&phrases)])),
        ("A word and a filter", kind(Some("email"), &|| vec![any(&middling)])),
        ("Chinese", kind(None, &|| vec![any(&chinese)])),
    ]
}

impl Query {
    fn spelled(&self, word: impl Fn(&str) -> String, filter: &str) -> String {
        let terms = self.terms.iter().map(|term| if term.contains(' ') { format!("\"{term}\"") } else { word(term) });
        terms.chain(self.origin.map(|origin| format!("{filter}:{origin}"))).collect::<Vec<_>>().join(" ")
    }

    /// The newest matching messages, which is less work than the newest threads.
    fn sql(&self) -> String {
        let terms: Vec<_> = self.terms.iter().map(|term| format!("m.content ILIKE '%{term}%'")).collect();
        let origin = self.origin.map(|origin| format!("AND c.origin = '{origin}'")).unwrap_or_default();
        let from = "messages m JOIN conversations c ON c.id = m.conversation";
        format!(
            "SELECT c.*, m.content FROM {from} WHERE {} {origin} ORDER BY m.created_at DESC LIMIT 50",
            terms.join(" AND ")
        )
    }
}

fn compare(home: &Home, peer: &str, theirs: impl Fn(&Query) -> Command) {
    header(&["Query", "Loopdesk, median", "Slowest", &format!("{peer}, median"), "Our least lead"]);
    let median = |mut command: Command| Samples::of(5, || time(&mut command)).median();
    for (kind, queries) in draw() {
        let ours = Samples(
            queries
                .iter()
                .map(|query| median(home.command(&["search", "--json", &query.spelled(str::to_owned, "origin")])))
                .collect(),
        );
        let theirs = Samples(queries.iter().map(|query| median(theirs(query))).collect());
        let leads = Samples(ours.0.iter().zip(&theirs.0).map(|(ours, theirs)| theirs / ours).collect());
        row(
            kind,
            &[
                span(ours.median()),
                span(ours.percentile(100)),
                span(theirs.median()),
                format!("{:.1}×", leads.percentile(0)),
            ],
        );
    }
}

pub fn beside_postgres(archives: &mut Archives) {
    let (archive, postgres) = archives.with_postgres();
    compare(&archive.home, "PostgreSQL", |query| postgres.sql(&query.sql()));
}

pub fn beside_notmuch(archives: &mut Archives) {
    let archive = archives.of(100_000);
    let notmuch = Notmuch::index(&archive.threads);
    let word = |word: &str| if word.is_ascii() { format!("{word}*") } else { word.into() };
    compare(&archive.home, "notmuch", |query| {
        notmuch.command(&["search", "--format=json", "--limit=50", &query.spelled(word, "to")])
    });
    println!("\nnotmuch indexed the 100,000 messages in {}.", span(notmuch.index_time));
}
