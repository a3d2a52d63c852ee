//! The status bar: how fresh the saved threads are, what is unsent, and how much of each rate budget is used.

use std::time::Duration;

use icondata_lu::LuUpload;
use leptos::prelude::*;
use model::{Budget, Loading, OutboxCounts, OutboxState, Source, SyncState, Time, WorkspaceInfo};

use crate::{
    app::app,
    format, keys,
    nav::{self, Screen},
    parts::{Icon, Key},
};

/// Handoffs are looked for every second, so this long without an answer is worth a warning.
const STALE_AFTER: Duration = Duration::from_secs(30);
const JUST_NOW: Duration = Duration::from_secs(5);
const BUDGET_WARNING_PERCENT: u32 = 80;
/// What a sandbox reports while its limits are off.
const NO_LIMIT: u32 = 1_000_000;

#[component]
pub fn StatusBar(workspace: WorkspaceInfo) -> impl IntoView {
    let has_server = workspace.source != Source::Archive;
    view! {
        <footer class="status">
            {if has_server {
                view! { <Freshness /> <History /> <Outbox /> }.into_any()
            } else {
                view! { <span class="row"><i class="dot"></i>"Imported files, with no server"</span> }.into_any()
            }}
            <span class="cut grow">{workspace.name.to_string()}</span>
            {has_server.then(|| view! { <Budgets /> })}
            <button class="row" on:click=|_| keys::open_palette()>"Commands"<Key keys="Mod+K" /></button>
        </footer>
    }
}

/// Whether all is well, and the words for it.
fn freshness(sync: &SyncState, now: Time) -> (bool, String) {
    // Words that changed with every poll would flicker, and cost a paint each second.
    let last = sync.synced_at.map(|at| format::ago(if now.since(at) < JUST_NOW { now } else { at }, now));
    match (&sync.behind, last) {
        (Some(trouble), last) => {
            let state = if trouble.offline { "Offline" } else { "Behind" };
            (false, last.map_or(state.to_owned(), |last| format!("{state} · last synced {last}")))
        }
        (None, None) => (true, "Connecting…".to_owned()),
        (None, Some(last)) => (sync.synced_at.is_some_and(|at| now.since(at) < STALE_AFTER), format!("Synced {last}")),
    }
}

#[component]
fn Freshness() -> impl IntoView {
    let app = app();
    let state = Memo::new(move |_| freshness(&app.status.read().sync, app.now.get()));
    let round = move || {
        let seconds = app.status.read().sync.round_seconds;
        (seconds > 0).then(|| format!("Every open conversation is read once in {}", seconds_in_words(seconds)))
    };
    view! {
        <span class="row num freshness" class:warn=move || !state.read().0 title=round>
            <i class="dot" class:ok=move || state.read().0></i>
            {move || state.get().1}
        </span>
    }
}

fn seconds_in_words(seconds: u32) -> String {
    format::duration(Duration::from_secs(seconds.into()))
}

#[component]
fn History() -> impl IntoView {
    let loading = Memo::new(|_| app().status.read().sync.loading);
    let moving = Memo::new(|_| app().status.read().sync.behind.is_none());
    move || {
        let Loading { done, total, seconds_left } = loading.get()?;
        let left =
            (seconds_left > 0 && moving.get()).then(|| format!(" · about {} left", seconds_in_words(seconds_left)));
        Some(view! {
            <span class="row">
                "History"
                <Meter percent=percent(done, total) warn=false />
                <span class="num">{format::number(done)}" of "{format::number(total)}{left}</span>
            </span>
        })
    }
}

#[component]
fn Outbox() -> impl IntoView {
    let counts = Memo::new(|_| app().status.read().outbox);
    let words = move || {
        let OutboxCounts { queued, unconfirmed, held, failed, .. } = counts.get();
        let states = [
            (queued, OutboxState::Queued),
            (unconfirmed, OutboxState::Unconfirmed),
            (held, OutboxState::Held),
            (failed, OutboxState::Failed),
        ];
        let present: Vec<_> = states.into_iter().filter(|(count, _)| *count > 0).collect();
        let part = |(index, &(count, state)): (usize, &(u32, OutboxState))| {
            let text = format!("{} {}", format::number(count), state.label().to_lowercase());
            view! { {if index == 0 { ": " } else { ", " }}<span class:danger=state.needs_a_person()>{text}</span> }
        };
        (present.iter().enumerate().map(part).collect_view(), present.is_empty().then_some(" empty"))
    };
    view! {
        <button class="row" on:click=|_| nav::open_query(Screen::Inbox, "has:unsent")>
            <Icon icon=LuUpload class="s" />
            <span>"Outbox"{words}</span>
        </button>
    }
}

#[component]
fn Budgets() -> impl IntoView {
    let meter = |(budget, name): (Budget, &'static str)| {
        let usage =
            Memo::new(move |_| app().status.read().budgets.iter().copied().find(|usage| usage.budget == budget));
        move || {
            let (used, limit) = usage.get().map(|usage| (usage.used, usage.limit))?;
            let percent = percent(used, limit);
            let warn = percent > BUDGET_WARNING_PERCENT;
            let limited = limit < NO_LIMIT;
            Some(view! {
                <span class="row budget" class:warn=warn>
                    {name}
                    {limited.then(|| view! { <Meter percent warn /> })}
                    <span class="num">{format::number(used)}{limited.then(|| format!("/{}", format::number(limit)))}</span>
                </span>
            })
        }
    };
    let known = Memo::new(|_| !app().status.read().budgets.is_empty());
    view! {
        <span class="budget-title" hidden=move || !known.get()>"Requests this minute"</span>
        {[(Budget::Read, "Read"), (Budget::Write, "Write"), (Budget::Polling, "Poll")].map(meter)}
    }
}

fn percent(part: u32, whole: u32) -> u32 {
    (u64::from(part) * 100).checked_div(whole.into()).unwrap_or(0).min(100) as u32
}

#[component]
fn Meter(percent: u32, warn: bool) -> impl IntoView {
    view! { <span class="meter" class:warn=warn><i style:width=format!("{percent}%")></i></span> }
}
