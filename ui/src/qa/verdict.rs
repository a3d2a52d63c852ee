//! How a scenario went: expected beside actual, old answers beside new, and each step.

use leptos::prelude::*;
use model::qa::{Attempt, Failure, Outcome, StepReport, TurnReport, seconds};

use super::{Bench, list::look_of};
use crate::parts::{Icon, RequestId};

#[component]
pub fn Verdict(bench: Bench) -> impl IntoView {
    move || {
        let Attempt { outcome, milliseconds, steps, failure, turns, .. } = bench.attempt.get()?;
        // Only the case's own turns know the last run's answers, and they are those of its telling visitor.
        let compared = bench.latest.get()?.result.turns;
        let same_visitor = compared.iter().map(|turn| &turn.reply).eq(turns.iter().map(|turn| &turn.reply));
        let turns = if same_visitor { compared } else { turns };
        let (icon, _, word) = look_of(outcome);
        let title = match &failure {
            Some(failure) if outcome == Outcome::Failed && failure.step > 0 => format!("Step {} failed", failure.step),
            _ => word.into(),
        };
        let summary = failure.as_ref().map_or_else(|| format!("in {}", seconds(milliseconds)), |it| it.summary.clone());
        let line = failure.as_ref().filter(|_| outcome == Outcome::Failed).map(|failure| failure.line);
        let passed = failure.is_none();
        let rows = format!("repeat({}, auto)", steps.len().div_ceil(2));
        Some(view! {
            <div class="failure" class:passed=passed tabindex="0" role="group" aria-label="Result">
                <header class="row">
                    <Icon icon /><b>{title}</b><span class="grow">{summary}</span>
                    {line.map(|line| view! { <button class="btn small" on:click=move |_| bench.edit(Some(line))>"Edit step"</button> })}
                </header>
                {failure.map(expected_and_actual)}
                {turns.into_iter().map(old_and_new).collect_view()}
                <footer><ol class="checks" style:grid-template-rows=rows>{steps.into_iter().map(step).collect_view()}</ol></footer>
            </div>
        })
    }
}

fn step(StepReport { number, label, outcome }: StepReport) -> impl IntoView {
    let (icon, tone, word) = look_of(outcome);
    view! {
        <li class="row" title=label.clone()>
            <span class=format!("row {tone}")><Icon icon class="s" label=word /></span>
            <span class="num dim">{(number > 0).then_some(number)}</span>
            <span class="cut">{label.clone()}</span>
        </li>
    }
}

fn expected_and_actual(failure: Failure) -> impl IntoView {
    let Failure { expected, actual, marks, after_ms, request_id, .. } = failure;
    let when = after_ms.map_or_else(|| "Actual".into(), |after| format!("Actual, after {}", seconds(after)));
    view! {
        <div class="compare">
            <div><span class="sm dim">"Expected"</span><p class="expected">{marked(&expected, &marks, "")}</p></div>
            <div>
                <span class="sm dim">{when}</span>
                <p class="actual" dir="auto">{marked(&actual, &marks, "bad")}</p>
                <div class="sm dim">{request_id.map(|id| view! { <RequestId id /> })}</div>
            </div>
        </div>
    }
}

fn old_and_new(turn: TurnReport) -> impl IntoView {
    let old = turn.recorded.map(|old| ("Recorded", old)).or(turn.previous.map(|old| ("Last run", old)));
    let (when, old) = old?;
    let same = old == turn.reply;
    let asked = view! { <p class="asked row sm"><span class="cut soft" dir="auto">{turn.asked}</span>{same.then(|| view! { <span class="pill end">"Same answer"</span> })}</p> };
    let pair = (!same).then(|| {
        view! {
            <div class="compare answers">
                <div><span class="sm dim">{when}</span><p dir="auto">{changed(&old, &turn.reply)}</p></div>
                <div><span class="sm dim">"Now"</span><p dir="auto">{changed(&turn.reply, &old)}</p></div>
            </div>
        }
    });
    Some((asked, pair))
}

/// The first of `marks` that the text holds is highlighted.
fn marked(text: &str, marks: &[String], class: &'static str) -> impl IntoView + use<> {
    let lower = text.to_ascii_lowercase();
    let found = marks.iter().find_map(|mark| lower.rfind(&mark.to_ascii_lowercase()).map(|at| at..at + mark.len()));
    highlight(text, found.unwrap_or_default(), class)
}

/// What lies between the words that both texts begin and end with is highlighted, unless that is all of it.
fn changed(text: &str, other: &str) -> impl IntoView + use<> {
    let shared = |(word, other): &(&str, &str)| word == other;
    let words = |text| str::split_inclusive(text, char::is_whitespace);
    let start: usize = words(text).zip(words(other)).take_while(shared).map(|(word, _)| word.len()).sum();
    let tails = words(&text[start..]).rev().zip(words(&other[start..]).rev());
    let end = text.len() - tails.take_while(shared).map(|(word, _)| word.len()).sum::<usize>();
    highlight(text, if end - start == text.len() { 0..0 } else { start..end }, "")
}

fn highlight(text: &str, range: std::ops::Range<usize>, class: &'static str) -> impl IntoView + use<> {
    let [before, middle, after] = [&text[..range.start], &text[range.clone()], &text[range.end..]].map(str::to_owned);
    view! { {before}{(!middle.is_empty()).then(|| view! { <mark class=class>{middle}</mark> })}{after} }
}
