//! Importing an export: as an archive of its own, or a colleague's reviews into this workspace.

use std::path::PathBuf;

use icondata_lu::LuCircleCheck;
use leptos::prelude::*;
use model::{
    Error, Result, SelectWorkspace, WorkspaceName,
    review::{Import, Imported},
};

use crate::{
    app::app,
    bridge::Task,
    parts::{Dialog, Icon, Segmented, TaskStatus, TextField, toast},
    system,
};

/// It needs no workspace, so the first-run page can offer it too.
#[component]
pub fn ImportDialog(#[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let app = app();
    let here =
        StoredValue::new(app.workspace.get_untracked().filter(|_| !app.connecting.get_untracked()).map(|it| it.name));
    let (task, files, name) = (Task::new(), RwSignal::new(Vec::<PathBuf>::new()), RwSignal::new(String::new()));
    let (as_archive, merged) = (RwSignal::new(true), RwSignal::new(None::<Imported>));

    let choose = move |_| {
        let picking = async { Ok(system::pick_files("Import", &["jsonl", "gz", "ndjson", "json"]).await) };
        task.spawn(picking, move |picked: Vec<PathBuf>| {
            let Some(file) = picked.first().and_then(|path| path.file_name()) else { return };
            if name.read().is_empty() {
                name.set(file.to_string_lossy().chars().take_while(|c| *c != '.').take(64).collect());
            }
            files.set(picked);
        });
    };
    let destination = move || -> Result<WorkspaceName> {
        if let Some(here) = here.get_value().filter(|_| !as_archive.get()) {
            return Ok(here);
        }
        let name: WorkspaceName = name.get().parse()?;
        let is_taken = app.workspaces.read().iter().any(|workspace| workspace.name == name);
        if is_taken {
            Err(Error::invalid(format!("A workspace is already named {name}. Choose another name.")))
        } else {
            Ok(name)
        }
    };
    let start = move |_| match untrack(destination) {
        Err(error) => task.error.set(Some(error)),
        Ok(workspace) => {
            task.run(Import { files: files.get_untracked(), workspace: workspace.clone() }, move |imported| {
                if as_archive.get() {
                    toast(imported.sentence());
                    task.run(SelectWorkspace { name: workspace }, move |workspace| {
                        crate::nav::go(crate::nav::Screen::Review);
                        app.show_workspace(workspace);
                    });
                } else {
                    merged.set(Some(imported));
                }
            })
        }
    };
    let close = move || {
        if task.busy.get_untracked() {
            task.cancel();
        }
        on_close.run(());
    };
    let chosen = move || {
        let names: Vec<_> =
            files.read().iter().filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned())).collect();
        if names.is_empty() { "JSON Lines: .jsonl or .jsonl.gz".into() } else { names.join(", ") }
    };
    let merging = || view! { <p class="sm dim">"Reviews are merged by conversation and reviewer. Nobody’s are overwritten, and importing twice changes nothing."</p> };
    view! {
        <Dialog title="Import" class="transfer" on_close=close>
            <div class="row"><button class="btn" autofocus on:click=choose>"Choose files…"</button><span class="sm dim cut">{chosen}</span></div>
            {here.get_value().map(|_| view! {
                <Segmented
                    label="Where"
                    options=vec![(true, "As a new archive"), (false, "Into this workspace")]
                    value=as_archive
                    on_change=move |it| as_archive.set(it)
                />
            })}
            <Show when=move || as_archive.get() fallback=merging>
                <TextField label="Archive’s name" value=name hint="An archive needs no key and no network." />
            </Show>
            <TaskStatus task label="Importing" />
            {move || merged.get().map(|imported| view! { <p class="outcome" role="status"><Icon icon=LuCircleCheck class="ok" />{imported.sentence()}</p> })}
            <div class="buttons">
                <button class="btn primary" disabled=move || task.busy.get() || files.read().is_empty() on:click=start>"Import"</button>
            </div>
        </Dialog>
    }
}
