//! Settings, changed as a person changes them.

use e2e::{eventually, wait_until};
use serde_json::{Value, json};

use super::{hand_off, open_shop};

const LOGIN_ENTRY: &str = ".config/autostart/Loopdesk.desktop";

#[tokio::test]
async fn theme_zoom_and_starting_at_login_outlast_a_restart() {
    let (_home, _service, mut window) = open_shop().await;
    let login_entry = window.desktop.folder().join(LOGIN_ENTRY);
    window.press("Mod+,").await;
    window.click_button("Dark").await;
    window.press("Mod+= Mod+=").await;
    window.wait_for_js("125% zoom", "return innerWidth == 1152", &[]).await;
    window.js("document.querySelector('[aria-label=\"Start at login\"]').click()", &[]).await;
    wait_until("a login entry", || login_entry.exists());

    window.restart().await;
    window.wait_for("html[data-theme=dark]").await;
    window.wait_for_js("125% zoom", "return innerWidth == 1152", &[]).await;
    window.press("Mod+0 Mod+,").await;
    window.wait_for_js("no zoom", "return innerWidth == 1440", &[]).await;
    window.click("[aria-label='Start at login'][aria-checked=true]").await;
    wait_until("the login entry to go", || !login_entry.exists());
}

#[tokio::test]
async fn started_at_login_it_watches_the_same_data_folder_from_the_background() {
    let (_home, service, window) = open_shop().await;
    window.call("ReplaceKey", json!({ "key": service.api_key() })).await;
    window.call("SetStartAtLogin", json!(true)).await;
    window.kill().await;

    let entry = std::fs::read_to_string(window.desktop.folder().join(LOGIN_ENTRY)).unwrap();
    let mut words = entry.lines().find_map(|line| line.strip_prefix("Exec=")).unwrap().split(' ');
    hand_off(&service, "Ada", "Good morning");
    let mut app = window.desktop.command(words.next().unwrap()).args(words).spawn().unwrap();
    assert_eq!(window.desktop.wait_for_notifications(1)[0].body, "Ada: Good morning");
    app.kill().unwrap();
    app.wait().unwrap();
}

#[tokio::test]
async fn timers_that_make_no_sense_are_refused_and_kept_on_screen_until_mended() {
    let (_home, _service, window) = open_shop().await;
    window.press("Mod+,").await;
    window.click_button("Timers and history").await;
    window.fill("Minutes until amber", "20").await;
    window.press("Tab").await;
    window.wait_for_text(".problem", "no earlier than amber").await;

    window.fill("Minutes until red", "30").await;
    window.click_button("Count only office hours").await;
    window.click_button("Saturday").await;
    let saved = eventually("Saturday's hours", async || {
        Some(window.call("GetDeskSettings", Value::Null).await).filter(|it| it["office_hours"]["days"][5].is_object())
    });
    let saved = saved.await;
    assert_eq!((&saved["amber_minutes"], &saved["red_minutes"]), (&json!(20), &json!(30)));
    window.wait_for_count(".problem", 0).await;
}

#[tokio::test]
async fn removing_the_last_workspace_asks_first_and_returns_to_the_first_run() {
    let (_home, _service, window) = open_shop().await;
    window.press("Mod+,").await;
    window.click_button("Workspaces").await;
    window.click_button("Remove…").await;
    window.wait_for_text("dialog[open] :focus", "Cancel").await;
    window.press("Enter").await;
    window.wait_for_count("dialog[open]", 0).await;

    window.click_button("Remove…").await;
    window.wait_for_text("dialog[open]", "Remove Shop?").await;
    window.click_button("Remove").await;
    window.wait_for_text("main", "Try the sandbox").await;
    assert_eq!(window.call("ListWorkspaces", Value::Null).await["all"], json!([]));
}
