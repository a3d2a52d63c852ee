//! Writes that go wrong, as the window shows them.

use e2e::{Home, Service, wait_until};
use sandbox::{Endpoint, Fault, FaultKind, Role, Scope, Status};
use serde_json::json;

use super::{DRAFT, open_desk, open_thread, replies, wait_for_draft, wait_for_rows, wait_for_view_count, waiting};

const SENT: &str = ".msg.human[data-position]";

async fn send(window: &e2e::Window, text: &str) {
    window.fill("Reply", text).await;
    window.press("Mod+Enter").await;
    wait_for_draft(window, "").await;
}

#[tokio::test]
async fn a_reply_is_posted_once_whatever_becomes_of_its_answer() {
    let (home, service) = (Home::new(), Service::start());
    let ids = service.add_threads(["Slow", "Cut", "Lost", "Refused"].map(|name| waiting(&service, name, 5))).unwrap();
    let mut window = open_desk(&home, &service).await;
    let once = |kind| Fault::new(kind).on(Endpoint::Reply).times(1);
    window.press("7").await;

    window.call("SetComposerSettings", json!({ "enter_sends": true })).await;
    service.inject(once(FaultKind::Latency { ms: 3000 }).after_write());
    open_thread(&window, "Slow").await;
    window.wait_for_no_text(".composer .primary", "Ctrl").await;
    window.fill("Reply", "On it").await;
    window.press("Enter").await;
    assert_eq!(window.texts(DRAFT).await, [""]);
    window.press("Enter Enter Mod+Enter").await;
    window.wait_for(SENT).await;
    assert_eq!(window.texts(".msg.human .markdown p").await, ["On it"]);

    service.inject(once(FaultKind::Cut).after_write());
    open_thread(&window, "Cut").await;
    send(&window, "Refund issued").await;
    window.wait_for_text(SENT, "Refund issued").await;

    service.inject(once(FaultKind::Cut));
    open_thread(&window, "Lost").await;
    send(&window, "First").await;
    window.wait_for_text(".resolve", "Not confirmed").await;
    send(&window, "Second").await;
    window.wait_for_text(".msg.queued", "Queued behind").await;

    service.inject(once(FaultKind::Refused { message: "Mind your language.".into() }));
    open_thread(&window, "Refused").await;
    send(&window, "Drat").await;
    window.wait_for_text(".resolve", "Failed").await;
    open_thread(&window, "Slow").await;

    window.restart().await;
    window.wait_until_synced().await;
    wait_for_view_count(&window, "Outbox", "2").await;
    assert_eq!(service.requests_to(Endpoint::Reply), 4);
    window.click_text(".view", "Outbox").await;
    open_thread(&window, "Refused").await;
    window.wait_for_text(".resolve", "Mind your language.").await;
    assert_eq!(window.texts(".resolve .btn:not(.icon)").await, ["Edit", "Retry", "Discard"]);
    window.click_text(".resolve .btn", "Edit").await;
    window.fill("The reply", "Sorry").await;
    window.assert_accessible("dialog[open]").await;
    window.press("Escape").await;
    window.wait_for_text("dialog[open]", "Discard your changes?").await;
    window.press("Escape").await;
    window.wait_for_count("dialog[open]", 1).await;
    window.wait_for("dialog textarea:focus").await;
    window.press("Mod+Enter").await;
    window.wait_for_text(SENT, "Sorry").await;

    open_thread(&window, "Lost").await;
    window.click_button("Cancel").await;
    wait_for_draft(&window, "Second").await;
    window.wait_for(".composer textarea:focus").await;
    window.assert_accessible(".thread-pane").await;
    window.click_button("Send again").await;
    window.wait_for_text(SENT, "First").await;

    window.press("7").await;
    open_thread(&window, "Cut").await;
    assert_eq!(window.texts(".msg.human .markdown p").await, ["Refund issued"]);
    let said: Vec<_> = ids.iter().map(|&id| replies(service.transcript(id))).collect();
    assert_eq!(said, [["On it"], ["Refund issued"], ["First"], ["Sorry"]]);
}

#[tokio::test]
async fn writes_made_offline_are_held_if_the_thread_moved_on() {
    let (home, mut service) = (Home::new(), Service::start());
    let ids = service.add_threads([waiting(&service, "Ann", 9), waiting(&service, "Ben", 5)]).unwrap();
    let window = open_desk(&home, &service).await;
    window.wait_until_synced().await;
    service.stop();
    window.wait_for_text(".banner", "offline").await;

    open_thread(&window, "Ben").await;
    window.press("e").await;
    window.wait_for_text(".thread-row", "Closing").await;
    open_thread(&window, "Ann").await;
    send(&window, "We will refund it").await;
    window.wait_for_text(".msg.queued", "back online").await;
    window.wait_for_text(".thread-row.on .pill", "Queued").await;
    service.add_message(ids[0], Role::Human, "Already refunded").unwrap();
    service.add_message(ids[1], Role::Visitor, "One more thing").unwrap();
    service.resume();

    window.wait_for_text(SENT, "Already refunded").await;
    window.wait_for_text(".msg.held", "We will refund it").await;
    window.click_button("Discard").await;
    window.click("dialog .primary").await;
    window.wait_for_count(".msg.held", 0).await;
    open_thread(&window, "Ben").await;
    window.wait_for_text(".msg.held", "Close").await;
    assert_eq!(service.thread(ids[1]).unwrap().status, Status::Open);
    window.run_command("do it anyway").await;
    wait_until("the close", || service.thread(ids[1]).unwrap().status == Status::Closed);
    assert_eq!(replies(service.transcript(ids[0])), ["Already refunded"]);

    // Deleting asks first, and leaves a copy that can be erased.
    window.press("7").await;
    open_thread(&window, "Ann").await;
    window.press("#").await;
    window.wait_for_text("dialog", "Delete this conversation?").await;
    assert_eq!(service.threads().unwrap().len(), 2);
    window.click("dialog .primary").await;
    window.click_button("Erase now").await;
    window.click("dialog .primary").await;
    window.wait_for_text(".thread-pane", "No conversation is open").await;
    window.press("0").await;
    wait_for_rows(&window, &[]).await;
    assert_eq!(service.threads().unwrap().len(), 1);

    // A reply that failed outlasts even its thread.
    service.inject(Fault::new(FaultKind::Refused { message: "No.".into() }).on(Endpoint::Reply));
    window.press("7").await;
    open_thread(&window, "Ben").await;
    send(&window, "Too late").await;
    window.wait_for_text(".resolve", "Failed").await;
    service.delete(ids[1]).unwrap();
    window.click_button("Erase now").await;
    window.click("dialog .primary").await;
    window.wait_for_text(".thread-pane", "No conversation is open").await;
    window.press("9").await;
    window.wait_for_text(".stranded", "Too late").await;
}

#[tokio::test]
async fn a_read_only_desk_and_an_archive_take_notes_and_offer_no_write() {
    let (home, service) = (Home::new(), Service::start());
    service.add_thread(waiting(&service, "Ann", 9)).unwrap();
    home.connect("Shop", &service);
    home.set_key(Some(&service.mint_key(&[Scope::Read]).unwrap()));
    home.cli(&["sync"]).assert().success();
    home.cli(&["export", "--format", "jsonl", "-o", "all.jsonl"]).assert().success();
    let mut window = e2e::Window::open(&home).await;

    // The API tells of a key's scopes only by refusing a write.
    window.click_button("Hand back to AI").await;
    window.wait_for_text(".composer", "This key may only read").await;
    window.wait_for_text(".msg.queued", "Hand back to AI").await;
    window.wait_for_no_text(".thread-head", "Close").await;

    home.cli(&["import", "all.jsonl", "--workspace", "Old"]).assert().success();
    window.restart().await;
    window.wait_for_text(".composer", "An archive has no one to reply to").await;
    window.wait_for_no_text(".thread-head", "Close").await;
    window.fill("Note", "Worth a look").await;
    window.press("Mod+Enter").await;
    window.wait_for_text(".note", "Worth a look").await;
}
