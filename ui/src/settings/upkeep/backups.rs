//! Saving and restoring the user's own work, and where it is kept.

use std::path::PathBuf;

use leptos::{prelude::*, task::spawn_local};
use model::{
    Time, Topic,
    upkeep::{BackUp, GetStorage, Restore, Restored, Storage, size_in_words},
};

use crate::{
    bridge::{Task, live},
    format,
    parts::{Problem, Section, Setting, TaskStatus, confirm},
    system,
};

#[component]
pub fn Backups() -> impl IntoView {
    let storage = live(&[Topic::Settings], || GetStorage);
    let task = Task::new();
    // What the last save or restore came to, and the backup that differs from this computer, if it did.
    let (outcome, differing) = (RwSignal::new(Vec::<String>::new()), RwSignal::new(None::<PathBuf>));
    let save = move |_| {
        spawn_local(async move {
            let name = format!("loopdesk-{}.backup", format::local(Time::now()).date());
            let Some(file) = system::pick_save_path("Save a backup", &name).await else { return };
            task.run(BackUp { file }, move |saved| {
                let (workspaces, size) =
                    (format::count(saved.workspaces.len(), "workspace"), size_in_words(saved.bytes));
                outcome.set(vec![format!("Saved {workspaces} to {} ({size}).", saved.file.display())]);
                differing.set(None);
            });
        });
    };
    let restore = move |file: PathBuf, replace: bool| {
        task.run(Restore { file: file.clone(), replace }, move |all| {
            outcome.set(all.iter().map(Restored::sentence).collect());
            differing.set(all.iter().any(|restored| restored.merged.kept > 0).then_some(file));
        });
    };
    let choose = move |_| {
        spawn_local(async move {
            if let Some(file) = system::pick_file("Restore a backup", &[]).await {
                restore(file, false);
            }
        });
    };
    let replace = move |_| {
        let Some(file) = differing.get() else { return };
        let body = "Where an item differs, this computer's version is replaced by the backup's.";
        confirm("Take the backup's versions?", body, "Replace", move || restore(file.clone(), true));
    };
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
            <Show when=move || !outcome.read().is_empty()>
                <div class="setting outcome" role="status">
                    <div class="grow">{move || outcome.get().into_iter().map(|line| view! { <p>{line}</p> }).collect_view()}</div>
                    <button class="btn" hidden=move || differing.read().is_none() on:click=replace>"Take the backup's"</button>
                </div>
            </Show>
            <TaskStatus task label="Working" />
        </Section>
        <Section title="On this computer">
            <Setting label="This workspace's folder" about=about(size_and_backup)>
                <button class="btn" on:click=reveal(|storage| storage.folder)>"Show the folder"</button>
            </Setting>
            <Setting label="Log" about="A week of events and errors, with no keys and no message text.">
                <button class="btn" on:click=reveal(|storage| storage.log_folder)>"Show the log"</button>
            </Setting>
            <Problem error=storage.error />
        </Section>
    }
}

fn size_and_backup(storage: &Storage) -> String {
    let last = storage.backed_up_at.map(|at| format!(", last on {}", format::date_time(at))).unwrap_or_default();
    format!("{}. Your own work is backed up there every day{last}.", size_in_words(storage.bytes))
}
