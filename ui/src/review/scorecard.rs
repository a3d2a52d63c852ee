//! The scorecard beside the open thread.

use icondata_lu::{LuCheck, LuCircleAlert, LuPencil, LuSettings2, LuTrash2, LuX};
use leptos::prelude::*;
use model::review::{Criterion, Rating, Review, Subject};

use super::{dialogs::Open, list::List, results::verdict_pill, sample::SampleProgress, scoring::Scoring};
use crate::{
    format,
    keys::{Command, commands},
    parts::{Icon, Key, Menu, MenuItem, Problem, Segmented, confirm},
};

const RATINGS: [(Rating, &str); 4] =
    [(Rating::Missed, "1"), (Rating::Partly, "2"), (Rating::Met, "3"), (Rating::DoesNotApply, "0")];

#[component]
pub fn ScorecardPane(list: List, scoring: Scoring, open: RwSignal<Option<Open>>) -> impl IntoView {
    let is_open = move || list.selected.get().is_some();
    let rate = |(rating, key): (Rating, _)| {
        Command::new(format!("Rate: {}", rating.label()), move || scoring.rate(scoring.current.get(), rating)).key(key)
    };
    let other = move || if scoring.subject.get() == Subject::Ai { Subject::Human } else { Subject::Ai };
    let rest = [
        Command::new("Next criterion", move || scoring.step(1)).key("ArrowRight").movement(),
        Command::new("Previous criterion", move || scoring.step(-1)).key("ArrowLeft").movement(),
        Command::new("Switch between the AI’s and the human replies", move || scoring.choose_subject(other())).key("w"),
        Command::new("Save the review and go to the next", move || scoring.save_and_next()).key("Mod+Enter"),
        Command::new("Skip this conversation", move || list.advance()).key("s"),
    ];
    commands("Scorecard", RATINGS.map(rate).into_iter().chain(rest).map(|command| command.when(is_open)));

    let criteria = move || {
        let rows = scoring.card.get().criteria.into_iter().enumerate();
        rows.map(|(index, criterion)| view! { <CriterionRow scoring index criterion /> }).collect_view()
    };
    let others = move || {
        scoring
            .reviews
            .get()
            .into_iter()
            .filter(|review| scoring.mine.read().as_ref() != Some(review))
            .map(other_review)
            .collect_view()
    };
    view! {
        <aside class="pane side scorecard" aria-label="Scorecard">
            <header class="head">
                <h2 class="grow cut">
                    {move || if scoring.cards.read().0.len() > 1 { scoring.card.get().name } else { "Scorecard".into() }}
                </h2>
                <span class="row tight sm dim"><Key keys="1" /><Key keys="2" /><Key keys="3" />"to score"</span>
                <CardMenu scoring open />
            </header>
            <SampleProgress list />
            <Show when=is_open>
                <div class="row subject">
                    <span class="grow sm dim">"Scoring"</span>
                    <Segmented
                        label="Whose answers"
                        options=[Subject::Ai, Subject::Human].map(|subject| (subject, subject.label())).to_vec()
                        value=scoring.subject
                        on_change=move |subject| scoring.choose_subject(subject)
                    />
                </div>
                <div class="scroll">{criteria}{others}</div>
                <Total list scoring />
            </Show>
        </aside>
    }
}

#[component]
fn CardMenu(scoring: Scoring, open: RwSignal<Option<Open>>) -> impl IntoView {
    let choices = move || {
        let (saved, shown) = (scoring.mine.read().is_some(), scoring.card.get().name);
        let choice = |name: String| {
            let chosen = name.clone();
            view! {
                <MenuItem checked=name == shown disabled=saved on_select=move || scoring.choose_card(chosen.clone())>{name}</MenuItem>
            }
        };
        scoring.cards.get().0.into_iter().map(|card| choice(card.name)).collect_view()
    };
    let remove = move || {
        confirm("Remove your review?", "Its ratings are erased. Notes and comments stay.", "Remove", move || {
            scoring.remove()
        })
    };
    view! {
        <Menu label="Scorecards" class="btn icon quiet" button=|| view! { <Icon icon=LuSettings2 /> }>
            {choices}
            <hr />
            <MenuItem icon=LuPencil on_select=move || open.set(Some(Open::Scorecards))>"Edit scorecards…"</MenuItem>
            <MenuItem icon=LuTrash2 danger=true disabled=scoring.mine.read_untracked().is_none() on_select=remove>"Remove my review…"</MenuItem>
        </Menu>
    }
}

#[component]
fn CriterionRow(scoring: Scoring, index: usize, criterion: Criterion) -> impl IntoView {
    let Criterion { name, weight, critical } = criterion;
    let given = move || scoring.ratings.read().get(index).copied().flatten();
    let is_current = Memo::new(move |_| scoring.current.get() == index);
    let row = NodeRef::<leptos::html::Div>::new();
    Effect::new(move || {
        let Some(row) = row.get().filter(|_| is_current.get()) else { return };
        let options = web_sys::ScrollIntoViewOptions::new();
        options.set_block(web_sys::ScrollLogicalPosition::Nearest);
        row.scroll_into_view_with_scroll_into_view_options(&options);
    });
    let points = move || match given().map(Rating::share) {
        Some(None) => view! { "Does not apply" }.into_any(),
        share => {
            let earned = share.flatten().map_or("–".into(), |share| (share * f64::from(weight)).to_string());
            view! { <b class="soft">{earned}</b>" / "{weight} }.into_any()
        }
    };
    let button = move |(rating, key): (Rating, &'static str)| {
        let is_given = move || given() == Some(rating);
        view! {
            <button
                class:on=is_given
                class:moot=rating == Rating::DoesNotApply
                aria-pressed=move || is_given().to_string()
                title=format!("{} ({key})", rating.label())
                on:click=move |_| scoring.rate(index, rating)
            >
                {if rating == Rating::DoesNotApply { "N/A" } else { rating.label() }}
            </button>
        }
    };
    view! {
        <div node_ref=row class="criterion" class:on=is_current role="group" aria-label=name.clone()>
            <div class="row">
                <span class="name">{name.clone()}</span>
                {critical.then(|| view! { <span class="pill line"><Icon icon=LuCircleAlert class="s" />"Critical"</span> })}
                <span class="end sm dim num earned">{points}</span>
            </div>
            <div class="seg">{RATINGS.map(button)}</div>
            {critical.then(|| view! { <p class="sm dim">"A miss here fails the whole review."</p> })}
        </div>
    }
}

fn other_review(review: Review) -> impl IntoView {
    let short = review.marks().filter(|(_, rating)| rating.falls_short());
    let short: Vec<_> =
        short.map(|(criterion, rating)| format!("{}: {}", criterion.name, rating.label().to_lowercase())).collect();
    view! {
        <div class="criterion other-review">
            <div class="row">
                <span class="name cut">{review.reviewer.name}</span>
                <span class="sm dim cut">{review.subject.label()}" · "{format::date(review.reviewed_at)}</span>
                <span class="end row">{verdict_pill(review.verdict)}</span>
            </div>
            {(!short.is_empty()).then(|| view! { <p class="sm dim">{short.join(". ")}"."</p> })}
        </div>
    }
}

#[component]
fn Total(list: List, scoring: Scoring) -> impl IntoView {
    let verdict = Memo::new(move |_| {
        scoring.card.read().verdict(&scoring.ratings.get().into_iter().collect::<Option<Vec<_>>>()?).ok()
    });
    let is_saved =
        move || scoring.mine.get().is_some_and(|mine| mine.ratings.into_iter().map(Some).eq(scoring.ratings.get()));
    let standing = move || match is_saved() {
        true => Some(" · saved"),
        false => scoring.ratings.read().iter().any(Option::is_some).then_some(" · not saved"),
    };
    let outcome = move || {
        let passed = verdict.get()?.passed;
        let (icon, word) = if passed { (LuCheck, "Pass") } else { (LuX, "Fail") };
        Some(view! { <span class="pill" class:ok=passed class:danger=!passed><Icon icon class="s" />{word}</span> })
    };
    view! {
        <div class="total">
            <Problem error=Signal::derive(move || scoring.error()) />
            <div class="row" role="status">
                <div class="grow">
                    <div class="sm dim">"Weighted total"{standing}</div>
                    <div class="figure" class:dim=move || verdict.read().is_none()>{move || verdict.get().map_or("–".into(), |it| it.score.to_string())}<small>" / 100"</small></div>
                </div>
                <span class="sm dim">"Pass mark "{move || scoring.card.read().pass_mark}</span>
                {outcome}
            </div>
            <div class="row">
                <button class="btn big" title="Skip (S)" on:click=move |_| untrack(|| list.advance())>"Skip"</button>
                <button class="btn primary big" on:click=move |_| untrack(|| scoring.save_and_next())>"Save and next"<Key keys="Mod+Enter" /></button>
            </div>
        </div>
    }
}
