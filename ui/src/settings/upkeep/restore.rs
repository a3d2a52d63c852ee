//! Restoring a backup, from Settings or on the first run.

use std::path::PathBuf;

use leptos::{prelude::*, task::spawn_local};
use model::upkeep::{Restore, Restored};

use crate::{
    bridge::Task,
    parts::{Dialog, TaskStatus, confirm},
    system,
};

/// Asks for a backup file. `then` is not called if none is picked.
pub fn pick_backup(then: impl FnOnce(PathBuf) + 'static) {
    spawn_local(async { _ = system::pick_file("Restore a backup", &[]).await.map(then) });
}

/// Starts at once on what is missing, and then offers the backup's version of whatever differs.
#[component]
pub fn RestoreDialog(file: PathBuf, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let (task, file, restored) = (Task::new(), StoredValue::new(file), RwSignal::new(Vec::<Restored>::new()));
    let restore = move |replace| task.run(Restore { file: file.get_value(), replace }, move |all| restored.set(all));
    restore(false);
    let replace = move |_| {
        let body = "Where an item differs, this computer’s version is replaced by the backup’s.";
        confirm("Take the backup’s versions?", body, "Replace", move || restore(true));
    };
    let close = move || {
        if task.busy.get_untracked() {
            task.cancel();
        }
        on_close.run(());
    };
    let differs = move || !task.busy.get() && restored.read().iter().any(|it| it.merged.kept > 0);
    view! {
        <Dialog title="Restore a backup" on_close=close>
            <div class="col tight" role="status">
                {move || restored.read().iter().map(|it| view! { <p>{it.sentence()}</p> }).collect_view()}
            </div>
            <TaskStatus task label="Restoring" />
            <div class="buttons">
                <button class="btn" hidden=move || !differs() on:click=replace>"Take the backup’s…"</button>
                <button class="btn primary" disabled=task.busy on:click=move |_| close()>"Done"</button>
            </div>
        </Dialog>
    }
}
