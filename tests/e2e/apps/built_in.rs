//! The Inbox and Visitor apps, called through MCP.

use jiff::ToSpan;
use sandbox::{Mode, NewThread, Role, Status};
use serde_json::{Value, json};

use super::{call, shop};

fn column<'a>(rows: &'a Value, name: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[name].as_str().unwrap()).collect()
}

#[test]
fn handoffs_that_have_waited_over_ten_minutes_take_one_call_and_are_read_offline() {
    let (home, mut service) = shop();
    for minutes in [12, 3, 40] {
        let created_at = Some(service.now() - minutes.minutes());
        service.add_thread(NewThread { created_at, ..NewThread::waiting(&format!("{minutes} minutes")) }).unwrap();
    }
    service.add_thread(NewThread::asking("With the AI")).unwrap();
    assert_eq!(call(&home, "Inbox", "GET handoffs", None)["freshness"]["synced_at"], Value::Null);
    home.json(&["sync"]);
    service.stop();

    let answer = call(&home, "Inbox", "GET handoffs?min_minutes=10", None);

    assert_eq!(column(&answer["data"], "preview"), ["40 minutes", "12 minutes"]);
    assert!(answer["data"][0]["waited_minutes"].as_u64().unwrap() >= 40 && answer["next"].is_null());
    assert!(answer["freshness"]["age_seconds"].is_u64(), "{answer}");
    assert_eq!(call(&home, "Inbox", "GET reports/volume", None)["handed_off"], 3);
}

#[test]
fn long_lists_and_long_threads_come_in_pages_that_miss_nothing() {
    let (home, service) = shop();
    service.add_threads((0..24).map(|_| NewThread::asking("A refund please"))).unwrap();
    let long =
        (0..12).fold(NewThread::default(), |thread, number| thread.with(Role::Visitor, &format!("{number:<9000}.")));
    let id = service.add_thread(long).unwrap();
    home.json(&["sync"]);

    let first = call(&home, "Inbox", "GET conversations?query=refund", None);
    let second = call(
        &home,
        "Inbox",
        &format!("GET conversations?query=refund&after={}", first["next"].as_str().unwrap()),
        None,
    );
    assert_eq!(
        (column(&first["data"], "id").len(), column(&second["data"], "id").len(), &second["next"]),
        (20, 4, &Value::Null)
    );

    let (mut positions, mut query) = (Vec::new(), Some(String::new()));
    while let Some(before) = query {
        let page = call(&home, "Inbox", &format!("GET conversations/{id}?{before}"), None);
        assert!(page.to_string().len() < 40_000);
        positions.splice(
            ..0,
            page["messages"].as_array().unwrap().iter().map(|message| message["position"].as_u64().unwrap()),
        );
        query = page["earlier"].as_u64().map(|earlier| format!("before={earlier}"));
    }
    assert_eq!(positions, (0..12).collect::<Vec<_>>());
}

#[test]
fn writes_reach_the_server_through_the_outbox_and_are_listed() {
    let (home, mut service) = shop();
    let id = service.add_thread(NewThread::asking("Where is my refund?")).unwrap();
    home.json(&["sync"]);
    let write =
        |method: &str, part: &str, body| call(&home, "Inbox", &format!("{method} conversations/{id}{part}"), body);

    write("PUT", "/mode", Some(json!({ "response_mode": "human" })));
    assert_eq!(write("POST", "/replies", Some(json!({ "content": "On its way" })))["state"], "sent");
    write("POST", "/notes", Some(json!({ "text": "Refunded in full" })));
    write("PATCH", "/tags", Some(json!({ "add": ["billing"] })));
    assert_eq!(write("GET", "", None)["tags"], json!(["billing"]));
    assert_eq!(column(&write("GET", "/notes", None)["data"], "text"), ["Refunded in full"]);

    service.stop();
    assert_eq!(write("POST", "/replies", Some(json!({ "content": "Anything else?" })))["state"], "queued");
    service.resume();
    write("PUT", "/status", Some(json!({ "status": "closed" })));
    home.json(&["sync"]);
    let said: Vec<_> = service.transcript(id).unwrap().into_iter().map(|message| message.content).collect();
    assert_eq!(said, ["Where is my refund?", "On its way", "Anything else?"]);
    let thread = service.thread(id).unwrap();
    assert_eq!((thread.mode, thread.status), (Mode::Human, Status::Closed));

    home.cli(&["apps", "call", "Inbox", "DELETE", &format!("conversations/{id}")]).assert().code(2);
    assert_eq!(service.threads().unwrap().len(), 1);
    write("DELETE", "", None);
    assert!(service.threads().unwrap().is_empty());
    let activity = json!(home.json(&["apps", "activity"]));
    assert_eq!(column(&activity, "method"), ["DELETE", "PUT", "POST", "PATCH", "POST", "POST", "PUT"]);
}

#[test]
fn the_visitor_app_leaves_a_lead_but_cannot_write_as_a_real_customer() {
    let (home, service) = shop();
    let chat = format!(
        "conversations/{}/messages",
        call(&home, "Visitor", "POST conversations", None)["id"].as_str().unwrap()
    );
    call(&home, "Visitor", &format!("POST {chat}"), Some(json!({ "content": "I'd like a demo" })));
    let asked = call(&home, "Visitor", &format!("GET {chat}"), None);
    let action = format!("{chat}/{}/action-result", asked["pending_action"]["id"].as_str().unwrap());
    let empty = r#"{"action":"collect_lead","result":[{"name":" "},{"email":""}]}"#;
    home.cli(&["apps", "call", "Visitor", "POST", &action, "--body", empty]).assert().code(1);
    assert_eq!(service.requests_to(sandbox::Endpoint::ActionResult), 0);
    let lead = json!({ "action": "collect_lead", "result": [{ "name": "Jane Doe" }, { "email": "jane@example.com" }] });
    call(&home, "Visitor", &format!("POST {action}"), Some(lead));

    let after = call(&home, "Visitor", &format!("GET {chat}?seen={}", asked["message_count"]), None);
    assert!(after["pending_action"].is_null());
    assert!(column(&after["messages"], "content").concat().to_lowercase().contains("thank"), "{after}");

    let theirs =
        service.add_thread(NewThread { origin: sandbox::Origin::PublicApi, ..NewThread::asking("Hello") }).unwrap();
    let path = format!("conversations/{theirs}/messages");
    home.cli(&["apps", "call", "Visitor", "POST", &path, "--body", r#"{"content":"Cancel my order"}"#])
        .assert()
        .code(1);
    assert_eq!(service.transcript(theirs).unwrap().len(), 1);
}

#[test]
fn the_visitor_app_runs_the_saved_scenarios_and_no_other_file() {
    let (home, service) = shop();
    let folder = home.path().join("scenarios");
    std::fs::create_dir_all(&folder).unwrap();
    for word in ["pong", "zeppelin"] {
        let text = format!(
            "name: Says {word}\nsettle: 100ms\nsteps:\n  - say: ping\n  - expect: {{ contains: {word}, within: 5s }}\n"
        );
        std::fs::write(folder.join(format!("{word}.yaml")), text).unwrap();
    }

    assert_eq!(column(&call(&home, "Visitor", "GET scenarios", None)["data"], "name"), ["Says pong", "Says zeppelin"]);
    assert_eq!(call(&home, "Visitor", "GET runs/plan?name=pong", None)["messages"], 1);
    home.cli(&["apps", "call", "Visitor", "POST", "runs", "--body", &json!({ "paths": [folder] }).to_string()])
        .assert()
        .code(1);
    assert!(service.threads().unwrap().is_empty());

    let run = call(&home, "Visitor", "POST runs", None);
    assert_eq!((&run["passed"], column(&run["data"], "outcome")), (&json!(false), vec!["failed", "passed"]));

    let passes = || call(&home, "Visitor", "GET scenarios", None)["data"][0]["last_results"]["passed"].take();
    assert_eq!(passes(), 1);
    std::fs::write(folder.join("pong.yaml"), "steps: [say: ping, expect: {contains: pang}]").unwrap();
    assert_eq!(passes(), 0);
}
