//! Topics, similar threads and `means:`, with the real model.

mod grouping;
mod means;
mod models;
mod window;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use e2e::Home;
use serde_json::{Value, json};

static MODEL: LazyLock<&Path> = LazyLock::new(e2e::english_model);

fn home_with_model() -> Home {
    let home = Home::new();
    home.use_model();
    home
}

fn id(number: usize) -> String {
    format!("00000000-0000-4000-8000-{number:012}")
}

/// A line begins with V for the visitor, A for the AI or H for a human. They are a minute apart, on a day of 2026.
fn thread(number: usize, day: &str, name: &str, lines: &[&str]) -> Value {
    let message = |(place, line): (usize, &&str)| {
        let role = match &line[..2] {
            "V " => "visitor",
            "A " => "assistant",
            _ => "human",
        };
        json!({"id": id(number * 100 + place), "role": role, "content": line[2..], "created_at": format!("2026-{day}T10:{place:02}:00Z")})
    };
    json!({
        "id": id(number), "origin": "widget", "status": "closed", "response_mode": "ai",
        "created_at": format!("2026-{day}T10:00:00Z"),
        "chat_user": {"id": name, "name": name, "email": format!("{name}@example.com"), "identity_verified": false},
        "messages": Vec::from_iter(lines.iter().enumerate().map(message)),
    })
}

fn save(home: &Home, threads: &[Value]) -> PathBuf {
    let path = home.files().join("threads.jsonl");
    fs::write(&path, String::from_iter(threads.iter().map(|thread| format!("{thread}\n")))).unwrap();
    path
}

fn import(home: &Home, threads: &[Value]) {
    home.json(&["import", save(home, threads).to_str().unwrap(), "--workspace", "Shop"]);
}

/// In November: three threads about refunds, two about passwords, and one with no question. In October: one refund.
fn shop() -> Vec<Value> {
    vec![
        thread(
            1,
            "11-02",
            "Ann",
            &[
                "V Hello",
                "A Hi!",
                "V Where is my refund?",
                "A I'll get someone.",
                "H Ann, I have sent your refund again.",
            ],
        ),
        thread(
            2,
            "11-03",
            "Bob",
            &[
                "V A person, please",
                "A Of course.",
                "V My refund has not arrived",
                "H Bob, I have sent your refund again.",
            ],
        ),
        thread(3, "11-04", "Cat", &["V Hi, when will I get my refund? Thanks!", "A Within five days."]),
        thread(4, "11-05", "Dan", &["V How do I reset my password?", "A Use the link."]),
        thread(
            5,
            "11-06",
            "Eve",
            &[
                "V I forgot my password",
                "A I'll get someone.",
                "H =I wrote to eve@example.com, or ring +44 20 7946 0958.",
            ],
        ),
        thread(6, "11-07", "Fay", &["V hi", "A Hi!", "V Can I talk to a human?", "H Hello!"]),
        thread(
            7,
            "10-20",
            "Gus",
            &["V I am still waiting for my refund", "A I'll get someone.", "H It went to your old card."],
        ),
    ]
}
