use std::collections::HashSet;

use sandbox::{ActionShape, ListOrder, NewThread, Role};
use serde_json::{Value, json};

use crate::{Site, lead, pass};

#[tokio::test(start_paused = true)]
async fn a_message_reorders_the_list_only_if_it_moves_updated_at_and_that_is_the_order() {
    for moves in [false, true] {
        for order in [ListOrder::CreatedAt, ListOrder::UpdatedAt] {
            let site = Site::with(|settings| (settings.updated_at_moves, settings.list_order) = (moves, order));
            let ids = site.add_threads([NewThread::asking("Old"), NewThread::asking("New")]).unwrap();
            pass(5).await;
            site.add_message(ids[0], Role::Visitor, "Again").unwrap();
            assert_eq!(site.thread(ids[0]).unwrap().updated_at == site.now(), moves);
            assert_eq!(site.get("").await.ids()[0] == ids[0], moves && order == ListOrder::UpdatedAt);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn ties_change_places_only_when_asked_to() {
    for (shuffle, orders) in [(false, 1), (true, 2)] {
        let site = Site::with(|settings| settings.shuffle_ties = shuffle);
        site.add_threads([NewThread::asking("A"), NewThread::asking("B")]).unwrap();
        let mut seen = HashSet::new();
        for _ in 0..20 {
            seen.insert(site.get("").await.ids());
        }
        assert_eq!(seen.len(), orders);
    }
}

#[tokio::test(start_paused = true)]
async fn without_rate_headers_a_429_says_nothing_of_when_to_return() {
    let site = Site::with(|settings| (settings.rate_headers, settings.read_limit) = (false, 1));
    assert_eq!(site.get("").await.header("x-ratelimit-limit"), None);
    let refused = site.get("").await;
    assert_eq!((refused.status, refused.header("retry-after")), (429, None));
}

#[tokio::test(start_paused = true)]
async fn an_action_takes_each_shape_and_clears_or_not() {
    let site = Site::new();
    let id = site.start_chat().await;
    let form = site.ask(id, "demo").await;
    assert_eq!(
        form["action"]["fields"][1],
        json!({ "name": "email", "label": "Email", "type": "email", "required": true })
    );
    let shapes = [
        (ActionShape::JsonText, json!(form["action"].to_string())),
        (ActionShape::Slug, json!("collect_lead")),
        (ActionShape::Hidden, Value::Null),
    ];
    for (shape, action) in shapes {
        site.change_settings(|settings| settings.action_shape = shape).unwrap();
        assert_eq!(site.last_after_a_while(id).await["action"], action);
    }
    site.submit(id, &form, lead()).await;
    assert_eq!(site.submit(id, &form, lead()).await.invalid_field(), "action");
    for clears in [true, false] {
        site.change_settings(|settings| settings.action_clears = clears).unwrap();
        assert_eq!(site.get(&format!("/{id}/messages")).await.json["data"][2]["action_required"], !clears);
    }
}

#[tokio::test(start_paused = true)]
async fn a_closed_thread_accepts_or_refuses_a_reply() {
    for (accepts, expected) in [(true, (201, "")), (false, (422, "conversation_closed"))] {
        let site = Site::with(|settings| settings.closed_accepts_replies = accepts);
        let id = site.start_chat().await;
        site.patch(id, json!({ "status": "closed" })).await;
        assert_eq!(site.reply(id, "One more thing").await.refusal(), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn skew_fractions_new_fields_and_html_errors_show_on_the_wire() {
    let site = Site::with(|settings| {
        (settings.clock_skew_seconds, settings.fractional_seconds) = (-3600, false);
        (settings.unknown_fields, settings.html_without_accept) = (true, true);
    });
    let created = site.call("POST", "", json!({})).await;
    assert_eq!(created.json["data"]["created_at"], "2026-09-05T09:15:30Z");
    assert_eq!(created.header("date"), Some("Sat, 05 Sep 2026 09:15:30 GMT"));
    assert!(created.json["data"]["insights"].is_object());
    let refused = site.reply(created.id(), "").await;
    assert_eq!((refused.status, refused.header("location")), (302, Some("/login")));
}
