//! Typing an API key. It stays in the page only until the engine has it.

use icondata_lu::{LuEye, LuEyeOff};
use leptos::{ev::SubmitEvent, prelude::*};
use model::{ReplaceKey, Secret, WorkspaceName};

use crate::{
    app::app,
    bridge::{Task, call_in},
    parts::{Icon, Problem},
};

#[component]
pub fn KeyField(
    label: &'static str,
    value: RwSignal<String>,
    #[prop(optional)] placeholder: &'static str,
) -> impl IntoView {
    let shown = RwSignal::new(false);
    view! {
        <span class="field">
            <input
                type=move || if shown.get() { "text" } else { "password" }
                aria-label=label
                placeholder=placeholder
                autocomplete="off"
                spellcheck="false"
                bind:value=value
            />
            <button
                type="button"
                class="btn icon small quiet"
                aria-label="Show the key"
                aria-pressed=move || shown.get().to_string()
                on:click=move |_| shown.update(|shown| *shown = !*shown)
            >
                {move || view! { <Icon icon=if shown.get() { LuEyeOff } else { LuEye } /> }}
            </button>
        </span>
    }
}

/// Gives a workspace, by default the one on screen, a new key.
#[component]
pub fn ReplaceKeyForm(
    #[prop(optional)] workspace: Option<WorkspaceName>,
    #[prop(optional, into)] on_done: Option<Callback<()>>,
) -> impl IntoView {
    let workspace = workspace.or_else(|| app().workspace.get_untracked().map(|workspace| workspace.name));
    let (key, task) = (RwSignal::new(String::new()), Task::new());
    let replace = move |event: SubmitEvent| {
        event.prevent_default();
        task.spawn(call_in(workspace.clone(), ReplaceKey { key: Secret(key.get()) }), move |()| {
            key.set(String::new());
            on_done.inspect(|done| done.run(()));
        });
    };
    view! {
        <form class="replace-key" on:submit=replace>
            <KeyField label="New API key" placeholder="New API key" value=key />
            <button class="btn" type="submit" disabled=task.busy>"Use this key"</button>
            <Problem error=task.error />
        </form>
    }
}
