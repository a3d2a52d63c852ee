//! The person's preferences: following them, changing them, and the commands that do.

use leptos::{prelude::*, task::spawn_local};
use model::desktop::{GetPreferences, Preferences, Quit, SetPreferences, Theme};
use wasm_bindgen::prelude::*;

use crate::{
    app::app,
    bridge::{Task, call, listen, set_if_changed},
    keys::{Command, commands},
};

/// Shows the change at once, and takes it back if it cannot be saved.
pub fn change_preferences(task: Task, change: impl FnOnce(&mut Preferences)) {
    app().preferences.update(change);
    let saving = call(SetPreferences(app().preferences.get_untracked()));
    let work = async {
        let saved = saving.await;
        if saved.is_err() {
            read_saved().await;
        }
        saved
    };
    task.spawn(work, drop);
}

async fn read_saved() {
    if let Ok(saved) = call(GetPreferences).await {
        set_if_changed(app().preferences, saved);
    }
}

fn general_commands() -> [Command; 7] {
    let task = Task::new();
    let command = |label, change: fn(&mut Preferences)| Command::new(label, move || change_preferences(task, change));
    [
        command("Light theme", |it| it.theme = Theme::Light),
        command("Dark theme", |it| it.theme = Theme::Dark),
        command("Follow the system’s theme", |it| it.theme = Theme::System),
        command("Zoom in", Preferences::zoom_in).key("Mod+=").key("Mod++").in_fields(),
        command("Zoom out", Preferences::zoom_out).key("Mod+-").in_fields(),
        command("Actual size", |it| it.zoom_percent = 100).key("Mod+0").in_fields(),
        Command::new("Quit Loopdesk", || drop(call(Quit))).key("Mod+Q").in_fields(),
    ]
}

pub fn follow_preferences() {
    let preferences = app().preferences;
    listen(move |changed: Preferences| set_if_changed(preferences, changed));
    spawn_local(read_saved());
    commands("General", general_commands());

    let system_is_dark = system_is_dark();
    Effect::new(move |_| {
        let dark = match preferences.read().theme {
            Theme::System => system_is_dark.get(),
            theme => theme == Theme::Dark,
        };
        document().document_element().map(|page| page.set_attribute("data-theme", if dark { "dark" } else { "light" }))
    });
}

fn system_is_dark() -> RwSignal<bool> {
    let dark = RwSignal::new(false);
    if let Ok(Some(query)) = window().match_media("(prefers-color-scheme: dark)") {
        dark.set(query.matches());
        let changed = query.clone();
        let follow = Closure::<dyn Fn()>::new(move || dark.set(changed.matches()));
        query.set_onchange(Some(follow.into_js_value().unchecked_ref()));
    }
    dark
}
