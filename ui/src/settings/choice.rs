//! Drop-down choices for settings.

use jiff::civil;
use leptos::prelude::*;

use crate::format;

/// A value that was set elsewhere, and is not among the `options`, is offered too.
#[component]
pub fn Choice<T: Copy + Ord + Send + Sync + 'static>(
    #[prop(into)] label: String,
    mut options: Vec<T>,
    name: fn(T) -> String,
    #[prop(into)] value: Signal<T>,
    #[prop(into)] on_change: Callback<T>,
) -> impl IntoView {
    options.push(value.get_untracked());
    options.sort();
    options.dedup();
    let listed = options
        .iter()
        .map(|&option| view! { <option prop:selected=move || value.get() == option>{name(option)}</option> });
    let listed = listed.collect_view();
    let choose =
        move |index: i32| usize::try_from(index).ok().and_then(|index| options.get(index)).map(|&it| on_change.run(it));
    view! {
        <span class="field">
            <select aria-label=label on:change:target=move |event| _ = choose(event.target().selected_index())>{listed}</select>
        </span>
    }
}

/// How far back the messages of closed threads are fetched.
#[component]
pub fn HistoryLimit(
    #[prop(into)] months: Signal<Option<u16>>,
    #[prop(into)] on_change: Callback<Option<u16>>,
) -> impl IntoView {
    let name = |months: Option<u16>| match months {
        None => "Everything".to_owned(),
        Some(1) => "The last month".to_owned(),
        Some(months) => format!("The last {}", format::count(months, "month")),
    };
    let options = vec![None, Some(1), Some(3), Some(6), Some(12), Some(24)];
    view! { <Choice<Option<u16>> label="History to fetch" options name value=months on_change /> }
}

#[component]
pub fn TimeOfDay(
    #[prop(into)] label: String,
    #[prop(into)] value: Signal<civil::Time>,
    #[prop(into)] on_change: Callback<civil::Time>,
) -> impl IntoView {
    let options = (0..24).flat_map(|hour| [0, 15, 30, 45].map(|minute| civil::time(hour, minute, 0, 0))).collect();
    let name = |time: civil::Time| format!("{:02}:{:02}", time.hour(), time.minute());
    view! { <Choice<civil::Time> label options name value on_change /> }
}
