//! Settings: a list of pages, and the page chosen.

mod desk;
pub mod sandbox;
pub mod upkeep;

pub use desk::HistoryLimit;
use icondata_lu::{LuBot, LuBox, LuDatabase, LuInbox};
use leptos::prelude::*;
use model::Source;

use crate::{
    app::{app, kept},
    apps::AssistantSettings,
    inbox::InboxSettings,
    parts::Icon,
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Replies,
    Assistants,
    Data,
    Sandbox,
}

static PAGES: [(Page, &str, icondata_core::Icon); 4] = [
    (Page::Replies, "Replies", LuInbox),
    (Page::Assistants, "Assistants", LuBot),
    (Page::Data, "Data and health", LuDatabase),
    (Page::Sandbox, "Sandbox", LuBox),
];

#[component]
pub fn SettingsScreen() -> impl IntoView {
    let page = kept::<Page>();
    let link = move |&(own, name, icon): &(Page, &'static str, icondata_core::Icon)| {
        let current = move || page.get() == own;
        view! {
            <button class="view" class:on=current aria-current=move || current().then_some("page") on:click=move |_| page.set(own)>
                <Icon icon />{name}
            </button>
        }
    };
    let content = move || match page.get() {
        Page::Replies => view! { <InboxSettings /> }.into_any(),
        Page::Assistants => view! { <AssistantSettings /> }.into_any(),
        Page::Data => view! { <upkeep::UpkeepPanel /> }.into_any(),
        Page::Sandbox => view! { <sandbox::SandboxPanel /> }.into_any(),
    };
    let offered = PAGES.iter().filter(|(page, ..)| *page != Page::Sandbox || app().source() == Some(Source::Sandbox));
    view! {
        <div class="main">
            <section class="pane side settings-pages">
                <header class="head"><h1>"Settings"</h1></header>
                <nav aria-label="Settings pages">{offered.map(link).collect_view()}</nav>
            </section>
            <section class="pane grow">
                <header class="head"><h2>{move || PAGES.iter().find(|(own, ..)| *own == page.get()).map(|(_, name, _)| *name)}</h2></header>
                <div class="scroll"><div class="settings-page">{content}</div></div>
            </section>
        </div>
    }
}
