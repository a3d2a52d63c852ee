//! The scenarios, each with how it last went.

use icondata_lu::*;
use leptos::prelude::*;
use model::qa::{AddExamples, CaseResult, Change, CleanUpTests, Outcome, ScenarioEntry, SetScenarioFolder, Tally};

use super::Bench;
use crate::{
    app::app,
    bridge::{Task, call},
    format,
    parts::{Empty, Icon, Key, Menu, MenuItem, Problem, ProgressBar, Skeleton, TaskStatus, VirtualList, toast},
    system,
};

const ROW_HEIGHT: usize = 58;

/// An outcome's icon, colour and name.
pub fn look_of(outcome: Outcome) -> (icondata_core::Icon, &'static str, &'static str) {
    match outcome {
        Outcome::Passed => (LuCircleCheck, "ok", "Passed"),
        Outcome::Failed => (LuCircleX, "danger", "Failed"),
        Outcome::Error => (LuTriangleAlert, "danger", "Error"),
        Outcome::Stopped | Outcome::Skipped => (LuCircleMinus, "dim", "Not run"),
    }
}

fn look_of_result(result: &CaseResult) -> (icondata_core::Icon, &'static str) {
    let (icon, tone, _) = look_of(result.outcome);
    if result.in_words().0 == "Flaky" { (LuCircleDotDashed, "warn") } else { (icon, tone) }
}

#[component]
pub fn Counts(tally: Tally) -> impl IntoView {
    let counts = [
        (tally.passed, "passed", LuCircleCheck, "s ok"),
        (tally.failed, "failed", LuCircleX, "s danger"),
        (tally.flaky, "flaky", LuCircleDotDashed, "s warn"),
        (tally.errors, if tally.errors == 1 { "error" } else { "errors" }, LuTriangleAlert, "s danger"),
        (tally.stopped, "stopped", LuCircleMinus, "s"),
    ];
    let count = |(count, word, icon, class)| view! { <span class="row tight"><Icon icon class />{format!("{count} {word}")}</span> };
    counts.into_iter().filter(|count| count.0 > 0).map(count).collect_view()
}

#[component]
pub fn Scenarios(bench: Bench) -> impl IntoView {
    let lab = bench.lab.value;
    let is_empty = Memo::new(move |_| lab.read().as_ref().map(|lab| lab.scenarios.is_empty()));
    let tally = Memo::new(move |_| lab.read().as_ref().map(|lab| lab.tally).unwrap_or_default());
    let last_run = Memo::new(move |_| lab.read().as_ref()?.last_run.clone());
    let figure =
        move |part: fn((u64, u64)) -> u64| Signal::derive(move || bench.running.read().progress.map_or(0, part));
    let error =
        Signal::derive(move || bench.running.read().error.clone().or(bench.task.error.get()).or(bench.lab.error.get()));
    let selected = Signal::derive(move || {
        bench.listed.read().iter().position(|entry| Some(&entry.path) == bench.selection.read().scenario.as_ref())
    });
    let cleanup = Task::new();
    let body = move || match is_empty.get() {
        None if bench.lab.error.read().is_some() => ().into_any(),
        None => view! { <Skeleton /> }.into_any(),
        Some(true) => view! {
            <Empty icon=LuFlaskConical text="No scenarios yet. Save a chat as one, or start from the examples">
                <button class="btn" on:click=move |_| bench.task.run(AddExamples, drop)>"Add the examples"</button>
            </Empty>
        }
        .into_any(),
        Some(false) => view! {
            <label class="scenario-filter">
                <Icon icon=LuSearch class="s dim" />
                <input aria-label="Filter by name or tag" placeholder="Filter by name or tag" bind:value=bench.filter />
            </label>
            <VirtualList
                rows=bench.listed
                key=|entry: &ScenarioEntry| entry.path.clone()
                row_height=ROW_HEIGHT
                row=move |entry| view! { <Row bench entry /> }
                reveal=selected
            />
        }
        .into_any(),
    };
    let first_row = move || match bench.draft.read().as_ref().is_some_and(|draft| draft.path.is_none()) {
        true => ("New scenario", "Not saved yet"),
        false => ("Live chat", "Try the agent, then save the chat"),
    };
    let ran = move || {
        last_run.get().map(|run| format!("Last run {}", format::moment(run.started, app().now.get_untracked())))
    };
    view! {
        <section class="pane scenarios" aria-label="Scenarios">
            <header class="head">
                <h1 class="grow">"Scenarios"</h1>
                <Show
                    when=move || !bench.is_running()
                    fallback=move || view! { <button class="btn" on:click=move |_| bench.stop()><Icon icon=LuSquare class="s" />"Stop"</button> }
                >
                    <button class="btn primary" disabled=move || !bench.can_run() on:click=move |_| bench.run(bench.all())>
                        <Icon icon=LuPlay class="s" />
                        {move || if bench.filter.read().trim().is_empty() { "Run all" } else { "Run these" }}
                        <Key keys="Shift+R" />
                    </button>
                </Show>
            </header>
            <div class="subhead">
                <div class="tally grow" role="status">
                    {move || match tally.get() {
                        _ if bench.is_running() => {
                            view! { <ProgressBar label="Running" done=figure(|it| it.0) total=figure(|it| it.1) /> }.into_any()
                        }
                        tally if tally == Tally::default() => "Nothing has been run".into_any(),
                        tally => view! { <Counts tally /> }.into_any(),
                    }}
                </div>
                <More bench cleanup />
            </div>
            <Problem error />
            <TaskStatus task=cleanup label="Cleaning up" />
            {move || last_run.get().filter(|run| run.left_open > 0).map(|run| view! {
                <p class="left-open sm warn">{format!("The last run may have left {} open.", format::count(run.left_open, "test conversation"))}</p>
            })}
            <button class="item" class:on=move || bench.entry.read().is_none() on:click=move |_| bench.select(None)>
                <Icon icon=LuMessagesSquare class="dim" />
                <span class="name cut">{move || first_row().0}</span>
                <p class="cut">{move || first_row().1}</p>
            </button>
            {body}
            <div class="foot">
                <button title="Run history" on:click=move |_| bench.shows_history.set(true)>{move || ran().unwrap_or_else(|| "History".into())}</button>
                <button class="row tight end" on:click=move |_| bench.edit_new()><Key keys="n" />"New scenario"</button>
            </div>
        </section>
    }
}

#[component]
fn More(bench: Bench, cleanup: Task) -> impl IntoView {
    let folder = move || bench.lab.value.get_untracked().map(|lab| lab.folder);
    let choose_folder = move || {
        let choose = async {
            match system::pick_folder("Choose the folder of scenarios").await {
                Some(folder) => call(SetScenarioFolder { folder }).await,
                None => Ok(()),
            }
        };
        bench.task.spawn(choose, drop);
    };
    let clean_up = move || {
        cleanup.run(CleanUpTests::default(), |closed| {
            toast(format!("Closed {}", format::count(closed, "test conversation")))
        });
    };
    view! {
        <Menu label="More" class="btn icon small quiet" button=|| view! { <Icon icon=LuEllipsis /> }>
            <MenuItem keys="Shift+F" disabled=untrack(|| !bench.can_run()) on_select=move || bench.rerun_failures()>"Rerun failures"</MenuItem>
            <MenuItem disabled=untrack(|| !bench.can_run()) on_select=move || bench.run_with_options()>"Run with options…"</MenuItem>
            <MenuItem keys="h" on_select=move || bench.shows_history.set(true)>"Run history and reports"</MenuItem>
            <hr />
            <MenuItem on_select=choose_folder>"Choose the folder…"</MenuItem>
            <MenuItem on_select=move || folder().into_iter().for_each(system::reveal)>"Show the folder"</MenuItem>
            <MenuItem on_select=move || bench.task.run(AddExamples, drop)>"Add the examples"</MenuItem>
            <hr />
            <MenuItem disabled=untrack(|| bench.is_running()) on_select=clean_up>"Close leftover test chats"</MenuItem>
        </Menu>
    }
}

#[component]
fn Row(bench: Bench, entry: Signal<ScenarioEntry>) -> impl IntoView {
    let chosen = move || bench.selection.read().scenario.as_ref() == Some(&entry.read().path);
    let content = move || {
        let ScenarioEntry { name, steps, rows, mistakes, tally, worst, .. } = entry.get();
        let size = rows.map_or_else(|| format::count(steps, "step"), |rows| format::count(rows, "row"));
        let ((icon, tone), word, detail) = match (mistakes.first(), worst.as_ref().map(|worst| &worst.result)) {
            (Some(mistake), _) if mistake.line > 0 => {
                ((LuFileWarning, "danger"), "Mistake", format!("on line {}", mistake.line))
            }
            (Some(_), _) => ((LuFileWarning, "danger"), "Mistake", "in the file".into()),
            (None, None) => ((LuCircleMinus, "dim"), "Not run", format!("· {size}")),
            (None, Some(result)) if rows.is_some() => {
                (look_of_result(result), "", format!("{size} · {}", tally.sentence()))
            }
            (None, Some(result)) => (look_of_result(result), result.in_words().0, result.in_words().1),
        };
        let change = worst.and_then(|worst| worst.result.change).filter(|change| *change != Change::New);
        let word = match tone {
            "danger" | "warn" => view! { <b class=tone>{word}</b> }.into_any(),
            _ => word.into_any(),
        };
        view! {
            <Icon icon class=tone />
            <span class="name cut" dir="auto">{name}</span>
            <p class="cut">{word}" "{detail}{change.map(|change| format!(" · {}", change.label()))}</p>
        }
    };
    view! {
        <button class="item" class:on=chosen aria-current=move || chosen().then_some("true") on:click=move |_| bench.select(Some(entry.get_untracked().path))>
            {content}
        </button>
    }
}
