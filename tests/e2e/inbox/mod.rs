//! The inbox in the real window.

mod composer;
mod list;
mod moving;
mod outbox;
mod queue;
mod reading;
mod replies;

use e2e::{Home, Service, Window};
use jiff::SignedDuration;
use sandbox::{Message, NewThread, Role, Visitor};

const DRAFT: &str = ".composer textarea";
const TITLE: &str = ".thread-head h2";

/// A visitor who has waited for a human this long.
fn waiting(service: &Service, name: &str, minutes: i64) -> NewThread {
    NewThread {
        visitor: Visitor { name: Some(name.into()), ..Visitor::default() },
        created_at: Some(service.now() - SignedDuration::from_mins(minutes)),
        ..NewThread::waiting(&format!("A question from {name}"))
    }
}

/// A window on the service's threads, all of them saved.
async fn open_desk(home: &Home, service: &Service) -> Window {
    home.connect("Shop", service);
    home.cli(&["sync"]).assert().success();
    Window::open(home).await
}

async fn open_thread(window: &Window, name: &str) {
    window.click_text(".thread-row", name).await;
    window.wait_for_text(".msg.visitor .who", name).await;
}

async fn wait_for_draft(window: &Window, text: &str) {
    let body = "return document.querySelector(arguments[0])?.value === arguments[1]";
    window.wait_for_js(&format!("the draft {text:?}"), body, &[DRAFT.into(), text.into()]).await;
}

/// Waits until the rows are those of these visitors, in this order.
async fn wait_for_rows(window: &Window, names: &[&str]) {
    let body =
        "return [...document.querySelectorAll('.thread-row .name')].map(it => it.innerText).join() == arguments[0]";
    window.wait_for_js(&format!("the rows {names:?}"), body, &[names.join(",").into()]).await;
}

async fn wait_for_view_count(window: &Window, view: &str, count: &str) {
    let body = "return [...document.querySelectorAll('.views .view')]
        .some(it => it.querySelector('.cut')?.innerText == arguments[0] && it.querySelector('.num').innerText == arguments[1])";
    window.wait_for_js(&format!("{count} in {view}"), body, &[view.into(), count.into()]).await;
}

/// What humans have said in a thread, as the server has it.
fn replies(transcript: sandbox::Result<Vec<Message>>) -> Vec<String> {
    transcript
        .unwrap()
        .into_iter()
        .filter(|message| message.role == Role::Human)
        .map(|message| message.content)
        .collect()
}
