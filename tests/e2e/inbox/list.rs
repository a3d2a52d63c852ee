//! Views, the list and bulk actions.

use e2e::{Home, Service, Window, eventually, shared_file, wait_until};
use sandbox::{Endpoint, Fault, FaultKind, NewThread, Role, Status};
use serde_json::Value;

use super::{open_desk, open_thread, wait_for_rows, wait_for_view_count, waiting};

/// Scrolls to the end a screenful at a time. Gives each row's id, and the most rows that were ever in the page.
async fn scroll_through(window: &Window, count: usize) -> (Vec<String>, u64) {
    window.js("window.met = new Set(); window.most = 0; document.querySelector('.virtual').scrollTop = 0", &[]).await;
    let some_screens = "const list = document.querySelector('.virtual');
        return (async () => {
            for (const began = Date.now(); Date.now() - began < 3000 && met.size < arguments[0];) {
                await new Promise(requestAnimationFrame);
                const rows = [...list.querySelectorAll('.thread-row')], top = list.getBoundingClientRect().top;
                most = Math.max(most, rows.length);
                if (rows[0].getBoundingClientRect().top > top + 1) continue;
                rows.forEach(row => met.add(row.dataset.id));
                list.scrollTop += rows.at(-1).getBoundingClientRect().top - top;
            }
            return met.size >= arguments[0] ? 'all' : met.size;
        })()";
    let mut met = Value::from(0);
    while met != "all" {
        let further = async || Some(window.js(some_screens, &[count.into()]).await).filter(|now| *now != met);
        met = eventually("more rows", further).await;
    }
    serde_json::from_value(window.js("return [[...met], most]", &[]).await).unwrap()
}

#[tokio::test]
async fn a_view_holds_only_what_matches_and_bulk_changes_can_be_cancelled_and_undone() {
    let (home, service) = (Home::new(), Service::start());
    let mut ids =
        service.add_threads((0..120).map(|index| waiting(&service, &format!("Visitor {index}"), 200 - index))).unwrap();
    let window = open_desk(&home, &service).await;
    window.click_button("New view").await;
    window.fill("Name", "Humans").await;
    window.fill("Query", "is:open is:human").await;
    window.press("Enter").await;
    window.wait_for_text(".list .head", "Humans").await;
    wait_for_view_count(&window, "Humans", "120").await;
    window.wait_for_text(".thread-row.on", "Visitor 119").await;

    service.add_thread(NewThread::asking("For the AI")).unwrap();
    service.set_status(ids.remove(117), Status::Closed).unwrap();
    wait_for_view_count(&window, "AI handling", "1").await;
    wait_for_view_count(&window, "Humans", "119").await;
    window.wait_for_no_text(".thread-row", "Visitor 117").await;
    let newest_first: Vec<_> = ids.iter().rev().map(ToString::to_string).collect();
    assert_eq!(scroll_through(&window, 119).await.0, newest_first);

    let closed = || service.threads().unwrap().iter().filter(|thread| thread.status == Status::Closed).count();
    service.inject(Fault::new(FaultKind::Latency { ms: 2000 }).on(Endpoint::Update));
    window.press("Escape Mod+a").await;
    window.wait_for_text(".list .head", "119 selected").await;
    window.press("e").await;
    window.click("dialog .primary").await;
    window.wait_for_text(".bulk-progress", "of 119").await;
    wait_until("the first closes", || closed() > 1);
    window.click(".bulk-progress .btn").await;
    window.wait_for_count(".bulk-progress", 0).await;
    assert!(closed() < 120);

    service.clear_faults();
    window.press("6 Mod+a").await;
    window.wait_for_text(".list .head", &format!("{} selected", closed())).await;
    window.press("t").await;
    window.fill("Tag", "Swept").await;
    window.press("Enter").await;
    window.wait_for_text(".toast", "“swept”").await;
    assert_eq!(home.json(&["search", "tag:swept", "--limit", "0"]).len(), closed());
    let before = closed();
    window.press("Shift+E").await;
    window.click("dialog .primary").await;
    wait_until("the reopening", || closed() == 0);
    window.click_button("Undo").await;
    wait_until("the undo", || closed() == before);
}

#[tokio::test]
async fn the_queue_is_timed_folded_and_still_under_the_pointer() {
    let (home, service) = (Home::new(), Service::start());
    let waits = [("Old", 8 * 24 * 60), ("Red", 40), ("Amber", 6), ("Calm", 0)];
    let ids = service.add_threads(waits.map(|(name, minutes)| waiting(&service, name, minutes))).unwrap();
    let window = open_desk(&home, &service).await;
    wait_for_rows(&window, &["Red", "Amber", "Calm"]).await;
    let tones = "return [...document.querySelectorAll('.thread-row .pill')].map(it => it.classList[3]).join()";
    assert_eq!(window.js(tones, &[]).await, "danger,warn,bare");
    window.wait_for_count(".thread-row.unread", 2).await;

    open_thread(&window, "Amber").await;
    window.wait_for_count(".thread-row.unread", 1).await;
    service.add_message(ids[1], Role::Human, "A colleague has it").unwrap();
    service.add_thread(waiting(&service, "Longer", 90)).unwrap();
    wait_for_rows(&window, &["Red", "Amber", "Calm", "Longer"]).await;
    window.wait_for_text(".thread-row.gone", "Red").await;
    window.click(".thread-head h2").await;
    wait_for_rows(&window, &["Longer", "Amber", "Calm"]).await;

    window.press("u").await;
    window.wait_for(".thread-row.on.unread").await;
    wait_for_view_count(&window, "Needs a human", "4").await;
    window.click_button("Waiting over a week").await;
    wait_for_rows(&window, &["Old"]).await;

    // In a narrow window the views are a menu, and the dock opens over the thread.
    window.resize(960, 640).await;
    window.wait_for_count(".dock", 0).await;
    window.click(".view-menu").await;
    window.click_text(".menu-item", "With a human").await;
    wait_for_rows(&window, &["Red"]).await;
    window.click_button("Show dock").await;
    window.wait_for_text(".dock", &ids[1].to_string()).await;
    window.press("Escape").await;
    window.wait_for_count(".dock", 0).await;
    window.press("i").await;
    window.wait_for(".dock").await;
    window.press("r").await;
    window.wait_for_count(".dock", 0).await;
}

#[tokio::test]
async fn an_inbox_of_both_corpus_files_scrolls_to_its_end() {
    let Some((star, crosswoz)) = shared_file("corpus/star.jsonl.gz").zip(shared_file("corpus/crosswoz.jsonl.gz"))
    else {
        return;
    };
    let home = Home::new();
    home.json(&["import", star.to_str().unwrap(), crosswoz.to_str().unwrap(), "--workspace", "Corpus"]);
    let listed: Vec<_> =
        home.json(&["search", "--limit", "0"]).iter().map(|it| it["id"].as_str().unwrap().to_owned()).collect();
    let window = Window::open(&home).await;
    wait_for_view_count(&window, "All", "5,456").await;
    window.wait_for(".thread-row").await;
    let (met, most) = scroll_through(&window, listed.len()).await;
    assert!(met == listed, "the rows differ from the command line's list");
    assert!(most < 40, "{most} rows were in the page at once");
}

#[tokio::test]
async fn a_handoff_that_arrives_after_all_were_selected_is_not_closed_with_them() {
    let (home, service) = (Home::new(), Service::start());
    let ids = service.add_threads([waiting(&service, "Ann", 9), waiting(&service, "Ben", 5)]).unwrap();
    let window = open_desk(&home, &service).await;
    wait_for_rows(&window, &["Ann", "Ben"]).await;
    window.press("Mod+a").await;
    window.wait_for_text(".list .head", "2 selected").await;
    window.press("e").await;
    window.wait_for_text("dialog[open]", "2 conversations").await;
    let late = service.add_thread(waiting(&service, "Uma", 0)).unwrap();
    wait_for_rows(&window, &["Ann", "Ben", "Uma"]).await;
    window.click("dialog[open] .primary").await;
    window.wait_for_text(".toast", "Closing: 2 conversations").await;
    wait_until("the closes", || ids.iter().all(|&id| service.thread(id).unwrap().status == Status::Closed));
    assert_eq!(service.thread(late).unwrap().status, Status::Open);
}
