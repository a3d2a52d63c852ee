//! The open thread: header, transcript, unsent writes and composer.

use std::time::Duration;

use icondata_lu::{LuMessageSquare, LuMoon, LuTrash2};
use leptos::prelude::*;
use model::{MarkRead, Source, Topic, ViewThread, inbox::ListStrandedWrites};

use super::{
    actions::snooze_label,
    composer::Composer,
    header::Header,
    outbox::Unsent,
    picks::BulkProgress,
    state::{Inbox, is_snoozed},
    views::OUTBOX,
};
use crate::{
    app::app,
    bridge::{call, live},
    format,
    parts::{Empty, Icon, Problem, every},
    thread::Transcript,
};

/// `ViewThread` holds for 30 seconds.
const VIEW_AGAIN_SECONDS: i64 = 10;
/// A thread passed over with a held key is neither polled nor read.
const GLANCE: Duration = Duration::from_millis(150);

#[component]
pub fn Pane(inbox: Inbox) -> impl IntoView {
    attend(inbox);
    let any_open = Memo::new(move |_| inbox.selected.get().is_some());
    let notes = Signal::derive(move || inbox.work.read().notes.clone());
    let writes = Memo::new(move |_| inbox.feed.thread.read().as_ref().map(|it| it.outbox.clone()).unwrap_or_default());
    let nothing_open = move || view! { <Empty icon=LuMessageSquare text="No conversation is open" /> };
    view! {
        <section class="pane grow thread-pane" aria-label="Conversation">
            <Header inbox />
            <BulkProgress inbox />
            <Problem error=inbox.task.error />
            <Show when=move || *inbox.query.read() == OUTBOX><Stranded inbox /></Show>
            <Show when=move || any_open.get() fallback=nothing_open>
                <Standing inbox />
                <Transcript feed=inbox.feed notes unread_line=true to_end=inbox.writer.wrote>
                    <Unsent inbox writes />
                </Transcript>
                <Composer inbox />
            </Show>
        </section>
    }
}

/// Has the open thread polled while it is on screen, and marks it read while a person is looking.
fn attend(inbox: Inbox) {
    let settled = RwSignal::new(None);
    Effect::new(move || {
        let id = inbox.selected.get();
        set_timeout(move || _ = (inbox.selected.try_get_untracked() == Some(id)).then(|| settled.set(id)), GLANCE);
    });
    let to_read = Memo::new(move |_| {
        app().now.track();
        let thread = inbox.feed.thread.read();
        let (thread, looking) = (&thread.as_ref()?.summary, document().has_focus().unwrap_or(true));
        let id = Some(thread.conversation.id);
        (thread.unread && looking && id == settled.get() && id != inbox.left_unread.get())
            .then_some((thread.conversation.id, thread.message_count))
    });
    Effect::new(move || _ = to_read.get().map(|(id, count)| drop(call(MarkRead { id, count }))));

    if app().source() == Some(Source::Archive) {
        return;
    }
    let hidden = Memo::new(move |_| app().now.with(|_| document().hidden()));
    let view = move || drop(call(ViewThread { id: settled.get().filter(|_| !hidden.get()) }));
    Effect::new(view);
    every(VIEW_AGAIN_SECONDS, view);
    on_cleanup(|| drop(call(ViewThread { id: None })));
}

/// A line under the header for a thread that is snoozed or deleted.
#[component]
fn Standing(inbox: Inbox) -> impl IntoView {
    let standing = Memo::new(move |_| {
        let thread = inbox.current.read();
        thread.as_ref().map(|it| (it.conversation.id, it.deleted_at, it.snoozed_until.filter(|_| is_snoozed(it))))
    });
    move || {
        let (icon, text, action, act): (_, _, _, Box<dyn Fn()>) = match standing.get()? {
            (id, Some(deleted), _) => {
                let text = format!("Deleted {}. This copy is kept for 30 days.", format::date_time(deleted));
                (LuTrash2, text, "Erase now", Box::new(move || inbox.ask_erase(Some(id))))
            }
            (id, None, until) => {
                let text = format!("Snoozed until {}, or until the visitor writes.", snooze_label(until?));
                (LuMoon, text, "Wake now", Box::new(move || inbox.wake(model::Selection::Ids(vec![id]))))
            }
        };
        Some(view! {
            <div class="subhead">
                <Icon icon class="s" /><span class="grow cut">{text}</span>
                <button class="btn small" on:click=move |_| act()>{action}</button>
            </div>
        })
    }
}

/// Unsent writes that no row leads to.
#[component]
fn Stranded(inbox: Inbox) -> impl IntoView {
    let stranded = live(&[Topic::Outbox, Topic::Threads], || ListStrandedWrites);
    let writes = Memo::new(move |_| stranded.value.get().unwrap_or_default());
    view! {
        <div class="thread stranded" hidden=move || writes.read().is_empty()>
            <div class="divider">"From conversations that have been erased"</div>
            <Unsent inbox writes />
        </div>
    }
}
