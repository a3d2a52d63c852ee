//! Exporting a query's threads, or a report on them.

use std::path::PathBuf;

use icondata_lu::LuCircleCheck;
use leptos::prelude::*;
use model::review::{Content, Export, Exported, Format};

use crate::{
    app::app,
    bridge::Task,
    format,
    parts::{Dialog, Icon, Segmented, TaskStatus},
    system,
};

#[component]
pub fn ExportDialog(query: String, content: Content, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let (title, name, first) = match content {
        Content::Messages | Content::Threads => ("Export conversations", "conversations", Format::Xlsx),
        Content::Report => ("Export this report", "report", Format::Xlsx),
        Content::Quality => ("Export the quality report", "quality-report", Format::Html),
    };
    let is_threads = matches!(content, Content::Messages | Content::Threads);
    let scope = if query.trim().is_empty() {
        "All conversations".to_owned()
    } else {
        format!("Matching “{}”", query.trim())
    };
    let (file_format, content, mask) = (RwSignal::new(first), RwSignal::new(content), RwSignal::new(false));
    let (task, query, written) = (Task::new(), StoredValue::new(query), RwSignal::new(None::<(PathBuf, Exported)>));

    let start = move |_| {
        let (format, content, mask) = (file_format.get_untracked(), content.get_untracked(), mask.get_untracked());
        let suggested = format!("{name}-{}.{}", format::local(app().now.get_untracked()).date(), format.extension());
        task.spawn(async move { Ok(system::pick_save_path(title, &suggested).await) }, move |path| {
            let Some(path) = path else { return };
            let request = Export { query: query.get_value(), content, format, mask, path: Some(path.clone()) };
            task.run(request, move |exported| written.set(Some((path, exported))));
        });
    };
    let close = move || {
        if task.busy.get_untracked() {
            task.cancel();
        }
        on_close.run(());
    };
    let about = move || match (file_format.get(), is_threads) {
        (Format::Html, _) => "One file that opens in any browser and prints well.",
        (Format::Jsonl, true) => {
            "Everything, with notes, tags and reviews. A colleague can import it and review with no key."
        }
        (Format::Jsonl, false) => "The figures as one line of JSON, for a script.",
        (Format::Csv | Format::Xlsx, _) => "Opens in a spreadsheet. No cell is a formula.",
    };
    let is_table = move || is_threads && matches!(file_format.get(), Format::Csv | Format::Xlsx);
    let formats =
        vec![(Format::Xlsx, "Excel"), (Format::Csv, "CSV"), (Format::Html, "HTML"), (Format::Jsonl, "JSON Lines")];
    let rows = || vec![(Content::Messages, "A row per message"), (Content::Threads, "A row per conversation")];
    let choices = move || {
        view! {
            <p class="soft">{scope.clone()}</p>
            <div class="col tight">
                <Segmented label="Format" options=formats.clone() value=file_format on_change=move |it| file_format.set(it) />
                <p class="sm dim">{about}</p>
            </div>
            <Show when=is_table><Segmented label="Rows" options=rows() value=content on_change=move |it| content.set(it) /></Show>
            <div class="col tight">
                <label class="row"><input type="checkbox" bind:checked=mask />"Mask personal details"</label>
                <p class="sm dim">"Hides the names, addresses and phone numbers it recognises. Read the file before it leaves the team."</p>
            </div>
            {is_threads.then(|| view! { <p class="sm dim">"Private notes and comments are included."</p> })}
            <TaskStatus task label="Exporting" />
            <div class="buttons"><button class="btn primary" autofocus disabled=task.busy on:click=start>"Save as…"</button></div>
        }
    };
    let done = move |(path, exported): (PathBuf, Exported)| {
        let saved = format!("Saved {}: {}.", path.display(), format::count(exported.conversations, "conversation"));
        view! {
            <p class="outcome" role="status"><Icon icon=LuCircleCheck class="ok" /><span>{saved}" "{exported.caveat()}</span></p>
            <div class="buttons">
                <button class="btn" on:click=move |_| system::reveal(path.clone())>"Show the file"</button>
                <button class="btn primary" on:click=move |_| on_close.run(())>"Done"</button>
            </div>
        }
    };
    view! {
        <Dialog title class="transfer" on_close=close>
            {move || written.get().map_or_else(|| choices().into_any(), |written| done(written).into_any())}
        </Dialog>
    }
}
