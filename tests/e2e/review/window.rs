use e2e::{Home, Window};
use sandbox::NewThread;
use serde_json::{Value, json};

use super::shop;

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
    window.press("Mod+Enter").await;
    window.wait_for_text(".total .problem", "first, or mark it N/A").await;
    window.press("3 3 2 3 2").await;
    window.wait_for_count(".total .problem", 0).await;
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
    window.click_button("Quality").await;
    window.assert_accessible(".quality .plot").await;
    window.click_button("Overview").await;
    window.click_text(".kpi", "2 handed off").await;
    window.wait_for_text(".results h3", "2 results").await;
    window.click_button("More").await;
    window.click_button("Export these results").await;
    window.click_button("CSV").await;
    window.click_button("A row per conversation").await;
    window.click_button("Save as").await;
    let file = home.files().join("handoffs.csv");
    window.desktop.choose_file("^Export conversations$", &file);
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
    window.press("Escape").await;
    window.wait_for_text("dialog[open]", "Discard your changes?").await;
    window.click_button("Cancel").await;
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
    window.desktop.choose_file("^Import$", &file);
    window.wait_for_text("dialog", "Refunds.jsonl").await;
    window.click_button("Import").await;
    window.wait_for_text(".workspace", "Archive").await;
    window.wait_for_text(".results h3", "6 results").await;
}

#[tokio::test]
async fn a_half_made_review_its_note_and_its_sample_outlast_a_crash() {
    let (home, _service) = shop();
    home.json(&["sample", "refund", "--size", "1"]);
    let mut window = Window::open(&home).await;
    let open_sample = async |window: &Window| {
        window.click_button("Review").await;
        window.click_button("Sample").await;
        window.click_text(".results .earlier .view", "refund").await;
        window.wait_for_text(".sample", "1 of 1").await;
        window.wait_for(".reader [aria-busy=false] .msg").await;
    };
    open_sample(&window).await;
    // The first criterion is critical, and takes every rating that the others do.
    window.press("2 3 n").await;
    window.fill("Note", "Check the dates").await;
    e2e::eventually("both on disk", async || {
        let ratings = window.call("GetUnfinished", json!({ "name": "reviews" })).await;
        let note = window.call("ListDrafts", Value::Null).await[0]["text"].take();
        (ratings.as_str()?.contains("\"met\"") && note == "Check the dates").then_some(())
    })
    .await;

    window.restart().await;
    open_sample(&window).await;
    window.wait_for_text(".total", "not saved").await;
    assert_eq!(window.texts(".criterion .on").await, ["Partly", "Met"]);
    window.click_text(".unfinished", "Check the dates").await;
    window.click_button("Save note").await;
    window.wait_for_text(".reader .note", "Check the dates").await;
    window.wait_for_count(".note-form", 0).await;
}
