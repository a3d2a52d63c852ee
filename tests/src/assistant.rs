//! An MCP client on stdio, as plain as an assistant's may be.

use std::{
    io::{BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};

/// Dropping it ends the server.
pub struct Assistant {
    server: Child,
    answers: Lines<BufReader<ChildStdout>>,
    requests: u32,
}

impl Assistant {
    /// Starts a command such as `loopdesk mcp`, and shakes hands with it.
    pub fn start(command: &mut Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut assistant = Self { server, answers, requests: 0 };
        let client = json!({ "name": "e2e", "version": "1" });
        assistant.request(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        );
        assistant.send(json!({ "method": "notifications/initialized" }));
        assistant
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.server.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        self.send(json!({ "id": self.requests, "method": method, "params": params }));
        let mut answers = self.answers.by_ref().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        let mut answer = answers.find(|answer| answer["id"] == self.requests).expect("the server ended");
        assert!(answer["error"].is_null(), "{method} {params}: {answer}");
        answer["result"].take()
    }

    /// Calls a tool, which must succeed, and gives the JSON of its answer.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let result = self.request("tools/call", json!({ "name": tool, "arguments": arguments }));
        assert!(result["isError"] != true, "{tool} {arguments}: {}", result["content"]);
        serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap()
    }

    /// Calls `app_api`. `target` is such as `conversations?query=refund`.
    pub fn call_app(&mut self, app: &str, method: &str, target: &str, body: Option<Value>) -> Value {
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let mut arguments = json!({ "appId": app, "action": method, "path": path, "query": query });
        if let Some(body) = body {
            arguments["body"] = body;
        }
        self.call("app_api", arguments)
    }
}

impl Drop for Assistant {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        _ = self.server.wait();
    }
}
