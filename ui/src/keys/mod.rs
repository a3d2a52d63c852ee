//! Commands, and the ways to run one: its shortcut, the palette, and the list of keys.

mod command;
mod help;
mod palette;
mod shortcuts;
mod stroke;

pub use command::{Command, commands, commands_with};
use leptos::prelude::*;
pub use stroke::{is_composing, key_label, stroke};

#[derive(Clone, Copy)]
enum Overlay {
    Palette,
    Help,
}

thread_local! {
    static OPEN: ArcRwSignal<Option<Overlay>> = ArcRwSignal::default();
}

pub fn open_palette() {
    OPEN.with(|open| open.set(Some(Overlay::Palette)));
}

pub fn open_help() {
    OPEN.with(|open| open.set(Some(Overlay::Help)));
}

/// Listens for shortcuts, and is where the palette and the list of keys appear.
#[component]
pub fn Keys() -> impl IntoView {
    stroke::follow_alt_gr();
    shortcuts::listen_for_shortcuts();
    let palette =
        Command { in_palette: false, ..Command::new("Commands and search", open_palette).key("Mod+K").in_fields() };
    commands("General", [palette, Command::new("List the keys", open_help).key("?")]);
    let on_close = || OPEN.with(|open| open.set(None));
    move || {
        OPEN.with(|open| open.get()).map(|overlay| match overlay {
            Overlay::Palette => view! { <palette::Palette on_close /> }.into_any(),
            Overlay::Help => view! { <help::Help on_close /> }.into_any(),
        })
    }
}
