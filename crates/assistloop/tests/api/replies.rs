//! What goes out, and what is made of answers that the reference does not show.

use std::time::Duration;

use assistloop::{ApiErrorKind::*, Call, ListFilter, Mode, Paging, Priority::Urgent, Role, Status};
use serde_json::json;

use crate::server::{AGENT, THREAD, answering, client, thread};

#[tokio::test]
async fn a_request_carries_the_key_asks_for_json_and_keeps_its_filter() {
    let (client, asked) = answering(500, &[], "").await;
    let filter = ListFilter { status: Some(Status::Open), mode: Some(Mode::Human) };
    client.call(&Call::list(&filter, Paging { page: 2, per_page: 100 }), Urgent).await.unwrap_err();
    client.call(&Call::reply(thread(), "\"Hi\"\n"), Urgent).await.unwrap_err();
    let asked = asked.lock().unwrap();
    let [(list, _), (reply, body)] = &asked[..] else { panic!("each call is sent once") };
    assert_eq!(
        list.uri,
        *format!("/v1/agents/{AGENT}/conversations?page=2&per_page=100&status=open&response_mode=human")
    );
    assert_eq!([&list.headers["authorization"], &list.headers["accept"]], ["Bearer secret-key", "application/json"]);
    assert_eq!(reply.uri, *format!("/v1/agents/{AGENT}/conversations/{THREAD}/human-messages"));
    assert_eq!(body, r#"{"content":"\"Hi\"\n"}"#);
}

#[tokio::test]
async fn the_code_counts_before_the_status_and_only_doubtful_failures_may_have_arrived() {
    let coded = |code: &str| {
        json!({"error": {"code": code, "message": "No.", "details": [{"conversation_id": THREAD}]}}).to_string()
    };
    let plain = || json!({"message": "No."}).to_string();
    for (status, body, kind, may_have_arrived) in [
        (503, coded("agent_unavailable"), AgentUnavailable, false),
        (422, coded("subscription_limit_exceeded"), CreditsSpent, false),
        (409, coded("conversation_conflict"), Conflict(Some(thread())), false),
        (418, coded("brand_new"), Refused(Some("brand_new".into())), false),
        (404, plain(), Refused(None), false),
        (429, plain(), RateLimited { retry_after: Some(Duration::ZERO) }, false),
        (500, coded("brand_new"), Outage, true),
        (401, "<html>Sign in to the Wi-Fi</html>".into(), Outage, true),
        (200, "<html>Welcome</html>".into(), Outage, true),
        (302, String::new(), Outage, true),
    ] {
        let (client, asked) = answering(status, &[("retry-after", "0"), ("location", "/login")], &body).await;
        let error = client.call(&Call::delete(thread()), Urgent).await.unwrap_err();
        assert_eq!((&error.kind, error.may_have_arrived()), (&kind, may_have_arrived), "{status} {body}");
        assert_eq!(asked.lock().unwrap().len(), 1, "nothing is repeated or followed");
    }
}

#[tokio::test]
async fn odd_rows_are_kept_and_an_unreadable_one_keeps_its_place() {
    let odd =
        json!({"id": THREAD, "role": "system", "content": null, "created_at": "2026-09-05T10:15:30Z", "mood": "fine"});
    let page =
        json!({"data": [{"id": 7}, odd], "meta": {"current_page": 1, "per_page": 100, "total": 2, "last_page": 1}});
    let (client, _) = answering(200, &[], &page.to_string()).await;
    let page = client.call(&Call::messages(thread(), Paging::FIRST), Urgent).await.unwrap();
    let [None, Some(message)] = &page.rows[..] else { panic!("{page:?}") };
    assert_eq!(
        (&message.role, &message.content, &message.extra["mood"]),
        (&Role::from("system"), &None, &json!("fine"))
    );
}

#[tokio::test]
async fn a_closed_port_is_unreachable_and_a_silent_one_is_no_answer() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = client(listener.local_addr().unwrap().port());
    let call = Call::get(thread());
    let fall_silent = async {
        let connection = listener.accept().await.unwrap().0;
        connection.readable().await.unwrap();
        tokio::time::pause();
        connection
    };
    let (silent, _connection) = tokio::join!(client.call(&call, Urgent), fall_silent);
    assert_eq!(silent.unwrap_err().kind, NoAnswer);

    tokio::time::resume();
    drop(listener);
    assert_eq!(client.call(&call, Urgent).await.unwrap_err().kind, Unreachable);
    let usage = client.ledger().usage(assistloop::Budget::Read, client.clock().now());
    assert_eq!(usage.used, 1, "only the request that left is counted");
}
