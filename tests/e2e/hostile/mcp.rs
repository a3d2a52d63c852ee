use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use serde_json::{Value, json};

use super::Desk;

/// An assistant's context is small, and no visitor may fill it through a list or a report.
const MOST_BYTES: usize = 32_000;

#[test]
fn an_assistant_gets_a_visitors_text_as_data_and_in_bounded_lists() {
    let desk = Desk::new();
    let mut server = desk.home.command(&["--workspace", "Archive", "mcp"]);
    let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut ask = |method: &str, params: Value| {
        writeln!(input, "{}", json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })).unwrap();
        if method == "initialize" {
            writeln!(input, "{}", json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })).unwrap();
        }
        serde_json::from_str::<Value>(&output.next().unwrap().unwrap()).unwrap()["result"].take()
    };
    let client = json!({ "name": "test", "version": "1" });
    ask("initialize", json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }));
    let mut get = |path: &str, query: &str| {
        let call = json!({ "action": "GET", "appId": "inbox", "path": path, "query": query });
        let result = ask("tools/call", json!({ "name": "app_api", "arguments": call }));
        assert!(result["isError"] != true, "{result}");
        serde_json::from_str::<Value>(result["content"][0]["text"].as_str().unwrap()).unwrap()
    };

    for (id, text) in &desk.threads {
        assert!(get(&format!("conversations/{id}"), "limit=1")["messages"][0]["content"] == *text);
        assert!(get(&format!("conversations/{id}/notes"), "")["data"][0]["text"] == *text);
    }
    for (path, query) in [("conversations", "query=refund"), ("handoffs", ""), ("reports/volume", "")] {
        let answer = get(path, query).to_string();
        assert!(answer.contains("pwn-ed") && answer.len() < MOST_BYTES, "{path}: {} bytes", answer.len());
    }
    drop(input);
    assert!(server.wait().unwrap().success());
}
