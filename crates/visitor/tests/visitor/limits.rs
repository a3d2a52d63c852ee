//! The runner within the rate budget. The times here are simulated, so they are exact.

use std::time::Duration;

use assistloop::{Call, Priority};
use model::qa::Outcome;
use sandbox::{Endpoint, Fault, FaultKind};
use tokio::time::Instant;

use crate::lab::{Lab, verdict};

const ONE_TURN: &str = "say: ping, expect: {contains: pong}";

fn three_turns() -> String {
    format!("{ONE_TURN}, say: thanks, expect: {{contains: welcome}}, say: return policy, expect: {{contains: 30 days}}")
}

/// The run's time as a multiple of what 60 writes a minute allow.
async fn at_the_limits(lab: &Lab, count: usize, steps: &str, writes_each: usize) -> f64 {
    let began = Instant::now();
    assert_eq!(lab.run_many(count, steps).await.0, vec![Outcome::Passed; count]);
    assert_eq!((lab.sandbox.answered_with(429), lab.open_threads()), (0, 0));
    let ratio = began.elapsed().as_secs_f64() / (count * writes_each) as f64;
    println!("{count} cases: {:.0?}, {ratio:.3} of the limit, {} requests", began.elapsed(), lab.requests());
    ratio
}

#[tokio::test(start_paused = true)]
async fn two_hundred_questions_take_little_more_than_the_write_limit_allows() {
    for (reply_delay_ms, rate_headers) in [(1000, true), (8000, true), (1000, false)] {
        let lab =
            Lab::with(|it| (it.limits, it.reply_delay_ms, it.rate_headers) = (true, reply_delay_ms, rate_headers));
        let ratio = at_the_limits(&lab, 200, ONE_TURN, 3).await;
        assert!(ratio <= 1.15, "{ratio}");
    }
}

#[tokio::test(start_paused = true)]
async fn fifty_scenarios_of_three_turns_do_too() {
    assert!(at_the_limits(&Lab::with(|it| it.limits = true), 50, &three_turns(), 5).await <= 1.15);
}

#[tokio::test(start_paused = true)]
async fn with_the_limits_off_replies_are_seen_promptly_with_few_polls() {
    let (lab, began) = (Lab::new(), Instant::now());
    assert_eq!(lab.run_many(50, &three_turns()).await.0, [Outcome::Passed; 50]);
    println!("{:?}, {} requests", began.elapsed(), lab.requests());
    assert!(began.elapsed() < Duration::from_millis(1130) && lab.requests() < 650);
}

#[tokio::test(start_paused = true)]
async fn waiting_for_budget_never_counts_against_within() {
    let lab = Lab::with(|it| (it.limits, it.polling_limit) = (true, 4));
    assert_eq!(lab.run_many(12, "say: ping, expect: {contains: pong, within: 1s}").await.0, [Outcome::Passed; 12]);
}

#[tokio::test(start_paused = true)]
async fn a_late_reply_is_late_even_when_no_poll_could_be_sent_in_time() {
    let lab = Lab::with(|it| it.reply_delay_ms = 5000);
    lab.sandbox.inject(Fault::new(FaultKind::RateLimited { retry_after: 30 }).on(Endpoint::Messages).times(1));
    assert_eq!(verdict(&lab.run("say: ping, expect: {within: 2s}").await), "Failed: The reply came too late");
}

#[tokio::test(start_paused = true)]
async fn a_429_never_fails_a_test_or_doubles_a_message() {
    let lab = Lab::new();
    lab.sandbox.inject(Fault::new(FaultKind::RateLimited { retry_after: 5 }).rate(0.3));
    assert_eq!(lab.run_many(10, "say: ping, expect: {contains: pong, within: 1s}").await.0, [Outcome::Passed; 10]);
    assert!(lab.sandbox.answered_with(429) > 0);
    assert!(lab.sandbox.threads().unwrap().iter().all(|it| lab.sandbox.transcript(it.id).unwrap().len() == 3));
}

#[tokio::test(start_paused = true)]
async fn a_run_yields_to_a_person_on_the_same_budget() {
    let lab = Lab::with(|it| it.limits = true);
    let thread = lab.sandbox.add_thread(sandbox::NewThread::waiting("Help")).unwrap();
    let person = async {
        for _ in 0..40 {
            tokio::time::sleep(Duration::from_secs(3)).await;
            let asked = Instant::now();
            lab.client.call(&Call::reply(model::ConversationId(thread), "Hello"), Priority::Urgent).await.unwrap();
            assert!(asked.elapsed() < Duration::from_millis(100));
        }
    };
    let ((outcomes, _), ()) = tokio::join!(lab.run_many(40, ONE_TURN), person);
    assert_eq!((outcomes, lab.sandbox.answered_with(429)), (vec![Outcome::Passed; 40], 0));
}
