//! The first line is a query, and the rest a visitor's message. Both go through SQLite and its index.

#![no_main]

use model::{
    Conversation, Message, Time,
    query::{Calendar, Query},
    search::{ListThreads, Order},
};
use serde_json::json;
use store::{Store, search::Scope};

const ID: &str = "3f1a9c2e-8b4d-4e6a-9c1f-2a3b4c5d6e7f";

thread_local!(static STORE: Store = Store::in_memory().unwrap());

libfuzzer_sys::fuzz_target!(|input: &str| STORE.with(|store| {
    let (typed, text) = input.split_once('\n').unwrap_or((input, input));
    let calendar = Calendar::local(Time::from_micros(1_800_000_000_000_000));
    let count = |query: &str| store.read(|db| db.count(&Scope::new(query, calendar.clone())?)).unwrap();
    save(store, text, calendar.now);

    let quoted = format!("\"{}\"", text.replace(['"', '“', '”', '„'], " "));
    if Query::parse(&quoted).is_ok() {
        assert_eq!(count(&quoted), 1, "a message is found by its own words");
    }
    if Query::parse(typed).is_ok() {
        for order in [Order::Latest, Order::LongestWait] {
            let request = ListThreads { query: typed.into(), order, ..ListThreads::default() };
            let page = store.read(|db| db.list_threads(&request, &calendar)).unwrap();
            assert_eq!(page.hits.len(), count(typed) as usize);
        }
    }
}));

/// Puts `text` in the one thread, as its message and its visitor's name.
fn save(store: &Store, text: &str, now: Time) {
    let conversation = json!({
        "id": ID, "origin": "widget", "status": "open", "response_mode": "human", "created_at": now,
        "chat_user": { "name": text },
    });
    let conversation: Conversation = serde_json::from_value(conversation).unwrap();
    let message = json!({ "id": ID, "role": "visitor", "content": text, "created_at": now });
    let message: Message = serde_json::from_value(message).unwrap();
    store.write(|tx| tx.put_thread(&conversation, &[message], Some(now))).unwrap();
}
