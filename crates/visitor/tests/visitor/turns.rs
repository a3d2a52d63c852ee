//! An earlier answer never satisfies a later check, whether turns are waited out or hurried.

use std::time::Duration;

use model::qa::Outcome;
use sandbox::{DEFAULT_ANSWERS, Endpoint, Role};
use tokio::time::sleep;
use visitor::run::Plan;

use crate::lab::{Lab, case, verdict};

/// Its answer is "One moment…" and then "…the tracking link…".
const ORDER: &str = "say: where is my order, expect: {contains: moment}";
const PING: &str = "say: ping, expect: {contains: pong}";
const STRAY: &str = "say: ping, expect: {contains: tracking, within: 5s}";

#[tokio::test(start_paused = true)]
async fn the_rest_of_an_answer_stays_in_its_own_turn() {
    for reply_delay_ms in [20, 300, 1900] {
        let lab = Lab::with(|it| it.reply_delay_ms = reply_delay_ms);
        assert_eq!(lab.run(&format!("{ORDER}, {STRAY}")).await.failure.unwrap().actual, "pong");
        let clean = format!("{ORDER}, say: ping, expect: {{not_contains: tracking}}");
        assert_eq!(verdict(&lab.run(&clean).await), "Passed");
    }
}

#[tokio::test(start_paused = true)]
async fn a_turn_with_no_check_needs_an_answer_or_a_handoff() {
    let slow = Lab::with(|it| it.reply_delay_ms = 40_000);
    for steps in ["say: ping", "say: ping, say: thanks, expect: {contains: pong}"] {
        assert_eq!(verdict(&slow.run(steps).await), "Failed: No reply came to “ping”");
    }
    assert_eq!(Lab::new().run("say: ping").await.turns[0].reply, "pong");
    for steps in ["say: a person please", "mode: human, say: ping"] {
        assert_eq!(verdict(&Lab::new().run(steps).await), "Passed");
    }
}

#[tokio::test(start_paused = true)]
async fn a_longer_settle_covers_a_longer_pause() {
    let lab = Lab::with(|it| it.reply_delay_ms = 3000);
    let own = format!("steps: [say: where is my order, expect: {{contains: moment, settle: 4s}}, {STRAY}]");
    for text in [format!("settle: 4s\nsteps: [{ORDER}, {STRAY}]"), own] {
        assert_eq!(lab.run_file(&text).await.result.failure.unwrap().actual, "pong");
    }
}

#[tokio::test(start_paused = true)]
async fn a_message_that_meets_a_later_expect_is_heard_by_the_turns_negative_check() {
    let lab = Lab::with(|it| it.reply_delay_ms = 3000);
    let steps = "say: where is my order, expect: {not_contains: shipping email}, expect: {contains: tracking}";
    assert_eq!(verdict(&lab.run(steps).await), "Failed: The reply holds text that it must not");
}

#[tokio::test(start_paused = true)]
async fn a_hurried_run_replays_what_a_stray_message_passed() {
    let shifted = format!("{ORDER}, {STRAY}, say: thanks, expect: {{contains: pong, within: 5s}}");
    for steps in [format!("{ORDER}, {STRAY}"), format!("{PING}, {ORDER}, {STRAY}"), shifted] {
        for reply_delay_ms in [5, 40, 300, 1500] {
            let lab = Lab::with(|it| it.reply_delay_ms = reply_delay_ms);
            assert_eq!(lab.run_many(20, &steps).await.0, [Outcome::Failed; 20], "{reply_delay_ms}: {steps}");
            assert_eq!(lab.open_threads(), 0);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_hurried_run_passes_an_answer_in_parts_that_deserves_it() {
    let lab = Lab::new();
    let steps = format!("{ORDER}, say: ping, expect: {{contains: pong, within: 400ms}}");
    assert_eq!(lab.run_many(20, &steps).await.0, [Outcome::Passed; 20]);
}

#[tokio::test(start_paused = true)]
async fn a_stray_message_that_hands_off_passes_nothing() {
    let lab = Lab::new();
    let handing_off = DEFAULT_ANSWERS.replace("say: pong", "say: [pong, Fetching a colleague]\n    hand_off: true");
    lab.sandbox.set_answers(&handing_off).unwrap();
    let steps = format!("{PING}, say: thanks, expect: {{contains: colleague, within: 5s}}");
    assert_eq!(lab.run_many(20, &steps).await.0, [Outcome::Failed; 20]);
}

/// The second message comes on a timer of its own, so before, with or after the next answer.
#[tokio::test(start_paused = true)]
async fn a_stray_message_that_overlaps_the_next_answer_passes_nothing() {
    for pause in [30, 150, 280, 310, 330, 360, 390, 420, 600, 1900] {
        let lab = Lab::new();
        let stray = async {
            while lab.sandbox.requests_to(Endpoint::Send) < 20 {
                sleep(Duration::from_millis(1)).await;
            }
            let threads = lab.sandbox.threads().unwrap();
            sleep(Duration::from_millis(300 + pause)).await;
            for thread in &threads {
                lab.sandbox.add_message(thread.id, Role::Assistant, "tracking").unwrap();
            }
        };
        let steps = format!("{PING}, {STRAY}");
        let ((outcomes, _), ()) = tokio::join!(lab.run_many(20, &steps), stray);
        assert_eq!(outcomes, [Outcome::Failed; 20], "{pause}");
    }
}

#[tokio::test(start_paused = true)]
async fn where_messages_are_limited_or_capped_nothing_is_hurried_or_replayed() {
    for (limits, cap) in [(true, None), (false, Some(40))] {
        let lab = Lab::with(|it| it.limits = limits);
        let (ended, _) = lab.run_plan(Plan::new(vec![case(&format!("{ORDER}, {STRAY}")); 20], 1, cap, true)).await;
        assert!(ended.iter().all(|ended| ended.result.outcome == Outcome::Failed));
        assert_eq!(lab.sandbox.requests_to(Endpoint::Send), 40);
    }
}
