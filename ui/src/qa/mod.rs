//! The QA lab: scenarios, the widget, and the requests behind it.

mod bench;
mod editor;
mod history;
mod list;
mod recorder;
mod run_dialog;
mod stage;
mod timeline;
mod verdict;

use leptos::{ev, prelude::*};
use model::qa::RecordThread;

use self::bench::Bench;
use crate::{
    keys::{Command, commands},
    nav::{self, Screen},
    visitor::Questions,
};

#[component]
pub fn QaScreen() -> impl IntoView {
    let bench = Bench::new();
    nav::on_target(Screen::Qa, move |target| {
        if let Some(id) = target.thread {
            bench.task.run(RecordThread { id }, move |recording| bench.recording.set(Some(recording)));
        }
    });
    // The files may have been edited in another program.
    let returned = window_event_listener(ev::focus, move |_| bench.lab.reload());
    on_cleanup(move || returned.remove());
    let has_selection = move || bench.entry.read().is_some();
    commands(
        "QA",
        [
            Command::new("Run all scenarios", move || bench.run(bench.all()))
                .key("Shift+R")
                .when(move || bench.can_run()),
            Command::new("Run this scenario", move || bench.run_selected())
                .key("r")
                .when(move || bench.can_run() && has_selection()),
            Command::new("Rerun failures", move || bench.rerun_failures()).key("Shift+F").when(move || bench.can_run()),
            Command::new("Stop the run", move || bench.stop()).when(move || bench.is_running()),
            Command::new("New scenario", move || bench.edit_new()).key("n"),
            Command::new("Edit the scenario", move || bench.edit(None)).key("e").when(has_selection),
            Command::new("Save the chat as a scenario", move || bench.record())
                .key("Mod+s")
                .in_fields()
                .when(move || bench.is_chatting() && bench.visit.id.get().is_some()),
            Command::new("Run history", move || bench.shows_history.set(true)).key("h"),
            Command::new("Next scenario", move || bench.step(1)).key("j").movement(),
            Command::new("Previous scenario", move || bench.step(-1)).key("k").movement(),
        ],
    );
    view! {
        <div class="main">
            <list::Scenarios bench />
            <section class="pane side grow stage" aria-label="Conversation">
                <Show when=move || bench.is_editing() fallback=move || view! { <stage::Stage bench /> }>
                    <editor::Editor bench />
                </Show>
            </section>
            <timeline::Timeline bench />
            <Questions visit=bench.visit />
            {move || bench.recording.get().map(|recording| view! { <recorder::Recorder bench recording /> })}
            {move || bench.proposed.get().map(|request| view! { <run_dialog::RunDialog bench request /> })}
            <Show when=move || bench.shows_history.get()><history::History bench /></Show>
        </div>
    }
}
