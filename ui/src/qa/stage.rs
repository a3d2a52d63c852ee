//! The middle pane: the live chat, or a scenario's last conversation.

use icondata_lu::{LuChevronDown, LuFlaskConical, LuInfo, LuUserCog};
use leptos::prelude::*;
use model::{Source, qa::Latest, visitor_label};

use super::{Bench, editor::Mistakes, list::look_of};
use crate::{
    app::app,
    parts::{Empty, Icon, Key, Menu, MenuItem, Segmented},
    visitor::{LiveChat, Messages, Site},
};

/// The rows of a CSV file that can be picked, those that most need a look first.
const LISTED_ROWS: usize = 500;

#[component]
pub fn Stage(bench: Bench) -> impl IntoView {
    let visit = bench.visit;
    let chatting = Memo::new(move |_| bench.entry.read().is_none());
    let replayed = Memo::new(move |_| bench.attempt.read().as_ref()?.chat.clone());
    let title = move || bench.entry.read().as_ref().map_or_else(|| "Live chat".into(), |entry| entry.name.clone());
    let subtitle = move || match (chatting.get(), visit.chat.read().as_ref(), bench.latest.read().as_ref()) {
        (true, Some(chat), _) => format!("Chatting as {}", visitor_label(&chat.conversation)),
        (true, None, _) => "You are the visitor".into(),
        (false, _, Some(latest)) => {
            let (word, detail) = latest.result.in_words();
            format!("{word} {detail}")
        }
        (false, _, None) => "Not run yet".into(),
    };
    let phone = RwSignal::new(false);
    let cost = match app().source() {
        Some(Source::Sandbox) => "Sandbox runs use no message credits",
        Some(Source::Archive) => "An archive has no agent to test",
        _ => "Messages use credits, and leads are real",
    };
    view! {
        <header class="head">
            <Picker bench />
            <div class="grow"><h2 class="cut" dir="auto">{title}</h2><div class="sm dim cut">{subtitle}</div></div>
            <Show
                when=move || chatting.get()
                fallback=move || view! { <button class="btn" on:click=move |_| bench.edit(None)>"Edit"<Key keys="e" /></button> }
            >
                <button class="btn" disabled=move || visit.id.get().is_none() on:click=move |_| bench.record()>
                    "Save as scenario"<Key keys="Mod+s" />
                </button>
            </Show>
        </header>
        <div class="subhead stage-bar">
            <Segmented label="Width" options=vec![(false, "Desktop"), (true, "Phone")] value=phone on_change=move |new| phone.set(new) />
            <Show when=move || chatting.get() fallback=move || view! { <Choices bench /> }>
                <button class="btn small end" disabled=move || visit.cannot_start() on:click=move |_| visit.choose_visitor()>
                    <Icon icon=LuUserCog class="s" />"Visitor…"
                </button>
                <button class="btn small" disabled=move || visit.cannot_start() on:click=move |_| visit.start()>"New chat"</button>
            </Show>
        </div>
        <div class="screen" class:phone=phone>
            <Show when=move || chatting.get() fallback=move || view! { <Replay bench chat=replayed /> }>
                <LiveChat visit />
            </Show>
        </div>
        <div class="foot"><Icon icon=LuInfo class="s" /><span class="cut">{cost}</span></div>
    }
}

#[component]
fn Replay(bench: Bench, chat: Memo<Option<model::qa::Chat>>) -> impl IntoView {
    let failed = Signal::derive(move || {
        let failure = bench.attempt.read().as_ref()?.failure.clone()?;
        Some((failure.message?, format!("Step {} failed on this reply", failure.step)))
    });
    let mistakes =
        Memo::new(move |_| bench.entry.read().as_ref().map(|entry| entry.mistakes.clone()).unwrap_or_default());
    let why_empty = move || match (bench.latest.read().is_some(), bench.attempt.read().is_some()) {
        (false, _) => "Run the scenario to see its conversation",
        (true, true) => "No conversation was started",
        (true, false) => "This result has no conversation",
    };
    let replay = move || {
        view! {
            <Site chat>
                <Show when=move || chat.read().is_some() fallback=move || view! { <Empty icon=LuFlaskConical text=why_empty /> }>
                    <Messages chat failed />
                </Show>
                <footer>"A test visitor’s chat, from the last run"</footer>
            </Site>
        }
    };
    view! {
        <Show when=move || !mistakes.read().is_empty() fallback=replay>
            <Mistakes mistakes on_pick=move |line| bench.edit(Some(line)) />
        </Show>
    }
}

/// Which row, and which of its visitors, to show.
#[component]
fn Choices(bench: Bench) -> impl IntoView {
    let rows = move || {
        let (rows, shown) = (bench.rows.value.get().filter(|rows| !rows.is_empty())?, bench.latest.get()?.result.key);
        let prefix = format!("{}: ", bench.entry.read().as_ref()?.name);
        let option = |Latest { result, .. }: Latest| {
            let label =
                format!("{}: {}", result.in_words().0, result.name.strip_prefix(&prefix).unwrap_or(&result.name));
            view! { <option selected=result.key == shown value=result.key.clone()>{label}</option> }
        };
        let choose =
            move |event| bench.selection.update(|it| (it.case, it.attempt) = (Some(event_target_value(&event)), 0));
        let options = rows.into_iter().take(LISTED_ROWS).map(option).collect_view();
        Some(view! { <span class="field grow"><select aria-label="Row" on:change=choose>{options}</select></span> })
    };
    let visitors = move || {
        let attempts = bench.attempts.value.get().filter(|attempts| attempts.len() > 1)?;
        let shown = bench.selection.read_untracked().attempt;
        let options = attempts.iter().enumerate().map(|(index, attempt)| {
            let label = format!("Visitor {}: {}", index + 1, look_of(attempt.outcome).2);
            view! { <option selected=index == shown value=index>{label}</option> }
        });
        let choose = move |event| bench.selection.write().attempt = event_target_value(&event).parse().unwrap_or(0);
        Some(
            view! { <span class="field end"><select aria-label="Visitor" on:change=choose>{options.collect_view()}</select></span> },
        )
    };
    (rows, visitors)
}

/// The list as a menu, for a window too narrow for it.
#[component]
fn Picker(bench: Bench) -> impl IntoView {
    let entries = move || {
        let item = move |entry: model::qa::ScenarioEntry| {
            let icon = entry.worst.map_or(icondata_lu::LuCircleMinus, |worst| look_of(worst.result.outcome).0);
            view! { <MenuItem icon on_select=move || bench.select(Some(entry.path.clone()))>{entry.name}</MenuItem> }
        };
        bench.listed.get_untracked().into_iter().map(item).collect_view()
    };
    view! {
        <Menu label="Scenarios" class="btn icon scenario-picker" button=|| view! { <Icon icon=LuChevronDown /> }>
            <MenuItem keys="Shift+R" disabled=untrack(|| !bench.can_run()) on_select=move || bench.run(bench.all())>"Run all"</MenuItem>
            <MenuItem disabled=untrack(|| !bench.is_running()) on_select=move || bench.stop()>"Stop the run"</MenuItem>
            <MenuItem keys="n" on_select=move || bench.edit_new()>"New scenario"</MenuItem>
            <MenuItem on_select=move || bench.select(None)>"Live chat"</MenuItem>
            <hr />
            {entries}
        </Menu>
    }
}
