//! Controls and rows for forms and settings.

use leptos::prelude::*;

#[component]
pub fn Switch(
    #[prop(into)] label: String,
    #[prop(into)] on: Signal<bool>,
    #[prop(into)] on_change: Callback<bool>,
) -> impl IntoView {
    view! {
        <button
            type="button"
            class="switch"
            role="switch"
            aria-label=label
            aria-checked=move || on.get().to_string()
            on:click=move |_| on_change.run(!on.get_untracked())
        ></button>
    }
}

/// A choice among a few, side by side.
#[component]
pub fn Segmented<T: Copy + PartialEq + Send + Sync + 'static>(
    #[prop(into)] label: String,
    options: Vec<(T, &'static str)>,
    #[prop(into)] value: Signal<T>,
    #[prop(into)] on_change: Callback<T>,
) -> impl IntoView {
    let button = move |(option, name): (T, &'static str)| {
        let chosen = move || value.get() == option;
        view! {
            <button type="button" class:on=chosen aria-pressed=move || chosen().to_string() on:click=move |_| on_change.run(option)>
                {name}
            </button>
        }
    };
    view! { <div class="seg" role="group" aria-label=label>{options.into_iter().map(button).collect_view()}</div> }
}

/// A labelled one-line field that edits `value`.
#[component]
pub fn TextField(
    #[prop(into)] label: String,
    value: RwSignal<String>,
    #[prop(optional, into)] hint: Option<String>,
    #[prop(optional, into)] placeholder: Option<String>,
    #[prop(default = "text")] kind: &'static str,
    #[prop(optional)] mono: bool,
) -> impl IntoView {
    view! {
        <label class="labelled">
            <b>{label}</b>
            <span class="field">
                <input type=kind class:mono=mono placeholder=placeholder spellcheck="false" autocomplete="off" bind:value=value />
            </span>
            {hint.map(|hint| view! { <span class="sm dim">{hint}</span> })}
        </label>
    }
}

/// A titled card of a settings page.
#[component]
pub fn Section(
    #[prop(into)] title: String,
    #[prop(optional, into)] about: Option<String>,
    children: Children,
) -> impl IntoView {
    view! {
        <section class="section">
            <div>
                <h3>{title}</h3>
                {about.map(|about| view! { <p class="sm dim">{about}</p> })}
            </div>
            <div class="card">{children()}</div>
        </section>
    }
}

/// A row of a [`Section`]: its name and explanation, then its controls.
#[component]
pub fn Setting(
    #[prop(into)] label: String,
    #[prop(optional, into)] about: Option<TextProp>,
    children: Children,
) -> impl IntoView {
    view! {
        <div class="setting">
            <div class="grow">
                <b>{label}</b>
                {about.map(|about| view! { <p class="sm dim">{move || about.get()}</p> })}
            </div>
            {children()}
        </div>
    }
}
