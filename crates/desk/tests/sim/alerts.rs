//! Each wait alerts once, and nothing else does.

use model::{AlertKind::*, OutboxState, WriteKind};
use sandbox::{Endpoint, Fault, FaultKind, Mode, NewThread, Role, Settings, Status, Visitor};

use crate::{
    office::Office,
    rig::{pass, simulate, within},
};

fn asking() -> NewThread {
    NewThread::asking("Hello").with(Role::Assistant, "Hi")
}

fn answered() -> NewThread {
    NewThread::waiting("Help").with(Role::Human, "Here I am")
}

#[test]
fn a_handoff_alerts_once_across_more_messages_and_restarts_and_a_second_one_alerts_again() {
    simulate(async {
        let (mut office, [id]) = Office::with([asking()]).await;
        office.world.hand_off(id);
        pass(2.0).await;
        assert_eq!(office.alerts(), [(false, vec![(id, Handoff)])]);
        office.say(id, Role::Visitor, "Anyone?");
        pass(20.0).await;
        office.desk.start();
        pass(20.0).await;
        assert_eq!(office.alerts(), []);

        office.server.set_mode(id.0, Mode::Ai).unwrap();
        pass(10.0).await;
        office.world.hand_off(id);
        pass(2.0).await;
        assert_eq!(office.alerts(), [(false, vec![(id, Handoff)])]);
    });
}

#[test]
fn a_handoff_alerts_even_while_its_messages_cannot_be_read() {
    simulate(async {
        let (mut office, [id]) = Office::with([asking()]).await;
        office.server.inject(Fault::new(FaultKind::Hang).on(Endpoint::Messages));
        office.world.hand_off(id);
        pass(2.5).await;
        assert_eq!(office.alerts(), [(false, vec![(id, Handoff)])]);
        office.server.clear_faults();
        office.catch_up().await;
        pass(5.0).await;
        assert_eq!(office.alerts(), []);
    });
}

#[test]
fn our_own_take_over_a_colleagues_answer_and_a_test_thread_do_not_alert() {
    simulate(async {
        let visitor = Visitor { id: format!("{}1", model::TEST_VISITOR_PREFIX), ..Visitor::default() };
        let (mut office, [ours, theirs, test]) =
            Office::with([asking(), asking(), NewThread { visitor, ..asking() }]).await;
        office.server.inject(Fault::new(FaultKind::Cut).on(Endpoint::Update).after_write().times(1));
        office.write(ours, WriteKind::TakeOver);
        office.say(theirs, Role::Human, "I have this one");
        office.world.hand_off(test);
        pass(30.0).await;
        assert_eq!(office.alerts(), []);
        assert!(office.thread(ours).summary.waiting_since.is_some());
    });
}

#[test]
fn a_take_over_that_was_never_read_does_not_silence_a_later_handoff() {
    simulate(async {
        let (mut office, [id]) = Office::with([asking()]).await;
        office.server.inject(Fault::new(FaultKind::Cut).on(Endpoint::Messages));
        office.expect_state(office.write(id, WriteKind::TakeOver), OutboxState::Sent).await;
        office.crash();
        office.say(id, Role::Human, "Solved");
        office.server.set_mode(id.0, Mode::Ai).unwrap();
        office.world.hand_off(id);
        office.server.clear_faults();
        pass(5.0).await;
        office.desk.start();
        pass(5.0).await;
        assert_eq!(office.alerts(), [(true, vec![(id, Handoff)])]);
    });
}

#[test]
fn a_hand_back_and_a_new_handoff_during_a_sleep_alert_although_the_mode_looks_unchanged() {
    simulate(async {
        let (mut office, [id]) = Office::with([NewThread::waiting("Help")]).await;
        office.desk.asleep.send_replace(true);
        office.server.set_mode(id.0, Mode::Ai).unwrap();
        pass(60.0).await;
        office.world.hand_off(id);
        pass(60.0).await;
        office.desk.asleep.send_replace(false);
        pass(5.0).await;
        assert_eq!(office.alerts(), [(true, vec![(id, Handoff)])]);
    });
}

#[test]
fn a_follow_up_alerts_the_desk_that_replied_at_once_and_the_others_when_it_turns_red() {
    simulate(async {
        let (mut office, [mine, theirs]) = Office::with([answered(), answered()]).await;
        office.expect_state(office.reply(mine, "Anything else?"), OutboxState::Sent).await;
        office.say(mine, Role::Visitor, "Yes");
        office.say(theirs, Role::Visitor, "Yes");
        pass(10.0).await;
        assert_eq!(office.alerts(), [(false, vec![(mine, FollowUp)])]);
        office.reply(mine, "Go on");
        pass(14.0 * 60.0).await;
        assert_eq!(office.alerts(), []);
        pass(60.0).await;
        assert_eq!(office.alerts(), [(false, vec![(theirs, Overdue)])]);
        pass(300.0).await;
        assert_eq!(office.alerts(), []);
    });
}

#[test]
fn what_happened_while_we_were_away_is_one_summary_without_the_closed_threads() {
    for asleep in [false, true] {
        simulate(async {
            let (mut office, ids) =
                Office::with(std::array::from_fn::<_, 40, _>(|n| if n % 2 == 0 { asking() } else { answered() })).await;
            if asleep {
                office.desk.asleep.send_modify(|asleep| *asleep = true)
            } else {
                office.crash()
            }
            for (n, &id) in ids.iter().enumerate() {
                (0..3).for_each(|_| office.say(id, Role::Visitor, "Hello?"));
                office.world.hand_off(id);
                if n >= 5 {
                    office.server.set_status(id.0, Status::Closed).unwrap();
                }
            }
            pass(120.0).await;
            if asleep {
                office.desk.asleep.send_modify(|asleep| *asleep = false)
            } else {
                office.desk.start()
            }
            pass(50.0).await;
            let [(true, mut summed_up)] = <[_; 1]>::try_from(office.alerts()).unwrap() else { panic!("not a summary") };
            summed_up.sort_by_key(|(id, _)| ids.iter().position(|known| known == id));
            assert_eq!(summed_up, ids[..5].iter().map(|&id| (id, Handoff)).collect::<Vec<_>>());
        });
    }
}

#[test]
fn a_new_handoff_does_not_wait_for_a_long_backlog() {
    simulate(async {
        let mut office = Office::new(1, Settings::default());
        office.world.add_old((0..250).map(|n| (100 + n, answered())));
        let old = office.world.add_old([(250, asking())])[0];
        office.desk.start();
        pass(8.0).await;
        office.world.hand_off(old);
        pass(3.0).await;
        assert_eq!(office.alerts(), [(false, vec![(old, Handoff)])]);
    });
}

#[test]
fn a_snooze_is_silent_and_ends_on_time_or_when_the_visitor_writes() {
    simulate(async {
        let (mut office, [timed, woken]) = Office::with([NewThread::waiting("One"), NewThread::waiting("Two")]).await;
        let until = Some(office.desk.now().plus_seconds(100));
        office.desk.store.write(|tx| tx.snooze(timed, until).and_then(|_| tx.snooze(woken, until))).unwrap();
        pass(30.0).await;
        assert_eq!(
            (office.alerts(), office.desk.store.read(|db| db.waiting_count(office.desk.now())).unwrap()),
            (vec![], 0)
        );
        office.say(woken, Role::Visitor, "News?");
        pass(30.0).await;
        assert_eq!(office.alerts(), [(false, vec![(woken, Woke)])]);
        pass(45.0).await;
        assert_eq!(office.alerts(), [(false, vec![(timed, Woke)])]);
    });
}

#[test]
fn a_backlog_that_takes_minutes_to_read_is_one_summary_of_every_wait() {
    simulate(async {
        let mut office = Office::new(1, Settings::default());
        let threads = (0..240).map(|n| (100 + n, if n % 100 == 0 { NewThread::waiting("Help") } else { answered() }));
        let ids = office.world.add_old(threads);
        let expect_summary = async |office: &mut Office, count: usize, seconds: f64| {
            office.desk.start();
            pass(seconds).await;
            let alerts = office.alerts();
            assert!(matches!(&alerts[..], [(true, threads)] if threads.len() == count), "{count}: {alerts:?}");
        };
        expect_summary(&mut office, 3, 190.0).await;

        // Follow-ups show no sign, and are found all along the backlog.
        office.crash();
        ids.iter().skip(5).step_by(10).for_each(|&id| office.say(id, Role::Visitor, "And another thing"));
        pass(60.0).await;
        expect_summary(&mut office, 24, 190.0).await;

        // A handoff shows, so its summary does not wait for the quiet threads.
        office.crash();
        office.world.add_old([(5000, NewThread::waiting("Help"))]);
        expect_summary(&mut office, 1, 30.0).await;
    });
}

#[test]
fn a_handoff_is_found_on_a_long_list_when_another_thread_leaves_it_in_the_same_second() {
    simulate(async {
        let mut office = Office::new(1, Settings::default());
        let with_human = office.world.add_old((0..1200).map(|n| (1000 + 10 * n, answered())));
        let places = [1150, 640, 30, 1160];
        let with_ai = office.world.add_old(places.map(|n| (1005 + 10 * n, asking())));
        office.desk.start();
        pass(45.0).await;
        // The two are on one page, so that no other page shifts. A hand-back leaves every total as it was.
        for ((place, id), closes) in places.into_iter().zip(with_ai).zip([true, true, true, false]) {
            office.world.hand_off(id);
            match (with_human[place as usize].0, closes) {
                (other, true) => office.server.set_status(other, Status::Closed).unwrap(),
                (other, false) => office.server.set_mode(other, Mode::Ai).unwrap(),
            }
            let alerted = || office.alerts().contains(&(false, vec![(id, Handoff)]));
            assert!(within(if closes { 9.0 } else { 28.0 }, alerted).await.is_some(), "at {place}");
            pass(13.3).await;
        }
        assert_eq!(office.server.answered_with(429), 0);
    });
}

#[test]
fn a_wait_brought_back_by_an_undo_has_no_second_alert_and_still_turns_red() {
    simulate(async {
        let (mut office, [closed, dismissed]) =
            Office::with([NewThread::waiting("One"), NewThread::waiting("Two")]).await;
        office.expect_state(office.write(closed, WriteKind::Close), OutboxState::Sent).await;
        office.expect_state(office.write(closed, WriteKind::Reopen), OutboxState::Sent).await;
        let earlier = office.desk.store.write(|tx| tx.dismiss(dismissed)).unwrap();
        office.desk.store.write(|tx| tx.restore_mark(earlier)).unwrap();
        pass(13.0 * 60.0).await;
        assert_eq!(office.alerts(), []);
        pass(70.0).await;
        let alerts = office.alerts();
        assert!(
            alerts.len() == 2 && [closed, dismissed].iter().all(|&id| alerts.contains(&(false, vec![(id, Overdue)])))
        );
    });
}

#[test]
fn time_spent_offline_costs_no_budget_so_a_handoff_alerts_soon_after_it_ends() {
    simulate(async {
        let (mut office, ids) = Office::with([(); 25].map(|()| answered())).await;
        office.set_offline(true);
        office.reply(ids[0], "Anything else?");
        pass(65.0).await;
        office.desk.start();
        pass(20.0).await;
        let id = office.world.add_old([(0, NewThread::waiting("Help"))])[0];
        office.set_offline(false);
        let alerted = || office.alerts().iter().any(|(_, threads)| threads.contains(&(id, Handoff)));
        assert!(within(16.0, alerted).await.is_some());
    });
}
