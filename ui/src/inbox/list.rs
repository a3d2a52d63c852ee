//! The list of threads, with its header.

use icondata_lu::{
    LuArrowDownWideNarrow, LuBookmark, LuChevronLeft, LuChevronRight, LuPause, LuPencil, LuSearch, LuTrash2, LuX,
};
use leptos::{ev, prelude::*};
use model::{inbox::SavedView, search::Order, visitor_label};

use super::{
    picks::PicksHeader,
    row::{ROW_HEIGHT, row_view},
    rows::Row,
    sidebar::ViewMenu,
    state::{Asking, Inbox},
    views::{DELETED, OLD_WAITS, WAITING, built_in_for},
};
use crate::{
    app::app,
    format,
    keys::stroke,
    parts::{Empty, Icon, Problem, Skeleton, VirtualList},
};

#[component]
pub fn List(inbox: Inbox) -> impl IntoView {
    let (rows, pages) = (inbox.rows, inbox.rows.pages);
    let searching = Memo::new(move |_| inbox.name.read().is_none());
    let header = move || match (inbox.picks.any.get(), searching.get()) {
        (true, _) => view! { <PicksHeader inbox /> }.into_any(),
        (_, true) => view! { <SearchHeader inbox /> }.into_any(),
        _ => view! { <ViewHeader inbox /> }.into_any(),
    };
    // A page that moves under a still pointer reports a move too.
    let pointer = StoredValue::new((0, 0));
    let hold = move |event: ev::MouseEvent| {
        let at = (event.client_x(), event.client_y());
        if std::mem::replace(&mut *pointer.write_value(), at) != at {
            rows.hold();
        }
    };
    let keys = window_event_listener(ev::keydown, move |event| {
        if !matches!(&*event.key(), "Shift" | "Control" | "Meta") {
            rows.release();
        }
    });
    on_cleanup(move || keys.remove());
    // A new view begins at its top. After that the list follows the selection, but not other rows coming and going.
    let reveal = Signal::derive(move || match (rows.loading.get(), inbox.selected.get()) {
        (true, _) => Some(0),
        (false, id) => untrack(|| rows.index_of(id?)),
    });
    let empty = Memo::new(move |_| rows.shown.read().is_empty());
    let behind = Memo::new(move |_| rows.are_behind());
    let opened = Memo::new(move |_| inbox.current.read().as_ref().map(|thread| visitor_label(&thread.conversation)));
    view! {
        <section class="pane list" class:picking=inbox.picks.any aria-label="Conversation list">
            <header class="head">{header}</header>
            <Fold inbox />
            <Problem error=pages.error />
            {move || searching.get().then(|| rows.remarks.get().into_iter().map(|it| view! { <p class="list-remark sm">{it}</p> }).collect_view())}
            <div class="list-rows" hidden=empty on:mouseenter=hold on:mousemove=hold on:mouseleave=move |_| rows.release() on:wheel=move |_| rows.release()>
                <VirtualList
                    rows=rows.shown
                    key=Row::id
                    row_height=ROW_HEIGHT
                    row=move |row| row_view(inbox, row)
                    reveal
                    on_range=pages.on_range
                    attr:role="list"
                    attr:aria-label="Conversations"
                />
            </div>
            <Show when=move || empty.get() && pages.error.read().is_none()><Nothing inbox /></Show>
            <span class="pill solid list-paused" hidden=move || !behind.get()><Icon icon=LuPause class="s" />"Order held under the pointer"</span>
            <span class="sr-only" role="status">{opened}</span>
        </section>
    }
}

#[component]
fn ViewHeader(inbox: Inbox) -> impl IntoView {
    let order = move || if inbox.order.get() == Order::Latest { "Latest" } else { "Longest wait" };
    let saved = Memo::new(move |_| inbox.views.saved_for(&inbox.query.read()));
    let edit = move |_| inbox.asking.set(saved.get_untracked().map(Asking::EditView));
    view! {
        <h2 class="grow cut view-title">{move || inbox.name.get()}</h2>
        <ViewMenu inbox />
        <button class="btn icon quiet" hidden=move || saved.read().is_none() aria-label="Edit this view" title="Edit this view" on:click=edit>
            <Icon icon=LuPencil class="s" />
        </button>
        <button class="btn icon quiet" hidden=move || *inbox.query.read() != DELETED aria-label="Erase all" title="Erase all" on:click=move |_| inbox.ask_erase(None)>
            <Icon icon=LuTrash2 class="s" />
        </button>
        <button class="btn quiet" title="Change the order" on:click=move |_| inbox.toggle_order()>
            <Icon icon=LuArrowDownWideNarrow class="s" />{order}
        </button>
    }
}

#[component]
fn SearchHeader(inbox: Inbox) -> impl IntoView {
    let save = move |_| {
        inbox.asking.set(Some(Asking::NewView(SavedView { name: String::new(), query: inbox.query.get_untracked() })));
    };
    let on_key = move |event: ev::KeyboardEvent| match stroke(&event).as_deref() {
        Some("Escape") if inbox.query.read_untracked().is_empty() => inbox.end_search(),
        Some("Enter" | "ArrowDown") => {
            event.prevent_default();
            inbox.rows.shown.get_untracked().first().inspect(|row| inbox.open(row.id()));
            _ = event_target::<web_sys::HtmlElement>(&event).blur();
        }
        _ => {}
    };
    view! {
        <span class="field grow list-search">
            <Icon icon=LuSearch class="s dim" />
            <input
                node_ref=inbox.search_field
                aria-label="Search the inbox"
                placeholder="Words or filters"
                spellcheck="false"
                prop:value=inbox.query
                on:input:target=move |event| inbox.search(event.target().value())
                on:keydown=on_key
            />
        </span>
        <button class="btn icon quiet" aria-label="Save as a view" title="Save as a view" on:click=save><Icon icon=LuBookmark /></button>
        <button class="btn icon quiet" aria-label="End the search" title="End the search" on:click=move |_| inbox.end_search()><Icon icon=LuX /></button>
    }
}

/// An empty list. Until the server has first answered, that proves nothing.
#[component]
fn Nothing(inbox: Inbox) -> impl IntoView {
    let unknown = Memo::new(move |_| {
        let sync = &app().status.read().sync;
        let never_synced = sync.synced_at.is_none() && sync.behind.is_none() && !app().read_only.get();
        inbox.rows.loading.get() || never_synced
    });
    move || {
        if unknown.get() {
            return view! { <Skeleton /> }.into_any();
        }
        let (icon, text) = match built_in_for(&inbox.query.read()).filter(|_| inbox.name.read().is_some()) {
            Some(view) if inbox.is_unfolded() => (view.icon, "No wait is older than a week"),
            Some(view) if view.query == WAITING && inbox.views.count(OLD_WAITS) > Some(0) => {
                (view.icon, "No one new is waiting")
            }
            Some(view) => (view.icon, view.when_empty),
            None => (LuSearch, "No conversation matches"),
        };
        view! { <Empty icon text /> }.into_any()
    }
}

/// The way to the queue's old waits, and back.
#[component]
fn Fold(inbox: Inbox) -> impl IntoView {
    let old = Memo::new(move |_| inbox.views.count(OLD_WAITS).unwrap_or(0));
    move || {
        let in_queue = inbox.name.read().is_some() && *inbox.query.read() == WAITING;
        let (icon, label, count) = match inbox.is_unfolded() {
            true => (LuChevronLeft, "Back to recent waits", inbox.views.count(WAITING)?.saturating_sub(old.get())),
            false => (LuChevronRight, "Waiting over a week", Some(old.get()).filter(|&count| count > 0)?),
        };
        in_queue.then(|| {
            view! {
                <button class="subhead list-fold" on:click=move |_| inbox.toggle_fold()>
                    <Icon icon class="s" />{label}<span class="num end">{format::number(count)}</span>
                </button>
            }
        })
    }
}
