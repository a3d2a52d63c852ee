//! Before a run: what it will send, and how to repeat or cap it.

use leptos::{ev::SubmitEvent, prelude::*};
use model::{
    Error,
    qa::{PlanRun, RunScenarios},
};

use super::Bench;
use crate::{
    bridge::live_when,
    format,
    parts::{Dialog, Problem, TextField},
};

#[component]
pub fn RunDialog(bench: Bench, request: RunScenarios) -> impl IntoView {
    let (repeat, cap) = (RwSignal::new("1".to_owned()), RwSignal::new(String::new()));
    let request = Memo::new(move |_| {
        let number = |text: RwSignal<String>| match text.read().trim() {
            "" => Ok(None),
            text => text.parse().map(Some).map_err(|_| Error::invalid(format!("“{text}” is not a whole number."))),
        };
        Ok::<_, Error>(RunScenarios { repeat: number(repeat)?, max_messages: number(cap)?, ..request.clone() })
    });
    let plan = live_when(|_| false, move || request.get().ok().map(PlanRun));
    let cases = move || plan.value.read().as_ref().filter(|_| !plan.loading.get()).map_or(0, |plan| plan.cases);
    let close = move || bench.proposed.set(None);
    let run = move |event: SubmitEvent| {
        event.prevent_default();
        if let Ok(request) = request.get_untracked() {
            bench.launch(request);
            close();
        }
    };
    let sentences = move || plan.value.get().map(|plan| plan.sentences()).unwrap_or_default();
    view! {
        <Dialog title="Run the scenarios?" on_close=close>
            <form class="col" on:submit=run>
                <div class="col tight soft" role="status">{move || sentences().into_iter().map(|text| view! { <p>{text}</p> }).collect_view()}</div>
                <div class="field-pair">
                    <TextField label="Times to run each" value=repeat />
                    <TextField label="Most messages to send" value=cap placeholder="No cap" />
                </div>
                <Problem error=Signal::derive(move || request.get().err().or(plan.error.get())) />
                <div class="buttons">
                    <button type="button" class="btn" on:click=move |_| close()>"Cancel"</button>
                    <button class="btn primary" disabled=move || cases() == 0>{move || format!("Run {}", format::count(cases(), "case"))}</button>
                </div>
            </form>
        </Dialog>
    }
}
