//! A report's headline figures, and its note on how much it is based on.

use icondata_lu::LuDatabase;
use leptos::prelude::*;
use model::{
    Source,
    review::{
        Coverage, Period,
        words::{Change, Headline},
    },
};

use crate::{
    app::app,
    nav::{self, Screen},
    parts::Icon,
};

/// A click handler that opens the threads of a query.
pub fn opens(query: String) -> impl Fn(leptos::ev::MouseEvent) {
    move |_| nav::open_query(Screen::Review, query.clone())
}

/// Why the query may not be what was meant.
pub fn hints(hints: &[String]) -> impl IntoView + use<> {
    hints.iter().map(|hint| view! { <p class="wide sm warn">{hint.clone()}</p> }).collect_view()
}

pub fn change(change: Option<Change>) -> impl IntoView {
    change.map(|Change { text, was, better }| {
        view! { <span class="sm"><b class="soft" class:ok=better == Some(true) class:danger=better == Some(false)>{text}</b><span class="dim was">"was "{was}</span></span> }
    })
}

/// Units are set smaller than their numbers.
fn figure(value: &str) -> impl IntoView + use<> {
    let word = |word: &str| match word.strip_suffix('%') {
        Some(number) => view! { {number.to_owned()}<small>"%"</small> }.into_any(),
        None if word.starts_with(char::is_alphabetic) => view! { <small>{format!(" {word} ")}</small> }.into_any(),
        None => word.to_owned().into_any(),
    };
    view! { <span class="figure">{value.split(' ').map(word).collect_view()}</span> }
}

pub fn headlines(headlines: Vec<Headline>, scope: &str) -> impl IntoView + use<> {
    let button = |headline: Headline| {
        view! {
            <button class="kpi" on:click=opens(headline.slice.query(scope))>
                <span class="soft">{headline.label}</span>
                {figure(&headline.value)}
                {change(headline.change)}
                {headline.detail.map(|detail| view! { <span class="sm dim">{detail}</span> })}
            </button>
        }
    };
    view! { <div class="kpis">{headlines.into_iter().map(button).collect_view()}</div> }
}

/// `fetching` is set to the days to fetch when the reader asks for the rest.
pub fn basis(coverage: Coverage, period: Period, fetching: RwSignal<Option<Period>>) -> impl IntoView {
    let can_fetch = !coverage.is_complete() && app().source() != Some(Source::Archive);
    let wanted = if coverage.lacking_before > 0 { Period { first: period.previous().first, ..period } } else { period };
    view! {
        <p class="wide row sm dim basis">
            <Icon icon=LuDatabase class="s" />
            <span class="grow"><b class="soft">"Based on the copy on this computer. "</b>{coverage.sentence()}</span>
            {can_fetch.then(|| view! { <button class="link" on:click=move |_| fetching.set(Some(wanted))>"Fetch the rest"</button> })}
        </p>
    }
}
