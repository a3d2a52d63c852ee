use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::path::Path;

use sandbox::{Mode, ORDERS_PATH, Origin, Role, Status, Thread};
use serde_json::{Value, json};

use crate::{Site, pass};

fn needs_a_human(site: &Site, thread: &Thread) -> bool {
    let answered = site.transcript(thread.id).unwrap().last().is_some_and(|message| message.role == Role::Human);
    thread.status == Status::Open && thread.mode == Mode::Human && !answered
}

#[tokio::test(start_paused = true)]
async fn the_shop_has_three_varied_months_and_eight_visitors_waiting() {
    let site = Site::new();
    site.stock_shop().unwrap();
    let threads = site.threads().unwrap();
    assert!((2000..4000).contains(&threads.len()), "{}", threads.len());
    assert!(site.now().duration_since(threads.last().unwrap().created_at).as_hours() > 24 * 90);
    assert_eq!(threads.iter().filter(|thread| needs_a_human(&site, thread)).count(), 8);
    assert_eq!(threads.iter().map(|thread| &thread.origin).collect::<HashSet<_>>().len(), 3);
    let handed_off = threads.iter().filter(|thread| thread.mode == Mode::Human).count();
    assert!((10..30).contains(&(handed_off * 100 / threads.len())));

    let mut texts = HashSet::new();
    for thread in &threads {
        assert!(thread.origin != Origin::Email || thread.visitor.email.is_some());
        let messages = site.transcript(thread.id).unwrap();
        assert!(
            messages.is_sorted_by_key(|message| message.created_at)
                && messages.last().unwrap().created_at <= site.now()
        );
        texts.extend(messages.into_iter().map(|message| message.content));
    }
    assert!(texts.len() > 1000);
    let unfilled = ["{", "}", "$first", "$order", "$item", "$price"];
    assert_eq!(texts.iter().find(|text| unfilled.iter().any(|gap| text.contains(gap))), None);
}

#[tokio::test(start_paused = true)]
async fn orders_match_what_the_shops_visitors_speak_of_and_need_their_own_token() {
    let site = Site::new();
    site.stock_shop().unwrap();
    let priya = site
        .threads()
        .unwrap()
        .into_iter()
        .find(|thread| thread.visitor.name.as_deref() == Some("Priya Raman"))
        .unwrap();
    let search = format!("{ORDERS_PATH}/orders?email={}", priya.visitor.email.unwrap().to_uppercase());
    assert_eq!(site.at("GET", &search, Value::Null).await.status, 401);
    assert_eq!(
        site.at("GET", &format!("{ORDERS_PATH}/openapi.json"), Value::Null).await.json["info"]["title"],
        "Orders"
    );

    let staff = site.using(site.orders_token());
    let id = staff.at("GET", &search, Value::Null).await.json["orders"][0]["id"].to_string();
    assert!(site.texts(priya.id)[0].contains(&id));
    let order = format!("{ORDERS_PATH}/orders/{id}");
    staff.at("PATCH", &order, json!({ "status": "refunded" })).await;
    assert_eq!(staff.at("GET", &order, Value::Null).await.json["status"], "refunded");
    assert_eq!(staff.at("DELETE", &order, Value::Null).await.status, 204);
    assert_eq!(staff.at("GET", &order, Value::Null).await.status, 404);
}

#[tokio::test(start_paused = true)]
async fn simulated_visitors_come_at_their_rate_and_answer_a_human() {
    let site = Site::new();
    tokio::spawn(site.sandbox.clone().simulate_visitors());
    pass(60).await;
    assert!(site.is_new().unwrap());
    site.change_settings(|settings| settings.visitors_per_minute = 30).unwrap();
    pass(120).await;
    site.change_settings(|settings| settings.visitors_per_minute = 0).unwrap();
    pass(120).await;
    let threads = site.threads().unwrap();
    assert!((58..=62).contains(&threads.len()), "{}", threads.len());
    let waiting = threads.iter().find(|thread| needs_a_human(&site, thread)).unwrap();
    site.reply(waiting.id, "All sorted").await;
    pass(5).await;
    assert_eq!(site.last_after_a_while(waiting.id).await["role"], "visitor");
}

#[tokio::test(start_paused = true)]
async fn a_bad_line_is_named_and_nothing_of_its_file_is_loaded() {
    let (site, file) = (Site::new(), tempfile::NamedTempFile::new().unwrap());
    let good = json!({ "id": site.agent(), "status": " Closed", "created_at": "2026-01-01T00:00:00Z", "messages": [{ "role": "bot", "content": null }] });
    for bad in ["{\"id\": 5}".to_owned(), "{}".to_owned(), good.to_string()] {
        std::fs::write(&file, format!("\u{feff}{good}\r\n\r\n{bad}\r\n")).unwrap();
        let problem = site.load(file.path()).unwrap_err().to_string();
        assert!(problem.contains("line 3") && site.is_new().unwrap(), "{problem}");
    }
    std::fs::write(&file, good.to_string()).unwrap();
    assert_eq!(site.load(file.path()).unwrap(), 1);
    assert_eq!(site.threads().unwrap()[0].status, Status::Closed);
    assert_eq!(site.get(&format!("/{}/messages", site.agent())).await.json["data"][0]["role"], "bot");
}

/// Reads outside data from `../shared`, and skips where that is absent.
#[tokio::test(start_paused = true)]
async fn a_corpus_file_is_served_character_for_character() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/crosswoz.jsonl.gz");
    let Ok(file) = std::fs::File::open(&path) else { return eprintln!("skipped: no {}", path.display()) };
    let site = Site::with(|settings| settings.limits = false);
    assert_eq!(site.load(&path).unwrap(), 500);
    for line in BufReader::new(flate2::read::GzDecoder::new(file)).lines().step_by(10) {
        let source: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let served = site.get(&format!("/{}/messages?per_page=100", source["id"].as_str().unwrap())).await.json;
        for field in ["id", "role", "content", "created_at"] {
            let column =
                |rows: &Value| rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect::<Vec<_>>();
            assert_eq!(column(&served["data"]), column(&source["messages"]));
        }
    }
}
