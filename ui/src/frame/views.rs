//! The inbox's views in the palette, on every screen.

use leptos::prelude::*;
use model::{Topic, inbox::ListSavedViews};

use crate::{
    bridge::live_when,
    inbox::BUILT_IN,
    keys::{Command, commands, commands_with},
    nav::{self, Screen},
    parts::after_start,
};

pub fn view_commands() {
    let show = |name: &str, query: &str| {
        let query = query.to_owned();
        Command::new(name, move || nav::open_query(Screen::Inbox, &query))
    };
    // The inbox offers these itself, with their keys.
    commands(
        "Inbox views",
        BUILT_IN.iter().map(|view| show(view.name, view.query).when(|| nav::screen() != Screen::Inbox)),
    );
    let started = after_start();
    let saved =
        live_when(|changed| changed.touches(Topic::SavedViews), move || started.get().then_some(ListSavedViews));
    commands_with("Saved views", move || {
        saved.value.read().iter().flatten().map(|view| show(&view.name, &view.query)).collect()
    });
}
