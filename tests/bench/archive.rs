//! Filling a workspace, by sync and by import, and getting reports and exports out of it.

use std::{collections::BTreeMap, process::Command};

use e2e::Home;
use serde_json::Value;

use crate::{
    corpus,
    figures::{Samples, header, row, span, time, time_and_memory},
    postgres::Postgres,
};

pub const MILLION: usize = 1_000_000;

pub struct Archive {
    pub home: Home,
    pub threads: Vec<Value>,
    /// Milliseconds and megabytes.
    import: (f64, f64),
}

/// Each size is imported once for all the parts.
#[derive(Default)]
pub struct Archives {
    by_size: BTreeMap<usize, Archive>,
    postgres: Option<Postgres>,
}

impl Archives {
    pub fn of(&mut self, messages: usize) -> &Archive {
        self.by_size.entry(messages).or_insert_with(|| {
            let (home, threads) = (Home::new(), corpus::repeated(messages));
            let file = corpus::write(&threads, &home);
            let import = time_and_memory(home.command(&["import", "--workspace", "Archive"]).arg(file));
            Archive { home, threads, import }
        })
    }

    /// The largest archive, and PostgreSQL holding the same threads.
    pub fn with_postgres(&mut self) -> (&Archive, &Postgres) {
        self.of(MILLION);
        let archive = &self.by_size[&MILLION];
        (archive, self.postgres.get_or_insert_with(|| Postgres::load(&archive.threads)))
    }
}

pub fn run(archives: &mut Archives) {
    let sizes = [100_000, MILLION];
    let cost = |(took, memory): (f64, f64)| format!("{}, {memory:.0} MB", span(took));
    header(&["Whole command", "100,000 messages", "1,000,000 messages"]);
    row("Import and index", &sizes.map(|size| cost(archives.of(size).import)));
    for (name, query) in
        [("Report, all time", ""), ("Report, 30 days", "after:2026-12-01"), ("Report on a word", "hotel")]
    {
        let median =
            |home: &Home| span(Samples::of(5, || time(&mut home.command(&["report", query, "--json"]))).median());
        row(name, &sizes.map(|size| median(&archives.of(size).home)));
    }
    for format in ["jsonl", "csv", "xlsx", "html"] {
        let export = |home: &Home| -> Command { home.command(&["export", "--format", format, "-o", "exported"]) };
        row(&format!("Export as {format}"), &sizes.map(|size| cost(time_and_memory(&export(&archives.of(size).home)))));
    }
    let (archive, postgres) = archives.with_postgres();
    let ratio = postgres.load_time / archive.import.0;
    println!(
        "\nPostgreSQL's COPY and indexes of the same million: {}, {ratio:.1} times our import.",
        span(postgres.load_time)
    );
}

/// With the limits off, so that the sandbox and the desk are all there is to wait for.
pub fn sync() {
    let (home, _service) = corpus::connected();
    header(&["Whole command, limits off", "Time"]);
    row("First `sync` of 5,456 threads", &[span(time(&mut home.command(&["sync"])))]);
    row("`sync` again", &[span(time(&mut home.command(&["sync"])))]);
    let open = home.json(&["search", "is:open", "--limit", "0"]);
    for (name, command, rest) in [("`show`", "show", &[][..]), ("`reply`, until it is sent", "reply", &["On it"])] {
        let any = || corpus::text(&open[fastrand::usize(..open.len())]["id"]);
        row(name, &[span(Samples::of(21, || time(home.command(&[command, any()]).args(rest))).median())]);
    }
}
