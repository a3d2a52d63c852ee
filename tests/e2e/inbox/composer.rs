//! Writing a reply while the world moves.

use e2e::{Home, Service, eventually, wait_until};
use sandbox::{Mode, Role, Status};
use serde_json::{Value, json};

use super::{DRAFT, open_desk, open_thread, replies, wait_for_draft, waiting};

#[tokio::test]
async fn a_draft_outlasts_other_threads_a_crash_and_polls() {
    let (home, service) = (Home::new(), Service::start());
    let ids = service.add_threads([waiting(&service, "Ann", 9), waiting(&service, "Ben", 5)]).unwrap();
    let mut window = open_desk(&home, &service).await;
    let text = "Your new address is";

    open_thread(&window, "Ann").await;
    window.fill("Reply", text).await;
    window.wait_for_text(".composer-notice", "API key’s owner").await;
    open_thread(&window, "Ben").await;
    wait_for_draft(&window, "").await;
    eventually("the draft on disk", async || {
        (window.call("ListDrafts", Value::Null).await[0]["text"] == text).then_some(())
    })
    .await;
    window.restart().await;
    window.wait_for_text(".thread-row", "Draft").await;
    open_thread(&window, "Ben").await;
    wait_for_draft(&window, "").await;
    open_thread(&window, "Ann").await;
    wait_for_draft(&window, text).await;

    // The thread changes under the caret.
    window.click(DRAFT).await;
    window.press("End ArrowLeft ArrowLeft").await;
    service.set_mode(ids[0], Mode::Ai).unwrap();
    service.set_status(ids[0], Status::Closed).unwrap();
    window.wait_for_text(".thread-head", "Closed").await;
    window.wait_for_text(".composer .primary", "Reopen and send").await;
    let caret = "const it = document.activeElement; return [it.value, it.selectionStart, it.selectionEnd]";
    assert_eq!(window.js(caret, &[]).await, json!([text, 17, 17]));

    window.click_button("Add a signature").await;
    window.fill("Your signature", "Sam").await;
    window.click_button("Save signature").await;
    window.wait_for_text(".composer-count", "24 / 10,000").await;
    window.wait_for_count(".composer-notice", 0).await;
    window.click_button("Reopen and send").await;
    wait_until("the reply", || replies(service.transcript(ids[0])) == ["Your new address is\n\nSam"]);
    assert_eq!(service.thread(ids[0]).unwrap().status, Status::Open);
    eventually("no draft", async || (window.call("ListDrafts", Value::Null).await == json!([])).then_some(())).await;
}

#[tokio::test]
async fn typing_fires_no_shortcut_and_another_answer_is_told_before_sending() {
    let (home, service) = (Home::new(), Service::start());
    let id = service.add_thread(waiting(&service, "Ann", 9)).unwrap();
    let window = open_desk(&home, &service).await;
    open_thread(&window, "Ann").await;

    // Real key presses on a Polish layout, where AltGr with E and S, the keys of Close and Snooze, types ę and ś.
    let polish = "Dziękuję, proszę zaczekać";
    window.desktop.run("setxkbmap", &["pl"]);
    assert!(window.desktop.run("setxkbmap", &["-query"]).contains("pl"));
    window.desktop.run("xdotool", &["key", "ISO_Level3_Shift+e", "ISO_Level3_Shift+s", "r"]);
    window.wait_for(".composer textarea:focus").await;
    window.desktop.run("env", &["LC_ALL=C.UTF-8", "xdotool", "type", polish]);
    wait_for_draft(&window, polish).await;

    // This desk's own reply, landing while the next is typed, is no other answer.
    window.press("Mod+Enter").await;
    window.type_text("Still here").await;
    window.wait_for_text(".msg.human[data-position]", polish).await;
    window.press("Mod+Enter").await;
    window.wait_for_text(".msg.human[data-position]", "Still here").await;

    window.type_text("It ships today").await;
    service.add_message(id, Role::Human, "It shipped yesterday").unwrap();
    window.wait_for_text(".composer-notice.warn", "A colleague answered").await;
    window.press("Mod+Enter").await;
    window.wait_for_text("dialog", "It shipped yesterday").await;
    window.press("Enter").await;
    window.wait_for_count("dialog[open]", 0).await;
    wait_for_draft(&window, "It ships today").await;
    assert_eq!(home.json(&["outbox"]), [] as [Value; 0]);
    window.click_button("Send").await;
    window.click_button("Send anyway").await;
    window.wait_for_text(".msg.human[data-position]", "It ships today").await;

    assert_eq!(replies(service.transcript(id)), [polish, "Still here", "It shipped yesterday", "It ships today"]);
    assert_eq!(service.requests_to(sandbox::Endpoint::Update), 0);
}

/// GTK's own input method: Ctrl Shift U begins a composition of hex digits, which Enter commits and Esc drops.
async fn compose(window: &e2e::Window, end: &str) {
    window.js("window.composed = false; addEventListener('compositionend', () => composed = true)", &[]).await;
    window.desktop.run("xdotool", &["key", "ctrl+shift+u", "e", "9", end]);
    window.wait_for_js("the composition to end", "return composed", &[]).await;
}

#[tokio::test]
async fn the_keys_that_end_a_composition_send_nothing_and_close_nothing() {
    let (home, service) = (Home::new(), Service::start());
    let id = service.add_thread(waiting(&service, "Ann", 9)).unwrap();
    let window = open_desk(&home, &service).await;
    window.call("SetComposerSettings", json!({ "enter_sends": true })).await;
    open_thread(&window, "Ann").await;
    window.wait_for_no_text(".composer .primary", "Ctrl").await;

    window.fill("Reply", "Caf").await;
    compose(&window, "Escape").await;
    compose(&window, "Return").await;
    wait_for_draft(&window, "Café").await;
    window.press("Enter Escape t").await;
    window.fill("Tag", "caf").await;
    compose(&window, "Escape").await;
    compose(&window, "Return").await;
    window.type_text("s").await;
    window.press("Enter").await;
    window.wait_for_text(".toast", "“cafés”").await;
    wait_until("the reply", || replies(service.transcript(id)) == ["Café"]);

    // Other webviews tell the page which key it was.
    window.press("t").await;
    window.wait_for("dialog input:focus").await;
    let escape = "document.activeElement.dispatchEvent(
        new KeyboardEvent('keydown', { key: 'Escape', isComposing: true, bubbles: true, cancelable: true }))";
    window.js(escape, &[]).await;
    window.wait_for_count("dialog[open]", 1).await;
}

#[tokio::test]
async fn a_variable_goes_where_the_caret_is_and_a_written_reply_is_dropped_only_when_asked() {
    let (home, service) = (Home::new(), Service::start());
    service.add_thread(waiting(&service, "Ann", 9)).unwrap();
    let window = open_desk(&home, &service).await;
    open_thread(&window, "Ann").await;
    window.run_command("Save the draft").await;
    window.fill("Text", "Hi !").await;
    window.press("ArrowLeft").await;
    window.click_button("{{first_name}}").await;
    window.type_text(", welcome").await;
    assert_eq!(window.texts("dialog textarea").await, ["Hi {{first_name}}, welcome!"]);
    window.press("Escape").await;
    window.click_button("Discard").await;
    window.wait_for_count("dialog[open]", 0).await;
}
