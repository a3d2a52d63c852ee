//! The inbox: views, a list, the open thread with its composer, and the dock.
//!
//! Invariant: a command acts on the thread that is selected now, even if the one before is still on screen.

mod actions;
mod commands;
mod composer;
mod details;
mod dock;
mod header;
mod list;
mod outbox;
mod pane;
mod picks;
mod replies;
mod row;
mod rows;
mod settings;
mod sidebar;
mod snooze;
mod state;
mod views;

pub use composer::Drafts;
use leptos::prelude::*;
pub use settings::InboxSettings;
pub use sidebar::ViewDialog;
pub use views::BUILT_IN;

use self::state::{Asking, Inbox};
use crate::{
    nav::{self, Screen},
    thread::TagDialog,
};

#[component]
pub fn InboxScreen() -> impl IntoView {
    let inbox = Inbox::new();
    commands::register(inbox);
    nav::on_target(Screen::Inbox, move |target| {
        target.query.inspect(|query| inbox.show_view(views::meant_by(query)));
        target.thread.inspect(|&id| inbox.open(id));
    });
    let on_close = Callback::new(move |()| inbox.asking.set(None));
    let dialog = move || {
        Some(match inbox.asking.get()? {
            Asking::Snooze(targets) => view! { <snooze::SnoozeDialog inbox targets on_close /> }.into_any(),
            Asking::Tag(targets) => {
                let title = format!("Tag {}", targets.described());
                view! { <TagDialog threads=targets.threads title on_close /> }.into_any()
            }
            Asking::NewView(view) => {
                view! { <ViewDialog view on_close on_saved=move |query: String| inbox.show_view(&query) /> }.into_any()
            }
            Asking::EditView(view) => {
                view! { <ViewDialog view editing=true on_close on_saved=move |query: String| inbox.show_view(&query) /> }.into_any()
            }
            Asking::NewReply(reply) => view! { <replies::ReplyDialog reply on_close /> }.into_any(),
            Asking::EditWrite(write) => view! { <outbox::EditDialog write on_close /> }.into_any(),
        })
    };
    view! {
        <div class="main inbox">
            <sidebar::Sidebar inbox />
            <list::List inbox />
            <pane::Pane inbox />
            <dock::Dock inbox />
            {dialog}
        </div>
    }
}
