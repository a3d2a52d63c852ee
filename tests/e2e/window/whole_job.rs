//! From a visitor's first word to a closed thread that reads offline.

use sandbox::{Role, Status};

use super::{open_shop, wait_for_title};

const VISITOR: &str = "Message as the visitor";
const REPLY: &str = "Hello Jane, this is a person. How can I help?";

#[tokio::test]
async fn a_visitor_reaches_a_person_and_the_thread_outlives_the_server() {
    let (_home, mut service, mut window) = open_shop().await;

    window.click_button("Visitor preview").await;
    window.click_button("Start a chat").await;
    window.fill(VISITOR, "I'd like a demo").await;
    window.press("Enter").await;
    window.wait_for_text(".widget", "Leave your details").await;

    for (field, text) in [("name", "Jane Doe"), ("email", "jane@example.com")] {
        window.click(&format!(".lead input[name={field}]")).await;
        window.type_text(text).await;
    }
    window.click_button("Send details").await;
    window.wait_for_text(".widget", "Thank you, Jane Doe").await;
    assert_eq!(window.desktop.notifications(), []);

    window.fill(VISITOR, "Can I talk to a person?").await;
    window.press("Enter").await;
    let notification = window.desktop.wait_for_notifications(1).remove(0);
    assert_eq!(notification.title, "New handoff");
    assert!(notification.body.ends_with("Can I talk to a person?"), "{notification:?}");
    wait_for_title(&window, "(1) Loopdesk");
    window.click_text(".toast button", "Open").await;

    window.fill("Reply", REPLY).await;
    window.press("Mod+Enter").await;
    window.wait_for_text(".widget", REPLY).await;
    wait_for_title(&window, "Loopdesk");

    window.click_text(".head button", "Close").await;
    let thread = service.threads().unwrap().remove(0).id;
    e2e::wait_until("the thread to close", || service.thread(thread).unwrap().status == Status::Closed);
    window.wait_for_text(".status", "Outbox empty").await;
    let transcript = service.transcript(thread).unwrap();
    assert_eq!(transcript.iter().filter(|message| message.role == Role::Human).count(), 1);
    assert_eq!(window.desktop.notifications().len(), 1);

    service.stop();
    window.restart().await;
    window.wait_for_text(".banner", "offline").await;
    window.click_text(".view", "Closed").await;
    window.click(".thread-row").await;
    window.wait_for_text(".msg.visitor", "I'd like a demo").await;
    window.wait_for_text(".msg.ai", "Thank you, Jane Doe").await;
    window.wait_for_text(".msg.human", REPLY).await;
    assert_eq!(window.desktop.notifications().len(), 1);
}
