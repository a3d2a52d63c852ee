//! A whole account, from the corpus beside the checkout.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader},
};

use e2e::{Home, Service, shared_file};
use serde_json::{Value, json};

/// The fields that the corpus has.
fn essence(thread: &Value) -> (String, Value) {
    let message = |message: &Value| ["id", "role", "content", "created_at"].map(|name| message[name].clone());
    let messages: Vec<_> = thread["messages"].as_array().unwrap().iter().map(message).collect();
    let fields = ["origin", "status", "response_mode", "chat_user", "created_at"].map(|name| &thread[name]);
    (thread["id"].to_string(), json!([fields, messages]))
}

#[test]
fn both_corpus_files_sync_completely_and_every_transcript_equals_its_source() {
    let (Some(star), Some(crosswoz)) = (shared_file("corpus/star.jsonl.gz"), shared_file("corpus/crosswoz.jsonl.gz"))
    else {
        return;
    };
    let (home, service) = (Home::new(), Service::start());
    let mut source = HashMap::new();
    for path in [star, crosswoz] {
        service.load(&path).unwrap();
        let lines = BufReader::new(flate2::read::MultiGzDecoder::new(std::fs::File::open(path).unwrap())).lines();
        source.extend(lines.map(|line| essence(&serde_json::from_str(&line.unwrap()).unwrap())));
    }
    home.connect("Corpus", &service);
    assert_eq!(home.json(&["sync"]), [json!({"conversations": 5456, "fetched": 5456})]);

    let cached = home.json(&["export", "--format", "jsonl"]);
    assert_eq!(cached.len(), source.len());
    for (id, thread) in cached.iter().map(essence) {
        assert_eq!(Some(thread), source.remove(&id));
    }
    assert_eq!(home.json(&["search", "--limit", "0"]).len(), 5456);
}
