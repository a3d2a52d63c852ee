//! The inbox's keys and palette entries.

use leptos::prelude::*;
use model::{
    WriteKind,
    inbox::{DraftKind, SavedView},
};

use super::{
    dock::Tab,
    state::{Asking, Inbox},
    views::{BUILT_IN, OLD_WAITS},
};
use crate::{
    app::app,
    keys::{Command, commands},
};

pub fn register(inbox: Inbox) {
    commands("Inbox views", views(inbox));
    commands("Inbox list", list(inbox));
    commands("Conversation", thread(inbox));
}

fn views(inbox: Inbox) -> Vec<Command> {
    let built_in =
        BUILT_IN.iter().map(|view| Command::new(view.name, move || inbox.show_view(view.query)).key(view.key));
    let saved = move || inbox.views.saved_for(&inbox.query.read());
    let new_view = move || {
        let query = if inbox.name.read().is_none() { inbox.query.get() } else { String::new() };
        inbox.asking.set(Some(Asking::NewView(SavedView { name: String::new(), query })));
    };
    let others = [
        Command::new("Search the inbox", move || inbox.focus_search()).key("/"),
        Command::new("Show or hide waits older than a week", move || inbox.toggle_fold())
            .when(move || inbox.is_unfolded() || inbox.views.count(OLD_WAITS).is_some_and(|count| count > 0)),
        Command::new("Save a view", new_view),
        Command::new("Edit or delete this view", move || inbox.asking.set(saved().map(Asking::EditView)))
            .when(move || saved().is_some()),
    ];
    built_in.chain(others).collect()
}

fn list(inbox: Inbox) -> Vec<Command> {
    let in_list = || document().active_element().is_some_and(|it| it.matches("body, .list *").unwrap_or(false));
    let toggle = move || _ = inbox.selected.get().map(|id| inbox.picks.toggle(id, false));
    vec![
        Command::new("Next conversation", move || inbox.step(true)).key("j").movement(),
        Command::new("Previous conversation", move || inbox.step(false)).key("k").movement(),
        Command::new("Down the list", move || inbox.step(true)).key("ArrowDown").movement().when(in_list),
        Command::new("Up the list", move || inbox.step(false)).key("ArrowUp").movement().when(in_list),
        Command::new("Next waiting conversation", move || inbox.next_waiting()).key("w"),
        Command::new("Sort by longest wait or by latest", move || inbox.toggle_order()),
        Command::new("Select for a bulk action", toggle).key("x"),
        Command::new("Select the whole view", move || inbox.pick_all())
            .key("Mod+a")
            .when(move || !inbox.rows.shown.read().is_empty()),
        Command::new("Clear the selection", move || inbox.picks.clear())
            .key("Escape")
            .when(move || inbox.picks.any.get()),
    ]
}

fn thread(inbox: Inbox) -> Vec<Command> {
    let open = move || inbox.selected.get().is_some();
    let targeted = move || inbox.targets().is_some();
    let many = move || inbox.picks.any.get();
    let write = move |kind: WriteKind, key| {
        let possible =
            move || if many() { kind != WriteKind::TakeOver && !app().read_only.get() } else { inbox.can(kind) };
        Command::new(kind.label(), move || inbox.write(kind)).key(key).when(possible)
    };
    let waits = move || many() || inbox.current.read().as_ref().is_some_and(|thread| thread.waiting_since.is_some());
    vec![
        Command::new("Reply", move || inbox.writer.focus(DraftKind::Reply))
            .key("r")
            .when(move || open() && inbox.blocked().is_none()),
        Command::new("Write a private note", move || inbox.writer.focus(DraftKind::Note)).key("n").when(open),
        write(WriteKind::TakeOver, "h"),
        write(WriteKind::HandBack, "h"),
        write(WriteKind::Close, "e"),
        write(WriteKind::Reopen, "Shift+E"),
        Command::new("Snooze", move || inbox.ask_snooze()).key("s").when(targeted),
        Command::new("No reply needed", move || inbox.dismiss()).key("d").when(waits),
        Command::new("Tag", move || inbox.ask_tag()).key("t").when(targeted),
        Command::new("Mark as unread", move || inbox.mark_unread()).key("u").when(open),
        Command::new("Delete", move || inbox.ask_delete())
            .key("#")
            .when(move || !many() && inbox.can(WriteKind::Delete)),
        Command::new("Details", move || inbox.dock.toggle(Tab::Details)).key("i"),
        Command::new("Visitor preview", move || inbox.dock.toggle(Tab::Preview))
            .key("v")
            .when(|| Tab::Preview.is_offered()),
    ]
}
