//! Real processes killed with SIGKILL while they send.

use std::time::Duration;

use e2e::{Home, Service, wait_until};
use sandbox::{Endpoint, Fault, FaultKind, NewThread};

use super::{is_event, one_waiting, replies};

#[test]
fn a_kill_after_the_server_stored_the_reply_is_settled_without_sending_again() {
    let (home, service, id) = one_waiting();
    service.inject(Fault::new(FaultKind::Hang).on(Endpoint::Reply).after_write().times(1));
    let sending = home.spawn(&["reply", &id, "Refund issued"]);
    wait_until("the reply to arrive", || !replies(&service, &id).is_empty());
    drop(sending);
    assert_eq!(home.json(&["outbox"])[0]["state"], "sending");

    home.json(&["sync"]);
    assert!(home.json(&["outbox"]).is_empty());
    assert_eq!((service.requests_to(Endpoint::Reply), replies(&service, &id)), (1, vec!["Refund issued".into()]));
}

#[test]
fn a_kill_before_the_server_stored_it_leaves_the_reply_for_a_person() {
    let (home, service, id) = one_waiting();
    service.inject(Fault::new(FaultKind::Hang).on(Endpoint::Reply).times(1));
    let sending = home.spawn(&["reply", &id, "Refund issued"]);
    wait_until("the request to arrive", || service.requests_to(Endpoint::Reply) == 1);
    drop(sending);
    home.json(&["sync"]);
    let [item] = &home.json(&["outbox"])[..] else { panic!("one item") };
    assert_eq!([&item["state"], &item["content"]], ["unconfirmed", "Refund issued"]);
    assert!(replies(&service, &id).is_empty());

    assert_eq!(home.json(&["outbox", "retry", &item["id"].to_string()])[0]["state"], "sent");
    assert_eq!(replies(&service, &id), ["Refund issued"]);
}

#[test]
fn kills_at_random_moments_double_lose_and_reorder_nothing() {
    let (home, service) = (Home::new(), Service::start());
    let ids = service.add_threads((0..3).map(|_| NewThread::waiting("Help"))).unwrap();
    let ids: Vec<_> = ids.iter().map(ToString::to_string).collect();
    home.connect("Shop", &service);
    home.json(&["sync"]);
    let texts: Vec<_> = (0..12).map(|n| format!("Reply {}", n / 2)).collect();
    for (text, id) in texts.iter().flat_map(|text| ids.iter().map(move |id| (text, id))) {
        home.json(&["reply", id, text, "--queue"]);
    }
    service.inject(Fault::new(FaultKind::Latency { ms: 30 }).on(Endpoint::Reply).after_write());
    service.inject(Fault::new(FaultKind::Cut).on(Endpoint::Reply).rate(0.1));

    let mut rng = fastrand::Rng::with_seed(3);
    let mut kills = 0;
    while !home.json(&["outbox"]).is_empty() {
        let before = service.requests_to(Endpoint::Reply);
        let sync = home.spawn(&["sync"]);
        let deadline = std::time::Instant::now() + Duration::from_secs(1);
        wait_until("a send, or none to be due", || {
            service.requests_to(Endpoint::Reply) > before || std::time::Instant::now() > deadline
        });
        std::thread::sleep(Duration::from_millis(rng.u64(..50)));
        drop(sync);
        kills += 1;
        // As a person would, a little later.
        for item in home.json(&["outbox"]).iter().filter(|item| item["state"] == "unconfirmed") {
            let retry = home.spawn(&["outbox", "retry", &item["id"].to_string()]);
            wait_until("the retry to be taken up", || !home.json(&["outbox"]).contains(item));
            drop(retry);
        }
        assert!(kills < 200, "the queue does not drain: {:?}", home.json(&["outbox"]));
    }
    assert!(kills > 1);
    for id in &ids {
        assert_eq!(replies(&service, id), texts);
    }
}

#[test]
fn a_handoff_is_not_announced_again_after_a_kill() {
    let (home, service, _) = one_waiting();
    let watch = home.spawn(&["watch"]);
    watch.wait_for(is_event("summary"));
    let first = service.add_thread(NewThread::waiting("A person, please")).unwrap();
    assert_eq!(watch.wait_for(is_event("handoff"))["conversation"], first.to_string());
    drop(watch);

    let watch = home.spawn(&["watch"]);
    assert_eq!(watch.wait_for(|_| true)["event"], "ready");
    let second = service.add_thread(NewThread::waiting("Me too")).unwrap();
    let next = watch.wait_for(|_| true);
    assert_eq!([&next["event"], &next["conversation"]], ["handoff", &second.to_string()]);
}
