//! The open thread's name and actions.

use icondata_lu::{LuBellOff, LuClipboardCheck, LuEllipsis, LuFlaskConical, LuMail, LuPanelRight, LuTag, LuTrash2};
use leptos::prelude::*;
use model::{WriteKind, is_test_visitor};

use super::state::Inbox;
use crate::{
    nav::{self, Screen, Target},
    parts::{Icon, Key, Menu, MenuItem},
    thread::{VisitorName, origin},
};

#[component]
pub fn Header(inbox: Inbox) -> impl IntoView {
    let conversation = Memo::new(move |_| inbox.current.read().as_ref().map(|thread| thread.conversation.clone()));
    let title = move || {
        let conversation = conversation.get()?;
        let (icon, origin) = origin(&conversation.origin);
        let identity = if conversation.chat_user.identity_verified { "Verified" } else { "Not verified" };
        let closed = (!conversation.is_open()).then_some("Closed");
        let facts =
            [Some(&*origin), Some(identity), closed, is_test_visitor(&conversation.chat_user).then_some("Test")];
        let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        Some(view! {
            <h2 class="row tight"><VisitorName conversation /></h2>
            <div class="row tight sm dim"><Icon icon class="s" /><span class="cut">{facts}</span></div>
        })
    };
    // Each pair shares a place, so the button keeps its focus as it changes.
    let either = move |first: (WriteKind, &'static str), second: (WriteKind, &'static str)| {
        let offered = Memo::new(move |_| [first, second].into_iter().find(|(kind, _)| inbox.can(*kind)));
        let act = move |_| _ = offered.get_untracked().map(|(kind, _)| untrack(|| inbox.write_open(kind)));
        view! {
            <button class="btn" hidden=move || offered.get().is_none() on:click=act>
                {move || offered.get().map(|(kind, keys)| view! { {kind.label()}<Key keys /> })}
            </button>
        }
    };
    let live = Memo::new(move |_| inbox.current.read().as_ref().is_some_and(|thread| thread.deleted_at.is_none()));
    // The header speaks of the open thread, whatever is ticked in the list.
    let alone = move |act: fn(Inbox)| {
        move || {
            inbox.picks.clear();
            untrack(|| act(inbox));
        }
    };
    let waiting = move || inbox.current.read_untracked().as_ref().is_some_and(|thread| thread.waiting_since.is_some());
    let open_in = move |screen| nav::go_to(screen, Target { query: None, thread: inbox.selected.get_untracked() });
    view! {
        <header class="head thread-head">
            <div class="grow">{title}</div>
            {either((WriteKind::TakeOver, "h"), (WriteKind::HandBack, "h"))}
            <button class="btn" hidden=move || !live.get() on:click=move |_| alone(Inbox::ask_snooze)()>"Snooze"<Key keys="s" /></button>
            {either((WriteKind::Close, "e"), (WriteKind::Reopen, "Shift+E"))}
            <Show when=move || live.get()>
                <Menu label="More actions" button=|| view! { <Icon icon=LuEllipsis /> } class="btn icon quiet">
                    <MenuItem on_select=alone(Inbox::dismiss) icon=LuBellOff keys="d" disabled=!waiting()>"No reply needed"</MenuItem>
                    <MenuItem on_select=alone(Inbox::mark_unread) icon=LuMail keys="u">"Mark as unread"</MenuItem>
                    <MenuItem on_select=alone(Inbox::ask_tag) icon=LuTag keys="t">"Tag…"</MenuItem>
                    <MenuItem on_select=move || open_in(Screen::Review) icon=LuClipboardCheck>"Open in Review"</MenuItem>
                    <MenuItem on_select=move || open_in(Screen::Qa) icon=LuFlaskConical>"Make a QA scenario"</MenuItem>
                    <hr />
                    <MenuItem on_select=alone(Inbox::ask_delete) icon=LuTrash2 keys="#" danger=true disabled=untrack(|| !inbox.can(WriteKind::Delete))>
                        "Delete…"
                    </MenuItem>
                </Menu>
            </Show>
            <button class="btn icon quiet" hidden=inbox.dock.open aria-label="Show dock" title="Details and visitor preview" on:click=move |_| inbox.dock.set_open(true)>
                <Icon icon=LuPanelRight />
            </button>
        </header>
    }
}
