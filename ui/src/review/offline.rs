//! "Prepare for offline": refreshes a range ahead of other history, and says when it is all saved.

use icondata_lu::LuCircleCheck;
use leptos::prelude::*;
use model::{PrepareOffline, query::add_days, review::Period};

use crate::{
    app::app,
    bridge::Task,
    format,
    parts::{Dialog, Icon, Segmented, TaskStatus},
    reports::calendar,
};

/// With a `period` it starts on that at once. Otherwise it asks how far back to go.
#[component]
pub fn OfflineDialog(#[prop(optional)] period: Option<Period>, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let (task, days, ready_at) = (Task::new(), RwSignal::new(Some(30)), RwSignal::new(None));
    let start = move || {
        let calendar = calendar();
        let first =
            period.map(|period| period.first).or(days.get_untracked().map(|days| add_days(calendar.today(), 1 - days)));
        let end = period.map(|period| add_days(period.last, 1));
        let [from, to] = [first, end].map(|day| day.map(|day| calendar.start_of(day)));
        ready_at.set(None);
        task.run(PrepareOffline { from, to }, move |_| ready_at.set(Some(app().now.get_untracked())));
    };
    let range = match period {
        Some(period) => {
            start();
            view! { <b>{period.label()}</b> }.into_any()
        }
        None => {
            let options = vec![(Some(7), "7 days"), (Some(30), "30 days"), (Some(90), "90 days"), (None, "Everything")];
            let choose = move |it| {
                days.set(it);
                ready_at.set(None);
            };
            view! { <Segmented label="Range" options value=days on_change=choose /> }.into_any()
        }
    };
    let ready = move || {
        let text =
            format!("Ready. This range is saved as of {}, and reads with no network.", format::clock(ready_at.get()?));
        Some(view! { <p class="outcome" role="status"><Icon icon=LuCircleCheck class="ok" />{text}</p> })
    };
    let act = move |_| if ready_at.get_untracked().is_some() { on_close.run(()) } else { start() };
    view! {
        <Dialog title="Prepare for offline" class="transfer" on_close>
            <p class="soft">"Reads the conversations begun in a range again, ahead of other history. New handoffs still come first."</p>
            {range}
            <TaskStatus task label="Saving" />
            {ready}
            <div class="buttons">
                <button class="btn primary" autofocus disabled=task.busy on:click=act>
                    {move || if ready_at.get().is_some() { "Done" } else { "Prepare" }}
                </button>
            </div>
        </Dialog>
    }
}
