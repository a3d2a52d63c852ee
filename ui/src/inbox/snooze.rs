//! Choosing when a snooze ends: one of the usual times, or any that is typed.

use leptos::{ev, prelude::*};
use model::{Time, inbox::snooze_end};

use super::{
    picks::Targets,
    state::{Inbox, is_snoozed},
};
use crate::{app::app, format, keys::stroke, parts::Dialog};

/// Each is read as if it had been typed.
const USUAL: [&str; 5] = ["In 1 hour", "In 3 hours", "Tomorrow", "Monday", "In 1 week"];

#[component]
pub fn SnoozeDialog(inbox: Inbox, targets: Targets, on_close: Callback<()>) -> impl IntoView {
    let title = format!("Snooze {}", targets.described());
    let may_wake = targets.open.as_ref().is_none_or(is_snoozed);
    let (typed, active, targets) = (RwSignal::new(String::new()), RwSignal::new(0), StoredValue::new(targets));
    let end = |words: &str| snooze_end(words, Time::now(), format::zone());
    let choices = Memo::new(move |_| match typed.read().trim() {
        "" => USUAL.map(String::from).to_vec(),
        own => end(own).map(|_| own.to_owned()).into_iter().collect(),
    });
    let choose = move |index: usize| {
        let Some(until) = choices.read_untracked().get(index).and_then(|words| end(words)) else { return };
        inbox.snooze(targets.get_value(), until);
        on_close.run(());
    };
    let on_key = move |event: ev::KeyboardEvent| {
        let count = choices.read_untracked().len().max(1);
        match stroke(&event).as_deref() {
            Some("ArrowDown") => active.update(|active| *active = (*active + 1) % count),
            Some("ArrowUp") => active.update(|active| *active = (*active + count - 1) % count),
            Some("Enter") => choose(active.get_untracked()),
            _ => return,
        }
        event.prevent_default();
    };
    let option = move |(index, words): (usize, String)| {
        let when =
            end(&words).map(|end| format!("{}, {}", format::day(end, app().now.get_untracked()), format::clock(end)));
        let on = move || active.get() == index;
        view! {
            <div id=format!("snooze-{index}") class="row" class:on=on role="option" aria-selected=move || on().to_string() on:click=move |_| choose(index)>
                <span class="grow cut">{words}</span><span class="sm dim">{when}</span>
            </div>
        }
    };
    let wake = move |_| {
        inbox.wake(targets.get_value().threads);
        on_close.run(());
    };
    view! {
        <Dialog title on_close>
            <span class="field">
                <input
                    role="combobox"
                    aria-label="Snooze until"
                    aria-expanded="true"
                    aria-controls="snooze-choices"
                    aria-activedescendant=move || (!choices.read().is_empty()).then(|| format!("snooze-{}", active.get()))
                    placeholder="Choose, or type 45m, 16:30, fri 9am, 2 days"
                    spellcheck="false"
                    on:input:target=move |event| {
                        typed.set(event.target().value());
                        active.set(0);
                    }
                    on:keydown=on_key
                />
            </span>
            <div id="snooze-choices" class="snooze-choices" role="listbox" aria-label="Times">
                {move || choices.get().into_iter().enumerate().map(option).collect_view()}
            </div>
            <div class="row">
                <p class="grow sm dim" role="status">
                    {move || match choices.read().is_empty() {
                        true => "That is not a time to come. Try 45m, 16:30, fri 9am, or a date with the year first.",
                        false => "It comes back sooner if the visitor writes.",
                    }}
                </p>
                {may_wake.then(|| view! { <button class="btn" on:click=wake>"Wake now"</button> })}
            </div>
        </Dialog>
    }
}
