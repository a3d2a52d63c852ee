//! The sandbox's switches, faults and answers.

mod answers;
mod faults;
mod knobs;

use leptos::prelude::*;
use model::{
    Operation,
    sandbox::{GetSandbox, Labelled, SandboxState},
};

use crate::{
    app::kept,
    bridge::{Task, live},
    parts::{Problem, Segmented, Skeleton, every},
};

/// Faults run out, and the answers file is edited, with no notice to the window.
const REREAD_EVERY_SECONDS: i64 = 1;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Behaviour,
    Faults,
    Answers,
}

/// The sandbox as it last described itself, and the way to change it.
#[derive(Clone, Copy)]
struct Steering {
    state: RwSignal<SandboxState>,
    task: Task,
}

impl Steering {
    fn run(self, operation: impl Operation<Output = SandboxState>) {
        self.task.run(operation, move |state| self.state.set(state));
    }

    fn part<T: PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&SandboxState) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| self.state.with(&read))
    }
}

#[component]
pub fn SandboxPanel() -> impl IntoView {
    let latest = live(&[], || GetSandbox);
    let steering = Steering { state: RwSignal::default(), task: Task::new() };
    Effect::new(move || _ = latest.value.get().map(|state| steering.state.set(state)));
    every(REREAD_EVERY_SECONDS, move || latest.reload());
    let tab = kept::<Tab>();
    let is_loaded = steering.part(|state| !state.knobs.is_empty());
    let faults = steering.part(|state| state.faults.len());
    let tabs = vec![(Tab::Behaviour, "Behaviour"), (Tab::Faults, "Faults"), (Tab::Answers, "Answers")];
    let show = move |chosen| {
        steering.task.error.set(None);
        tab.set(chosen);
    };
    view! {
        <div class="row">
            <Segmented<Tab> label="Sandbox settings" options=tabs value=tab on_change=show />
            {move || (faults.get() > 0).then(|| view! { <span class="pill warn">{crate::format::count(faults.get(), "fault")}" on"</span> })}
            <span class="end sm dim">"A local AssistLoop. Nothing here reaches a real customer."</span>
        </div>
        <Problem error=Signal::derive(move || steering.task.error.get().or(latest.error.get())) />
        {move || match (is_loaded.get(), tab.get()) {
            (false, _) => view! { <Skeleton rows=4 /> }.into_any(),
            (true, Tab::Behaviour) => untrack(|| knobs::groups(steering)).into_any(),
            (true, Tab::Faults) => untrack(|| faults::sections(steering)).into_any(),
            (true, Tab::Answers) => untrack(|| answers::editor(steering)).into_any(),
        }}
    }
}

/// A drop-down of choices that the sandbox named.
#[component]
fn Select(
    #[prop(into)] label: String,
    options: Vec<Labelled>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_change: Callback<String>,
) -> impl IntoView {
    let option = move |Labelled { value: own, label }| {
        view! { <option value=own.clone() prop:selected=move || value.read() == own>{label}</option> }
    };
    view! {
        <span class="field pick">
            <select aria-label=label on:change:target=move |event| on_change.run(event.target().value())>
                {options.into_iter().map(option).collect_view()}
            </select>
        </span>
    }
}
