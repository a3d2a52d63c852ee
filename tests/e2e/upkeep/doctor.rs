use e2e::Home;
use sandbox::{ActionShape, ListOrder, NewThread, Scope, Status};
use serde_json::Value;

use super::shop;

/// The checks that are not well, as "Check: health: detail".
fn complaints(home: &Home, status: i32) -> Vec<String> {
    let output = home.cli(&["doctor", "--json"]).assert().code(status).get_output().stdout.clone();
    let lines = serde_json::Deserializer::from_slice(&output).into_iter::<Value>().map(Result::unwrap);
    let spell =
        |line: Value| ["check", "health", "detail"].map(|field| line[field].as_str().unwrap().to_owned()).join(": ");
    lines.filter(|line| line["health"] != "ok").map(spell).collect()
}

#[test]
fn each_trouble_is_named_and_no_conversation_changes() {
    let (home, mut service, _) = shop();
    let before = service.threads().unwrap();
    let only = |status, start: &str| {
        let found = complaints(&home, status);
        assert!(found.len() == 1 && found[0].starts_with(start), "{found:?}");
    };
    assert_eq!(complaints(&home, 0), [""; 0]);

    home.set_key(Some(&service.mint_key(&[Scope::Read, Scope::Create]).unwrap()));
    only(0, "Scopes: warning: The key lacks conversation:edit (to reply or close), conversation:delete");
    home.set_key(Some("wrong"));
    only(3, "Key: failed");
    home.set_key(None);
    only(3, "Key: failed");
    home.set_key(Some(&service.api_key()));
    service.change_settings(|settings| settings.clock_skew_seconds = 630).unwrap();
    only(0, "Clock: warning: This computer's clock is 10 min");
    service.change_settings(|settings| (settings.clock_skew_seconds, settings.agent_disabled) = (0, true)).unwrap();
    only(3, "Agent: failed");
    service.stop();
    only(3, "Server: failed");
    assert_eq!(service.threads().unwrap(), before);
}

#[test]
fn the_probe_reads_every_switch_both_ways_and_leaves_no_thread() {
    for on in [true, false] {
        let (home, service, _) = shop();
        // An old thread that changed last tells the two orders apart.
        let (long_ago, soon) = ("2020-01-01T00:00:00Z".parse().ok(), "2100-01-01T00:00:00Z".parse().ok());
        service.add_thread(NewThread { created_at: long_ago, updated_at: soon, ..NewThread::asking("Old") }).unwrap();
        let switch = |settings: &mut sandbox::Settings| {
            (settings.updated_at_moves, settings.rate_headers, settings.action_clears) = (on, on, on);
            (settings.closed_accepts_replies, settings.unknown_fields) = (on, !on);
            settings.list_order = if on { ListOrder::CreatedAt } else { ListOrder::UpdatedAt };
            settings.action_shape = if on { ActionShape::JsonText } else { ActionShape::Hidden };
        };
        service.change_settings(switch).unwrap();

        let lines = home.json(&["doctor", "--probe", "--submit-action"]);
        let findings: Vec<_> =
            lines.iter().filter_map(|line| Some((line["point"].as_str()?, &line["holds"]))).collect();
        assert_eq!(findings.len(), 11);
        let unswitched = ["links_drop_query", "whole_seconds", "content_trimmed", "limit_counts_code_points"];
        for (point, holds) in findings {
            assert_eq!(*holds, on || unswitched.contains(&point), "{point}");
        }
        assert_eq!(service.threads().unwrap().len(), 2);
    }
}

#[test]
fn a_probe_submits_no_lead_unasked_and_closes_a_thread_that_it_cannot_delete() {
    let (home, service, _) = shop();
    home.set_key(Some(&service.mint_key(&[Scope::Read, Scope::Create, Scope::Edit]).unwrap()));
    service.inject("500,on=get".parse().unwrap());
    home.cli(&["doctor", "--probe"]).assert().code(3);
    let probe = service.threads().unwrap().remove(0);
    assert!(probe.visitor.id.starts_with("loopdesk-test-") && probe.status == Status::Closed);
    assert_eq!(service.requests_to(sandbox::Endpoint::ActionResult), 0);
}
