//! Servers that are odd but possible. Nothing hangs, and one bad thread stops no other.

use std::sync::Arc;

use http::StatusCode;
use model::{AlertKind, ConversationId, Decision, ErrorKind, OutboxState, SyncAll, WriteKind};
use sandbox::{Endpoint, Fault, FaultKind, NewThread, Role, Settings, Status};
use serde_json::{Value, json};
use store::{Answer, Wish};

use crate::{
    office::Office,
    rig::{pass, simulate},
};

fn unlimited(seed: u64) -> Office {
    Office::new(seed, Settings { limits: false, ..Settings::default() })
}

fn long(messages: usize) -> NewThread {
    (1..messages).fold(NewThread::waiting("0"), |thread, n| thread.with(Role::Visitor, &n.to_string()))
}

impl Office {
    fn edit_answers(&self, edit: impl Fn(&str, &mut StatusCode, &mut Value) + Send + Sync + 'static) {
        self.world.oddity.lock().unwrap().edit = Some(Arc::new(edit));
    }

    fn break_messages_of(&self, id: ConversationId, broken: StatusCode) {
        self.edit_answers(move |address, status, body| {
            if address.contains(&format!("{id}/messages")) {
                let code = if broken == StatusCode::NOT_FOUND { "resource_not_found" } else { "server_error" };
                (*status, *body) = (broken, json!({"error": {"code": code, "message": "Broken."}}));
            }
        });
    }

    async fn expect_a_whole_sync(&mut self) {
        self.desk.start();
        assert!(matches!(self.sync(false).await, Answer::Done(_)));
        assert_eq!(self.difference(), None);
    }
}

#[test]
fn pages_smaller_than_asked_for_are_all_read() {
    simulate(async {
        let mut office = unlimited(1);
        office.world.oddity.lock().unwrap().page_size = Some(25);
        let ids = office.world.add_old((0..60).map(|n| (n, long([30, 25, 130].get(n as usize).copied().unwrap_or(1)))));
        office.expect_a_whole_sync().await;
        office.desk.start();
        office.expect_state(office.reply(ids[2], "On it"), OutboxState::Sent).await;
        office.catch_up().await;
    });
}

#[test]
fn a_wrong_total_a_wrong_last_page_or_a_blank_date_loses_nothing() {
    let edits: [fn(&str, &mut StatusCode, &mut Value); 3] = [
        |address, _, body| {
            if address.contains("/messages") {
                body["meta"]["total"] = (body["meta"]["total"].as_u64().unwrap() + 1).into();
            }
        },
        |_, _, body| body["meta"]["last_page"] = 1.into(),
        |_, _, body| body["data"].as_array_mut().into_iter().flatten().for_each(|row| row["updated_at"] = "".into()),
    ];
    for edit in edits {
        simulate(async {
            let mut office = unlimited(1);
            office.world.add_old((0..130).map(|n| (n, long([100, 130].get(n as usize).copied().unwrap_or(1)))));
            office.edit_answers(edit);
            office.expect_a_whole_sync().await;
        });
    }
}

#[test]
fn a_thread_whose_messages_cannot_be_read_still_alerts_and_is_named_once_the_rest_is_synced() {
    for status in [StatusCode::NOT_FOUND, StatusCode::INTERNAL_SERVER_ERROR] {
        simulate(async {
            let mut office = Office::new(1, Settings::default());
            let ids = office.world.add_old((0..5).map(|n| (60 + n, long(1))));
            office.break_messages_of(ids[2], status);
            office.desk.start();
            pass(15.0).await;
            let [(true, summed_up)] = <[_; 1]>::try_from(office.alerts()).unwrap() else { panic!("not a summary") };
            assert!(summed_up.len() == 5 && summed_up.contains(&(ids[2], AlertKind::Handoff)));
            assert!(
                matches!(office.sync(false).await, Answer::Failed(error) if error.message.contains(&ids[2].to_string()))
            );
        });
    }
}

#[test]
fn a_write_on_a_thread_that_cannot_be_read_is_held_and_then_goes_on_a_persons_word() {
    simulate(async {
        let (office, [id]) = Office::with([long(1)]).await;
        office.break_messages_of(id, StatusCode::INTERNAL_SERVER_ERROR);
        let close = office.write(id, WriteKind::Close);
        pass(130.0).await;
        assert_eq!(office.item(close).state, OutboxState::Queued, "a short outage needs nobody");
        office.expect_state(close, OutboxState::Held).await;
        office.decide(close, Decision::Send);
        office.expect_state(close, OutboxState::Sent).await;
        assert_eq!(office.server.thread(id.0).unwrap().status, Status::Closed);
    });
}

#[test]
fn nothing_but_429s_is_an_outage() {
    for retry_after in [1, 3000] {
        simulate(async {
            let (office, []) = Office::with([]).await;
            office.server.inject(Fault::new(FaultKind::RateLimited { retry_after }));
            assert!(matches!(office.sync(false).await, Answer::Failed(error) if error.kind == ErrorKind::Unavailable));
            assert!(office.status().behind.is_some());
        });
    }
}

#[test]
fn a_sync_ends_when_an_older_request_for_the_same_page_is_answered_last() {
    simulate(async {
        let mut office = unlimited(1);
        office.desk.store.write(|tx| tx.withdraw_wish("watch")).unwrap();
        office.world.add_old([(60, long(1))]);
        office.server.inject(Fault::new(FaultKind::Latency { ms: 4000 }).on(Endpoint::List).after_write().times(1));
        office.server.inject(Fault::new(FaultKind::Latency { ms: 3000 }).on(Endpoint::Messages).times(1));
        office.desk.wish("an earlier sync", &Wish::Sync(SyncAll::default()));
        office.expect_a_whole_sync().await;
    });
}

#[test]
fn threads_waiting_at_a_start_are_one_summary_in_whatever_order_the_lists_answer() {
    for seed in 0..20 {
        simulate(async {
            let mut office = unlimited(seed);
            office.world.add_old((0..3).map(|n| (60 + n, long(1))));
            office.desk.start();
            pass(5.0).await;
            let alerts = office.alerts();
            assert!(matches!(&alerts[..], [(true, threads)] if threads.len() == 3), "seed {seed}: {alerts:?}");
        });
    }
}
