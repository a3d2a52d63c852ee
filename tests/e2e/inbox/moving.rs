//! Moving between threads, views and searches, and coming back to a hidden window.

use e2e::{Home, Service, eventually};
use sandbox::Role;

use super::{open_desk, open_thread, wait_for_rows, waiting};

const SEARCH: &str = "[aria-label='Search the inbox']";

#[tokio::test]
async fn a_second_search_gets_the_caret_like_the_first() {
    let (home, service) = (Home::new(), Service::start());
    service.add_threads(["Ada", "Ben"].map(|name| waiting(&service, name, 5))).unwrap();
    let window = open_desk(&home, &service).await;
    for (keys, name) in [("a d a", "Ada"), ("b e n", "Ben")] {
        window.wait_for_count(".thread-row", 2).await;
        window.press("/").await;
        window.wait_for(&format!("{SEARCH}:focus")).await;
        window.press(keys).await;
        wait_for_rows(&window, &[name]).await;
        window.press("Escape 7").await;
        window.wait_for_count(SEARCH, 0).await;
    }
}

#[tokio::test]
async fn the_next_thread_shows_what_was_written_while_it_was_kept_at_hand_and_the_window_hidden() {
    let (home, service) = (Home::new(), Service::start());
    let ids = service.add_threads([waiting(&service, "Ada", 9), waiting(&service, "Ben", 5)]).unwrap();
    let window = open_desk(&home, &service).await;
    open_thread(&window, "Ada").await;

    let id = window.desktop.run("xdotool", &["search", "--onlyvisible", "--name", "Loopdesk$"]);
    window.desktop.run("xdotool", &["windowminimize", &id]);
    window.wait_for_js("the window to hide", "return document.hidden", &[]).await;
    service.add_message(ids[1], Role::Visitor, "A zeppelin too").unwrap();
    eventually("the message to be saved", async || home.json(&["search", "zeppelin"]).pop()).await;
    window.desktop.run("xdotool", &["windowactivate", &id]);
    window.wait_for_text(".thread-row", "A zeppelin too").await;

    let first_shown = "return new Promise(done => {
        const shown = () => document.querySelector('.thread-view').innerText;
        new MutationObserver(() => shown().includes('Ben') && done(shown())).observe(document.body, { subtree: true, childList: true });
        document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'j', bubbles: true }));
    })";
    let shown = window.js(first_shown, &[]).await;
    assert!(shown.as_str().unwrap().contains("A zeppelin too"), "{shown}");
}
