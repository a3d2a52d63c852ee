//! The ledger against a server that counts in fixed windows from the first request, as Laravel does.

use std::{collections::BTreeMap, time::Duration};

use assistloop::{Budget, Ledger, Permit, Priority, RateHeaders, Time};
use proptest::{prelude::*, test_runner::RngSeed};

const START: Time = Time::from_micros(1_798_000_000_000_000);
const MINUTE: Duration = Duration::from_secs(60);

enum Event {
    Arrives(Permit, Duration),
    Answered(Permit, RateHeaders),
}

/// Sends each request as soon as the ledger allows, after its pause. Gives when the last left, and how many were refused.
fn send_all(limit: u32, headers: bool, requests: &[(Duration, Priority, Duration, Duration)]) -> (Duration, usize) {
    let (mut ledger, mut now, mut refused) = (Ledger::default(), START, 0);
    let (mut opened, mut used) = (Time::default(), 0);
    let mut events = BTreeMap::new();
    let mut requests = requests.iter().enumerate().peekable();
    let (mut earliest, mut due) = (START, START);
    loop {
        let next_event = events.first_key_value().map(|(&(at, _), _)| at);
        match requests.peek() {
            Some(&(serial, &(pause, priority, there, back))) if next_event.is_none_or(|at| due < at) => {
                now = due.max(now);
                match ledger.take(Budget::Write, priority, now) {
                    Ok(permit) => {
                        events.insert((now + there, serial), Event::Arrives(permit, back));
                        requests.next();
                        (earliest, due) = (now + pause, now + pause);
                    }
                    Err(later) => due = later,
                }
            }
            _ => match events.pop_first() {
                Some(((at, serial), Event::Arrives(permit, back))) => {
                    if at >= opened + MINUTE {
                        (opened, used) = (at, 0);
                    }
                    let over = used >= limit;
                    (used, refused) = (used + u32::from(!over), refused + usize::from(over));
                    let told = RateHeaders {
                        limit: Some(limit),
                        remaining: Some(limit - used),
                        retry_after: None,
                        refused: over,
                    };
                    let answer = if headers { told } else { RateHeaders { refused: over, ..RateHeaders::default() } };
                    events.insert((at + back, serial), Event::Answered(permit, answer));
                }
                Some(((at, _), Event::Answered(permit, answer))) => {
                    ledger.observe(&permit, answer, at);
                    (now, due) = (at, earliest.max(at));
                }
                None => return (now.since(START), refused),
            },
        }
    }
}

fn request() -> impl Strategy<Value = (Duration, Priority, Duration, Duration)> {
    let millis = |range: std::ops::Range<u64>| range.prop_map(Duration::from_millis);
    let pause = prop_oneof![30 => Just(Duration::ZERO), 5 => millis(0..2000), 1 => millis(0..70_000)];
    let priority =
        prop_oneof![8 => Just(Priority::Urgent), 1 => Just(Priority::Attended), 1 => Just(Priority::Background)];
    (pause, priority, millis(1..400), millis(1..400))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn alone_on_a_key_nothing_is_refused(headers: bool, requests in prop::collection::vec(request(), 400)) {
        prop_assert_eq!(send_all(60, headers, &requests).1, 0);
    }
}

#[test]
fn background_work_runs_at_nine_tenths_of_the_limit_that_the_headers_give() {
    let trip = Duration::from_millis(30);
    for (limit, headers) in [(60, false), (60, true), (20, true), (600, true)] {
        let requests = vec![(Duration::ZERO, Priority::Background, trip, trip); limit as usize * 9];
        let (took, refused) = send_all(limit, headers, &requests);
        assert!((590..=625).contains(&took.as_secs()) && refused == 0, "limit {limit}: {took:?}, {refused} refused");
    }
}

#[test]
fn a_429_stops_everything_for_as_long_as_it_says_and_at_least_a_second() {
    for (said, waited) in [(0, 1), (42, 42)] {
        let mut ledger = Ledger::default();
        let permit = ledger.take(Budget::Read, Priority::Urgent, START).unwrap();
        ledger.observe(
            &permit,
            RateHeaders { retry_after: Some(Duration::from_secs(said)), refused: true, ..RateHeaders::default() },
            START,
        );
        assert_eq!(ledger.ready_at(Budget::Read, Priority::Urgent, START), START.plus_seconds(waited));
        assert_eq!(ledger.ready_at(Budget::Write, Priority::Urgent, START), START);
    }
}

#[test]
fn a_clock_set_back_does_not_stop_requests() {
    let mut ledger = Ledger::default();
    let permit = ledger.take(Budget::Read, Priority::Urgent, START).unwrap();
    while ledger.take(Budget::Read, Priority::Urgent, START).is_ok() {}
    ledger.observe(&permit, RateHeaders { refused: true, ..RateHeaders::default() }, START);
    assert!(ledger.take(Budget::Read, Priority::Urgent, START.plus_seconds(-600)).is_ok());
}

#[test]
fn requests_that_a_proxy_answered_are_not_held_against_the_budget_once_the_server_is_back() {
    let mut ledger = Ledger::default();
    for second in 0..50 {
        let now = START.plus_seconds(second);
        let permit = ledger.take(Budget::Read, Priority::Background, now).unwrap();
        let back = RateHeaders { limit: Some(120), remaining: Some(119), ..RateHeaders::default() };
        ledger.observe(&permit, if second == 49 { back } else { RateHeaders::default() }, now);
    }
    assert!(ledger.ready_at(Budget::Read, Priority::Background, START.plus_seconds(49)) <= START.plus_seconds(51));
}
