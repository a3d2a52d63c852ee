//! No reply is lost, doubled, or sent over somebody's head.

use desk::queue;
use model::{
    Decision, ErrorKind,
    OutboxState::*,
    QueueBulk, QueueReply, Selection, WriteKind,
    inbox::{Draft, DraftKind},
};
use sandbox::{Endpoint, Fault, FaultKind, NewThread, Role, Scope, Status};
use store::Wish;

use crate::{
    office::Office,
    rig::{pass, simulate},
};

fn waiting() -> NewThread {
    NewThread::waiting("Where is my refund?")
}

fn once(kind: FaultKind) -> Fault {
    Fault::new(kind).on(Endpoint::Reply).times(1)
}

#[test]
fn a_reply_stored_before_its_answer_was_lost_is_found_and_never_resent() {
    for fault in [FaultKind::Cut, FaultKind::Hang, FaultKind::ProxyHtml, FaultKind::ServerError { status: 500 }] {
        simulate(async {
            let (mut office, [id]) = Office::with([waiting()]).await;
            office.server.inject(once(fault).after_write());
            let reply = office.reply(id, " Refund issued\u{200B}\n");
            pass(60.0).await;
            office.desk.start();
            pass(60.0).await;
            assert_eq!(office.item(reply).state, Sent);
            assert_eq!(office.server.requests_to(Endpoint::Reply), 1);
            assert_eq!(office.bubbles(id), ["Where is my refund?", "Refund issued"]);
        });
    }
}

#[test]
fn a_reply_that_never_arrived_waits_for_a_person_and_blocks_only_its_own_thread() {
    simulate(async {
        let (office, [id, other]) = Office::with([waiting().with(Role::Human, "On it"), waiting()]).await;
        office.server.inject(once(FaultKind::Cut));
        let first = office.reply(id, "On it");
        office.expect_state(first, Unconfirmed).await;
        let (second, elsewhere) = (office.reply(id, "Done"), office.reply(other, "Hello"));
        pass(600.0).await;
        let states = [first, second, elsewhere].map(|item| office.item(item).state);
        assert_eq!(states, [Unconfirmed, Queued, Sent], "the older message with the same text confirms nothing");

        office.decide(first, Decision::Send);
        office.expect_state(second, Sent).await;
        assert_eq!(office.replies_on_server(id), ["On it", "On it", "Done"]);
    });
}

#[test]
fn sending_again_looks_once_more_first() {
    simulate(async {
        let (mut office, [id]) = Office::with([waiting()]).await;
        office.server.inject(once(FaultKind::Latency { ms: 40_000 }));
        let reply = office.reply(id, "Slow");
        office.expect_state(reply, Unconfirmed).await;
        office.crash();
        pass(30.0).await;
        office.decide(reply, Decision::Send);
        office.desk.start();
        office.expect_state(reply, Sent).await;
        assert_eq!(office.replies_on_server(id), ["Slow"]);
    });
}

#[test]
fn poll_overtaking_the_send_response_shows_the_reply_once() {
    simulate(async {
        let (office, [id]) = Office::with([waiting()]).await;
        office.desk.wish("view", &Wish::View(id));
        office.server.inject(once(FaultKind::Latency { ms: 3000 }).after_write());
        let reply = office.reply(id, "On it");
        for _ in 0..50 {
            assert_eq!(office.bubbles(id), ["Where is my refund?", "On it"]);
            pass(0.1).await;
        }
        assert_eq!(office.item(reply).state, Sent);
    });
}

#[test]
fn a_crash_during_a_send_is_settled_by_reading_the_thread() {
    simulate(async {
        let (mut office, [id]) = Office::with([waiting()]).await;
        office.server.inject(once(FaultKind::Latency { ms: 3000 }));
        let reply = office.reply(id, "On it");
        office.expect_state(reply, Sending).await;
        office.desk.start();
        office.expect_state(reply, Unconfirmed).await;
        office.expect_state(reply, Sent).await;
        assert_eq!(office.replies_on_server(id), ["On it"]);
    });
}

#[test]
fn a_refused_reply_keeps_its_text_and_reason_across_a_restart_and_can_be_edited() {
    simulate(async {
        let (mut office, [id]) = Office::with([waiting()]).await;
        office.server.inject(once(FaultKind::Refused { message: "Links are not allowed.".into() }));
        let reply = office.reply(id, "See example.com");
        office.expect_state(reply, Failed).await;
        office.desk.start();
        pass(60.0).await;
        let item = office.expect_state(reply, Failed).await;
        assert_eq!(
            (item.content.as_deref(), item.reason.as_deref()),
            (Some("See example.com"), Some("Links are not allowed."))
        );
        assert!(item.request_id.is_some());

        office.decide(reply, Decision::Edit("See our site".into()));
        office.expect_state(reply, Sent).await;
        assert_eq!(office.replies_on_server(id), ["See our site"]);
    });
}

#[test]
fn a_429_is_waited_out() {
    simulate(async {
        let (office, [id]) = Office::with([waiting()]).await;
        office.server.inject(once(FaultKind::RateLimited { retry_after: 8 }));
        let reply = office.reply(id, "On it");
        pass(7.5).await;
        assert_eq!((office.item(reply).state, office.server.requests_to(Endpoint::Reply)), (Queued, 1));
        office.expect_state(reply, Sent).await;
        assert_eq!(office.replies_on_server(id), ["On it"]);
    });
}

#[test]
fn a_colleagues_answer_holds_a_prompt_reply_but_a_visitors_word_or_our_own_reply_does_not() {
    simulate(async {
        let (office, [answered, chatty]) = Office::with([waiting(), waiting()]).await;
        office.say(answered, Role::Human, "Refunded");
        office.say(chatty, Role::Visitor, "Hello?");
        let (held, first, second) =
            (office.reply(answered, "Let me look"), office.reply(chatty, "One"), office.reply(chatty, "Two"));
        assert_eq!(
            office.expect_state(held, Held).await.reason.as_deref(),
            Some("A colleague answered in the meantime.")
        );
        office.expect_state(first, Sent).await;
        office.expect_state(second, Sent).await;

        office.decide(held, Decision::Send);
        office.expect_state(held, Sent).await;
        assert_eq!(office.replies_on_server(answered), ["Refunded", "Let me look"]);
    });
}

#[test]
fn writes_made_offline_are_held_where_the_thread_moved_on() {
    simulate(async {
        let (office, [asked, closed, still]) = Office::with([waiting(), waiting(), waiting()]).await;
        office.set_offline(true);
        let items =
            [office.write(asked, WriteKind::Close), office.reply(closed, "Hello"), office.reply(still, "Hello")];
        pass(2.0).await;
        office.say(asked, Role::Visitor, "One more thing");
        office.server.set_status(closed.0, Status::Closed).unwrap();
        office.set_offline(false);
        pass(20.0).await;
        assert_eq!(items.map(|item| office.item(item).state), [Held, Held, Sent]);
        assert_eq!(office.server.thread(asked.0).unwrap().status, Status::Open);
    });
}

#[test]
fn a_look_from_before_a_sleep_does_not_clear_a_close_after_it() {
    simulate(async {
        let (office, [id]) = Office::with([waiting()]).await;
        let close = office.write(id, WriteKind::Close);
        pass(0.01).await;
        office.desk.asleep.send_replace(true);
        pass(60.0).await;
        office.say(id, Role::Visitor, "One more thing");
        office.desk.asleep.send_replace(false);
        office.expect_state(close, Held).await;
    });
}

#[test]
fn a_bulk_close_keeps_to_the_limit_behind_a_reply_and_spares_a_new_question() {
    simulate(async {
        let (office, ids) = Office::with([(); 90].map(|()| NewThread::asking("Hello"))).await;
        let request = QueueBulk { threads: Selection::Ids(ids[1..].to_vec()), kind: WriteKind::Close };
        let items = office.desk.store.write(|tx| queue::bulk(tx, &request, office.desk.now())).unwrap();
        pass(20.0).await;
        office.say(ids[89], Role::Visitor, "Wait!");
        let reply = office.reply(ids[0], "Hi");
        pass(0.5).await;
        assert_eq!(office.item(reply).state, Sent);

        office.expect_state(items[88], Held).await;
        pass(5.0).await;
        let open = office.server.threads().unwrap().iter().filter(|thread| thread.status == Status::Open).count();
        assert_eq!((open, office.server.answered_with(429)), (2, 0));
    });
}

#[test]
fn undo_drops_what_has_not_left_and_reverses_what_has() {
    simulate(async {
        let (office, [sent, unsent]) = Office::with([waiting(), waiting()]).await;
        let first = office.write(sent, WriteKind::Close);
        office.expect_state(first, Sent).await;
        let second = office.write(unsent, WriteKind::Close);
        office.desk.store.write(|tx| queue::undo(tx, &[first, second], office.desk.now())).unwrap();
        pass(5.0).await;
        assert!(office.server.threads().unwrap().iter().all(|thread| thread.status == Status::Open));
        assert_eq!(office.server.requests_to(Endpoint::Update), 2);
    });
}

#[test]
fn a_revoked_key_pauses_everything_and_a_new_one_sends_what_was_queued() {
    simulate(async {
        let (office, [id]) = Office::with([waiting()]).await;
        office.server.revoke_key(&office.server.api_key()).unwrap();
        let reply = office.reply(id, "On it");
        pass(120.0).await;
        assert_eq!(office.status().behind.map(|trouble| trouble.cause.kind), Some(ErrorKind::Key));
        assert!(office.server.answered_with(401) < 20, "a refused key is tried seldom");
        assert_eq!(office.item(reply).state, Queued);

        let key = office.server.mint_key(&Scope::ALL).unwrap();
        *office.desk.client.lock().unwrap() = office.world.client(&key, office.desk.offline.clone());
        office.desk.wish("retry", &Wish::Retry);
        pass(3.0).await;
        assert_eq!((office.item(reply).state, office.status().behind), (Sent, None));
    });
}

#[test]
fn a_read_only_key_pauses_writes_and_goes_on_reading() {
    simulate(async {
        let (mut office, [id]) = Office::with([waiting()]).await;
        let key = office.server.mint_key(&[Scope::Read]).unwrap();
        *office.desk.client.lock().unwrap() = office.world.client(&key, office.desk.offline.clone());
        office.desk.start();
        let reply = office.reply(id, "On it");
        pass(5.0).await;
        office.world.add_old([(0, waiting())]);
        office.catch_up().await;
        let status = office.status();
        assert_eq!(
            (status.writes_paused.map(|trouble| trouble.cause.kind), status.behind),
            (Some(ErrorKind::Scope), None)
        );
        assert_eq!(office.item(reply).state, Queued);
    });
}

#[test]
fn a_disabled_agent_pauses_the_queue_until_it_is_back() {
    simulate(async {
        let (office, [id]) = Office::with([waiting()]).await;
        office.server.change_settings(|settings| settings.agent_disabled = true).unwrap();
        let reply = office.reply(id, "On it");
        pass(5.0).await;
        assert_eq!(office.status().writes_paused.map(|trouble| trouble.cause.kind), Some(ErrorKind::Agent));
        assert_eq!(office.item(reply).state, Queued, "its 503 is a refusal, not a doubt");
        office.server.change_settings(|settings| settings.agent_disabled = false).unwrap();
        office.expect_state(reply, Sent).await;
    });
}

#[test]
fn a_deleted_thread_fails_its_reply_and_keeps_the_text() {
    simulate(async {
        let (office, [id]) = Office::with([waiting()]).await;
        office.server.delete(id.0).unwrap();
        let reply = office.reply(id, "On it");
        assert_eq!(office.expect_state(reply, Failed).await.content.as_deref(), Some("On it"));
        assert!(office.thread(id).summary.deleted_at.is_some());
    });
}

#[test]
fn a_delete_whose_answer_was_lost_ends_as_sent() {
    simulate(async {
        let (office, [id]) = Office::with([waiting()]).await;
        office.server.inject(Fault::new(FaultKind::Cut).on(Endpoint::Delete).after_write().times(1));
        office.expect_state(office.write(id, WriteKind::Delete), Sent).await;
        assert!(office.thread(id).summary.deleted_at.is_some());
    });
}

#[test]
fn a_draft_goes_exactly_when_its_reply_is_queued_and_a_half_written_note_stays() {
    simulate(async {
        let (office, [id]) = Office::with([waiting()]).await;
        let store = &office.desk.store;
        let [reply, note] =
            [DraftKind::Reply, DraftKind::Note].map(|kind| Draft { id, kind, text: "On it".into(), seen: 1 });
        store.write(|tx| tx.save_draft(&reply).and_then(|()| tx.save_draft(&note))).unwrap();
        let send = |text: &str| store.write(|tx| queue::draft(tx, &QueueReply::new(id, text), office.desk.now()));
        assert!(send(&"x".repeat(10_001)).is_err());
        assert_eq!(store.read(|db| db.drafts()).unwrap().len(), 2);
        assert_eq!(send("On it").unwrap().state, Queued);
        assert_eq!(store.read(|db| db.drafts()).unwrap(), [note]);
    });
}

#[test]
fn a_bulk_close_leaves_out_what_is_closed_or_about_to_be() {
    simulate(async {
        let (office, ids) =
            Office::with([NewThread { status: Status::Closed, ..waiting() }, waiting(), waiting()]).await;
        office.write(ids[1], WriteKind::Close);
        let request = QueueBulk { threads: Selection::Ids(ids.into()), kind: WriteKind::Close };
        let items = office.desk.store.write(|tx| queue::bulk(tx, &request, office.desk.now())).unwrap();
        assert_eq!(items.iter().map(|&item| office.item(item).conversation).collect::<Vec<_>>(), [ids[2]]);
    });
}

#[test]
fn discarding_a_reply_holds_the_close_that_was_to_follow_it() {
    simulate(async {
        let (office, [id]) = Office::with([waiting()]).await;
        office.server.inject(once(FaultKind::Cut));
        let (reply, close) = (office.reply(id, "Done"), office.write(id, WriteKind::Close));
        office.expect_state(reply, Unconfirmed).await;
        office.decide(reply, Decision::Discard);
        pass(10.0).await;
        assert_eq!((office.item(close).state, office.server.requests_to(Endpoint::Update)), (Held, 0));
    });
}
