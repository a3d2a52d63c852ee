//! Shortcuts, the palette and menus.

use e2e::Window;
use sandbox::NewThread;
use serde_json::{Value, json};

use super::open_shop;

/// X11 key codes.
const ALT_GR: &str = "108";
const KEY_W: &str = "25";

/// Presses a key that WebDriver cannot, and tells whether a command took it.
async fn is_taken(window: &Window, event: Value) -> bool {
    let body = "return !document.body.dispatchEvent(new KeyboardEvent('keydown', { bubbles: true, cancelable: true, ...arguments[0] }))";
    window.js(body, &[event]).await == true
}

#[tokio::test]
async fn no_shortcut_fires_while_typing_composing_or_holding_altgr() {
    let (_home, _service, window) = open_shop().await;
    window.press("Mod+,").await;
    window.click_button("Timers and history").await;
    window.fill("Minutes until amber", "?").await;
    assert_eq!(window.texts("[aria-label='Minutes until amber']").await, ["?"]);
    window.press("Escape").await;

    for writing in [
        json!({ "key": "?", "isComposing": true }),
        json!({ "key": "?", "ctrlKey": true, "altKey": true }),
        json!({ "key": "ķ", "code": "KeyK", "ctrlKey": true }),
    ] {
        assert!(!is_taken(&window, writing.clone()).await, "{writing}");
    }
    // On a Brazilian keyboard, AltGr and W type a question mark.
    window.js("addEventListener('keyup', ({ key }) => (window.released ??= []).push(key))", &[]).await;
    window.desktop.run("setxkbmap", &["br"]);
    window.desktop.run("xdotool", &["keydown", ALT_GR, "key", KEY_W, "keyup", ALT_GR]);
    window.wait_for_js("AltGr's question mark", "return window.released?.join() == '?,AltGraph'", &[]).await;
    window.desktop.run("setxkbmap", &["us"]);
    assert!(window.texts("dialog[open]").await.is_empty());

    window.press("?").await;
    window.wait_for_text("dialog[open]", "Commands and search").await;
    assert!(!is_taken(&window, json!({ "key": "1", "ctrlKey": true })).await, "behind a dialog");
    window.press("Escape").await;
    window.wait_for_count("dialog[open]", 0).await;

    assert!(is_taken(&window, json!({ "key": "л", "code": "KeyK", "ctrlKey": true })).await, "a Cyrillic layout");
    window.wait_for(".palette").await;
}

#[tokio::test]
async fn the_palette_reaches_commands_views_and_threads_from_any_screen() {
    let (home, service, window) = open_shop().await;
    service.add_thread(NewThread::asking("Do you sell a zeppelin?")).unwrap();
    service.add_thread(NewThread::asking("Do you sell zippers?")).unwrap();
    e2e::wait_until("both threads", || home.json(&["search", "sell"]).len() == 2);

    window.run_command("dark").await;
    window.wait_for("html[data-theme=dark]").await;
    window.run_command("settings notif").await;
    window.wait_for_text("main", "Quiet hours").await;
    window.run_command("AI handling").await;
    window.wait_for_count(".thread-row", 2).await;
    window.run_command("zeppelin").await;
    window.wait_for_text(".msg.visitor", "zeppelin").await;
}

#[tokio::test]
async fn a_menu_works_by_keyboard_and_gives_the_focus_back() {
    let (_home, _service, window) = open_shop().await;
    window.js("document.querySelector('.workspace').focus()", &[]).await;
    window.press("Enter").await;
    window.wait_for_text(".menu-item:focus", "Shop").await;
    window.press("Escape").await;
    window.wait_for(".workspace[aria-expanded=false]:focus").await;

    window.press("Enter").await;
    window.wait_for(".menu-item:focus").await;
    window.press("ArrowDown Enter").await;
    window.wait_for_text("main", "Connect AssistLoop").await;
    window.press("Escape").await;
    window.wait_for(".workspace").await;
}
