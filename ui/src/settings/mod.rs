//! Settings: a list of pages, and the page chosen.

mod choice;
mod desk;
mod general;
pub mod sandbox;
pub mod upkeep;
mod workspaces;

pub use choice::HistoryLimit;
use icondata_lu::{LuBell, LuBot, LuBox, LuClock, LuDatabase, LuLayers, LuMessageSquareText, LuMonitor};
use leptos::prelude::*;
use model::Source;

use crate::{
    app::{app, kept},
    apps::AssistantSettings,
    inbox::InboxSettings,
    keys::{Command, commands},
    nav::{self, Screen},
    parts::Icon,
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    General,
    Notifications,
    Workspaces,
    Model,
    Timers,
    Replies,
    Assistants,
    Data,
    Sandbox,
}

impl Page {
    const OF_THE_COMPUTER: [Self; 4] = [Self::General, Self::Notifications, Self::Workspaces, Self::Model];

    fn of_the_workspace() -> Vec<Self> {
        let sandbox = (app().source() == Some(Source::Sandbox)).then_some(Self::Sandbox);
        [Self::Timers, Self::Replies, Self::Assistants, Self::Data].into_iter().chain(sandbox).collect()
    }

    fn heading(self) -> (icondata_core::Icon, &'static str) {
        match self {
            Self::General => (LuMonitor, "General"),
            Self::Notifications => (LuBell, "Notifications"),
            Self::Workspaces => (LuLayers, "Workspaces"),
            Self::Model => (icondata_lu::LuShapes, "Topics"),
            Self::Timers => (LuClock, "Timers and history"),
            Self::Replies => (LuMessageSquareText, "Replies"),
            Self::Assistants => (LuBot, "Assistants"),
            Self::Data => (LuDatabase, "Data and health"),
            Self::Sandbox => (LuBox, "Sandbox"),
        }
    }

    fn content(self) -> AnyView {
        match self {
            Self::General => view! { <general::General /> }.into_any(),
            Self::Notifications => view! { <general::Notifications /> }.into_any(),
            Self::Workspaces => view! { <workspaces::WorkspaceList /> }.into_any(),
            Self::Model => view! { <crate::topics::ModelSettings /> }.into_any(),
            Self::Timers => view! { <desk::Timers /> }.into_any(),
            Self::Replies => view! { <InboxSettings /> }.into_any(),
            Self::Assistants => view! { <AssistantSettings /> }.into_any(),
            Self::Data => view! { <upkeep::UpkeepPanel /> }.into_any(),
            Self::Sandbox => view! { <sandbox::SandboxPanel /> }.into_any(),
        }
    }
}

pub fn open(page: Page) {
    kept::<Page>().set(page);
    nav::go(Screen::Settings);
}

pub fn page_commands() {
    let pages = Page::OF_THE_COMPUTER.into_iter().chain(Page::of_the_workspace());
    commands("Settings", pages.map(|page| Command::new(page.heading().1, move || open(page))));
}

#[component]
pub fn SettingsScreen() -> impl IntoView {
    let chosen = kept::<Page>();
    let page = Memo::new(move |_| chosen.get());
    let link = move |own: Page| {
        let (current, (icon, name)) = (move || page.get() == own, own.heading());
        view! {
            <button class="view" class:on=current aria-current=move || current().then_some("page") on:click=move |_| chosen.set(own)>
                <Icon icon />{name}
            </button>
        }
    };
    let workspace = app().workspace.get_untracked().map(|workspace| workspace.name.to_string());
    view! {
        <div class="main">
            <section class="pane side settings-pages">
                <header class="head"><h1>"Settings"</h1></header>
                <nav aria-label="Settings pages">
                    <div class="label">"This computer"</div>
                    {Page::OF_THE_COMPUTER.map(link)}
                    <div class="label cut">{workspace}</div>
                    {Page::of_the_workspace().into_iter().map(link).collect_view()}
                </nav>
            </section>
            <section class="pane grow">
                <header class="head"><h2>{move || page.get().heading().1}</h2></header>
                {move || {
                    let page = page.get();
                    view! { <div class="scroll"><div class="settings-page">{untrack(|| page.content())}</div></div> }.into_any()
                }}
            </section>
        </div>
    }
}
