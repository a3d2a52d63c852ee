//! Pinning a GET beside every thread.

use leptos::{ev::SubmitEvent, prelude::*};
use model::apps::{AppSource, AppSummary, PLACES, PinLookup};

use crate::{
    bridge::Task,
    parts::{Dialog, Problem, TextField, toast},
};

pub fn places_hint() -> String {
    format!("Filled in for each visitor: {}.", PLACES.map(|(place, _)| place).join(", "))
}

#[component]
pub fn PinDialog(
    source: AppSource,
    app: AppSummary,
    target: String,
    #[prop(into)] on_close: Callback<()>,
) -> impl IntoView {
    let (title, target, task) = (RwSignal::new(app.name), RwSignal::new(target), Task::new());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let pinned = move |_| {
            toast(format!("{} now shows beside every thread", title.get_untracked()));
            on_close.run(());
        };
        match target.get_untracked().parse() {
            Ok(target) => task.run(
                PinLookup { title: title.get_untracked(), source: source.clone(), app: app.app_id.clone(), target },
                pinned,
            ),
            Err(error) => task.error.set(Some(error)),
        }
    };
    view! {
        <Dialog title="Pin beside every thread" on_close>
            <form class="col" on:submit=submit>
                <p class="soft">"When you open a thread, the app is asked about its visitor. The answer is saved for offline use."</p>
                <TextField label="Title" value=title />
                <TextField label="Path and query" value=target mono=true hint=places_hint() />
                <Problem error=task.error />
                <div class="buttons">
                    <button type="button" class="btn" on:click=move |_| on_close.run(())>"Cancel"</button>
                    <button class="btn primary" disabled=task.busy>"Pin"</button>
                </div>
            </form>
        </Dialog>
    }
}
