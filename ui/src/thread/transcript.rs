//! The scrolling transcript.

use icondata_lu::{LuArrowDown, LuHand};
use leptos::prelude::*;
use model::{ConversationId, Source, Thread, ThreadMessage, query::Highlighter, review::Note};

use super::{
    NoteCard, ThreadFeed,
    entries::{Entry, entries},
    feed::reaches_end,
    message::{Shared, message_view},
    scroll::Scroll,
    visitor::speaker,
};
use crate::{
    app::app,
    format,
    parts::{Icon, Problem, Skeleton, passing_memo},
};

#[component]
pub fn Transcript(
    feed: ThreadFeed,
    #[prop(optional, into)] highlight: Signal<Highlighter>,
    /// Drawn between the messages.
    #[prop(optional, into)]
    notes: Signal<Vec<Note>>,
    /// The position to scroll to. With none, a thread opens at its end.
    #[prop(optional, into)]
    reveal: Signal<Option<u32>>,
    #[prop(optional, into)] selected: Signal<Option<u32>>,
    #[prop(optional, into)] on_select: Option<Callback<u32>>,
    /// What to draw under each message.
    #[prop(optional, into)]
    under: Option<Callback<ThreadMessage, AnyView>>,
    /// Draws a line at the first message that was unread.
    #[prop(optional)]
    unread_line: bool,
    /// Scrolls to the end each time it is notified.
    #[prop(optional)]
    to_end: Option<Trigger>,
    #[prop(optional)] class: &'static str,
    /// Drawn after the last message.
    #[prop(optional)]
    children: Option<ChildrenFn>,
) -> impl IntoView {
    let id = Memo::new(move |_| feed.thread.read().as_ref().map(|thread| thread.summary.conversation.id));
    let messages = move || {
        let Some(id) = id.get() else {
            return view! { <Show when=move || feed.loading.get()><Skeleton rows=4 /></Show> }.into_any();
        };
        let first_unread = of_thread(feed, id, move |thread, known: Option<&Option<u32>>| match known {
            _ if !unread_line => None,
            // What arrives under the reader's eyes is not news, and the line stays once its messages are read.
            Some(&known) if thread.first_unread.is_none() || document().has_focus().unwrap_or(true) => known,
            _ => thread.first_unread,
        });
        let entries = of_thread(feed, id, move |thread, _| entries(thread, &notes.read(), first_unread.get()));
        let complete = of_thread(feed, id, |thread, _| reaches_end(thread));
        let visitor = of_thread(feed, id, |thread, _| speaker(&thread.summary.conversation));
        let (highlight, selected) = (passing_memo(move |_| highlight.get()), passing_memo(move |_| selected.get()));
        let (loading, reveal) = (passing_memo(move |_| feed.loading.get()), passing_memo(move |_| reveal.get()));
        let asked_for_end = passing_memo(move |times: Option<&u64>| {
            to_end.inspect(|trigger| trigger.track());
            times.map_or(0, |times| times + 1)
        });
        let shared = Shared { visitor, highlight: highlight.into(), selected: selected.into(), on_select, under };
        let scroll = Scroll::new(feed);
        Effect::new(move || {
            entries.with(|_| ());
            loading.with(|_| ());
            scroll.settle_next_frame();
        });
        Effect::new(move || _ = reveal.get().map(|position| scroll.go_to(position)));
        Effect::watch(move || asked_for_end.get(), move |_, _, _| scroll.go_to_end(), false);
        let children = children.clone();
        view! {
            <div
                node_ref=scroll.view
                class="scroll thread-view"
                role="log"
                aria-label="Messages"
                aria-busy=move || loading.get().to_string()
                tabindex="0"
                on:scroll=move |_| scroll.settle()
            >
                <div class=format!("thread {class}")>
                    <Blank feed id />
                    <For each=move || entries.get() key=Entry::key children=move |entry| entry_view(entry, shared) />
                    {move || children.as_ref().filter(|_| complete.get()).map(|children| children())}
                </div>
            </div>
            <ToLatest feed id scroll quiet=!unread_line />
        }
        .into_any()
    };
    view! {
        <div class="thread-frame">
            <Problem error=feed.error />
            {messages}
        </div>
    }
}

/// Follows one thread, and keeps its last value once the feed has moved on to another.
fn of_thread<T: Clone + Default + PartialEq + Send + Sync + 'static>(
    feed: ThreadFeed,
    id: ConversationId,
    read: impl Fn(&Thread, Option<&T>) -> T + Send + Sync + 'static,
) -> Memo<T> {
    passing_memo(move |last| match feed.thread.read().as_ref().filter(|thread| thread.summary.conversation.id == id) {
        Some(thread) => read(thread, last),
        None => last.cloned().unwrap_or_default(),
    })
}

fn entry_view(entry: Entry, shared: Shared) -> AnyView {
    match entry {
        Entry::Message(message, state) => message_view(message, state, shared),
        Entry::Note(note) => view! { <NoteCard note /> }.into_any(),
        Entry::Unread => view! { <div class="divider new"><b>"New"</b></div> }.into_any(),
        Entry::Day(time) => {
            let day = passing_memo(move |_| format::day(time, app().now.get()));
            view! { <div class="divider">{day}</div> }.into_any()
        }
        Entry::Handoff(_, time) => {
            let clock = format::clock(time);
            view! { <div class="divider"><Icon icon=LuHand class="s" /><b>"Handed to a human"</b>{clock}</div> }
                .into_any()
        }
    }
}

/// Says why a thread shows no messages.
#[component]
fn Blank(feed: ThreadFeed, id: ConversationId) -> impl IntoView {
    let why = of_thread(feed, id, |thread, _| match (thread.summary.message_count, thread.summary.fetched_at) {
        (1.., _) => None,
        (0, None) if app().source() != Some(Source::Archive) => {
            Some("Its messages are not saved on this computer yet.")
        }
        (0, _) => Some("No messages yet."),
    });
    move || why.get().map(|why| view! { <p class="thread-blank dim">{why}</p> })
}

/// The way back to the end. Where it is `quiet`, it shows only once the end is more than a scroll away.
#[component]
fn ToLatest(feed: ThreadFeed, id: ConversationId, scroll: Scroll, quiet: bool) -> impl IntoView {
    let extent = of_thread(feed, id, |thread, _| (thread.summary.message_count, reaches_end(thread)));
    let seen = Memo::new(move |seen: Option<&u32>| match (scroll.at_end.get(), seen) {
        (false, Some(&seen)) => seen,
        _ => extent.get().0,
    });
    let label = move || match extent.get().0.saturating_sub(seen.get()) {
        0 => "Latest".to_owned(),
        new => format::count(new, "new message"),
    };
    view! {
        <button class="btn thread-latest" hidden=move || scroll.at_end.get() || quiet && extent.get().1 on:click=move |_| scroll.go_to_end()>
            <Icon icon=LuArrowDown class="s" />
            {label}
        </button>
    }
}
