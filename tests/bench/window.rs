//! From an input to a painted frame, and memory before and after use.

use e2e::{Home, Service, Window};
use serde_json::json;

use crate::{
    archive::{Archives, MILLION},
    corpus,
    figures::{Samples, header, row, span},
    startup::{blank_app, megabytes},
};

const SAMPLES: usize = 60;
const ACTIONS: [(&str, &str); 5] = [
    ("Open a thread", "openThread"),
    ("Change view", "changeView"),
    ("Type in the composer", "compose"),
    ("Scroll, between frames", "scroll"),
    ("Type in search", "search"),
];

async fn measure(window: &Window, action: &str) -> Samples {
    let texts = corpus::THREADS.iter().flat_map(corpus::messages).map(|message| corpus::text(&message["content"]));
    let words: Vec<_> = texts
        .take(5000)
        .flat_map(|text| text.split(' '))
        .filter(|word| word.len() > 2 && word.chars().all(char::is_alphabetic))
        .collect();
    let words: Vec<_> = (0..SAMPLES).map(|_| fastrand::choice(&words).unwrap()).collect();
    let script = format!(
        "{}; document.activeElement.blur(); return window.bench.{action}(...arguments)",
        include_str!("page.js")
    );
    Samples(serde_json::from_value(window.js(&script, &[SAMPLES.into(), json!(words)]).await).unwrap())
}

/// A row of the table for each action, then the memory before and after them all.
async fn work(home: &Home, can_reply: bool) -> Vec<String> {
    let window = Window::open(home).await;
    window.press("7").await;
    window.click(".thread-row").await;
    window.wait_for(".thread-pane .msg").await;
    let before = megabytes(window.process());
    let mut cells = Vec::new();
    for (_, action) in ACTIONS {
        if action == "compose" {
            window.click(".thread-row").await;
            window.press(if can_reply { "r" } else { "n" }).await;
            window.wait_for(".composer textarea").await;
        }
        if action == "search" {
            window.press("Escape /").await;
            window.wait_for("[aria-label='Search the inbox']").await;
        }
        let samples = measure(&window, action).await;
        cells.push(format!("{}, {}", span(samples.median()), span(samples.percentile(95))));
    }
    cells.push(format!("{before:.0} MB, {:.0} MB", megabytes(window.process())));
    cells
}

pub async fn run(archives: &mut Archives) {
    let (synced, service) = (Home::new(), Service::start());
    corpus::files().iter().for_each(|path| _ = service.load(path).unwrap());
    synced.connect("Corpus", &service);
    synced.json(&["sync"]);
    let columns = [
        work(&archives.of(10_000).home, false).await,
        work(&synced, true).await,
        work(&archives.of(MILLION).home, false).await,
    ];

    header(&["Median, p95", "10,000 messages", "95,000, watching", "1,000,000"]);
    for (index, name) in ACTIONS.iter().map(|(name, _)| *name).chain(["Memory before, after"]).enumerate() {
        row(name, &columns.each_ref().map(|column| column[index].clone()));
    }
    if let Some(blank) = blank_app() {
        let floor = measure(&Window::open_program(&blank, &Home::new(), "#out").await, "blank").await;
        println!(
            "\nThe blank app, a command and thirty rows: {}, {}.",
            span(floor.median()),
            span(floor.percentile(95))
        );
    }
}
