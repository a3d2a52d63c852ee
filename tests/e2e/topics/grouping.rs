use std::fs;

use e2e::Home;
use serde_json::{Value, json};

use super::{home_with_model, id, import, shop, thread};

const NOVEMBER: &str = "after:2026-11-01 before:2026-12-01";

fn sorted(ids: impl IntoIterator<Item = Value>) -> Vec<String> {
    let mut ids: Vec<_> = ids.into_iter().map(|id| id.as_str().unwrap().to_owned()).collect();
    ids.sort();
    ids
}

fn members(topic: &Value) -> Vec<String> {
    sorted(topic["conversations"].as_array().unwrap().clone())
}

fn stocked() -> Home {
    let home = home_with_model();
    import(&home, &shop());
    home
}

fn store(home: &Home) -> rusqlite::Connection {
    let workspace = fs::read_dir(home.path().join("workspaces")).unwrap().next().unwrap().unwrap();
    rusqlite::Connection::open(workspace.path().join("store.db")).unwrap()
}

#[test]
fn questions_are_grouped_past_small_talk_and_counted_as_a_report_counts() {
    let home = stocked();
    let topics = home.json(&["topics", NOVEMBER]);
    assert_eq!(
        Vec::from_iter(topics.iter().map(members)),
        [vec![id(1), id(2), id(3)], vec![id(4), id(5)], vec![id(6)]]
    );
    let refunds = &topics[0];
    assert_eq!(refunds["label"], "Where is my refund?");
    assert_eq!((&refunds["asked"], &refunds["handed_off"]), (&json!(3), &json!(2)));
    assert_eq!(refunds["previous"], json!({"asked": 1, "handed_off": 1}));
    assert_eq!(refunds["first_human_reply_seconds"], 60);
    assert_eq!(refunds["answer"], "I have sent your refund again.");
    assert_eq!(topics[2]["is_question"], false);

    let handed_off: u64 = topics.iter().map(|topic| topic["handed_off"].as_u64().unwrap()).sum();
    assert_eq!(home.json(&["report", NOVEMBER])[0]["handed_off"], handed_off);
    let opened = home.json(&["search", &format!("topic:{}", refunds["id"].as_str().unwrap())]);
    assert_eq!(sorted(opened.into_iter().map(|thread| thread["id"].clone())), members(refunds));
    assert_eq!(home.json(&["topics", "zeppelin"]), [] as [Value; 0]);
}

#[test]
fn exported_answers_name_no_visitor_and_hold_no_formula() {
    let home = stocked();
    let topics = home.json(&["topics", NOVEMBER, "--answers", "all.csv"]);
    let csv = fs::read_to_string(home.files().join("all.csv")).unwrap();
    assert_eq!(csv.lines().count(), 4, "{csv}");
    assert!(csv.contains("I forgot my password,\"'=I wrote to [email], or ring [phone].\""), "{csv}");

    let detail = home.json(&["topic", topics[0]["id"].as_str().unwrap(), "--answers", "one.jsonl"]);
    assert_eq!(
        detail[0]["answers"],
        json!([{"text": "I have sent your refund again.", "times": 2, "conversation": id(1)}])
    );
    let lines = fs::read_to_string(home.files().join("one.jsonl")).unwrap();
    let second: Value = serde_json::from_str(lines.lines().nth(1).unwrap()).unwrap();
    assert_eq!((&second["question"], &second["topic"]), (&json!("My refund has not arrived"), &topics[0]["label"]));
    home.cli(&["topic", "000000000000"]).assert().code(1);
    home.cli(&["topic", "refunds"]).assert().code(2);
}

#[test]
fn an_earlier_answer_is_addressed_to_the_present_visitor() {
    let similar = stocked().json(&["similar", &id(3)]);
    let answers: Vec<_> = similar.iter().map(|similar| similar["answer"].as_str().unwrap()).collect();
    assert_eq!(
        sorted(answers.into_iter().map(Value::from)),
        ["Cat, I have sent your refund again.", "It went to your old card."]
    );
}

/// The sentences and the score are those of the sentence-transformers README.
#[test]
fn the_model_scores_as_its_reference_implementation_does() {
    let home = home_with_model();
    let weather = thread(1, "11-01", "Ann", &["V The weather is lovely today."]);
    import(&home, &[weather, thread(2, "11-01", "Bob", &["V It's so sunny outside!", "H Enjoy the sunshine."])]);
    let score = home.json(&["similar", &id(1)])[0]["score"].as_f64().unwrap();
    assert!((score - 0.6660).abs() < 0.003, "{score}");
}

#[test]
fn a_question_is_read_once_again_when_its_thread_changes_and_erased_with_it() {
    let home = stocked();
    home.json(&["topics"]);
    // Were it read again, it would get its own vector back.
    let sql = "UPDATE questions SET vector = (SELECT vector FROM questions WHERE question = 'I forgot my password')
               WHERE question LIKE 'when will%'";
    assert_eq!(store(&home).execute(sql, []).unwrap(), 1);
    import(
        &home,
        &[thread(6, "11-07", "Fay", &["V hi", "A Hi!", "V Can I talk to a human?", "H Hello!", "V Where's my refund"])],
    );
    let topics = home.json(&["topics"]);
    assert_eq!(
        Vec::from_iter(topics.iter().map(members)),
        [vec![id(1), id(2), id(6), id(7)], vec![id(3), id(4), id(5)]]
    );

    home.json(&["forget", "Gus", "--yes"]);
    let sql = "SELECT count(*) FROM questions JOIN threads ON key = thread WHERE id = ?";
    let kept = |number| store(&home).query_row(sql, [id(number)], |row| row.get::<_, u32>(0)).unwrap();
    assert_eq!((kept(7), kept(1)), (0, 1));
}
