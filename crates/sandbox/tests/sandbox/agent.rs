use sandbox::{Mode, Options, Sandbox};
use serde_json::{Value, json};

use crate::{Site, lead, pass};

#[tokio::test(start_paused = true)]
async fn a_lead_is_collected_and_then_a_human_takes_over() {
    let site = Site::new();
    let id = site.start_chat().await;
    let form = site.ask(id, "I'd like a demo").await;
    assert_eq!((&form["action_required"], &form["action"]["slug"]), (&json!(true), &json!("collect_lead")));
    let submitted = site.submit(id, &form, lead()).await;
    assert_eq!((submitted.status, &submitted.json["data"]), (200, &lead()["result"]));
    assert!(site.last_after_a_while(id).await["content"].as_str().unwrap().starts_with("Thank you, Jane Doe."));
    site.ask(id, "Can I talk to a person?").await;
    assert_eq!(site.thread(id).unwrap().mode, Mode::Human);
    assert_eq!(site.ask(id, "ping").await["role"], "visitor");
}

#[tokio::test(start_paused = true)]
async fn answers_come_after_the_delay_and_in_the_order_asked() {
    let site = Site::with(|settings| settings.reply_delay_ms = 2000);
    site.set_answers("greeting: Hi\nanswers:\n- {ask: count, say: [one, two]}\n- {ask: ping, say: pong}").unwrap();
    let id = site.start_chat().await;
    site.send(id, "count").await;
    site.send(id, "ping").await;
    pass(3).await;
    assert_eq!(site.texts(id), ["Hi", "count", "ping", "one"]);
    pass(4).await;
    assert_eq!(site.texts(id)[3..], ["one", "two", "pong"]);
}

#[tokio::test(start_paused = true)]
async fn a_take_over_during_the_delay_silences_the_agent() {
    let site = Site::new();
    let id = site.start_chat().await;
    site.send(id, "ping").await;
    site.reply(id, "I'll take this").await;
    assert_eq!(site.last_after_a_while(id).await["role"], "human");
}

#[tokio::test(start_paused = true)]
async fn two_puzzles_in_a_row_hand_off() {
    let site = Site::new();
    let id = site.start_chat().await;
    for (question, mode) in [("zxq", Mode::Ai), ("ping", Mode::Ai), ("zxq", Mode::Ai), ("qxz", Mode::Human)] {
        site.ask(id, question).await;
        assert_eq!(site.thread(id).unwrap().mode, mode);
    }
}

#[tokio::test(start_paused = true)]
async fn an_action_result_names_its_action_by_slug_or_alias_and_by_uuid_when_ambiguous() {
    let site = Site::with(|settings| settings.action_clears = false);
    let id = site.start_chat().await;
    let form = site.ask(id, "demo").await;
    let result = json!([{ "name": "Jo" }]);
    for body in
        [json!({ "action_slug": "collect_lead", "result": result }), json!({ "action": "other", "result": result })]
    {
        assert_eq!(site.submit(id, &form, body).await.invalid_field(), "action");
    }
    assert_eq!(
        site.submit(id, &form, json!({ "action": "collect_lead", "result": {} })).await.invalid_field(),
        "result"
    );
    for alias in ["action_slug", "action_name"] {
        assert_eq!(
            site.submit(id, &form, json!({ "action": "Lead", alias: "collect_lead", "result": result })).await.status,
            200
        );
    }
    assert_eq!(site.submit(id, &json!({ "id": id }), lead()).await.refusal(), (404, "resource_not_found"));

    let form = site.ask(id, "I want to book a fitting").await;
    let naming = |uuid: &Value| json!({ "action": "book_visit", "result": result, "agent_action_uuid": uuid });
    for wrong in [Value::Null, json!(id)] {
        assert_eq!(site.submit(id, &form, naming(&wrong)).await.invalid_field(), "agent_action_uuid");
    }
    assert_eq!(site.submit(id, &form, naming(&form["action"]["uuid"])).await.status, 200);
}

#[tokio::test(start_paused = true)]
async fn the_credit_cap_stops_only_sends_that_would_reach_a_billed_ai() {
    let site = Site::with(|settings| settings.credit_cap = Some(1));
    let (id, with_human) = (site.start_chat().await, site.start_chat().await);
    assert_eq!(site.send(id, "ping").await.status, 201);
    assert_eq!(site.send(id, "again").await.refusal(), (422, "subscription_limit_exceeded"));
    assert!(!site.texts(id).contains(&"again".to_owned()));
    site.set_mode(with_human, Mode::Human).unwrap();
    assert_eq!(site.send(with_human, "ping").await.status, 201);
    for (own_key, human_only) in [(true, false), (false, true)] {
        site.change_settings(|settings| (settings.own_key, settings.human_only) = (own_key, human_only)).unwrap();
        assert_eq!(site.send(id, "ping").await.status, 201);
    }
}

#[tokio::test(start_paused = true)]
async fn a_human_only_agent_neither_greets_nor_answers() {
    let site = Site::with(|settings| settings.human_only = true);
    let id = site.start_chat().await;
    site.ask(id, "ping").await;
    assert_eq!((site.thread(id).unwrap().mode, site.texts(id)), (Mode::Human, vec!["ping".to_owned()]));
}

#[tokio::test(start_paused = true)]
async fn a_disabled_agent_can_still_be_read_and_deleted_from() {
    let site = Site::new();
    let id = site.start_chat().await;
    site.change_settings(|settings| settings.agent_disabled = true).unwrap();
    let writes = [
        site.call("POST", "", json!({})).await,
        site.send(id, "Hi").await,
        site.reply(id, "Hi").await,
        site.patch(id, json!({ "status": "closed" })).await,
        site.submit(id, &json!({ "id": id }), lead()).await,
    ];
    assert!(writes.iter().all(|answer| answer.refusal() == (503, "agent_unavailable")));
    assert_eq!(site.get(&format!("/{id}/messages")).await.status, 200);
    assert_eq!(site.call("DELETE", &format!("/{id}"), Value::Null).await.status, 204);
}

#[tokio::test(start_paused = true)]
async fn an_edited_answers_file_is_followed_and_a_broken_one_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("answers.yaml");
    let site = Site::of(Sandbox::new(Options { answers_file: Some(file.clone()), ..Options::quick() }).unwrap());
    let id = site.start_chat().await;
    assert_eq!(site.ask(id, "ping").await["content"], "pong");
    std::fs::write(&file, "\u{feff}answers:\r\n  - ask: ping\r\n    say: peng\r\n").unwrap();
    assert_eq!(site.ask(id, "ping").await["content"], "peng");
    std::fs::write(&file, "answers: [").unwrap();
    assert_eq!(site.ask(id, "ping").await["content"], "peng");
    assert!(site.snapshot().answers_problem.is_some());
    assert!(site.set_answers("anwsers: []").is_err());
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "answers: [");
}
