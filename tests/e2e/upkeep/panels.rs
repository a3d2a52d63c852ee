use e2e::{Home, Window};
use serde_json::json;

use super::{damage, shop};

async fn open_page(window: &Window, page: &str) {
    window.click_button("Settings").await;
    window.click_text(".settings-pages button", page).await;
}

#[tokio::test]
async fn the_sandboxs_panel_steers_it_and_its_settings_outlast_a_restart() {
    let home = Home::new();
    let mut window = Window::open(&home).await;
    window.click_button("Open the sandbox").await;
    open_page(&window, "Sandbox").await;
    window.wait_for("[aria-label='Enforce the limits'][aria-checked=false]").await;
    window.click("[aria-label='Disabled']").await;
    window.wait_for("[aria-label='Disabled'][aria-checked=true]").await;

    window.click_button("Answers").await;
    window.fill("Questions and answers", "greting: Ahoy").await;
    window.click_button("Save answers").await;
    window.wait_for_text(".problem", "greting").await;
    window.fill("Questions and answers", "greeting: Ahoy").await;
    window.click_button("Save answers").await;
    window.wait_for_text(".toast", "now uses").await;

    window.click_button("Faults").await;
    window.js("const it = document.querySelector('select[aria-label=Fault]'); it.value = '503'; it.dispatchEvent(new Event('change', { bubbles: true }))", &[]).await;
    window.click_button("Add fault").await;
    window.wait_for_text(".banner", "behind").await;
    window.click_button("Reports").await;
    window.click_button("Sandbox settings").await;
    window.click_button("Remove").await;
    window.wait_for_count(".fault", 0).await;

    window.restart().await;
    assert_eq!(window.call("GetSandbox", json!(null)).await["answers"], "greeting: Ahoy");
    open_page(&window, "Data and health").await;
    window.click_button("Run checks").await;
    window.wait_for_text(".checkup", "The agent is disabled").await;
}

#[tokio::test]
async fn the_window_rebuilds_a_damaged_file_and_says_so() {
    let (home, _service, id) = shop();
    home.json(&["note", &id, "Prefers aubergine"]);
    damage(&home, "threads");
    let window = Window::open(&home).await;
    window.wait_for_text("dialog", "All of your own work was saved").await;
    window.click_button("Continue").await;
    window.wait_for_text(".thread-row", "zeppelin").await;
}

#[tokio::test]
async fn a_new_computer_is_restored_from_the_first_page() {
    let (old, _service, id) = shop();
    old.json(&["note", &id, "Prefers aubergine"]);
    old.json(&["backup", "work.backup"]);
    let (home, wrong) = (Home::new(), old.files().join("notes.txt"));
    std::fs::write(&wrong, "Not a backup").unwrap();
    let window = Window::open(&home).await;

    window.click_button("Restore a backup").await;
    window.desktop.choose_file("^Restore a backup$", &wrong);
    window.wait_for_text("dialog .problem", "notes.txt").await;
    window.click_button("Done").await;
    window.click_button("Restore a backup").await;
    window.desktop.choose_file("^Restore a backup$", &old.files().join("work.backup"));
    window.wait_for_text("dialog", "It needs its API key").await;
    window.assert_accessible("dialog[open]").await;
    window.click_button("Done").await;
    window.wait_for_text(".banner", "needs a new key").await;
    assert_eq!(window.call("GetLocalWork", json!({ "id": id })).await["notes"][0]["text"], "Prefers aubergine");
}
