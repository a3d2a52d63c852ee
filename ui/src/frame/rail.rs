//! The rail: the workspace switcher with its badge, and a link to each screen.

use icondata_lu::{
    LuArchive, LuChartColumn, LuChevronDown, LuClipboardCheck, LuFlaskConical, LuInbox, LuLayoutGrid, LuPlus,
    LuSettings2,
};
use leptos::prelude::*;
use model::{Source, WorkspaceInfo};

use crate::{
    app::app,
    keys::{Command, commands, commands_with, key_label},
    nav::{self, Screen},
    parts::{Icon, Menu, MenuItem},
    review::ImportDialog,
};

static SCREENS: [(Screen, &str, icondata_core::Icon, &str); 6] = [
    (Screen::Inbox, "Inbox", LuInbox, "Mod+1"),
    (Screen::Review, "Review", LuClipboardCheck, "Mod+2"),
    (Screen::Reports, "Reports", LuChartColumn, "Mod+3"),
    (Screen::Qa, "QA", LuFlaskConical, "Mod+4"),
    (Screen::Apps, "Apps", LuLayoutGrid, "Mod+5"),
    (Screen::Settings, "Settings", LuSettings2, "Mod+,"),
];

#[component]
pub fn Rail(workspace: WorkspaceInfo) -> impl IntoView {
    commands(
        "Go to",
        SCREENS.map(|(screen, name, _, keys)| Command::new(name, move || nav::go(screen)).key(keys).in_fields()),
    );
    let waiting = Memo::new(|_| app().status.read().waiting);
    let link = move |(screen, name, icon, keys)| {
        let current = move || nav::screen() == screen;
        let count = move || {
            let waiting =
                Some(waiting.get()).filter(|&waiting| waiting > 0 && screen == Screen::Inbox && !current())?;
            let shown = if waiting > 99 { "99+".to_owned() } else { waiting.to_string() };
            Some(view! { <b class="rail-count num">{shown}<span class="sr-only">" waiting"</span></b> })
        };
        view! {
            <button
                class="rail-link"
                class:on=current
                aria-current=move || current().then_some("page")
                title=key_label(keys)
                on:click=move |_| nav::go(screen)
            >
                <span><Icon icon class="l" /></span>
                {name}
                {count}
            </button>
        }
    };
    view! {
        <nav class="rail" aria-label="Sections">
            <Switcher workspace />
            {SCREENS.map(link)}
        </nav>
    }
}

#[component]
fn Switcher(workspace: WorkspaceInfo) -> impl IntoView {
    let app = app();
    let add = move || app.connecting.set(true);
    let importing = RwSignal::new(false);
    commands_with("Workspaces", move || {
        let others = app.workspaces.get().into_iter().filter(|other| !app.is_showing(&other.name));
        let switch = |other: WorkspaceInfo| {
            Command::new(format!("Switch to {}", other.name), move || app.show_workspace(other.clone()))
        };
        others.map(switch).chain([Command::new("Add a workspace", add)]).collect()
    });
    let choice = move |other: WorkspaceInfo| {
        let (name, source) = (other.name.clone(), other.source.clone());
        view! {
            <MenuItem checked=app.is_showing(&name) on_select=move || app.show_workspace(other.clone())>
                <span class="cut">{name.to_string()}</span>
                <Badge source />
            </MenuItem>
        }
    };
    let label = format!("Switch workspace: {}, {}", workspace.name, kind(&workspace.source));
    let words = workspace.name.as_str().split(|letter: char| !letter.is_alphanumeric());
    let initials: String = words.filter_map(|word| word.chars().next()).take(2).flat_map(char::to_uppercase).collect();
    let button = move || {
        view! {
            <span class="tile" data-initials=initials><Icon icon=LuChevronDown class="s dim" /></span>
            <Badge source=workspace.source />
        }
    };
    view! {
        <Menu label button class="workspace">
            {move || app.workspaces.get().into_iter().map(choice).collect_view()}
            <hr />
            <MenuItem icon=LuPlus on_select=add>"Add a workspace"</MenuItem>
            <MenuItem icon=LuArchive on_select=move || importing.set(true)>"Import an archive…"</MenuItem>
        </Menu>
        <Show when=move || importing.get()><ImportDialog on_close=move || importing.set(false) /></Show>
    }
}

fn kind(source: &Source) -> &'static str {
    match source {
        Source::Live { .. } => "Live",
        Source::Sandbox => "Sandbox",
        Source::Archive => "Archive",
    }
}

#[component]
pub fn Badge(source: Source) -> impl IntoView {
    view! { <span class=if source == Source::Sandbox { "pill solid" } else { "pill line" }>{kind(&source)}</span> }
}
