use std::path::Path;

use e2e::{Home, Window, wait_until};
use sandbox::NewThread;

use super::shop;

/// Answers the system's file dialog of this title.
fn choose_file(window: &Window, title: &str, path: &Path) {
    let xdotool = |arguments: &[&str]| window.desktop.run("xdotool", arguments);
    let dialog = || xdotool(&["search", "--onlyvisible", "--name", title]);
    wait_until("the file dialog", || !dialog().is_empty());
    wait_until("the file dialog to take its answer", || {
        let open = dialog();
        if !open.is_empty() {
            xdotool(&["windowactivate", "--sync", &open, "key", "ctrl+a", "type", &path.to_string_lossy()]);
            xdotool(&["sleep", "0.5", "key", "Return", "sleep", "1"]);
        }
        open.is_empty()
    });
}

#[tokio::test]
async fn with_the_server_stopped_a_reviewer_searches_scores_a_sample_opens_a_figure_and_exports_it() {
    let (home, mut service) = shop();
    service.stop();
    let window = Window::open(&home).await;
    window.click_button("Review").await;

    window.fill("Search conversations", "refund after:soon").await;
    window.wait_for_text(".results .problem", "is not a date").await;
    window.fill("Search conversations", "ola refund").await;
    window.wait_for_text(".results h3", "6 results").await;
    window.wait_for_text(".results mark", "Olá").await;
    window.wait_for_text(".reader mark", "refunded").await;

    window.click_button("New sample").await;
    window.fill("Conversations", "2").await;
    window.press("Enter").await;
    window.wait_for_text(".sample", "1 of 2").await;
    window.press("3 3 2 3 2").await;
    window.wait_for_text(".total", "85").await;
    window.press("Mod+Enter").await;
    window.wait_for_text(".results", "85 · Pass").await;
    window.wait_for_text(".sample", "2 of 2").await;
    window.wait_for(".reader [aria-busy=false] .msg").await;
    window.press("1 3 0 3 3 ArrowDown c").await;
    window.fill("Comment", "It never looked the order up").await;
    window.press("Mod+Enter").await;
    window.wait_for_text(".reader .msg .note", "never looked").await;
    window.press("Mod+Enter").await;
    window.wait_for_text(".sample", "All 2 scored").await;
    window.wait_for_text(".results", "0 · Fail").await;

    window.click_button("Reports").await;
    window.click_text(".kpi", "2 handed off").await;
    window.wait_for_text(".results h3", "2 results").await;
    window.click_button("More").await;
    window.click_button("Export these results").await;
    window.click_button("CSV").await;
    window.click_button("A row per conversation").await;
    window.click_button("Save as").await;
    let file = home.files().join("handoffs.csv");
    choose_file(&window, "^Export conversations$", &file);
    window.wait_for_text("dialog", "2 conversations").await;

    let table = std::fs::read_to_string(file).unwrap();
    assert!(table.contains("order 1") && table.contains("order 2") && !table.contains("order 3"), "{table}");
    assert_eq!(home.json(&["search", "looked is:failed"]).len(), 1);
    assert!(home.json(&["outbox"]).is_empty());
}

#[tokio::test]
async fn preparing_for_offline_says_when_the_range_is_saved() {
    let (home, service) = (Home::new(), e2e::Service::start());
    home.connect("Shop", &service);
    let window = Window::open(&home).await;
    window.click_button("Review").await;
    window.click_button("More").await;
    window.click_button("Prepare for offline").await;
    service.add_thread(NewThread { status: sandbox::Status::Closed, ..NewThread::asking("A zeppelin") }).unwrap();
    window.click_button("Prepare").await;
    window.wait_for_text("dialog", "Ready").await;
    assert_eq!(home.json(&["search", "zeppelin"]).len(), 1);
}

#[tokio::test]
async fn an_edited_scorecard_scores_new_reviews_and_leaves_saved_ones() {
    let (home, _service) = shop();
    let parcel = home.json(&["search", "parcel"]).remove(0);
    home.json(&["score", parcel["id"].as_str().unwrap(), "met", "met", "met", "met", "missed"]);
    let window = Window::open(&home).await;
    window.click_button("Review").await;
    window.click_button("More").await;
    window.click_button("Edit scorecards").await;
    window.click_button("Add a criterion").await;
    window.click_button("Save").await;
    window.wait_for_text("dialog .problem", "name of a criterion").await;
    window.fill("Name of criterion 6", "Apologised").await;
    window.click_button("Save").await;

    window.fill("Search conversations", "refund").await;
    window.wait_for_text(".scorecard", "Apologised").await;
    window.fill("Search conversations", "parcel").await;
    window.wait_for_text(".total", "90").await;
    window.wait_for_no_text(".scorecard", "Apologised").await;
}

#[tokio::test]
async fn an_export_opens_as_an_archive() {
    let (home, _service) = shop();
    let file = home.files().join("Refunds.jsonl");
    home.json(&["export", "refund", "-o", &file.to_string_lossy()]);
    let window = Window::open(&home).await;
    window.click_button("Review").await;
    window.click_button("More").await;
    window.click_button("Import").await;
    window.click_button("Choose files").await;
    choose_file(&window, "^Import$", &file);
    window.wait_for_text("dialog", "Refunds.jsonl").await;
    window.click_button("Import").await;
    window.wait_for_text(".workspace", "Archive").await;
    window.wait_for_text(".results h3", "6 results").await;
}
