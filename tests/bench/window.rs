//! From an input to a painted frame, and memory in long use.

use std::time::{Duration, Instant};

use e2e::{Home, Service, Window};
use serde_json::{Value, json};

use crate::{
    archive::{Archives, MILLION},
    corpus,
    figures::{Samples, header, row, span},
    startup::{blank_app, megabytes},
};

const SAMPLES: usize = 60;
const USED_FOR: Duration = Duration::from_secs(600);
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

/// By script, since during a sync the row may be replaced before a pointer gets to it.
async fn open_first_row(window: &Window) {
    window
        .wait_for_js("a row", "const row = document.querySelector('.thread-row'); row?.click(); return !!row", &[])
        .await;
}

/// Does each action many times, and gives a cell of the table for each.
async fn work(window: &Window, can_reply: bool) -> Vec<String> {
    window.press("Escape Escape Mod+1").await;
    window.wait_for(".inbox").await;
    window.press("7").await;
    open_first_row(window).await;
    window.wait_for(".thread-pane .msg").await;
    let mut cells = Vec::new();
    for (_, action) in ACTIONS {
        if action == "compose" {
            open_first_row(window).await;
            window.press(if can_reply { "r" } else { "n" }).await;
            window.wait_for(".composer textarea").await;
        }
        if action == "search" {
            window.press("Escape /").await;
            window.wait_for("[aria-label='Search the inbox']").await;
        }
        let samples = measure(window, action).await;
        cells.push(format!("{}, {}", span(samples.median()), span(samples.percentile(95))));
    }
    cells
}

/// The later half of 200,000 messages is saved, and the earlier half is coming in at the documented limits.
async fn work_during_a_sync() -> Vec<String> {
    let (home, service, threads) = (Home::new(), Service::start(), corpus::repeated(200_000));
    let (earlier, later) = threads.split_at(threads.len() / 2);
    service.load(&corpus::write(later, &home)).unwrap();
    home.connect("Corpus", &service);
    home.json(&["sync"]);
    service.load(&corpus::write(earlier, &home)).unwrap();
    service.change_settings(|settings| settings.limits = true).unwrap();
    let window = Window::open(&home).await;
    window
        .js(
            "window.__TAURI__.core.invoke('call', { name: 'SyncAll', input: arguments[0] })",
            &[r#"{"full":false}"#.into()],
        )
        .await;
    let cells = work(&window, true).await;
    assert!(window.call("GetStatus", Value::Null).await["sync"]["loading"].is_object(), "the sync was not under way");
    cells
}

async fn work_during_exports(home: &Home) -> Vec<String> {
    let window = Window::open(home).await;
    let export = json!({ "query": "", "content": "messages", "format": "xlsx", "mask": false, "path": home.files().join("all.xlsx") });
    let again_and_again = "(async () => { for (window.exports = 0; ; window.exports++)
        await window.__TAURI__.core.invoke('call', { name: 'Export', input: arguments[0] }) })()";
    window.js(again_and_again, &[export.to_string().into()]).await;
    let cells = work(&window, false).await;
    window.wait_for_js("an export", "return window.exports", &[]).await;
    cells
}

pub async fn run(archives: &mut Archives) {
    let mut columns = Vec::new();
    for size in [10_000, MILLION] {
        columns.push(work(&Window::open(&archives.of(size).home).await, false).await);
    }
    columns.push(work_during_a_sync().await);
    columns.push(work_during_exports(&archives.of(MILLION).home).await);

    header(&["Median, p95", "10,000 messages", "1,000,000", "During a sync", "1,000,000, during an export"]);
    for (index, (name, _)) in ACTIONS.iter().enumerate() {
        row(name, &columns.iter().map(|column| column[index].clone()).collect::<Vec<_>>());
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

/// All of the actions and every screen, over and over, far faster than a person works.
pub async fn memory() {
    let (home, _service) = corpus::synced();
    let window = Window::open(&home).await;
    let (began, mut sizes) = (Instant::now(), Vec::new());
    while began.elapsed() < USED_FOR {
        work(&window, true).await;
        for screen in 2..=5 {
            window.press(&format!("Mod+{screen}")).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
        sizes.push(format!("{:.0} MB at {} s", megabytes(window.process()), began.elapsed().as_secs()));
    }
    println!("Loopdesk, 5,456 threads: {}.", sizes.join(", "));
    // Two webviews would share their libraries' pages, and so each count for less.
    drop(window);
    if let Some(blank) = blank_app() {
        let window = Window::open_program(&blank, &Home::new(), "#out").await;
        measure(&window, "blank").await;
        println!("\nThe blank app, after {SAMPLES} commands: {:.0} MB.", megabytes(window.process()));
    }
}
