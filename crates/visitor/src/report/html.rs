//! One self-contained page with every transcript. It has no script and loads nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use model::{
    Role,
    qa::{Attempt, CaseResult, Change, Outcome, TurnReport, action_of, seconds},
    review::inert::printable,
};

use super::{FullRun, speaker};

const STYLE: &str = include_str!("report.css");

pub fn html(FullRun { run, attempts }: &FullRun) -> String {
    let mut cases: Vec<_> = run.results.iter().zip(attempts).collect();
    cases.sort_by_key(|(result, _)| (result.outcome, !result.flaky));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "Scenario run: " (run.tally.sentence()) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { (run.tally.sentence()) }
                p.dim { (run.started.timestamp().strftime("%-d %B %Y, %H:%M UTC")) " · " (seconds(run.milliseconds)) }
                @if let Some(error) = &run.halted { p.bad { "The run ended early. " (error.message) } }
                @for (result, attempts) in cases { (case(result, attempts)) }
            }
        }
    };
    printable(&page.into_string()).into()
}

fn tone(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Passed => "good",
        Outcome::Failed | Outcome::Error => "bad",
        Outcome::Stopped | Outcome::Skipped => "dim",
    }
}

fn case(result: &CaseResult, attempts: &[Attempt]) -> Markup {
    let (word, detail) = result.in_words();
    html! {
        details open[result.outcome <= Outcome::Error] {
            summary {
                b class=(if word == "Flaky" { "warn" } else { tone(result.outcome) }) { (word) }
                " " span dir="auto" { (result.name) } " " span.dim { (detail) }
                @if let Some(change) = result.change.filter(|&change| change != Change::New) { " " i { (change.label()) } }
            }
            p.dim { (result.file) @if let Some(row) = result.row { ", CSV line " (row) } }
            @for turn in &result.turns { (old_and_new(turn)) }
            @for (number, one) in (1..).zip(attempts) {
                @if attempts.len() > 1 { h2 { "Visitor " (number) } }
                (attempt(one))
            }
        }
    }
}

fn pair(left: (&str, &str), right: (&str, &str)) -> Markup {
    html! { div.pair { @for (title, text) in [left, right] { div { small { (title) } p dir="auto" { (text) } } } } }
}

fn old_and_new(turn: &TurnReport) -> Markup {
    let old = [("Recorded", &turn.recorded), ("Last run", &turn.previous)];
    html! {
        @for (title, old) in old {
            @if let Some(old) = old.as_ref().filter(|old| turn.differs_from(old)) {
                h2 dir="auto" { (turn.asked) }
                (pair((title, old), ("Now", &turn.reply)))
            }
        }
    }
}

fn attempt(attempt: &Attempt) -> Markup {
    html! {
        @if let Some(failure) = &attempt.failure {
            p.bad {
                (failure.summary) " (line " (failure.line) ")"
                @if let Some(id) = &failure.request_id { ", request " (id) }
            }
            (pair(("Expected", &failure.expected), ("Actual", &failure.actual)))
        }
        div.pair {
            div {
                @for message in attempt.chat.iter().flat_map(|chat| &chat.messages) {
                    div.message.visitor[message.role == Role::Visitor] {
                        small { (speaker(&message.role)) }
                        p dir="auto" { (message.text()) }
                        @if let Some(action) = action_of(message) { small { "Asks for " (action.slug.as_deref().unwrap_or("an action")) } }
                    }
                }
            }
            div {
                @for step in &attempt.steps {
                    @let mark = match step.outcome { Outcome::Passed => "✓", Outcome::Failed | Outcome::Error => "✗", _ => "–" };
                    p { span class=(tone(step.outcome)) { (mark) } " " (step.number) " " (step.label) }
                }
            }
        }
    }
}
