//! The Review screen's dialogs, and the menu and commands that open them.

use icondata_lu::{LuDownload, LuEllipsis, LuPencil, LuPlane, LuUpload};
use leptos::prelude::*;
use model::{Source, inbox::SavedView, review::Content};

use super::{ExportDialog, ImportDialog, OfflineDialog, editor::ScorecardsDialog, list::List, sample::SampleDialog};
use crate::{
    app::app,
    inbox::ViewDialog,
    keys::{Command, commands},
    parts::{Icon, Menu, MenuItem},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Open {
    SaveView,
    Sample,
    Scorecards,
    Export,
    Import,
    Offline,
}

#[component]
pub fn MoreMenu(open: RwSignal<Option<Open>>) -> impl IntoView {
    let mut actions = vec![
        (Open::Export, LuDownload, "Export these results…"),
        (Open::Import, LuUpload, "Import conversations or reviews…"),
        (Open::Scorecards, LuPencil, "Edit scorecards…"),
    ];
    if app().source() != Some(Source::Archive) {
        actions.push((Open::Offline, LuPlane, "Prepare for offline…"));
    }
    let named = actions
        .iter()
        .map(|&(dialog, _, label)| (dialog, label))
        .chain([(Open::Sample, "New sample…"), (Open::SaveView, "Save view…")]);
    commands("Review", named.map(|(dialog, label)| Command::new(label, move || open.set(Some(dialog)))));
    let item = move |(dialog, icon, label): (Open, _, &'static str)| view! { <MenuItem icon on_select=move || open.set(Some(dialog))>{label}</MenuItem> };
    view! {
        <Menu label="More" class="btn icon" button=|| view! { <Icon icon=LuEllipsis /> }>
            {actions.iter().copied().map(item).collect_view()}
        </Menu>
    }
}

#[component]
pub fn Dialogs(list: List, open: RwSignal<Option<Open>>) -> impl IntoView {
    let on_close = Callback::new(move |()| open.set(None));
    move || {
        let query = list.text.get_untracked();
        Some(match open.get()? {
            Open::SaveView => {
                view! { <ViewDialog view=SavedView { name: String::new(), query } on_close /> }.into_any()
            }
            Open::Sample => view! { <SampleDialog list on_close /> }.into_any(),
            Open::Scorecards => view! { <ScorecardsDialog on_close /> }.into_any(),
            Open::Export => view! { <ExportDialog query content=Content::Messages on_close /> }.into_any(),
            Open::Import => view! { <ImportDialog on_close /> }.into_any(),
            Open::Offline => view! { <OfflineDialog on_close /> }.into_any(),
        })
    }
}
