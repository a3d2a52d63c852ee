//! Writing, importing and exporting saved replies.

use std::path::PathBuf;

use icondata_lu::{LuDownload, LuPencil, LuPlus, LuTrash2, LuUpload};
use leptos::{ev, html, prelude::*};
use model::{
    Topic,
    inbox::{
        DeleteSavedReply, ExportSavedReplies, ImportSavedReplies, ListSavedReplies, PutSavedReply, SavedReply,
        VARIABLES, suggest,
    },
    one_line,
};

use crate::{
    bridge::{Task, call, live},
    format,
    parts::{Dialog, Icon, Problem, Section, TextField, confirm, toast, undo_toast},
    system,
};

/// More are found by the filter.
const MOST_LISTED: usize = 100;

/// Adds a saved reply, or changes it if it comes with a shortcut.
#[component]
pub fn ReplyDialog(reply: SavedReply, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let replaces = Some(reply.shortcut.clone()).filter(|shortcut| !shortcut.is_empty());
    let title = if replaces.is_some() { "Edit saved reply" } else { "New saved reply" };
    let (shortcut, text) = (RwSignal::new(reply.shortcut.clone()), RwSignal::new(reply.text.clone()));
    let unsaved = Signal::derive(move || *text.read() != reply.text);
    let (task, field) = (Task::new(), NodeRef::<html::Textarea>::new());
    let insert = move |variable: &str| {
        let Some(field) = field.get_untracked() else { return };
        let after = field.selection_start().ok().flatten().unwrap_or(0) + variable.len() as u32;
        _ = (field.set_range_text(variable), field.set_selection_range(after, after), field.focus());
        text.set(field.value());
    };
    let save = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let reply = SavedReply { shortcut: shortcut.get_untracked(), text: text.get_untracked() };
        task.run(PutSavedReply { reply, replaces: replaces.clone() }, move |reply| {
            toast(format!("Saved as /{}", reply.shortcut));
            on_close.run(());
        });
    };
    let variable = move |(name, _): (&str, &str)| {
        let variable = format!("{{{{{name}}}}}");
        let label = variable.clone();
        view! { <button type="button" class="btn small mono" on:click=move |_| insert(&variable)>{label}</button> }
    };
    view! {
        <Dialog title on_close unsaved class="large">
            <form class="col" on:submit=save>
                <TextField label="Shortcut" value=shortcut placeholder="refund-policy" hint="Type / and its first letters in the composer." />
                <label class="labelled">
                    <b>"Text"</b>
                    <span class="field tall"><textarea node_ref=field rows="7" dir="auto" spellcheck="true" bind:value=text></textarea></span>
                </label>
                <div class="row tight wrap" role="group" aria-label="Add a variable">{VARIABLES.map(variable).collect_view()}</div>
                <p class="sm dim">
                    "A missing name becomes “there”, or your own word: " <code>"{{first_name|friend}}"</code>
                    ". Anything else in double braces, such as " <code>"{{order number}}"</code> ", must be filled in before the reply can be sent."
                </p>
                <Problem error=task.error />
                <div class="buttons"><button class="btn primary">"Save reply"</button></div>
            </form>
        </Dialog>
    }
}

#[component]
pub fn SavedReplies() -> impl IntoView {
    let (task, filter, editing) = (Task::new(), RwSignal::new(String::new()), RwSignal::new(None::<SavedReply>));
    let replies = live(&[Topic::SavedReplies], || ListSavedReplies);
    let found = Memo::new(move |_| {
        let replies = replies.value.read();
        suggest(replies.as_deref().unwrap_or_default(), filter.read().trim()).into_iter().cloned().collect::<Vec<_>>()
    });
    let pick = move |_| {
        let picking = async { Ok(system::pick_file("Import saved replies", &["csv", "tsv", "txt"]).await) };
        task.spawn(picking, move |path| _ = path.map(|path| import(task, path, false)));
    };
    let export = move |_| {
        let exporting = async {
            let path = system::pick_save_path("Export saved replies", "saved-replies.csv").await;
            call(ExportSavedReplies { path: path.ok_or_else(model::Error::cancelled)? }).await
        };
        task.spawn(exporting, |count| toast(format!("Saved replies: {} exported.", format::number(count))));
    };
    let listed = move || found.read().iter().take(MOST_LISTED).cloned().collect::<Vec<_>>();
    let remark = move || match found.read().len() {
        0 if filter.read().is_empty() => Some("No saved replies yet.".to_owned()),
        0 => Some("None matches.".to_owned()),
        count => count
            .checked_sub(MOST_LISTED)
            .filter(|&more| more > 0)
            .map(|more| format!("And {} more. Filter to find them.", format::number(more))),
    };
    view! {
        <Section title="Saved replies" about="Type / in the composer to use one. A CSV file needs the columns shortcut and text.">
            <div class="setting">
                <span class="field grow"><input aria-label="Filter saved replies" placeholder="Filter" bind:value=filter /></span>
                <div class="row end">
                    <button class="btn" on:click=pick><Icon icon=LuUpload class="s" />"Import CSV"</button>
                    <button class="btn" on:click=export><Icon icon=LuDownload class="s" />"Export CSV"</button>
                    <button class="btn primary" on:click=move |_| editing.set(Some(SavedReply::default()))><Icon icon=LuPlus class="s" />"New reply"</button>
                </div>
            </div>
            <Problem error=Signal::derive(move || task.error.get().or(replies.error.get())) />
            <For each=listed key=SavedReply::clone children=move |reply| reply_row(reply, task, editing) />
            {move || remark().map(|remark| view! { <div class="setting dim">{remark}</div> })}
        </Section>
        {move || editing.get().map(|reply| view! { <ReplyDialog reply on_close=move || editing.set(None) /> })}
    }
}

fn import(task: Task, path: PathBuf, replace: bool) {
    task.run(ImportSavedReplies { path: path.clone(), replace }, move |imported| {
        toast(imported.summary());
        if !imported.kept.is_empty() {
            let names = one_line(&format!("/{}", imported.kept.join(", /")), 200);
            let body = format!("The file has another text for {names}. The saved text is kept unless you replace it.");
            confirm("Replace saved replies?", body, "Replace", move || import(task, path.clone(), true));
        }
    });
}

fn reply_row(reply: SavedReply, task: Task, editing: RwSignal<Option<SavedReply>>) -> impl IntoView {
    let (name, text) = (format!("/{}", reply.shortcut), one_line(&reply.text, 200));
    let (edit, delete) = (format!("Edit {name}"), format!("Delete {name}"));
    let reply = StoredValue::new(reply);
    let remove = move |_| {
        let reply = reply.get_value();
        task.run(DeleteSavedReply { shortcut: reply.shortcut.clone() }, move |()| {
            let text = format!("Deleted /{}", reply.shortcut);
            undo_toast(text, move || drop(call(PutSavedReply { reply: reply.clone(), replaces: None })));
        });
    };
    view! {
        <div class="setting">
            <div class="grow"><b>{name}</b><p class="sm dim cut" dir="auto">{text}</p></div>
            <div class="row tight">
                <button class="btn icon quiet" aria-label=edit title="Edit" on:click=move |_| editing.set(Some(reply.get_value()))><Icon icon=LuPencil /></button>
                <button class="btn icon quiet" aria-label=delete title="Delete" on:click=remove><Icon icon=LuTrash2 /></button>
            </div>
        </div>
    }
}
