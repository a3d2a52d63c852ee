//! The cache comes to equal the server, and says so when it does not.

use model::{DeskSettings, ErrorKind, PrepareOffline, Synced};
use sandbox::{Endpoint, Fault, FaultKind, ListOrder, Mode, NewMessage, NewThread, Role, Settings, Status};
use store::{Answer, Wish};

use crate::{
    office::Office,
    rig::{pass, simulate, within},
};

const DAY: i64 = 24 * 3600;

fn closed() -> NewThread {
    NewThread { status: Status::Closed, ..NewThread::asking("Hello") }
}

fn one_off(settings: Settings) -> Office {
    let office = Office::new(1, settings);
    office.desk.store.write(|tx| tx.withdraw_wish("watch")).unwrap();
    office
}

fn unlimited() -> Settings {
    Settings { limits: false, ..Settings::default() }
}

#[test]
fn a_colleagues_reply_during_a_long_gap_appears_by_itself() {
    simulate(async {
        let (office, [id]) = Office::with([NewThread::waiting("Help")]).await;
        office.set_offline(true);
        office.say(id, Role::Human, "Here I am");
        pass(600.0).await;
        assert!(office.status().behind.is_some_and(|trouble| trouble.offline));
        office.set_offline(false);
        pass(10.0).await;
        assert_eq!((office.bubbles(id), office.status().behind), (vec!["Help".into(), "Here I am".into()], None));
    });
}

#[test]
fn failing_message_reads_are_reported_with_their_start_and_retried_with_backoff() {
    simulate(async {
        let (office, [id]) = Office::with([NewThread::waiting("Help")]).await;
        office.desk.wish("view", &Wish::View(id));
        office.server.inject(Fault::new(FaultKind::ServerError { status: 500 }).on(Endpoint::Messages));
        let began = office.desk.now();
        office.say(id, Role::Visitor, "Hello?");
        pass(120.0).await;
        let trouble = office.status().behind.unwrap();
        assert_eq!(trouble.cause.kind, ErrorKind::Unavailable);
        assert!(trouble.since.since(began).as_secs() < 2);
        assert!((5..20).contains(&office.server.answered_with(500)));

        office.server.clear_faults();
        pass(16.0).await;
        assert_eq!((office.bubbles(id).len(), office.status().behind), (2, None));
    });
}

#[test]
fn messages_of_one_second_keep_the_servers_order_over_many_pages() {
    simulate(async {
        let id = |n: u128| Some(format!("{:032x}", 1000 - n).parse().unwrap());
        let messages =
            (0..250).map(|n| NewMessage { id: id(n), ..NewMessage::new(Role::Visitor, &n.to_string()) }).collect();
        let (office, [id]) = Office::with([NewThread { messages, ..NewThread::default() }]).await;
        assert_eq!(office.bubbles(id), (0..250).map(|n| n.to_string()).collect::<Vec<_>>());

        office.server.reset_tallies();
        office.say(id, Role::Assistant, "250");
        office.catch_up().await;
        assert_eq!(office.server.requests_to(Endpoint::Messages), 1, "only the last page is read again");
    });
}

#[test]
fn one_sync_gets_every_thread_however_the_server_breaks_ties() {
    for list_order in [ListOrder::CreatedAt, ListOrder::UpdatedAt] {
        simulate(async {
            let mut office = one_off(Settings { list_order, shuffle_ties: true, ..unlimited() });
            let ids = office.world.add_old((0..450).map(|n| (n / 30, closed())));
            office.desk.start();
            assert_eq!(office.sync(false).await, Answer::Done(Synced { conversations: 450, fetched: 450 }));
            assert_eq!(office.difference(), None);

            pass(2.0).await;
            office.server.delete(ids[7].0).unwrap();
            office.say(ids[300], Role::Human, "Sorry for the wait");
            assert_eq!(office.sync(false).await, Answer::Done(Synced { conversations: 449, fetched: 1 }));
            assert_eq!(office.difference(), None);
            assert!(office.thread(ids[7]).summary.deleted_at.is_some());
        });
    }
}

#[test]
fn a_closed_thread_that_changes_with_no_sign_is_found_by_the_sweep_or_a_full_sync() {
    simulate(async {
        let (office, [id]) = Office::with([NewThread { mode: Mode::Human, ..closed() }]).await;
        office.say(id, Role::Human, "One");
        office.catch_up().await;
        office.say(id, Role::Human, "Two");
        office.sync(true).await;
        assert_eq!(office.difference(), None);
    });
}

#[test]
fn nothing_is_deleted_when_the_agent_itself_answers_404() {
    simulate(async {
        let (mut office, [id]) = Office::with([NewThread::waiting("Help")]).await;
        let stranger = crate::rig::World::new(2, Settings::default());
        let key = stranger.sandbox.api_key();
        let client = stranger.client_for(model::AgentId(office.server.agent()), &key, office.desk.offline.clone());
        *office.desk.client.lock().unwrap() = client;
        office.desk.start();
        office.desk.wish("refresh", &Wish::Refresh(id));
        pass(120.0).await;
        assert_eq!(office.thread(id).summary.deleted_at, None);
        assert_eq!(office.status().behind.map(|trouble| trouble.cause.kind), Some(ErrorKind::Agent));
    });
}

#[test]
fn a_first_sync_shows_its_progress_reads_the_newest_first_and_resumes() {
    simulate(async {
        let mut office = Office::new(1, Settings::default());
        let ids = office.world.add_old((0..400).map(|n| (DAY + n, closed())));
        office.desk.start();
        pass(60.0).await;
        let loading = office.status().loading.unwrap();
        assert_eq!(loading.total, 400);
        assert!(loading.seconds_left.abs_diff((400 - loading.done) / 3) < 10, "{loading:?}");
        assert!(
            office.thread(ids[0]).summary.fetched_at.is_some() && office.thread(ids[399]).summary.fetched_at.is_none()
        );

        office.desk.start();
        within(120.0, || office.status().loading.is_none()).await.unwrap();
        assert_eq!(office.difference(), None);
        assert!(office.server.requests_to(Endpoint::Messages) <= 402);
        assert_eq!(office.server.answered_with(429), 0);
    });
}

#[test]
fn history_can_be_limited_and_an_older_range_fetched_on_demand() {
    simulate(async {
        let mut office = one_off(unlimited());
        office
            .desk
            .store
            .write(|tx| tx.put_setting(&DeskSettings { history_months: Some(1), ..DeskSettings::default() }))
            .unwrap();
        let ids = office.world.add_old([
            (DAY, closed()),
            (90 * DAY, NewThread::asking("Still open")),
            (90 * DAY, closed()),
            (400 * DAY, closed()),
        ]);
        let saved =
            |office: &Office| ids.iter().map(|&id| office.thread(id).summary.fetched_at.is_some()).collect::<Vec<_>>();
        office.desk.start();
        office.sync(false).await;
        assert_eq!(saved(&office), [true, true, false, false]);

        office.desk.wish(
            "prepare",
            &Wish::Prepare(PrepareOffline { from: Some(office.desk.now().plus_seconds(-100 * DAY)), to: None }),
        );
        pass(5.0).await;
        assert_eq!(saved(&office), [true, true, true, false]);
    });
}

#[test]
fn a_sync_rides_out_stray_faults_and_gives_up_on_an_outage() {
    simulate(async {
        let mut office = one_off(unlimited());
        office.world.add_old((0..120).map(|n| (n, closed())));
        office.server.inject(Fault::new(FaultKind::ProxyHtml).rate(0.25));
        office.desk.start();
        assert!(matches!(office.sync(false).await, Answer::Done(_)));
        assert_eq!(office.difference(), None);

        office.server.inject(Fault::new(FaultKind::ProxyHtml));
        assert!(matches!(office.sync(false).await, Answer::Failed(error) if error.kind == ErrorKind::Unavailable));
    });
}

#[test]
fn a_skewed_server_clock_is_measured() {
    simulate(async {
        let (office, []) = Office::with([]).await;
        office.server.change_settings(|settings| settings.clock_skew_seconds = -3600).unwrap();
        pass(5.0).await;
        assert!(office.status().skew_seconds.abs_diff(-3600) <= 1);
    });
}

#[test]
fn a_forgotten_visitors_text_stays_gone_and_their_next_word_still_shows() {
    simulate(async {
        let (office, [id]) = Office::with([NewThread::waiting("My address is 1 High Street")]).await;
        office.desk.store.write(|tx| tx.forget_thread(id, office.desk.now())).unwrap();
        pass(2.0).await;
        office.say(id, Role::Visitor, "Hello again");
        office.sync(true).await;
        assert_eq!(office.bubbles(id), ["", "Hello again"]);
        assert_eq!(office.thread(id).summary.conversation.chat_user.id, None);
    });
}
