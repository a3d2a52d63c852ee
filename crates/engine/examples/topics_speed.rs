//! Times topics and similar threads over 20,000 threads, each with a different question and a human's answer.
//!
//! `cargo run --release -p engine --example topics_speed -- MODEL_FOLDER BANKING77.csv DATA_FOLDER`
//!
//! The first run fills `DATA_FOLDER`. Run it again for the time and memory with every vector stored.

use std::{error::Error, fs, path::Path, time::Instant};

use engine::{Engine, Home};
use model::{
    review::Import,
    topics::{ChooseModel, GetTopics, ListSimilar, ModelChoice, ReadQuestions},
};
use serde_json::json;
use uuid::Uuid;

const THREADS: usize = 20_000;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let [model, csv, data] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: topics_speed MODEL_FOLDER BANKING77.csv DATA_FOLDER".into());
    };
    let home = Home::at(data.as_ref())?;
    let context = Engine::open(home.clone(), None)?.context(None);
    if home.selected()?.is_none() {
        let file = home.path().join("threads.jsonl");
        fs::write(&file, threads(csv.as_ref())?)?;
        context.call(Import { files: vec![file], workspace: "Bench".parse()? }).await?;
        context.call(ChooseModel { choice: ModelChoice::Folder(model.into()) }).await?;
    }
    let started = Instant::now();
    context.call(ReadQuestions {}).await?;
    println!("reading questions: {:.2?}", started.elapsed());

    let started = Instant::now();
    let report = context.call(GetTopics { query: String::new(), with_conversations: true }).await?;
    println!("{} topics: {:.2?}", report.topics.len(), started.elapsed());

    let mut times = Vec::new();
    for &id in report.topics.iter().flat_map(|topic| &topic.conversations).step_by(THREADS / 100) {
        let started = Instant::now();
        context.call(ListSimilar { id }).await?;
        times.push(started.elapsed());
    }
    times.sort();
    println!("similar threads: median {:.1?}, p95 {:.1?}", times[times.len() / 2], times[times.len() * 95 / 100]);
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().filter(|line| line.starts_with("VmHWM")).for_each(|peak| println!("{peak}"));
    Ok(())
}

fn threads(csv: &Path) -> Result<String, Box<dyn Error>> {
    let rows = csv::Reader::from_path(csv)?.deserialize().collect::<Result<Vec<(String, String)>, _>>()?;
    let thread = |(index, (text, intent)): (usize, &(String, String))| {
        let question = if index < rows.len() { text.clone() } else { format!("About my account: {text}") };
        let at = "2026-11-01T10:00:00Z";
        let message = |role, content| json!({"id": Uuid::new_v4(), "role": role, "content": content, "created_at": at});
        let answer =
            format!("I have looked into {intent} for you, and it should be settled within three working days.");
        let thread = json!({
            "id": Uuid::new_v4(), "origin": "widget", "status": "closed", "response_mode": "human", "created_at": at,
            "chat_user": {"id": index.to_string()}, "messages": [message("visitor", question), message("human", answer)],
        });
        format!("{thread}\n")
    };
    Ok(rows.iter().cycle().take(THREADS).enumerate().map(thread).collect())
}
