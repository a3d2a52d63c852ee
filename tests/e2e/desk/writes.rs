//! The writes and the outbox, as the command line shows them.

use sandbox::{Endpoint, Fault, FaultKind, Mode, NewThread, Role, Status};

use super::{one_waiting, replies, stderr};

#[test]
fn each_write_reaches_the_server_and_the_cache() {
    let (home, service, id) = one_waiting();
    for (command, status, mode) in [
        ("hand-back", Status::Open, Mode::Ai),
        ("take-over", Status::Open, Mode::Human),
        ("close", Status::Closed, Mode::Human),
        ("reopen", Status::Open, Mode::Human),
    ] {
        assert_eq!(home.json(&[command, &id])[0]["state"], "sent");
        let (served, cached) = (service.thread(id.parse().unwrap()).unwrap(), &home.json(&["show", &id])[0]);
        assert_eq!([&cached["status"], &cached["response_mode"]], [status.as_str(), mode.as_str()]);
        assert_eq!((served.status, served.mode), (status, mode));
    }
    home.cli(&["reply", &id, "-"]).write_stdin("Dziękuję\nline two\n").assert().success();
    assert_eq!(home.json(&["show", &id])[0]["messages"][1]["content"], "Dziękuję\nline two");

    home.cli(&["delete", &id]).assert().code(2);
    home.json(&["delete", &id, "--yes"]);
    assert!(service.threads().unwrap().is_empty() && home.json(&["search"]).is_empty());
    assert_eq!(home.json(&["search", "is:deleted"]).len(), 1);
}

#[test]
fn a_reply_made_offline_is_kept_held_when_the_visitor_wrote_and_sent_on_a_persons_word() {
    let (home, mut service, id) = one_waiting();
    service.stop();
    assert_eq!(home.json(&["reply", &id, "Refund issued"])[0]["state"], "queued");
    home.cli(&["sync"]).assert().code(3);
    assert_eq!(home.json(&["show", &id])[0]["messages"][0]["content"], "Where is my refund?");

    service.add_message(id.parse().unwrap(), Role::Visitor, "Never mind, it came").unwrap();
    service.resume();
    home.json(&["sync"]);
    let item = &home.json(&["outbox"])[0];
    assert_eq!([&item["state"], &item["conversation"], &item["content"]], ["held", &id, "Refund issued"]);
    home.json(&["outbox", "retry", &item["id"].to_string(), "--text", "Glad to hear it"]);
    assert_eq!(replies(&service, &id), ["Glad to hear it"]);
}

#[test]
fn a_failed_reply_blocks_the_next_until_it_is_discarded() {
    let (home, service, id) = one_waiting();
    service.inject(Fault::new(FaultKind::Refused { message: "No.".into() }).on(Endpoint::Reply).times(1));
    let failed = &home.json(&["reply", &id, "One"])[0];
    assert_eq!([&failed["state"], &failed["reason"]], ["failed", "No."]);
    assert_eq!(home.json(&["reply", &id, "Two"])[0]["state"], "queued");
    home.json(&["outbox", "discard", &failed["id"].to_string()]);
    home.json(&["sync"]);
    assert_eq!(replies(&service, &id), ["Two"]);
}

#[test]
fn what_the_server_would_refuse_is_refused_before_it_is_queued() {
    let (home, _service, id) = one_waiting();
    assert!(stderr(&home.cli(&["reply", &id, " \u{200B}"]).assert().code(2)).contains("empty"));
    assert!(stderr(&home.cli(&["reply", &id, &"x".repeat(10_001)]).assert().code(2)).contains("10,000"));
    assert!(
        stderr(&home.cli(&["reply", "497f6eca-6276-4993-bfeb-53cbbbba6f08", "Hi"]).assert().code(1))
            .contains("no conversation")
    );
    assert!(home.json(&["outbox"]).is_empty());
}

#[test]
fn a_reply_that_was_sent_exits_0_even_if_that_cannot_be_printed() {
    let (home, service, id) = one_waiting();
    let full = std::fs::File::create("/dev/full").unwrap();
    assert!(home.command(&["reply", &id, "On it"]).stdout(full).status().unwrap().success());
    assert_eq!(replies(&service, &id), ["On it"]);
}

#[test]
fn a_thread_newer_than_the_last_sync_can_be_answered() {
    let (home, service, _) = one_waiting();
    let id = service.add_thread(NewThread::waiting("New")).unwrap().to_string();
    assert_eq!(home.json(&["reply", &id, "Hello"])[0]["state"], "sent");
}

#[test]
fn a_visitors_control_characters_do_not_reach_the_terminal() {
    let (home, service, id) = one_waiting();
    service.add_message(id.parse().unwrap(), Role::Visitor, "a\u{1b}]0;title\u{7}\u{9b}2J\rb").unwrap();
    home.json(&["sync"]);
    for command in [&["show", &id][..], &["search"]] {
        let printed = String::from_utf8(home.cli(command).assert().success().get_output().stdout.clone()).unwrap();
        assert!(printed.contains("title") && !printed.contains(|c: char| c.is_control() && c != '\n'), "{printed:?}");
    }
}

#[test]
fn a_write_that_was_not_sent_says_so_and_fails_unless_it_is_a_reply() {
    let (home, mut service, id) = one_waiting();
    let not_sent = |arguments: &[&str], status: i32| {
        let said = stderr(&home.cli(arguments).assert().code(status));
        assert!(said.contains("Not sent"), "{arguments:?}: {said}");
        let item = home.json(&["outbox"]).pop().unwrap()["id"].to_string();
        home.json(&["outbox", "discard", &item]);
    };
    for key in [Some("wrong".into()), None, service.mint_key(&[sandbox::Scope::Read]).ok()] {
        home.set_key(key.as_deref());
        not_sent(&["close", &id], 3);
        not_sent(&["reply", &id, "On it"], 0);
    }
    home.set_key(Some(&service.api_key()));
    service.add_message(id.parse().unwrap(), Role::Human, "I have this one").unwrap();
    home.json(&["sync"]);
    service.add_message(id.parse().unwrap(), Role::Human, "Still on it").unwrap();
    not_sent(&["close", &id], 1);
    service.stop();
    not_sent(&["hand-back", &id], 3);
    assert_eq!(home.json(&["close", &id, "--queue"])[0]["state"], "queued");
}

#[test]
fn a_long_list_of_ids_is_a_bulk_job_and_an_unknown_one_stops_no_other() {
    let (home, service, _) = one_waiting();
    let ids = service.add_threads((0..30).map(|_| NewThread::asking("Hello"))).unwrap();
    home.json(&["sync"]);
    let ids: Vec<_> = ids.iter().map(ToString::to_string).collect();
    let unknown = "497f6eca-6276-4993-bfeb-53cbbbba6f08";
    let arguments = [vec!["--json", "close", unknown], ids.iter().map(String::as_str).collect()].concat();
    let done = home.cli(&arguments).assert().code(1);
    assert!(stderr(&done).contains(&format!("no conversation {unknown}")));
    let printed = String::from_utf8_lossy(&done.get_output().stdout);
    assert_eq!([r#""state":"sent""#, r#""bulk":true"#].map(|field| printed.matches(field).count()), [30, 30]);
    assert_eq!(service.threads().unwrap().iter().filter(|thread| thread.status == Status::Closed).count(), 30);
}
