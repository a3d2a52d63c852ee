//! Saving and restoring the user's own work, and where it is kept.

use std::path::PathBuf;

use leptos::{prelude::*, task::spawn_local};
use model::{
    Time, Topic,
    upkeep::{BackUp, GetStorage, Storage, size_in_words},
};

use super::{RestoreDialog, pick_backup};
use crate::{
    bridge::{Task, live},
    format,
    parts::{Problem, Section, Setting, TaskStatus},
    system,
};

#[component]
pub fn Backups() -> impl IntoView {
    let storage = live(&[Topic::Settings], || GetStorage);
    let task = Task::new();
    let (outcome, restoring) = (RwSignal::new(None::<String>), RwSignal::new(None::<PathBuf>));
    let save = move |_| {
        spawn_local(async move {
            let name = format!("loopdesk-{}.backup", format::local(Time::now()).date());
            let Some(file) = system::pick_save_path("Save a backup", &name).await else { return };
            task.run(BackUp { file }, move |saved| {
                let (workspaces, size) =
                    (format::count(saved.workspaces.len(), "workspace"), size_in_words(saved.bytes));
                outcome.set(Some(format!("Saved {workspaces} to {} ({size}).", saved.file.display())));
            });
        });
    };
    let choose = move |_| pick_backup(move |file| _ = restoring.try_set(Some(file)));
    let about = move |say: fn(&Storage) -> String| move || storage.value.read().as_ref().map(say).unwrap_or_default();
    let reveal = move |place: fn(Storage) -> PathBuf| move |_| _ = storage.value.get().map(place).map(system::reveal);
    view! {
        <Section title="Your own work" about="Notes, tags, reviews, drafts, saved replies, unsent replies, archives and settings.">
            <Setting label="Back up to a file" about="One file for every workspace. It holds no keys.">
                <button class="btn" disabled=task.busy on:click=save>"Save a backup…"</button>
            </Setting>
            <Setting label="Restore from a file" about="Adds what is missing. Nothing is removed, and nothing is sent.">
                <button class="btn" disabled=task.busy on:click=choose>"Restore…"</button>
            </Setting>
            {move || outcome.get().map(|saved| view! { <p class="setting outcome" role="status">{saved}</p> })}
            <TaskStatus task label="Saving" />
        </Section>
        <Section title="On this computer">
            <Setting label="This workspace’s folder" about=about(size_and_backup)>
                <button class="btn" on:click=reveal(|storage| storage.folder)>"Show the folder"</button>
            </Setting>
            <Setting label="Log" about="A week of events and errors, with no keys and no message text.">
                <button class="btn" on:click=reveal(|storage| storage.log_folder)>"Show the log"</button>
            </Setting>
            <Problem error=storage.error />
        </Section>
        {move || restoring.get().map(|file| view! { <RestoreDialog file on_close=move || restoring.set(None) /> })}
    }
}

fn size_and_backup(storage: &Storage) -> String {
    let last = storage.backed_up_at.map(|at| format!(", last on {}", format::date_time(at))).unwrap_or_default();
    format!("{}. Your own work is backed up there every day{last}.", size_in_words(storage.bytes))
}
