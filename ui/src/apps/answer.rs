//! An app's answer, laid out or as it came.

use icondata_lu::{LuCheck, LuCircleAlert};
use leptos::prelude::*;
use model::apps::AppAnswer;

use crate::parts::{CopyButton, Icon, Segmented};

/// Laying out more would stall the window. Copying gives all of it.
const MAX_SHOWN_BYTES: usize = 100_000;

#[component]
pub fn Answer(answer: AppAnswer) -> impl IntoView {
    let AppAnswer { ok, status, text, data } = answer;
    let (is_json, raw) = (data.is_some(), RwSignal::new(false));
    let (as_sent, laid_out) = (text.clone(), data.map(|data| format!("{data:#}")));
    let shown = move || {
        let whole = laid_out.as_ref().filter(|_| !raw.get()).unwrap_or(&as_sent);
        match whole.split_at(whole.floor_char_boundary(MAX_SHOWN_BYTES)) {
            (all, "") => all.to_owned(),
            (start, _) => format!("{start}\n… Copy the answer to read the rest."),
        }
    };
    let label = status.map_or_else(|| if ok { "Done" } else { "Failed" }.to_owned(), |status| status.to_string());
    view! {
        <section class="card app-answer" aria-label="Answer">
            <header>
                <h3>"Answer"</h3>
                <span class="pill" class:ok=ok class:danger=!ok><Icon icon=if ok { LuCheck } else { LuCircleAlert } class="s" />{label}</span>
                <span class="grow"></span>
                {is_json.then(|| view! {
                    <Segmented<bool> label="View" options=vec![(false, "Formatted"), (true, "Raw")] value=raw on_change=move |to| raw.set(to) />
                })}
                <CopyButton text label="Copy the answer" />
            </header>
            <pre class="app-code">{shown}</pre>
        </section>
    }
}
