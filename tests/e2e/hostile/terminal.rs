use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use super::{Desk, WORKSPACES, assert_inert, texts, thread_of};

/// Checks a command's text and its JSON, and gives the text.
#[track_caller]
fn check(desk: &Desk, workspace: &str, arguments: &[&str]) -> String {
    let json = desk.printed(workspace, &[&["--json"], arguments].concat());
    assert_inert(&json, (workspace, "--json", arguments));
    let text = desk.printed(workspace, arguments);
    assert_inert(&text, (workspace, arguments));
    text
}

#[test]
fn no_command_lets_a_visitor_steer_the_terminal() {
    let desk = Desk::new();
    for workspace in WORKSPACES {
        for arguments in [&["search"][..], &["search", "refund"], &["sample"], &["report"]] {
            let text = check(&desk, workspace, arguments);
            assert!(text.to_lowercase().contains("refund") && text.len() < 4_000, "{arguments:?}: {text}");
        }
        check(&desk, workspace, &["export"]);
        check(&desk, workspace, &["quality"]);
        check(&desk, workspace, &["apps", "call", "inbox", "GET", "conversations"]);
        for (id, text) in &desk.threads {
            check(&desk, workspace, &["show", id]);
            check(&desk, workspace, &["notes", id]);
            let thread = desk.home.json(&["--workspace", workspace, "show", id]).remove(0);
            assert!(thread["chat_user"]["name"] == *text && thread["messages"][0]["content"] == *text);
        }
    }
}

#[test]
fn a_reply_that_quotes_a_visitor_is_listed_as_text() {
    let desk = Desk::new();
    let (id, text) = &desk.threads[2];
    let reply = ["--workspace", "Shop", "reply", id, "-", "--queue"];
    desk.home.cli(&reply).write_stdin(format!("You wrote {text}")).assert().success();
    assert!(check(&desk, "Shop", &["outbox"]).contains("You wrote"));
    assert!(check(&desk, "Shop", &["show", id]).contains("You wrote"));
}

#[test]
fn topics_and_similar_threads_are_printed_as_text() {
    let desk = Desk::new();
    desk.home.use_model();
    assert!(check(&desk, "Shop", &["topics", "--answers", "answers.jsonl"]).contains("Handoffs"));
    assert_inert(&std::fs::read_to_string(desk.home.files().join("answers.jsonl")).unwrap(), "answers");
    for topic in desk.home.json(&["--workspace", "Shop", "topics"]) {
        check(&desk, "Shop", &["topic", topic["id"].as_str().unwrap(), "--scenario"]);
    }
    // Those scenarios ask what the visitors asked, and must still be readable.
    check(&desk, "Shop", &["test", "--dry-run"]);

    desk.service.add_thread(thread_of(&desk.threads[2].1)).unwrap();
    check(&desk, "Shop", &["sync"]);
    assert!(check(&desk, "Shop", &["similar", &desk.threads[2].0]).contains("gnp.exe"));
}

#[test]
fn watch_prints_each_handoff_on_one_short_line() {
    let (home, service) = (e2e::Home::new(), e2e::Service::start());
    home.connect("Shop", &service);
    let mut watch = home.command(&["watch"]).stdout(Stdio::piped()).spawn().unwrap();
    let (sender, printed) = std::sync::mpsc::channel();
    let output = BufReader::new(watch.stdout.take().unwrap());
    std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let next = || printed.recv_timeout(e2e::PATIENCE).unwrap_or_default();

    let ready = next();
    let alerts = texts().map(|text| {
        let mut thread = thread_of(&text);
        thread.messages.truncate(1);
        (service.add_thread(thread).unwrap(), next())
    });
    watch.kill().unwrap();
    watch.wait().unwrap();

    assert!(ready.contains("Watching"), "{ready}");
    for (id, line) in alerts {
        assert_inert(&line, "watch");
        assert!(line.contains(&id.to_string()) && line.len() < 1_000, "{line}");
    }
}
