use jsonwebtoken::{EncodingKey, Header};
use sandbox::{Mode, NewThread, Origin, Role, Scope, Status};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::{Site, lead, pass};

#[tokio::test(start_paused = true)]
async fn a_new_thread_is_spelled_as_in_the_reference_and_greets() {
    let site = Site::new();
    let created = site.call("POST", "", json!({ "chat_user_id": "user-123" })).await;
    let expected = json!({
        "id": created.id(),
        "session_id": site.thread(created.id()).unwrap().session_id,
        "origin": "public_api",
        "status": "open",
        "response_mode": "ai",
        "chat_user": { "id": "user-123", "name": null, "email": null, "identity_verified": false },
        "created_at": "2026-09-05T10:15:30.000000Z",
        "updated_at": "2026-09-05T10:15:30.000000Z",
    });
    assert_eq!((created.status, &created.json["data"]), (201, &expected));
    assert_eq!(site.get(&format!("/{}", created.id())).await.json["data"], expected);
    assert!(created.json["meta"]["request_id"].is_string());
    assert_eq!(site.texts(created.id()), ["Hello! How can I help you today?"]);
}

#[tokio::test(start_paused = true)]
async fn only_an_open_public_api_thread_of_the_same_visitor_conflicts() {
    let site = Site::new();
    let mut widget = NewThread::asking("Hi");
    widget.visitor.id = "ann".into();
    site.add_thread(widget).unwrap();
    let create = || site.call("POST", "", json!({ "chat_user_id": "ann" }));
    let first = create().await.id();
    let second = create().await;
    assert_eq!(second.refusal(), (409, "conversation_conflict"));
    assert_eq!(second.json["error"]["details"][0]["conversation_id"], json!(first));
    site.set_status(first, Status::Closed).unwrap();
    site.delete(create().await.id()).unwrap();
    assert_eq!(create().await.status, 201);
    assert_ne!(site.start_chat().await, site.start_chat().await);
}

#[tokio::test(start_paused = true)]
async fn lists_filter_page_and_drop_the_query_from_their_links() {
    let site = Site::new();
    let thread = |n: i32| if n % 2 == 0 { NewThread::waiting("Help") } else { NewThread::asking("Hi") };
    let mut ids = site.add_threads((0..60).map(thread)).unwrap();
    site.set_status(ids[0], Status::Closed).unwrap();
    ids.reverse();
    assert_eq!(site.get("").await.ids(), ids[..25]);

    let page = site.get("?status=open&response_mode=human&per_page=20&page=2").await;
    assert_eq!(page.ids(), ids.iter().copied().skip(41).step_by(2).take(9).collect::<Vec<_>>());
    assert_eq!((&page.json["meta"]["total"], &page.json["meta"]["last_page"]), (&json!(29), &json!(2)));
    assert!(page.json["links"]["prev"].as_str().unwrap().ends_with("/conversations?page=1"));
    assert_eq!(page.json["links"]["next"], Value::Null);
    assert_eq!(site.get("?page=9223372036854775807").await.ids(), [] as [Uuid; 0]);
    for (query, field) in
        [("per_page=101", "per_page"), ("page=0", "page"), ("page=x", "page"), ("status=new", "status")]
    {
        assert_eq!(site.get(&format!("?{query}")).await.invalid_field(), field);
    }
}

#[tokio::test(start_paused = true)]
async fn mode_is_applied_before_a_close_and_after_a_reopening() {
    let site = Site::new();
    let id = site.add_thread(NewThread::asking("Hi")).unwrap();
    let state = || site.thread(id).map(|thread| (thread.mode, thread.status)).unwrap();
    site.patch(id, json!({ "response_mode": "human", "status": "closed" })).await;
    assert_eq!(state(), (Mode::Human, Status::Closed));
    assert_eq!(site.patch(id, json!({ "response_mode": "ai" })).await.refusal(), (422, "conversation_closed"));
    assert_eq!(site.patch(id, json!({ "status": "closed" })).await.status, 200);
    site.patch(id, json!({ "response_mode": "ai", "status": "open" })).await;
    assert_eq!(state(), (Mode::Ai, Status::Open));
    assert_eq!(site.patch(id, json!({})).await.invalid_field(), "status");
}

#[tokio::test(start_paused = true)]
async fn visitor_calls_miss_widget_and_email_threads_but_replies_reach_them() {
    let site = Site::new();
    for origin in [Origin::Widget, Origin::Email] {
        let id = site.add_thread(NewThread { origin, ..NewThread::asking("Hi") }).unwrap();
        let message = json!({ "id": site.transcript(id).unwrap()[0].id });
        assert_eq!(site.send(id, "Hello").await.refusal(), (404, "resource_not_found"));
        assert_eq!(site.submit(id, &message, lead()).await.refusal(), (404, "resource_not_found"));
        assert_eq!(site.reply(id, "On it").await.json["data"]["role"], "human");
        assert_eq!(site.thread(id).unwrap().mode, Mode::Human);
    }
    let closed = site.start_chat().await;
    site.set_status(closed, Status::Closed).unwrap();
    assert_eq!(site.send(closed, "Hello").await.refusal(), (422, "conversation_closed"));
}

#[tokio::test(start_paused = true)]
async fn a_deleted_thread_is_gone_from_the_api_but_keeps_its_rows() {
    let site = Site::new();
    let id = site.add_thread(NewThread::asking("Hi")).unwrap();
    assert_eq!(site.call("DELETE", &format!("/{id}"), Value::Null).await.status, 204);
    for rest in [format!("/{id}"), format!("/{id}/messages"), "/not-a-uuid".into()] {
        assert_eq!(site.get(&rest).await.refusal(), (404, "resource_not_found"));
    }
    assert_eq!(site.get("").await.json["meta"]["total"], 0);
    assert_eq!(site.texts(id), ["Hi"]);
}

#[tokio::test(start_paused = true)]
async fn content_is_trimmed_and_counted_in_code_points() {
    let site = Site::new();
    let id = site.add_thread(NewThread::asking("Hi").with(Role::Assistant, "")).unwrap();
    assert_eq!(site.get(&format!("/{id}/messages")).await.json["data"][1]["content"], Value::Null);
    assert_eq!(site.reply(id, "\u{feff}\u{a0} a b\u{200b}\n").await.json["data"]["content"], "a b");
    assert_eq!(site.reply(id, " \u{200b} ").await.invalid_field(), "content");
    assert_eq!(site.reply(id, &"🌲".repeat(10_000)).await.status, 201);
    assert_eq!(site.reply(id, &"a".repeat(10_001)).await.invalid_field(), "content");
}

#[tokio::test(start_paused = true)]
async fn each_endpoint_needs_its_own_scope_and_a_live_key() {
    let site = Site::new();
    let id = Uuid::nil();
    let calls = [
        ("GET", String::new(), Scope::Read),
        ("POST", String::new(), Scope::Create),
        ("GET", format!("/{id}"), Scope::Read),
        ("PATCH", format!("/{id}"), Scope::Edit),
        ("DELETE", format!("/{id}"), Scope::Delete),
        ("GET", format!("/{id}/messages"), Scope::Read),
        ("POST", format!("/{id}/messages"), Scope::Create),
        ("POST", format!("/{id}/human-messages"), Scope::Edit),
        ("POST", format!("/{id}/messages/{id}/action-result"), Scope::Create),
    ];
    for held in Scope::ALL {
        let caller = site.using(site.mint_key(&[held]).unwrap());
        for (method, rest, needed) in &calls {
            let refused = caller.call(method, rest, json!({})).await.refusal() == (403, "insufficient_scope");
            assert_eq!(refused, held != *needed, "{method} {rest} with {held:?}");
        }
        site.revoke_key(&caller.key).unwrap();
        let answer = caller.get("").await;
        assert_eq!((answer.status, answer.json), (401, json!({ "message": "Unauthenticated." })));
    }
    let other_agent = site.path("").replace(&site.agent().to_string(), &id.to_string());
    assert_eq!(site.at("GET", &other_agent, Value::Null).await.refusal(), (404, "resource_not_found"));
}

#[tokio::test(start_paused = true)]
async fn each_limit_is_a_fixed_minute_from_its_first_request() {
    let site = Site::new();
    let id = site.add_thread(NewThread::asking("Hi")).unwrap();
    let calls = [
        ("GET", format!("/{}", Uuid::nil()), 120),
        ("GET", format!("/{id}/messages"), 200),
        ("PATCH", format!("/{id}"), 60),
    ];
    for (method, rest, limit) in &calls {
        for used in 1..=*limit {
            let answer = site.call(method, rest, json!({})).await;
            assert_eq!(answer.header("x-ratelimit-remaining"), Some((limit - used).to_string().as_str()));
        }
    }
    pass(45).await;
    for (method, rest, _) in &calls {
        let answer = site.call(method, rest, json!({})).await;
        assert_eq!((answer.status, answer.header("retry-after")), (429, Some("15")));
    }
    let colleague = site.using(site.mint_key(&Scope::ALL).unwrap());
    assert_eq!(colleague.get("").await.status, 200);
    site.change_settings(|settings| settings.keys_share_limits = true).unwrap();
    assert_eq!(colleague.get("").await.status, 429);
    pass(15).await;
    assert_eq!(site.get("").await.header("x-ratelimit-remaining"), Some("119"));
    site.change_settings(|settings| settings.limits = false).unwrap();
    assert_eq!(site.get("").await.header("x-ratelimit-limit"), Some("1000000"));
}

#[tokio::test(start_paused = true)]
async fn an_identity_token_must_be_signed_for_this_agent_and_not_expired() {
    let site = Site::with(|settings| settings.identity_required = true);
    let create = |secret: String, audience: Uuid, lifetime: i64| {
        let claims = json!({ "sub": "u1", "name": "Jane", "aud": audience, "exp": site.now().as_second() + lifetime });
        let key = EncodingKey::from_secret(secret.as_bytes()).unwrap();
        site.call(
            "POST",
            "",
            json!({ "identity_token": jsonwebtoken::encode(&Header::default(), &claims, &key).unwrap() }),
        )
    };
    assert_eq!(site.call("POST", "", json!({})).await.invalid_field(), "identity_token");
    assert_eq!(create("x".repeat(64), site.agent(), 60).await.invalid_field(), "identity_token");
    assert_eq!(create(site.identity_secret(), Uuid::nil(), 60).await.invalid_field(), "identity_token");
    assert_eq!(create(site.identity_secret(), site.agent(), -1).await.invalid_field(), "identity_token");
    assert_eq!(
        create(site.identity_secret(), site.agent(), 60).await.json["data"]["chat_user"],
        json!({ "id": "u1", "name": "Jane", "email": null, "identity_verified": true })
    );
}
