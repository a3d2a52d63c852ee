//! Loopdesk beside its peers, in one run. `scripts/bench` installs them, builds this and starts it.
//!
//! Each part prints a Markdown table. Queries and threads are drawn afresh on each run.

mod archive;
mod corpus;
mod figures;
mod notmuch;
mod postgres;
mod scenarios;
mod search;
mod startup;
mod wide;
mod window;

use crate::archive::Archives;

const PARTS: [&str; 10] =
    ["sync", "archive", "search", "notmuch", "scenarios", "paced", "startup", "window", "memory", "wide"];

#[tokio::main]
async fn main() {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    if let Some(unknown) = chosen.iter().find(|part| !PARTS.contains(&part.as_str())) {
        eprintln!("There is no part {unknown}. There are: {}", PARTS.join(", "));
        std::process::exit(2);
    }
    let mut archives = Archives::default();
    for part in PARTS.into_iter().filter(|part| chosen.is_empty() || chosen.iter().any(|chosen| chosen == part)) {
        println!("\n## {part}\n");
        match part {
            "sync" => archive::sync(),
            "archive" => archive::run(&mut archives),
            "search" => search::beside_postgres(&mut archives),
            "notmuch" => search::beside_notmuch(&mut archives),
            "scenarios" => scenarios::beside_botium(),
            "paced" => scenarios::at_the_limits(),
            "memory" => window::memory().await,
            "startup" => startup::run(&mut archives),
            "wide" => wide::run().await,
            _ => window::run(&mut archives).await,
        }
    }
}
