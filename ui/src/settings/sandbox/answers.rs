//! Editing the agent's questions and answers.
//!
//! Invariant: what was typed stays until it is saved or discarded, also across screens, restarts and edits to the file.

use leptos::prelude::*;
use model::{Error, sandbox::SetAnswers};
use serde::{Deserialize, Serialize};

use super::Steering;
use crate::{
    bridge::Task,
    parts::{Problem, confirm, toast},
    system,
    unfinished::kept_on_disk,
};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Unsaved(Option<String>);

pub(super) fn editor(steering: Steering) -> impl IntoView {
    let keeping = Task::new();
    let unsaved = kept_on_disk::<Unsaved>("sandbox answers", keeping);
    let saved = steering.part(|state| state.answers.clone());
    let problem = steering.part(|state| state.answers_problem.as_ref().map(Error::invalid));
    let is_clean = move || unsaved.read().0.is_none();
    let store = move |yaml: Option<String>| {
        steering.task.run(SetAnswers { yaml }, move |state| {
            steering.state.set(state);
            unsaved.set(Unsaved(None));
            toast("The agent now uses these answers");
        });
    };
    let reset = move |_| {
        confirm(
            "Bring back the built-in answers?",
            "Your own questions and answers are replaced.",
            "Replace",
            move || store(None),
        );
    };
    view! {
        <div class="col answers">
            <Problem error=problem />
            <Problem error=keeping.error />
            <div class="row">
                <button class="btn" on:click=move |_| system::reveal(steering.state.get().answers_file.into())>"Show the file"</button>
                <button class="btn" on:click=reset>"Use the built-in answers"</button>
                <button class="btn end" disabled=is_clean on:click=move |_| unsaved.set(Unsaved(None))>"Discard"</button>
                <button class="btn primary" disabled=is_clean on:click=move |_| store(unsaved.with(|it| it.0.clone()))>"Save answers"</button>
            </div>
            <span class="field tall">
                <textarea
                    class="mono"
                    aria-label="Questions and answers"
                    spellcheck="false"
                    prop:value=move || unsaved.read().0.clone().unwrap_or_else(|| saved.get())
                    on:input:target=move |event| unsaved.set(Unsaved(Some(event.target().value())))
                ></textarea>
            </span>
        </div>
    }
}
