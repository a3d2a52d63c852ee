//! A manager's round of the queue.

use e2e::{Home, Service, wait_until};
use sandbox::{Mode, Status};

use super::{TITLE, open_desk, replies, wait_for_draft, wait_for_rows, wait_for_view_count, waiting};

const NAMES: [&str; 10] = ["Ada Ames", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo"];

#[tokio::test]
async fn ten_handoffs_are_cleared_without_a_mouse() {
    let (home, service) = (Home::new(), Service::start());
    let threads = NAMES.iter().zip((1..=10).rev()).map(|(name, place)| waiting(&service, name, place * 3));
    let ids = service.add_threads(threads).unwrap();
    let window = open_desk(&home, &service).await;
    home.json(&["replies", "add", "refund", "Hi {{first_name}}, we refunded {{amount}} for {{order}} by {{day}}."]);
    let at = async |index: usize| window.wait_for_text(".msg.visitor", &format!("from {}", NAMES[index])).await;
    let closed = |index: usize| service.thread(ids[index]).unwrap().status == Status::Closed;
    wait_for_rows(&window, &NAMES).await;
    at(0).await;

    // A saved reply. Each blank is selected in turn, and stops the reply until it is filled in.
    window.press("r / r e f").await;
    window.wait_for_text(".suggest", "Hi Ada").await;
    window.press("Tab Mod+Enter").await;
    window.wait_for_text(".composer .problem", "Fill in {{amount}}").await;
    window.type_text("20 euros").await;
    window.press("Tab").await;
    window.type_text("A-1").await;
    window.press("Mod+Enter").await;
    window.wait_for_text(".composer .problem", "Fill in {{day}}").await;
    window.type_text("noon").await;
    window.press("Mod+Shift+Enter").await;
    at(1).await;

    // A note, then a close.
    window.press("n").await;
    window.type_text("Handled by phone").await;
    window.press("Mod+Enter").await;
    window.wait_for_text(".note", "Handled by phone").await;
    window.press("Escape e").await;
    at(2).await;

    // A snooze.
    window.press("s").await;
    window.wait_for("dialog[open] input:focus").await;
    window.type_text("2h").await;
    window.press("Enter").await;
    at(3).await;

    // A close by mistake, undone after the server has it, and then a reply.
    window.press("e").await;
    wait_until("the close", || closed(3));
    window.wait_for_text(".toast", "Closing: Di").await;
    window.press("z").await;
    at(3).await;
    wait_until("the undo", || !closed(3));
    window.wait_for_no_text(".thread-head", "Closed").await;
    window.press("r").await;
    window.type_text("Looking now").await;
    window.press("Mod+Enter Escape w").await;
    at(4).await;

    window.press("h").await;
    at(5).await;
    window.press("d").await;
    at(6).await;

    // The last four, in bulk.
    wait_for_rows(&window, &NAMES[6..]).await;
    window.press("x j x j x j x").await;
    window.wait_for_text(".list .head", "4 selected").await;
    window.press("e").await;
    window.wait_for_text(".list", "No one is waiting").await;

    assert_eq!((0..10).filter(|&index| closed(index)).collect::<Vec<_>>(), [0, 1, 6, 7, 8, 9]);
    let said: Vec<_> = ids.iter().flat_map(|&id| replies(service.transcript(id))).collect();
    assert_eq!(said, ["Hi Ada, we refunded 20 euros for A-1 by noon.", "Looking now"]);
    assert_eq!(service.thread(ids[4]).unwrap().mode, Mode::Ai);
    wait_for_view_count(&window, "Snoozed", "1").await;
    window.press("4").await;
    wait_for_rows(&window, &["Di", "Ada Ames"]).await;

    // The snoozed and the dismissed come back when their visitors write.
    for index in [2, 5] {
        service.add_message(ids[index], sandbox::Role::Visitor, "Hello?").unwrap();
    }
    wait_for_view_count(&window, "Needs a human", "2").await;
    window.press("w").await;
    window.wait_for_text(TITLE, "Cy").await;
    wait_for_draft(&window, "").await;
}
