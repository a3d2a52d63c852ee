//! Every workspace: where it gets its threads, its key, and removing it.

use icondata_lu::LuPlus;
use leptos::prelude::*;
use model::{GetStatus, RemoveWorkspace, Source, WorkspaceInfo, WorkspaceName};

use crate::{
    app::app,
    bridge::{Task, call_in},
    connect::ReplaceKeyForm,
    format,
    frame::Badge,
    parts::{Dialog, Icon, Problem, Section, confirm, toast},
};

#[component]
pub fn WorkspaceList() -> impl IntoView {
    let (app, task) = (app(), Task::new());
    let rekeying = RwSignal::new(None::<WorkspaceName>);
    let row = move |workspace: WorkspaceInfo| {
        let WorkspaceInfo { name, source } = workspace.clone();
        let about = match &source {
            Source::Live { base_url, agent } => format!("Agent {agent} at {base_url}"),
            Source::Sandbox => "A made-up shop on this computer".to_owned(),
            Source::Archive => "Imported files, with no server".to_owned(),
        };
        let (is_live, is_showing) = (matches!(source, Source::Live { .. }), app.is_showing(&name));
        let workspace = StoredValue::new(workspace);
        view! {
            <div class="setting">
                <div class="grow">
                    <div class="row"><b class="cut">{name.to_string()}</b><Badge source /></div>
                    <p class="sm dim">{about}</p>
                </div>
                <div class="row" role="group" aria-label=name.to_string()>
                    <button class="btn" hidden=is_showing on:click=move |_| app.show_workspace(workspace.get_value())>"Open"</button>
                    <button class="btn" hidden=!is_live on:click=move |_| rekeying.set(Some(workspace.get_value().name))>"Replace key…"</button>
                    <button class="btn danger" on:click=move |_| ask_to_remove(task, workspace.get_value())>"Remove…"</button>
                </div>
            </div>
        }
    };
    let dialog = move || {
        let workspace = rekeying.get()?;
        let done = move || {
            rekeying.set(None);
            toast("The key was replaced");
        };
        Some(view! {
            <Dialog title=format!("Replace the key of {workspace}") on_close=move || rekeying.set(None)>
                <p class="soft">"The new key is checked first, then kept in the system’s keychain."</p>
                <ReplaceKeyForm workspace on_done=done />
            </Dialog>
        })
    };
    view! {
        <Problem error=task.error />
        <Section title="Watched on this computer" about="A workspace is one agent. All of them sync and alert at once.">
            {move || app.workspaces.get().into_iter().map(row).collect_view()}
        </Section>
        <div><button class="btn" on:click=move |_| app.connecting.set(true)><Icon icon=LuPlus class="s" />"Add a workspace"</button></div>
        {dialog}
    }
}

fn ask_to_remove(task: Task, WorkspaceInfo { name, source }: WorkspaceInfo) {
    let status = call_in(Some(name.clone()), GetStatus);
    // A workspace whose store cannot be read can still be removed.
    task.spawn(async { Ok(status.await.unwrap_or_default().outbox) }, move |outbox| {
        let unsent = match outbox.total() {
            0 => String::new(),
            count => format!(" Its outbox holds {} that will never be sent.", format::count(count, "item")),
        };
        let what = match source {
            Source::Live { .. } => "Its saved conversations, notes, tags, drafts, reviews and key are erased from this computer. Nothing changes in AssistLoop.",
            Source::Sandbox => "Its conversations and your work on them are erased. The next sandbox starts afresh.",
            Source::Archive => "Its conversations, notes, tags and reviews are erased. Only the files you imported remain.",
        };
        confirm(format!("Remove {name}?"), format!("{what}{unsent}"), "Remove", move || {
            task.run(RemoveWorkspace { name: name.clone() }, drop);
        });
    });
}
