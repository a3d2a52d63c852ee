//! What the window says when the desk cannot work fully.

use e2e::{Home, Service, Window};
use sandbox::{Fault, FaultKind, NewThread, Role, Scope};
use serde_json::json;

use super::{hand_off, open_shop, wait_for_title};

#[tokio::test]
async fn an_outage_and_a_failing_server_are_told_apart_and_both_pass() {
    let (_home, mut service, window) = open_shop().await;
    service.stop();
    window.wait_for_text(".banner", "You’re offline").await;
    window.wait_for_text(".status", "Offline · last synced").await;

    service.inject(Fault::new(FaultKind::ServerError { status: 500 }));
    service.resume();
    window.click_button("Retry now").await;
    window.wait_for_text(".banner", "New messages may be missing since").await;

    hand_off(&service, "Ada", "Hello?");
    service.clear_faults();
    window.wait_for_count(".banner", 0).await;
    wait_for_title(&window, "(1) Loopdesk");
}

#[tokio::test]
async fn a_revoked_key_is_replaced_in_the_banner_and_the_queued_reply_goes_out() {
    let (home, service) = (Home::new(), Service::start());
    let id = service.add_thread(NewThread::waiting("Where is my refund?")).unwrap();
    home.connect("Shop", &service);
    let window = Window::open(&home).await;
    window.wait_for_text(".thread-row", "Where is my refund?").await;

    service.revoke_key(&service.api_key()).unwrap();
    window.wait_for_text(".banner", "needs a new key").await;
    window.call("QueueReply", json!({ "id": id, "content": "On its way" })).await;
    window.wait_for_text(".status", "1 queued").await;

    window.fill("New API key", "wrong").await;
    window.press("Enter").await;
    window.wait_for_text(".banner .problem", "refused").await;
    window.fill("New API key", &service.mint_key(&Scope::ALL).unwrap()).await;
    window.press("Enter").await;
    window.wait_for_count(".banner", 0).await;
    window.wait_for_text(".status", "Outbox empty").await;
    let replies: Vec<_> = service.transcript(id).unwrap().into_iter().filter(|it| it.role == Role::Human).collect();
    assert_eq!(replies.len(), 1);
}

#[tokio::test]
async fn a_key_that_may_only_read_gives_a_desk_that_says_so() {
    let (home, service) = (Home::new(), Service::start());
    let id = service.add_thread(NewThread::waiting("Where is my refund?")).unwrap();
    home.connect("Shop", &service);
    home.set_key(Some(&service.mint_key(&[Scope::Read]).unwrap()));
    let window = Window::open(&home).await;
    window.wait_for_text(".thread-row", "Where is my refund?").await;

    window.call("QueueReply", json!({ "id": id, "content": "On its way" })).await;
    window.wait_for_text(".banner", "This desk is read-only").await;
    window.wait_for_text(".status", "1 queued").await;
}

#[tokio::test]
async fn a_store_from_a_newer_release_is_explained_and_the_window_still_works() {
    let (home, service) = (Home::new(), Service::start());
    home.connect("Shop", &service);
    let folder = std::fs::read_dir(home.path().join("workspaces")).unwrap().next().unwrap().unwrap().path();
    rusqlite::Connection::open(folder.join("store.db")).unwrap().pragma_update(None, "user_version", 999).unwrap();

    let window = Window::open(&home).await;
    window.wait_for_text(".banner", "newer").await;
    window.click(".workspace").await;
    window.click_button("Add a workspace").await;
    window.wait_for_text("main", "Connect AssistLoop").await;
}
