//! Each kind of expectation passing and failing, and what a turn covers.

use model::qa::{CaseResult, Change, Outcome};
use sandbox::{ActionShape, Endpoint, Fault, FaultKind};

use crate::lab::{Lab, verdict};

macro_rules! passes_and_fails {
    ($($name:ident: $before:literal, $passing:literal, $failing:literal => $summary:literal;)+) => {
        $(#[tokio::test(start_paused = true)]
        async fn $name() {
            let lab = Lab::new();
            assert_eq!(verdict(&lab.run(concat!($before, ", expect: {", $passing, "}")).await), "Passed");
            assert_eq!(verdict(&lab.run(concat!($before, ", expect: {", $failing, "}")).await), concat!("Failed: ", $summary));
            assert_eq!(lab.open_threads(), 0);
        })+
    };
}

passes_and_fails! {
    contains: "say: ping", "contains: PONG", "contains: [pong, pang]" => "The reply is missing the expected text";
    any_of: "say: ping", "any_of: [pang, pong]", "any_of: [pang, pung]" => "The reply is missing the expected text";
    not_contains: "say: ping", "not_contains: sorry", "not_contains: [sorry, Pong]" => "The reply holds text that it must not";
    matches: "say: ping", "matches: '^p.ng$'", "matches: '^P'" => "The reply does not match the pattern";
    not_matches: "say: ping", "not_matches: '[0-9]'", "not_matches: 'o.g'" => "The reply holds text that it must not";
    role_of_the_ai: "say: ping", "role: assistant", "role: human" => "The reply came from someone else";
    role_of_a_person: "operator: Hi", "role: human", "role: ai" => "The reply came from someone else";
    action: "say: demo", "action: collect_lead", "action: book_visit" => "The agent asked for collect_lead instead";
    any_action: "say: demo", "action: any", "action: none" => "The agent asked for collect_lead";
    fields: "say: demo", "fields: [email, name]", "fields: name" => "The form asks for name, email instead";
    a_figure: "say: return policy", "contains: 30 days", "contains: 0 days" => "The reply is missing the expected text";
    a_pattern_across_emphasis: "say: return policy", "matches: within 30 days", "not_matches: within 30" => "The reply holds text that it must not";
    no_action: "say: ping", "action: none", "action: any" => "The agent asked for no action";
    handoff: "say: a person please", "mode: human", "mode: ai" => "The conversation is with a person";
    no_handoff: "say: ping", "mode: ai", "mode: human" => "No handoff came";
    status_closed: "close", "status: closed", "status: open" => "The conversation is not open";
    status_open: "close, reopen", "status: open", "status: closed" => "The conversation is not closed";
    unverified: "start", "verified: false", "verified: true" => "The visitor's identity is not as expected";
    time_to_reply: "say: ping", "within: 400ms", "within: 200ms" => "No reply came";
    no_reply_from_the_ai: "say: ping", "no_reply: false", "no_reply: true" => "A reply came";
    no_reply_from_a_person: "mode: human, say: ping", "no_reply: true", "not_contains: sorry" => "No reply came";
    error: "close, say: ping", "error: conversation_closed", "error: validation_failed" => "Another error came";
    no_error: "say: ping", "contains: pong", "error: conversation_closed" => "The step was not refused";
    after_a_form: "say: demo, submit: {name: Jo, email: jo@example.com}", "contains: 'thank you, jo'", "contains: glad" => "The reply is missing the expected text";
    an_ambiguous_action: "say: book a fitting, submit: {name: Jo, day: Friday}", "contains: fitting is booked", "contains: workshop" => "The reply is missing the expected text";
    a_second_message: "say: where is my order", "contains: tracking link", "not_contains: tracking link" => "The reply holds text that it must not";
    the_greeting: "start", "contains: how can I help", "contains: goodbye" => "The reply is missing the expected text";
    an_unchecked_earlier_reply: "say: ping, say: thanks", "contains: welcome", "contains: pong" => "The reply is missing the expected text";
    a_reply_before_a_change_of_mode: "say: ping, mode: human", "no_reply: true", "contains: pong" => "No reply came";
    a_later_expects_own_deadline: "say: ping, expect: {contains: pong}", "within: 350ms", "within: 250ms" => "The reply came too late";
}

#[tokio::test(start_paused = true)]
async fn a_valid_token_verifies_and_a_bad_one_is_refused() {
    let lab = Lab::with(|settings| (settings.identity_required, settings.clock_skew_seconds) = (true, 30));
    let run = async |identity: &str, check: &str| {
        verdict(&lab.run_file(&format!("visitor: {{identity: {identity}}}\nsteps: [expect: {{{check}}}]")).await.result)
    };
    assert_eq!(run("valid", "verified: true").await, "Passed");
    assert_eq!(run("valid", "verified: false").await, "Failed: The visitor's identity is not as expected");
    assert_eq!(run("expired", "error: validation_failed").await, "Passed");
    assert_eq!(run("wrongly signed", "error: validation_failed").await, "Passed");
    assert!(verdict(&lab.run("say: ping").await).contains("identity: valid"));
}

#[tokio::test(start_paused = true)]
async fn only_messages_after_the_visitors_turn_count() {
    let lab = Lab::with(|settings| settings.reply_delay_ms = 2000);
    assert_eq!(verdict(&lab.run("say: ping, expect: {contains: pong}").await), "Passed");
    let failure = lab.run("say: ping, expect: {contains: how can I help, within: 5s}").await.failure.unwrap();
    assert_eq!(
        (failure.step, &*failure.expected, &*failure.actual),
        (2, "A reply within 5 s that contains “how can I help”", "pong")
    );
}

#[tokio::test(start_paused = true)]
async fn never_says_sorry_never_passes_on_an_agent_that_is_down_or_silent() {
    let steps = "say: ping, expect: {not_contains: sorry}";
    for endpoint in [Endpoint::Create, Endpoint::Send, Endpoint::Messages] {
        let lab = Lab::new();
        lab.sandbox.inject(Fault::new(FaultKind::ServerError { status: 500 }).on(endpoint));
        assert_eq!(lab.run(steps).await.outcome, Outcome::Error, "{endpoint:?}");
    }
    let silent = Lab::with(|settings| settings.reply_delay_ms = 3_600_000);
    assert_eq!(verdict(&silent.run(steps).await), "Failed: No reply came");
    assert_eq!(verdict(&silent.run("say: ping, expect: {mode: ai}").await), "Failed: No reply came");
}

#[tokio::test(start_paused = true)]
async fn a_form_is_submitted_whatever_shape_the_action_has() {
    for shape in [ActionShape::Object, ActionShape::JsonText, ActionShape::Slug, ActionShape::Hidden] {
        let lab = Lab::with(|settings| (settings.action_shape, settings.action_clears) = (shape, false));
        let raw =
            "say: demo, action_result: {action: collect_lead, result: [{name: Jo}]}, expect: {contains: 'you, Jo'}";
        assert_eq!(verdict(&lab.run(raw).await), "Passed", "{shape:?}");
        let form = lab.run("say: demo, submit: {name: Jo}, expect: {contains: 'you, Jo'}").await;
        assert_eq!(form.outcome == Outcome::Passed, shape != ActionShape::Hidden, "{shape:?}: {}", verdict(&form));
    }
}

#[tokio::test(start_paused = true)]
async fn an_empty_form_is_sent_only_as_a_raw_result() {
    let lab = Lab::new();
    for form in ["{}", "{name: ' ', email: ''}"] {
        let result = lab.run(&format!("say: demo, submit: {form}")).await;
        assert_eq!(verdict(&result), "Failed: The form is empty, so it was not sent");
    }
    assert_eq!(verdict(&lab.run("say: demo, submit: {nme: Jo}").await), "Failed: The form has none of these fields");
    assert_eq!(lab.sandbox.requests_to(Endpoint::ActionResult), 0);
    assert_eq!(
        verdict(&lab.run("say: demo, action_result: {action: collect_lead, result: [{name: ''}]}").await),
        "Passed"
    );
}

#[tokio::test(start_paused = true)]
async fn pass_tells_flaky_from_failing() {
    for (refusals, outcome) in [(0, Outcome::Passed), (1, Outcome::Passed), (2, Outcome::Failed), (5, Outcome::Failed)]
    {
        let lab = Lab::new();
        lab.sandbox.inject(Fault::new(FaultKind::Refused { message: "No.".into() }).on(Endpoint::Send).times(refusals));
        let result = lab.run_file("pass: 4/5\nsteps: [say: ping, expect: {contains: pong}]").await.result;
        assert_eq!((result.outcome, result.passed, result.flaky), (outcome, 5 - refusals, refusals % 5 > 0));
        assert_eq!(lab.sandbox.threads().unwrap().len(), 5);
    }
}

#[tokio::test(start_paused = true)]
async fn a_chat_longer_than_a_page_keeps_its_order() {
    let ended =
        Lab::new().run_file(&format!("steps: [{}]", ["say: ping, expect: {contains: pong}"; 60].join(", "))).await;
    let texts: Vec<_> =
        ended.attempts[0].chat.iter().flat_map(|chat| &chat.messages).skip(1).map(|it| it.text()).collect();
    assert_eq!(texts, ["ping", "pong"].repeat(60));
}

#[tokio::test(start_paused = true)]
async fn a_break_and_its_fix_are_not_flaky_but_going_back_and_forth_is() {
    let passed = Lab::new().run("say: ping, expect: {contains: pong}").await;
    let after = |outcomes: &[Outcome]| {
        outcomes.iter().fold(None, |previous: Option<CaseResult>, &outcome| {
            let mut result = CaseResult { outcome, ..passed.clone() };
            result.compare_with(previous.as_ref());
            Some(result)
        })
    };
    let [pass, fail] = [Outcome::Passed, Outcome::Failed];
    let fixed = after(&[pass, fail, fail, pass]).unwrap();
    assert_eq!((fixed.change, fixed.in_words().0), (Some(Change::Fixed), "Passed"));
    let unsteady = after(&[fail, pass, fail, pass, fail, pass]).unwrap();
    assert_eq!(unsteady.in_words(), ("Flaky", "· passed 3 of the last 5 runs".into()));
}

#[tokio::test(start_paused = true)]
async fn a_negative_check_hears_the_whole_turn_even_past_within() {
    let lab = Lab::with(|settings| settings.reply_delay_ms = 700);
    lab.sandbox.set_answers(&sandbox::DEFAULT_ANSWERS.replace("say: pong", "say: [one, two, three, sorry]")).unwrap();
    assert_eq!(
        lab.run("say: ping, expect: {not_contains: sorry, within: 1s, settle: 1s}").await.outcome,
        Outcome::Failed
    );
}

#[tokio::test(start_paused = true)]
async fn an_operators_own_message_does_not_break_the_silence_after_it() {
    let steps = "say: ping, expect: {contains: pong}, operator: I have it, expect: {no_reply: true, within: 1s}";
    assert_eq!(verdict(&Lab::new().run(steps).await), "Passed");
}

#[tokio::test(start_paused = true)]
async fn a_mode_is_judged_at_its_own_deadline_in_a_shared_turn() {
    let lab = Lab::with(|settings| settings.reply_delay_ms = 1400);
    for (within, outcome) in [("300ms", Outcome::Failed), ("5s", Outcome::Passed)] {
        let steps =
            format!("say: a person please, expect: {{role: assistant}}, expect: {{mode: human, within: {within}}}");
        assert_eq!(lab.run(&steps).await.outcome, outcome, "{within}");
    }
}
