//! Markup, formulas, control characters and very long text in every visitor field, followed to wherever they are shown.

mod exports;
mod mcp;
mod qa;
mod terminal;
mod window;

use e2e::{Home, Service};
use sandbox::{Action, NewMessage, NewThread, Origin, Role, Visitor};
use serde_json::{Value, json};

const MARKUP: &str = "Refund </title></style>]]><pwn-ed title='\"'><img src=x onerror=pwned=1><script>pwned=1</script> \
                      ![a](pwned.png) [b](javascript:pwned=1) &lt; {{name}} $(touch pwned) `touch pwned`";
const FORMULA: &str = "=1+1;@SUM(A1)\t+2\n-3+4\r=5,\"=6\" refund";
const CONTROLS: &str = "\0=7 refund \u{1B}[2J\u{1B}]0;title\u{7}\u{8}\u{7F}\u{85}\u{9B}31m\u{202E}gnp.exe\u{2066}\u{FFFF}\
                        \rFORGED\nFORGED\u{2028}FORGED";

/// The last is longer than a spreadsheet's cell, and has nowhere to wrap.
fn texts() -> [String; 4] {
    [MARKUP.into(), FORMULA.into(), CONTROLS.into(), format!("Refund {}", "W".repeat(40_000))]
}

/// A waiting thread with `text` in every field that the sandbox serves.
fn thread_of(text: &str) -> NewThread {
    let visitor = Visitor { id: text.into(), name: Some(text.into()), email: Some(text.into()), ..Visitor::default() };
    let mut thread = NewThread { visitor, origin: Origin::Other(text.into()), ..NewThread::waiting(text) };
    let action = Action { slug: text.into(), fields: vec![text.into()], ..Action::default() };
    thread.messages.push(NewMessage { action: Some(action), ..NewMessage::new(Role::Assistant, text) });
    thread.with(Role::Other(text.into()), text).with(Role::Human, text).with(Role::Visitor, text)
}

struct Desk {
    home: Home,
    service: Service,
    /// Each thread's id, and the text in its fields.
    threads: Vec<(String, String)>,
}

/// "Shop" is synced. "Archive" has the same threads, and the text also in the fields that only a file can fill.
const WORKSPACES: [&str; 2] = ["Shop", "Archive"];

impl Desk {
    fn new() -> Self {
        let (home, service) = (Home::new(), Service::start());
        let threads = texts().map(|text| (service.add_thread(thread_of(&text)).unwrap().to_string(), text)).to_vec();
        home.connect("Shop", &service);
        home.json(&["sync"]);
        for (id, _) in &threads {
            home.json(&["score", id, "missed", "met", "met", "met", "met"]);
        }
        let lines: String = home.json(&["export"]).into_iter().map(|line| format!("{}\n", filled(line))).collect();
        std::fs::write(home.files().join("archive.jsonl"), lines).unwrap();
        home.json(&["import", "archive.jsonl", "--workspace", "Archive"]);
        Self { home, service, threads }
    }

    /// All that a command writes on stdout and stderr. It must succeed.
    #[track_caller]
    fn printed(&self, workspace: &str, arguments: &[&str]) -> String {
        let done = self.home.cli(&[&["--workspace", workspace], arguments].concat()).assert().success();
        String::from_utf8([&done.get_output().stdout[..], &done.get_output().stderr].concat()).unwrap()
    }
}

fn filled(mut line: Value) -> Value {
    let text = line["chat_user"]["name"].as_str().unwrap().to_owned();
    let metadata = json!({ &text: text });
    line["session_id"] = json!(text);
    line["metadata"] = metadata.clone();
    line["chat_user"]["metadata"] = metadata.clone();
    line["messages"][1]["metadata"] = metadata.clone();
    line["messages"][1]["action"]["result"] = json!([metadata]);
    line["local"]["notes"] = json!([{
        "id": line["id"], "text": text, "author": text, "criterion": text,
        "message": line["messages"][0]["id"], "created_at": line["created_at"],
    }]);
    line
}

fn turns_text_around(c: char) -> bool {
    matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Nothing in `output` can steer a terminal, or pass for a line of Loopdesk's own.
#[track_caller]
fn assert_inert(output: &str, what: impl std::fmt::Debug) {
    let steering = output.chars().find(|&c| c.is_control() && !matches!(c, '\n' | '\t') || turns_text_around(c));
    assert_eq!(steering, None, "{what:?}");
    assert!(!output.contains("\nFORGED"), "a forged line in {what:?}");
}

/// `page` shows the markup as text, and has no element of it.
#[track_caller]
fn assert_escaped(page: &str, what: impl std::fmt::Debug) {
    assert!(page.contains("&lt;pwn-ed"), "the markup is missing from {what:?}");
    for element in ["<pwn-ed", "<img", "<script"] {
        assert!(!page.contains(element), "{element} in {what:?}");
    }
    let control = page.chars().find(|c| c.is_control() && !matches!(c, '\t' | '\n' | '\r'));
    assert_eq!(control, None, "{what:?}");
}
