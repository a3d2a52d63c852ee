//! Everything around the screens: the rail, banners, the status bar, and which workspace and screen are mounted.

mod alerts;
mod banners;
mod preferences;
mod rail;
mod status_bar;
mod views;

use leptos::prelude::*;
use model::{GetDeskSettings, GetStatus, ListWorkspaces, Topic, WorkspaceInfo, Workspaces};
pub use preferences::change_preferences;
pub use rail::Badge;

use crate::{
    app::app,
    apps::AppsScreen,
    bridge::{self, Live, live, set_if_changed},
    connect::Welcome,
    inbox::InboxScreen,
    keys::Keys,
    nav::{self, Screen},
    parts::{Confirmation, Problem, Toasts, every, forget_undo},
    qa::QaScreen,
    reports::ReportsScreen,
    review::ReviewScreen,
    settings::{self, SettingsScreen},
};

const STATUS_EVERY_SECONDS: i64 = 5;

#[component]
pub fn Root() -> impl IntoView {
    let app = app();
    preferences::follow_preferences();
    alerts::follow_alerts();
    let workspaces = live(&[Topic::Workspaces], || ListWorkspaces);
    Effect::new(move |_| workspaces.value.get().map(adopt));
    let loaded = Memo::new(move |_| workspaces.value.read().is_some());
    let showing = Memo::new(move |_| app.workspace.get().filter(|_| !app.connecting.get()));
    let page = move || {
        let workspace = showing.get();
        bridge::enter(workspace.as_ref().map(|workspace| workspace.name.clone()));
        match workspace {
            Some(workspace) => view! { <Desk workspace /> }.into_any(),
            None if loaded.get() => view! { <Welcome /> }.into_any(),
            None => view! { <main class="welcome"><Problem error=workspaces.error on_retry=move || workspaces.reload() /></main> }.into_any(),
        }
    };
    view! {
        <Keys />
        {page}
        <Toasts />
        <Confirmation />
    }
}

/// The workspace on screen stays there while it exists, even if another process selects a different one.
fn adopt(Workspaces { all, selected }: Workspaces) {
    let app = app();
    let showing = app.workspace.get_untracked().map(|workspace| workspace.name);
    let find = |name| all.iter().find(|workspace| workspace.name == name);
    set_if_changed(app.workspace, showing.and_then(find).or(selected.and_then(find)).or(all.first()).cloned());
    set_if_changed(app.workspaces, all);
}

/// Copies a live answer into one of the app's signals.
fn mirror<T: Clone + Default + PartialEq + Send + Sync>(from: Live<T>, to: RwSignal<T>) {
    set_if_changed(to, T::default());
    Effect::new(move |_| from.value.get().map(|value| set_if_changed(to, value)));
}

#[component]
fn Desk(workspace: WorkspaceInfo) -> impl IntoView {
    let app = app();
    let status = live(&[Topic::Status, Topic::Outbox, Topic::Threads], || GetStatus);
    mirror(status, app.status);
    mirror(live(&[Topic::Settings], || GetDeskSettings), app.settings);
    // Budgets empty and snoozes end with no write to tell of it.
    every(STATUS_EVERY_SECONDS, move || status.reload());
    settings::page_commands();
    views::view_commands();
    on_cleanup(forget_undo);
    let screen = || match nav::screen() {
        Screen::Inbox => view! { <InboxScreen /> }.into_any(),
        Screen::Review => view! { <ReviewScreen /> }.into_any(),
        Screen::Reports => view! { <ReportsScreen /> }.into_any(),
        Screen::Qa => view! { <QaScreen /> }.into_any(),
        Screen::Apps => view! { <AppsScreen /> }.into_any(),
        Screen::Settings => view! { <SettingsScreen /> }.into_any(),
    };
    view! {
        <div class="app">
            <rail::Rail workspace=workspace.clone() />
            <main class="desk">
                <banners::Banner unreadable=status.error />
                <settings::upkeep::RebuiltNotice />
                {screen}
            </main>
            <status_bar::StatusBar workspace />
        </div>
    }
}
