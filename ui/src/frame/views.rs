//! The inbox's views in the palette, on every screen.

use leptos::prelude::*;
use model::{Topic, inbox::ListSavedViews};

use crate::{
    bridge::live,
    inbox::BUILT_IN,
    keys::{Command, commands, commands_with},
    nav::{self, Screen},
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
    let saved = live(&[Topic::SavedViews], || ListSavedViews);
    commands_with("Saved views", move || {
        saved.value.read().iter().flatten().map(|view| show(&view.name, &view.query)).collect()
    });
}
