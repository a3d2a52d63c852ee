//! The pinned look-ups, beside a thread.
//!
//! Invariant: one visitor's answer is never on screen beside another's thread.

use icondata_lu::{LuRefreshCw, LuShieldAlert};
use leptos::prelude::*;
use model::{
    ConversationId, Topic,
    apps::{GetLookups, Lookup, LookupAnswer, RefreshLookup},
};

use crate::{
    app::app,
    bridge::{Task, live_when},
    format,
    parts::{Icon, Problem, rested},
};

const RECORDS_AT_FIRST: usize = 3;

/// Shows nothing while nothing is pinned.
#[component]
pub fn Lookups(thread: Memo<Option<ConversationId>>) -> impl IntoView {
    let thread = rested(thread);
    move || thread.get().map(|conversation| view! { <ThreadLookups conversation /> })
}

#[component]
fn ThreadLookups(conversation: ConversationId) -> impl IntoView {
    let saved = live_when(
        move |changed| changed.touches(Topic::Apps) || changed.touches_thread(conversation),
        move || Some(GetLookups { conversation }),
    );
    let pins = move || saved.value.get().into_iter().flatten().map(|lookup| lookup.pin);
    view! {
        <For each=pins key=|pin| *pin let:pin>
            <Card conversation lookup=Memo::new(move |_| saved.value.get()?.into_iter().find(|lookup| lookup.pin == pin)) on_fetched=move || saved.reload() />
        </For>
    }
}

#[component]
fn Card(
    conversation: ConversationId,
    lookup: Memo<Option<Lookup>>,
    #[prop(into)] on_fetched: Callback<()>,
) -> impl IntoView {
    let (task, expanded) = (Task::new(), RwSignal::new(false));
    let refresh = move || {
        if let Some(Lookup { pin, .. }) = lookup.try_get_untracked().flatten() {
            task.run(RefreshLookup { conversation, pin }, move |()| on_fetched.run(()));
        }
    };
    let due = Memo::new(move |_| lookup.read().as_ref().is_some_and(|lookup| lookup.due));
    Effect::new(move || {
        if due.get() {
            untrack(refresh);
        }
    });
    let answer = Memo::new(move |_| lookup.get()?.answer);
    let (title, skipped) = (move || lookup.get().map(|lookup| lookup.title), move || lookup.get()?.skipped);
    let unverified = move || lookup.get().is_some_and(|lookup| lookup.unverified && lookup.skipped.is_none());
    let as_of = move || {
        answer.read().as_ref().map(|answer| format::moment_exactly(answer.fetched_at, app().now.get_untracked()))
    };
    let records = move |LookupAnswer { records, .. }| {
        let total = records.shown.len() + records.left_out;
        let count = if expanded.get() { records.shown.len() } else { RECORDS_AT_FIRST };
        let more = match total.saturating_sub(count) {
            _ if total == 0 => view! { <p class="sm dim">"Nothing found."</p> }.into_any(),
            0 => ().into_any(),
            more if expanded.get() => view! { <p class="sm dim">{format!("And {} more in the app.", format::number(more))}</p> }.into_any(),
            more => view! { <button class="link sm" on:click=move |_| expanded.set(true)>{format!("Show {} more", format::number(more))}</button> }.into_any(),
        };
        let record = |fields: Vec<_>| view! { <dl class="card sm">{fields.into_iter().map(field).collect_view()}</dl> };
        (records.shown.into_iter().take(count).map(record).collect_view(), more)
    };
    let state = move || match (skipped(), answer.read().is_some(), task.error.get()) {
        (Some(why), ..) => view! { <p class="sm dim">{why}</p> }.into_any(),
        (_, false, None) => view! { <p class="sm dim">"Looking up…"</p> }.into_any(),
        (_, false, Some(_)) => view! { <Problem error=task.error /> }.into_any(),
        (_, true, Some(error)) => {
            view! { <p class="sm warn" title=error.message>"It could not be refreshed. This is the saved copy."</p> }
                .into_any()
        }
        (_, true, None) => ().into_any(),
    };
    view! {
        <section class="app-lookup" aria-label=title>
            <div class="row">
                <h3 class="cut grow">{title}</h3>
                <span class="sm dim num">{as_of}</span>
                <button class="btn icon small quiet" aria-label="Look up again" hidden=move || skipped().is_some() disabled=task.busy on:click=move |_| refresh()>
                    <Icon icon=LuRefreshCw class="s" />
                </button>
            </div>
            <Show when=unverified>
                <p class="app-unverified sm"><Icon icon=LuShieldAlert class="s" />"Visitor not verified: these details may be someone else’s."</p>
            </Show>
            {state}
            {move || answer.get().map(records)}
        </section>
    }
}

fn field((label, value): (String, String)) -> impl IntoView {
    let time = value
        .parse::<jiff::Timestamp>()
        .ok()
        .map(|at| format::date_time(model::Time::from_micros(at.as_microsecond())));
    view! { <dt>{label}</dt><dd dir="auto">{time.unwrap_or(value)}</dd> }
}
