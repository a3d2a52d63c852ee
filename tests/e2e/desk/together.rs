//! Several processes on one workspace.

use e2e::{Home, Service, wait_until};
use sandbox::{Endpoint, NewThread, Options, Settings};

use super::{is_event, one_waiting, replies};

#[test]
fn commands_beside_a_watch_go_through_it_and_a_second_watch_takes_over() {
    let (home, service, id) = one_waiting();
    let first = home.spawn(&["watch"]);
    first.wait_for(is_event("ready"));
    let second = home.spawn(&["watch"]);
    second.wait_for(is_event("ready"));
    assert_eq!(home.json(&["reply", &id, "On it"])[0]["state"], "sent");
    assert_eq!(home.json(&["sync"])[0]["conversations"], 1);

    let handoff = service.add_thread(NewThread::waiting("Help")).unwrap().to_string();
    for watch in [&first, &second] {
        assert_eq!(watch.wait_for(is_event("handoff"))["conversation"], handoff);
    }
    drop(first);
    home.json(&["reply", &id, "Done", "--queue"]);
    wait_until("the second watch to send", || replies(&service, &id).len() == 2);
    assert_eq!(
        (replies(&service, &id), service.requests_to(Endpoint::Reply)),
        (vec!["On it".into(), "Done".into()], 2)
    );
}

#[test]
fn replies_from_many_processes_at_once_each_arrive_once() {
    let (home, service, id) = one_waiting();
    let mut texts: Vec<_> = (0..8).map(|n| format!("Reply {n}")).collect();
    std::thread::scope(|scope| {
        for text in &texts {
            scope.spawn(|| assert_eq!(home.json(&["reply", &id, text])[0]["state"], "sent"));
        }
    });
    let mut sent = replies(&service, &id);
    sent.sort();
    texts.sort();
    assert_eq!(sent, texts);
}

#[test]
fn a_new_process_knows_what_an_earlier_one_spent() {
    let settings = Settings { write_limit: 3, ..Settings::default() };
    let (home, service) = (Home::new(), Service::with(Options { settings, ..Options::default() }));
    let id = service.add_thread(NewThread::waiting("Help")).unwrap().to_string();
    home.connect("Shop", &service);
    for _ in 0..3 {
        assert_eq!(home.json(&["take-over", &id])[0]["state"], "sent");
    }
    home.json(&["take-over", &id, "--queue"]);
    let watch = home.spawn(&["watch"]);
    watch.wait_for(is_event("summary"));
    assert_eq!((service.requests_to(Endpoint::Update), service.answered_with(429)), (3, 0));
}

#[test]
fn a_watch_on_a_revoked_key_leaves_the_sending_to_a_command_with_a_good_one() {
    let (home, service, id) = one_waiting();
    let watch = home.spawn(&["watch"]);
    watch.wait_for(is_event("ready"));
    service.revoke_key(&service.api_key()).unwrap();
    assert_eq!(watch.wait_for(is_event("behind"))["cause"], "key");
    home.set_key(Some(&service.mint_key(&sandbox::Scope::ALL).unwrap()));
    home.json(&["sync"]);
    assert_eq!(home.json(&["reply", &id, "On it"])[0]["state"], "sent");
}

#[test]
fn watch_says_when_it_falls_behind_and_when_it_has_caught_up() {
    let (home, mut service, _) = one_waiting();
    let watch = home.spawn(&["watch"]);
    watch.wait_for(is_event("ready"));
    service.stop();
    assert_eq!(watch.wait_for(is_event("behind"))["cause"], "unavailable");
    service.resume();
    watch.wait_for(is_event("caught_up"));
}
