use std::{fs, process::Command};

use e2e::{Home, Service, Window};
use serde_json::{Value, json};

use super::{CONTROLS, FORMULA, MARKUP, assert_escaped, assert_inert, window::assert_unharmed};

/// As much of each kind as one message can hold.
fn message() -> String {
    format!("demo {MARKUP}{FORMULA}{CONTROLS} {}", "W".repeat(9_000))
}

#[test]
fn a_failed_run_quotes_hostile_text_as_text_in_the_terminal_and_in_both_reports() {
    let home = Home::new();
    let quoted: String = message().replace("{{", "\\{{").chars().map(|c| format!("\\u{:04x}", u32::from(c))).collect();
    let scenario = format!(
        "name: &text \"{quoted}\"\nsteps:\n  - say: *text\n  - submit: {{ name: *text, email: a@example.com }}\n  \
         - expect: {{ contains: thank }}\n  - operator: *text\n  - expect: {{ not_contains: pwned }}\n"
    );
    fs::write(home.files().join("hostile.yaml"), scenario).unwrap();
    for format in [&["--json"][..], &[]] {
        let test = ["test", "hostile.yaml", "--sandbox", "--junit", "junit.xml", "--html", "report.html"];
        let output = home.cli(&[format, &test].concat()).assert().code(1).get_output().clone();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(printed.contains("pwn-ed"), "{printed}");
        assert_inert(&printed, format);
    }
    let [page, junit] = ["report.html", "junit.xml"].map(|file| fs::read_to_string(home.files().join(file)).unwrap());
    assert_escaped(&page, "the page");
    assert_escaped(&junit, "JUnit");
    assert!(!junit.contains('\u{FFFF}'), "XML forbids it");
}

#[tokio::test]
async fn the_preview_shows_hostile_text_as_text_and_its_curl_commands_run_none_of_it() {
    let (home, service) = (Home::new(), Service::start());
    home.connect("Shop", &service);
    let window = Window::open(&home).await;
    let started = window.call("StartChat", json!({ "visitor": { "id": format!("a{CONTROLS}{MARKUP}") } })).await;
    let id = &started["chat"]["conversation"]["id"];
    window.call("SendVisitorMessage", json!({ "id": id, "content": message() })).await;
    let chat = window.call("PollChat", json!({ "id": id, "wait_seconds": 60 })).await;
    let asking = &chat["messages"].as_array().unwrap().last().unwrap()["id"];
    let result = json!([{ "name": message() }, { "email": "a@example.com" }]);
    window
        .call("AnswerAction", json!({ "id": id, "message": asking, "action": "collect_lead", "result": result }))
        .await;

    let requests = window.call("ListChatRequests", json!({ "id": id })).await;
    let posts: Vec<_> = requests.as_array().unwrap().iter().filter(|request| request["method"] == "POST").collect();
    assert_eq!(posts.len(), 3);
    for request in posts {
        let curl = request["curl"].as_str().unwrap();
        assert_inert(curl, &request["call"]);
        // This `curl` prints its last argument, which is the body.
        let script = format!("curl() {{ for last; do :; done; printf %s \"$last\"; }}\n{curl}");
        let sent = Command::new("sh").args(["-c", &script]).current_dir(home.files()).output().unwrap().stdout;
        let body: Value = serde_json::from_str(request["body"].as_str().unwrap()).unwrap();
        assert!(serde_json::from_slice::<Value>(&sent).unwrap() == body, "{}", request["call"]);
    }
    assert!(!home.files().join("pwned").exists());

    window.call("QueueWrite", json!({ "id": id, "kind": "take_over" })).await;
    window.click(".thread-row").await;
    window.click_button("Visitor preview").await;
    window.wait_for_text(".widget", "<pwn-ed").await;
    assert_unharmed(&window, "the preview").await;
}
