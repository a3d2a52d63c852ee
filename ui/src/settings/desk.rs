use leptos::prelude::*;

use crate::format;

/// How far back the messages of closed threads are fetched.
#[component]
pub fn HistoryLimit(
    #[prop(into)] months: Signal<Option<u16>>,
    #[prop(into)] on_change: Callback<Option<u16>>,
) -> impl IntoView {
    let mut choices = vec![None, Some(1), Some(3), Some(6), Some(12), Some(24)];
    choices.extend(Some(months.get_untracked()).filter(|own| !choices.contains(own)));
    let option = move |choice: Option<u16>| {
        let name =
            choice.map_or("Everything".to_owned(), |months| format!("The last {}", format::count(months, "month")));
        view! { <option value=choice.map(|months| months.to_string()).unwrap_or_default() prop:selected=move || months.get() == choice>{name}</option> }
    };
    view! {
        <span class="field">
            <select aria-label="History to fetch" on:change:target=move |event| on_change.run(event.target().value().parse().ok())>
                {choices.into_iter().map(option).collect_view()}
            </select>
        </span>
    }
}
