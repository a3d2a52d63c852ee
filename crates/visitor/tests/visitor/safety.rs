//! What keeps a run safe on a live agent.

use std::time::Duration;

use model::{ErrorKind, TEST_VISITOR_PREFIX, qa::Outcome};
use sandbox::{Endpoint, Fault, FaultKind, NewThread, Origin, Visitor};
use visitor::{
    report::{self, FullRun},
    run::{Plan, close_test_thread, open_test_threads},
};

use crate::lab::{Lab, case, verdict};

const PING: &str = "say: ping, expect: {contains: pong}";

#[tokio::test(start_paused = true)]
async fn a_stop_at_any_moment_leaves_nothing_open() {
    for milliseconds in [0, 3, 7, 12, 18, 25, 100, 330, 350, 2500] {
        let lab = Lab::with(|it| it.limits = milliseconds > 1000);
        let stop = async {
            tokio::time::sleep(Duration::from_millis(milliseconds)).await;
            lab.stop.cancel();
        };
        let steps = format!("close, reopen, {PING}, say: ping, expect: {{contains: never}}");
        let ((outcomes, ending), ()) = tokio::join!(lab.run_many(20, &steps), stop);
        assert_eq!(outcomes, [Outcome::Stopped; 20]);
        assert_eq!((ending.halted.unwrap().kind, ending.left_open, lab.open_threads()), (ErrorKind::Cancelled, 0, 0));
    }
}

#[tokio::test(start_paused = true)]
async fn a_lost_answer_doubles_nothing() {
    for endpoint in [Endpoint::Create, Endpoint::Send, Endpoint::Messages, Endpoint::Update] {
        let lab = Lab::new();
        lab.sandbox.inject(Fault::new(FaultKind::Cut).on(endpoint).after_write().times(1));
        assert_eq!(verdict(&lab.run(PING).await), "Passed", "{endpoint:?}");
        let [thread] = &lab.sandbox.threads().unwrap()[..] else { panic!("{endpoint:?} doubled the conversation") };
        assert!(thread.visitor.id.starts_with(TEST_VISITOR_PREFIX));
        assert_eq!((lab.sandbox.transcript(thread.id).unwrap().len(), lab.open_threads()), (3, 0));
    }
}

#[tokio::test(start_paused = true)]
async fn a_spent_credit_cap_halts_the_run() {
    let lab = Lab::with(|it| (it.limits, it.credit_cap) = (true, Some(3)));
    let (outcomes, ending) = lab.run_many(50, PING).await;
    assert_eq!(outcomes[..4], [Outcome::Passed, Outcome::Passed, Outcome::Passed, Outcome::Error]);
    assert_eq!((ending.halted.unwrap().kind, lab.open_threads()), (ErrorKind::Credits, 0));
    assert!(lab.sandbox.requests_to(Endpoint::Send) <= 5);
}

#[tokio::test(start_paused = true)]
async fn an_outage_halts_the_run_and_passes_nothing() {
    let lab = Lab::with(|it| it.limits = true);
    lab.sandbox.inject(Fault::new(FaultKind::ProxyHtml));
    let (outcomes, ending) = lab.run_many(200, PING).await;
    assert!(outcomes.iter().all(|outcome| matches!(outcome, Outcome::Error | Outcome::Stopped)));
    assert_eq!(ending.halted.unwrap().kind, ErrorKind::Unavailable);
    assert!(lab.requests() < 60, "{}", lab.requests());
}

#[tokio::test(start_paused = true)]
async fn the_plan_says_what_is_sent_and_the_cap_is_never_passed() {
    let (lab, lead) = (Lab::new(), case(&format!("{PING}, say: demo, submit: {{name: Jo}}")));
    let plan = Plan::new(vec![lead; 4], 2, Some(9), true);
    let (figures, writes) = (plan.figures.clone(), plan.writes);
    let outcomes: Vec<_> = lab.run_plan(plan).await.0.iter().map(|ended| ended.result.outcome).collect();
    assert_eq!(outcomes, [Outcome::Passed, Outcome::Passed, Outcome::Stopped, Outcome::Stopped]);
    let sent = [Endpoint::Create, Endpoint::Send, Endpoint::ActionResult].map(|it| lab.sandbox.requests_to(it) as u32);
    assert_eq!((sent, [figures.conversations, figures.messages, figures.submissions]), ([4, 8, 4], sent));
    assert_eq!(
        u64::from(writes),
        lab.requests() - lab.sandbox.requests_to(Endpoint::Messages) - lab.sandbox.requests_to(Endpoint::Get)
    );
}

#[tokio::test(start_paused = true)]
async fn cleanup_closes_test_threads_on_every_page_and_no_others() {
    let lab = Lab::new();
    let thread = |id: String, origin| NewThread {
        visitor: Visitor { id, ..Visitor::default() },
        origin,
        ..NewThread::default()
    };
    let threads = (0..80).flat_map(|n| {
        [
            thread(format!("{TEST_VISITOR_PREFIX}{n}"), Origin::PublicApi),
            thread(format!("{TEST_VISITOR_PREFIX}{n}"), Origin::Widget),
            thread(format!("customer-{TEST_VISITOR_PREFIX}{n}"), Origin::PublicApi),
        ]
    });
    lab.sandbox.add_threads(threads).unwrap();
    let stage = lab.stage();
    for id in open_test_threads(&stage, |_, _| {}).await.unwrap() {
        close_test_thread(&stage, id).await.unwrap();
    }
    assert_eq!((lab.open_threads(), lab.sandbox.requests_to(Endpoint::Update)), (160, 80));
    assert_eq!(open_test_threads(&stage, |_, _| {}).await.unwrap(), []);
}

#[tokio::test(start_paused = true)]
async fn no_record_or_report_holds_a_secret_or_markup() {
    let lab = Lab::new();
    let text = "name: <b>\nvisitor: {identity: valid}\nsteps: [say: \"<script>]]>\\e\\x9b\\uFFFF.\", expect: {contains: <img>, within: 1s}]";
    let ended = lab.run_file(text).await;
    let create = &ended.attempts[0].requests[0];
    assert!(
        create.curl.contains("Bearer $LOOPDESK_API_KEY") && create.curl.contains("\"$IDENTITY_TOKEN\""),
        "{}",
        create.curl
    );
    assert!(ended.attempts[0].requests.iter().all(|it| it.status.is_some() && it.request_id.is_some()));
    assert!(ended.attempts[0].requests.iter().all(|it| !it.curl.contains(['\u{1b}', '\u{9b}'])));
    let kept = serde_json::to_string(&ended.attempts).unwrap();
    for secret in [lab.sandbox.api_key(), lab.sandbox.identity_secret(), "eyJ".into()] {
        assert!(!kept.contains(&secret), "{secret}");
    }
    let (results, started) = (vec![ended.result], model::Time::now());
    let tally = model::qa::Tally::of(&results);
    let run = model::qa::Run {
        id: model::qa::RunId(1),
        started,
        milliseconds: 1,
        tally,
        halted: None,
        left_open: 0,
        results,
    };
    let full = FullRun { run, attempts: vec![ended.attempts] };
    let junit = report::junit(&full).unwrap();
    assert!(junit.contains("failures=\"1\"") && !junit.contains('\u{FFFF}'), "{junit}");
    for report in [report::html(&full), junit] {
        assert!(!report.contains(['\u{1b}', '\u{9b}']), "{report}");
        assert!(
            report.contains("&lt;script&gt;") && !report.contains("<script") && !report.contains("<img"),
            "{report}"
        );
    }
}
