//! A thread's unsent writes, each with what a person can do about it.
//!
//! Invariant: a reply's text is never dropped unasked. Cancelling puts it back in the composer.

use icondata_lu::{LuCircleAlert, LuHeadphones, LuPause};
use leptos::{ev, prelude::*};
use model::{
    Decision, OutboxItem, OutboxState, ResolveWrite, WriteKind,
    inbox::{DraftKind, check_filled},
};

use super::state::{Asking, Inbox};
use crate::{
    app::app,
    bridge::{Task, call},
    format,
    keys::{Command, commands, stroke},
    parts::{Dialog, Icon, Key, Problem, RequestId, confirm},
    thread::Markdown,
};

#[component]
pub fn Unsent(inbox: Inbox, writes: Memo<Vec<OutboxItem>>) -> impl IntoView {
    let placed = move || {
        let writes = writes.get();
        let stuck = writes.iter().position(|write| write.state.needs_a_person());
        writes.into_iter().enumerate().map(move |(index, write)| (write, stuck.is_some_and(|stuck| stuck < index)))
    };
    let key = |(write, behind): &(OutboxItem, bool)| {
        (write.id, write.state.label(), write.reason.clone(), write.content.clone(), *behind)
    };
    view! { <For each=placed key children=move |(write, behind)| write_view(inbox, write, behind) /> }
}

fn write_view(inbox: Inbox, write: OutboxItem, behind: bool) -> AnyView {
    let (class, status) = match write.state {
        OutboxState::Held => ("msg human stuck held", format::clock(write.queued_at).into_any()),
        state if state.needs_a_person() => ("msg human stuck", format::clock(write.queued_at).into_any()),
        _ => ("msg human queued", waiting_view(inbox, &write, behind)),
    };
    let resolve = write.state.needs_a_person().then(|| resolve_view(inbox, write.clone(), behind));
    let body = match write.content {
        Some(text) => view! { <Markdown text /> }.into_any(),
        None => view! { <div class="markdown"><b>{write.kind.label()}</b></div> }.into_any(),
    };
    view! {
        <div class=class>
            <div class="who"><Icon icon=LuHeadphones class="s" /><b>"You"</b>{status}</div>
            <div class="bubble">{body}{resolve}</div>
        </div>
    }
    .into_any()
}

fn waiting_view(inbox: Inbox, write: &OutboxItem, behind: bool) -> AnyView {
    if write.state != OutboxState::Queued {
        return "Sending…".into_any();
    }
    let (item, id, text) = (write.id, write.conversation, write.content.clone());
    let cancel = move |_| {
        let text = text.clone();
        inbox.task.run(ResolveWrite { item, decision: Decision::Discard }, move |_| {
            if let Some(text) = text {
                inbox.writer.drafts.restore((id, DraftKind::Reply), &text);
                inbox.writer.focus(DraftKind::Reply);
            }
        });
    };
    let words = Memo::new(move |_| match &app().status.read().sync {
        _ if behind => "Queued behind the one above ·",
        sync if sync.behind.as_ref().is_some_and(|trouble| trouble.offline) => "Queued until you are back online ·",
        sync if sync.writes_paused.is_some() => "Queued while sending is paused ·",
        _ => "Queued ·",
    });
    view! { <span title=write.reason.clone()>{words}</span><button class="link" on:click=cancel>"Cancel"</button> }
        .into_any()
}

fn resolve_view(inbox: Inbox, write: OutboxItem, behind: bool) -> AnyView {
    let (item, state, is_reply) = (write.id, write.state, write.kind == WriteKind::Reply);
    let (task, checked) = (Task::new(), RwSignal::new(false));
    let decide = move |decision| task.run(ResolveWrite { item, decision }, drop);
    let check = move || task.run(ResolveWrite { item, decision: Decision::CheckAgain }, move |_| checked.set(true));
    let discard = move || match is_reply {
        // The write may change state, and this view go, while the question is open.
        true => confirm("Discard this reply?", "Its text is removed from this computer.", "Discard", move || {
            inbox.task.run(ResolveWrite { item, decision: Decision::Discard }, drop);
        }),
        false => decide(Decision::Discard),
    };
    let send = match state {
        OutboxState::Unconfirmed => "Send again",
        OutboxState::Held if is_reply => "Send anyway",
        OutboxState::Held => "Do it anyway",
        _ => "Retry",
    };
    let request = write.request_id.clone().map(|id| view! { <RequestId id /> });
    let doubt = if state == OutboxState::Unconfirmed { " It may have reached the visitor." } else { "" };
    let reason = write.reason.clone().unwrap_or_default() + doubt;
    let (thread, write) = (write.conversation, StoredValue::new(write));
    let look = move || match state {
        OutboxState::Unconfirmed => check(),
        _ => inbox.asking.set(Some(Asking::EditWrite(write.get_value()))),
    };
    let looking = if state == OutboxState::Unconfirmed { Some("Check again") } else { is_reply.then_some("Edit") };
    let first = looking.map(|label| view! { <button class="btn small" on:click=move |_| look()>{label}</button> });
    // The state comes first in each name, so that "send" in the palette still finds the composer's Send first.
    let named = |label| format!("{}: {label}", state.label());
    let others = [Command::new(named(send), move || decide(Decision::Send)), Command::new(named("Discard"), discard)];
    let offered = looking.map(|label| Command::new(named(label), look)).into_iter().chain(others);
    commands("Outbox", offered.map(|command| command.when(move || !behind && inbox.selected.get() == Some(thread))));
    view! {
        <div class="resolve">
            <div class="row wrap">
                <Icon icon=if state == OutboxState::Held { LuPause } else { LuCircleAlert } class="s" />
                <b>{state.label()}</b>
                {first}
                <button class="btn small" on:click=move |_| decide(Decision::Send)>{send}</button>
                <button class="btn small quiet" on:click=move |_| discard()>"Discard"</button>
            </div>
            <p>{reason}{move || checked.get().then_some(" The conversation is being read again; if the reply is there, it will show as sent.")}</p>
            {request}
            <Problem error=task.error />
        </div>
    }
    .into_any()
}

/// Changes a held or failed reply, and sends it.
#[component]
pub fn EditDialog(write: OutboxItem, on_close: Callback<()>) -> impl IntoView {
    let (item, before) = (write.id, write.content.unwrap_or_default());
    let (task, text) = (Task::new(), RwSignal::new(before.clone()));
    let unsaved = Signal::derive(move || *text.read() != before);
    let send = move |event: ev::Event| {
        event.prevent_default();
        if task.busy.get_untracked() {
            return;
        }
        let text = text.get_untracked();
        let sending = async move {
            check_filled(&text)?;
            call(ResolveWrite { item, decision: Decision::Edit(text) }).await
        };
        task.spawn(sending, move |_| on_close.run(()));
    };
    let on_key = move |event: ev::KeyboardEvent| {
        if stroke(&event).as_deref() == Some("Mod+Enter") {
            send(event.into());
        }
    };
    view! {
        <Dialog title="Edit the reply" on_close unsaved class="large">
            <form class="col" on:submit=move |event| send(event.into()) on:keydown=on_key>
                <span class="field tall"><textarea aria-label="The reply" rows="8" dir="auto" spellcheck="true" bind:value=text></textarea></span>
                <Problem error=task.error />
                <div class="buttons"><button class="btn primary">"Send"<Key keys="Mod+Enter" /></button></div>
            </form>
        </Dialog>
    }
}
