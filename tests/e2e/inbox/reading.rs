//! The transcript.

use e2e::{Home, Service, Window, wait_until};
use sandbox::{NewMessage, NewThread, Role};
use serde_json::{Value, json};

use super::{open_desk, open_thread, wait_for_draft, wait_for_rows, waiting};

const SCROLLER: &str = "const view = document.querySelector('.thread-view');";

#[tokio::test]
async fn messages_stay_text_and_in_order_also_offline() {
    let (home, mut service) = (Home::new(), Service::start());
    let tied = |id: &str, text| NewMessage { id: id.parse().ok(), ..NewMessage::new(Role::Assistant, text) };
    let mut thread = waiting(&service, "Ann ✅", 9);
    thread.messages.push(tied("ffffffff-0000-4000-8000-000000000000", "Hello"));
    thread.messages.push(tied("00000000-0000-4000-8000-000000000000", "Pick a topic"));
    let markup = "**Bold** <b>raw</b> <img src=x> [help](https://example.com/help) [file](file:///notes.txt)\n\
                  ![logo](https://example.com/logo.png) see https://example.com/a_b_c.\n\n[Order]: 48213";
    service.add_thread(thread.with(Role::Visitor, markup).with(Role::Visitor, "שלום, איפה ההזמנה?")).unwrap();
    let mut window = open_desk(&home, &service).await;
    window.wait_until_synced().await;
    window.kill().await;
    service.stop();
    window.restart().await;
    window.wait_for_text(".banner", "offline").await;

    window.wait_for_count(".msg", 5).await;
    assert_eq!(window.texts(".msg.ai .bubble p").await, ["Hello", "Pick a topic"]);
    let shown =
        "Bold <b>raw</b> <img src=x> help file (file:///notes.txt)\n[Image] logo see https://example.com/a_b_c.";
    assert_eq!(window.texts("[data-position='3'] .bubble p").await, [shown, "[Order]: 48213"]);
    let inside = "return [...document.querySelectorAll('.bubble :not(p, br)')].map(it => it.href ?? it.tagName)";
    let links = ["B", "https://example.com/help", "https://example.com/logo.png", "https://example.com/a_b_c"];
    assert_eq!(window.js(inside, &[]).await, json!(links));
    window.click_text(".bubble a", "help").await;
    wait_until("the browser", || window.desktop.opened_links() == ["https://example.com/help"]);
    let directions =
        "return [...document.querySelectorAll('.msg.visitor .bubble')].map(it => getComputedStyle(it).direction)";
    assert_eq!(window.js(directions, &[]).await, json!(["ltr", "ltr", "rtl"]));
    assert_eq!(window.texts(".thread-head .name").await, ["Ann □"]);
    window.wait_for_text(".thread-head", "Not verified").await;

    window.press("/").await;
    window.wait_for(".list-search input:focus").await;
    window.type_text("topic").await;
    window.wait_for_text(".thread-row mark", "topic").await;
    window.type_text("x").await;
    wait_for_rows(&window, &[]).await;
}

#[tokio::test]
async fn a_wide_table_scrolls_rather_than_breaking_its_words() {
    let (home, service) = (Home::new(), Service::start());
    let table = ["| Measurements ", "| --- ", "| Centimetres "].map(|cell| cell.repeat(12) + "|").join("\n");
    service.add_thread(waiting(&service, "Ann", 9).with(Role::Assistant, &table)).unwrap();
    let window = open_desk(&home, &service).await;
    window.wait_for(".msg table").await;
    let shape = "const table = document.querySelector('.msg table');
        return [table.scrollWidth > table.clientWidth, table.rows[0].offsetHeight < 38]";
    assert_eq!(window.js(shape, &[]).await, json!([true, true]));
}

/// The first message in view, and its height on the screen.
async fn place(window: &Window) -> Value {
    let body = "const top = view.getBoundingClientRect().top;
        const first = [...view.querySelectorAll('.msg')].find(it => it.getBoundingClientRect().top >= top);
        return [Number(first.dataset.position), Math.round(first.getBoundingClientRect().top)]";
    window.js(&format!("{SCROLLER} {body}"), &[]).await
}

#[tokio::test]
async fn a_thread_of_ten_thousand_opens_at_its_end_and_keeps_the_readers_place() {
    let (home, service) = (Home::new(), Service::start());
    let say = |thread: NewThread, index: usize| {
        thread.with([Role::Assistant, Role::Visitor][index % 2].clone(), &format!("Line {index}"))
    };
    let id = service.add_thread((1..10_000).fold(waiting(&service, "Ann", 9), say)).unwrap();
    let window = open_desk(&home, &service).await;
    let at_end = format!(
        "{SCROLLER} return view.scrollHeight - view.scrollTop - view.clientHeight < 2 && view.innerText.includes(arguments[0])"
    );

    open_thread(&window, "Ann").await;
    window.press("r").await;
    window.type_text("Typed at once").await;
    wait_for_draft(&window, "Typed at once").await;
    window.wait_for_js("the newest message", &at_end, &["Line 9999".into()]).await;
    service.add_message(id, Role::Visitor, "Followed").unwrap();
    window.wait_for_js("the view to follow", &at_end, &["Followed".into()]).await;

    // Each page of older messages lands above the one being read, which stays where it is.
    let to_top = format!(
        "{SCROLLER} view.scrollTop = 0; const first = view.querySelector('.msg');
        return [Number(first.dataset.position), first.getBoundingClientRect().top]"
    );
    let kept = format!(
        "{SCROLLER} const was = view.querySelector(`[data-position='${{arguments[0]}}']`);
        return was != view.querySelector('.msg') && Math.abs(was.getBoundingClientRect().top - arguments[1]) <= 1"
    );
    for _ in 0..6 {
        let first = window.js(&to_top, &[]).await;
        window.wait_for_js("older messages above the same place", &kept, first.as_array().unwrap()).await;
    }
    let reading = place(&window).await;
    assert!(reading[0].as_u64().unwrap() < 9_750, "{reading}");
    assert!(window.texts(".msg").await.len() < 200);

    service.add_message(id, Role::Visitor, "Not followed").unwrap();
    window.wait_for_text(".thread-latest", "1 new message").await;
    assert_eq!(place(&window).await, reading);
    window.click(".thread-latest").await;
    window.wait_for_js("the end again", &at_end, &["Not followed".into()]).await;
}
