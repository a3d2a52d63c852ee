use e2e::{Home, Service, Window};
use serde_json::json;

use super::{MODEL, home_with_model, id, import, save, shop};

#[tokio::test]
async fn the_report_asks_before_a_download_and_a_topic_opens_its_threads() {
    let home = Home::new();
    import(&home, &shop());
    let window = Window::open(&home).await;
    window.press("Mod+3").await;
    window.fill("Narrow the report", "after:2026-11-01 before:2026-12-01").await;
    window.wait_for_text(".topics", "Download English (92 MB)").await;
    assert!(!home.path().join("models").exists());

    window.call("ChooseModel", json!({"choice": {"folder": *MODEL}})).await;
    window.wait_for_count(".topics tbody tr", 3).await;
    let cells = window.texts(".topics tbody tr:first-child td").await;
    assert_eq!(
        Vec::from_iter(cells[..5].iter().map(|cell| cell.trim())),
        ["Where is my refund?", "2", "+1", "3", "67%"]
    );
    window.assert_accessible(".topics").await;
    window.click(".topic-name button").await;
    window.wait_for_text(".topic-answers", "I have sent your refund again.").await;
    window.assert_accessible("dialog[open]").await;
    window.click_button("Review conversations").await;
    window.wait_for_text(".main", "3 results").await;
}

#[tokio::test]
async fn one_key_puts_an_answer_that_was_read_in_the_background_into_the_composer() {
    let (home, service) = (home_with_model(), Service::start());
    let mut threads = shop();
    threads[2]["status"] = "open".into();
    threads[2]["response_mode"] = "human".into();
    threads.truncate(3);
    service.load(&save(&home, &threads)).unwrap();
    home.connect("Shop", &service);
    home.json(&["sync"]);
    let window = Window::open(&home).await;
    window.press("/").await;
    window.type_text(&format!("id:{}", id(3))).await;
    window.wait_for_count(".thread-row", 1).await;
    window.click(".thread-row").await;
    window.wait_for_text(".similar", "Cat, I have sent your refund again.").await;
    window.press("Escape a").await;
    let filled = "return document.querySelector('.composer textarea').value == arguments[0]";
    window.wait_for_js("the answer in the composer", filled, &[json!("Cat, I have sent your refund again.")]).await;
}
