//! The Review screen: search, read, comment and score. All of it works from the cache.

mod dialogs;
mod editor;
mod export;
mod import;
mod list;
mod note_form;
mod offline;
mod reader;
mod results;
mod sample;
mod scorecard;
mod scoring;
mod search_box;

use icondata_lu::{LuBookmark, LuRotateCcw};
use leptos::prelude::*;
use model::review::GetLocalWork;

use self::{
    dialogs::{Dialogs, MoreMenu, Open},
    list::List,
    reader::Reader,
    results::Results,
    scorecard::ScorecardPane,
};
pub use self::{export::ExportDialog, import::ImportDialog, offline::OfflineDialog, search_box::SearchBox};
use crate::{
    bridge::live_when,
    keys::{Command, commands},
    nav::{self, Screen},
    parts::Icon,
    thread::ThreadFeed,
};

#[component]
pub fn ReviewScreen() -> impl IntoView {
    let list = List::new();
    let feed = ThreadFeed::new(move || list.selected.get());
    let work = live_when(
        move |changed| list.selected.get_untracked().is_some_and(|id| changed.touches_thread(id)),
        move || list.selected.get().map(|id| GetLocalWork { id }),
    );
    let scoring = scoring::Scoring::new(list, feed, work);
    let open = RwSignal::new(None::<Open>);

    nav::on_target(Screen::Review, move |target| {
        if let Some(query) = target.query.or(target.thread.map(|id| format!("id:{id}"))) {
            list.search(query);
        }
    });
    commands(
        "Review",
        [
            Command::new("Next result", move || list.step(1)).key("j").movement(),
            Command::new("Previous result", move || list.step(-1)).key("k").movement(),
        ],
    );
    view! {
        <div class="main stack review">
            <header class="head">
                <h1>"Review"</h1>
                <SearchBox label="Search conversations" text=list.text on_input=move |text| list.search(text) />
                <button class="btn" title="Save view" aria-label="Save view" on:click=move |_| open.set(Some(Open::SaveView))>
                    <Icon icon=LuBookmark class="s" /><span class="roomy-only">"Save view"</span>
                </button>
                <button class="btn" on:click=move |_| open.set(Some(Open::Sample))>
                    <Icon icon=LuRotateCcw class="s" />"New sample"
                </button>
                <MoreMenu open />
            </header>
            <div class="cols">
                <Results list open />
                <Reader list feed work scoring />
                <ScorecardPane list scoring open />
            </div>
            <Dialogs list open />
        </div>
    }
}
