//! Past runs: what changed in each, and its reports.

use icondata_lu::LuHistory;
use leptos::prelude::*;
use model::{
    Topic,
    qa::{Against, Change, ExportRun, ListRuns, RunFormat, RunId, RunSummary, seconds},
};

use super::{Bench, list::Counts};
use crate::{
    bridge::{Task, call, live},
    format,
    parts::{Dialog, Empty, Problem, toast},
    system,
};

#[component]
pub fn History(bench: Bench) -> impl IntoView {
    let (runs, task) = (live(&[Topic::Runs], || ListRuns), Task::new());
    let export = move |run: RunId, format: RunFormat| {
        let name = format!("run-{}.{}", run.0, if format == RunFormat::Html { "html" } else { "xml" });
        let save = async move {
            let Some(path) = system::pick_save_path("Save the report", &name).await else { return Ok(false) };
            call(ExportRun { run, format, path, against: Against::Workspace }).await.map(|()| true)
        };
        task.spawn(save, |saved| _ = saved.then(|| toast("Report saved")));
    };
    let change = |(change, name): (Change, String)| {
        let tone = match change {
            Change::Broke => "pill danger",
            Change::Fixed => "pill ok",
            _ => "pill",
        };
        view! { <p class="row sm"><span class=tone>{change.label()}</span><span class="cut" dir="auto">{name}</span></p> }
    };
    let row = move |run: RunSummary| {
        let note = match run.changed as usize - run.changes.len() {
            _ if run.changed == 0 => Some("No earlier result changed".into()),
            0 => None,
            more => Some(format!("and {more} more, in the HTML report")),
        };
        view! {
            <li class="col tight">
                <div class="row">
                    <b>{format::date_time(run.started)}</b>
                    <span class="sm dim">{seconds(run.milliseconds)}</span>
                    <span class="tally grow sm soft"><Counts tally=run.tally /></span>
                    <button class="btn small" on:click=move |_| export(run.id, RunFormat::Html)>"HTML report"</button>
                    <button class="btn small" on:click=move |_| export(run.id, RunFormat::Junit)>"JUnit"</button>
                </div>
                {run.halted.map(|error| view! { <p class="sm danger">"Ended early. "{error.message}</p> })}
                {run.changes.into_iter().map(change).collect_view()}
                {note.map(|note: String| view! { <p class="sm dim">{note}</p> })}
            </li>
        }
    };
    view! {
        <Dialog title="Run history" class="large" on_close=move || bench.shows_history.set(false)>
            <Problem error=Signal::derive(move || task.error.get().or(runs.error.get())) />
            {move || runs.value.get().map(|runs| match runs.is_empty() {
                true => view! { <Empty icon=LuHistory text="Nothing has been run yet" /> }.into_any(),
                false => view! { <ol class="card runs">{runs.into_iter().map(row).collect_view()}</ol> }.into_any(),
            })}
        </Dialog>
    }
}
