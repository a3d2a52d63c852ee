//! An assistant's configuration, and the calls that it can make.

use e2e::Assistant;
use serde_json::{Value, json};

use super::{
    desk::{ASKS_FOR_A_FORM, Desk, EMAIL, add_waiting_thread, text},
    is_run,
    pages::MANUAL,
    try_all,
};

#[test]
fn every_configuration_starts_a_server() {
    let mut blocks = MANUAL.blocks_in("json");
    blocks.retain(|block| is_run(block));
    try_all(&blocks, |block| {
        let (desk, configuration) = (Desk::for_example(block), block.parse::<Value>().unwrap());
        let server = &configuration["mcpServers"]["loopdesk"];
        let arguments = server["args"].as_array().expect("it is no configuration").iter().map(text);
        let mut assistant = Assistant::start(desk.command(&text(&server["command"]), &[]).args(arguments));
        assert_eq!(assistant.call_app("inbox", "GET", "handoffs", None)["data"][0]["id"], desk.thread);
    });
}

#[test]
fn every_action_of_the_tool_apps_answers() {
    let desk = Desk::for_example("");
    try_all(&MANUAL.column("apps action"), |action| {
        let mut assistant = Assistant::start(&mut desk.command("loopdesk", &["mcp"]));
        assert!(assistant.call("apps", json!({ "action": action, "appId": "inbox" })).is_object());
    });
}

/// Each method and path under "Operation". A method alone shares the path after it.
fn operations() -> Vec<(&'static str, &'static str)> {
    let mut path = "";
    let split = |span: &'static str| {
        let (method, own) = span.split_once(' ').unwrap_or((span, path));
        path = own;
        (method, path)
    };
    let mut operations: Vec<_> = MANUAL.column("Operation").into_iter().rev().map(split).collect();
    operations.reverse();
    operations
}

fn body_for(operation: &str) -> Option<Value> {
    Some(match operation {
        "reply" | "sendMessage" => json!({ "content": "Thank you" }),
        "setMode" => json!({ "response_mode": "ai" }),
        "setStatus" => json!({ "status": "closed" }),
        "addNote" => json!({ "text": "Promised a voucher" }),
        "changeTags" => json!({ "add": ["billing"] }),
        "sendActionResult" => json!({ "action": "collect_lead", "result": [{ "name": "Jane" }, { "email": EMAIL }] }),
        "createConversation" | "runScenarios" => json!({}),
        _ => return None,
    })
}

/// A test visitor's chat, and the message in it that waits for a result.
fn chat_with_a_form(assistant: &mut Assistant) -> (String, String) {
    let id = text(&assistant.call_app("visitor", "POST", "conversations", Some(json!({})))["id"]);
    let messages = format!("conversations/{id}/messages");
    assistant.call_app("visitor", "POST", &messages, Some(json!({ "content": ASKS_FOR_A_FORM })));
    (id, text(&assistant.call_app("visitor", "GET", &messages, None)["pending_action"]["id"]))
}

#[test]
fn every_operation_of_the_built_in_apps_is_called_and_none_is_left_out() {
    let desk = Desk::for_example("");
    let mut assistant = Assistant::start(&mut desk.command("loopdesk", &["mcp", "--allow-delete"]));
    let mut listed = Vec::new();
    for app in ["inbox", "visitor"] {
        let retrieved = assistant.call("apps", json!({ "action": "retrieve", "appId": app }));
        listed.extend(retrieved["operations"].as_array().unwrap().iter().map(|operation| (app, operation.clone())));
    }
    for (method, shown) in operations() {
        let (path, query) = shown.split_once('?').unwrap_or((shown, ""));
        let path = path.replace('…', "conversations/{id}");
        let is_meant = |it: &Value| it["method"] == method && text(&it["path"]).trim_start_matches('/') == path;
        let place = listed.iter().position(|(_, operation)| is_meant(operation));
        let (app, operation) = listed.remove(place.unwrap_or_else(|| panic!("no app has {method} {shown}")));
        let (id, message) = match app {
            _ if !path.contains("{id}") => Default::default(),
            "visitor" => chat_with_a_form(&mut assistant),
            _ => {
                let id = add_waiting_thread(&desk.service);
                desk.home.json(&["sync"]);
                (id, String::new())
            }
        };
        let target = format!("{path}?{query}").replace("{id}", &id).replace("{message}", &message);
        assistant.call_app(app, method, &target, body_for(&text(&operation["operationId"])));
    }
    assert!(listed.is_empty(), "the manual leaves out {listed:?}");
}
