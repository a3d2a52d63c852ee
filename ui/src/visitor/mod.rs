//! The visitor preview: a website's chat widget that uses only the public API.

mod action_form;
mod live_chat;
mod visit;
mod who;
mod widget;

use icondata_lu::{LuEye, LuUserCog};
use leptos::prelude::*;
use model::{ConversationId, GetThread, Origin, qa::Chat};

pub use self::{
    live_chat::LiveChat,
    visit::Visit,
    who::Questions,
    widget::{Messages, Site},
};
use crate::{
    app::app,
    bridge::live_when,
    nav,
    parts::{Icon, Segmented, rested},
};

/// The latest messages of a saved thread that the widget shows.
const MIRRORED_MESSAGES: u32 = 100;

/// The dock beside the inbox. It shows this desk's own chat or, with none, how the selected `thread` looks to its visitor.
#[component]
pub fn Preview(#[prop(into)] thread: Signal<Option<ConversationId>>) -> impl IntoView {
    let visit = Visit::new(nav::open_thread);
    let prefers_own = RwSignal::new(true);
    Effect::new(move || visit.id.with(|_| prefers_own.set(true)));
    let other = Memo::new(move |_| thread.get().filter(|&id| Some(id) != visit.id.get()));
    let mirrored = Memo::new(move |_| other.get().filter(|_| visit.id.get().is_none() || !prefers_own.get()));
    let mirroring = Memo::new(move |_| mirrored.get().is_some());
    view! {
        <div class="subhead preview-bar">
            <Show
                when=move || other.get().is_some() && visit.id.get().is_some()
                fallback=move || view! { <span class="cut">{move || if mirroring.get() { "As its visitor sees it" } else { "You are the visitor" }}</span> }
            >
                <Segmented
                    label="Which chat to show"
                    options=vec![(true, "My chat"), (false, "Selected")]
                    value=prefers_own
                    on_change=move |own| prefers_own.set(own)
                />
            </Show>
            <button class="btn small end" disabled=move || visit.cannot_start() on:click=move |_| visit.start()>"New chat"</button>
            <button
                class="btn icon small quiet"
                title="Choose the visitor"
                aria-label="Choose the visitor"
                disabled=move || visit.cannot_start()
                on:click=move |_| visit.choose_visitor()
            >
                <Icon icon=LuUserCog />
            </button>
        </div>
        <Show when=move || mirroring.get() fallback=move || view! { <LiveChat visit /> }>
            <Mirror id=mirrored visit />
        </Show>
        <Questions visit />
        <div class="foot"><Icon icon=LuEye class="s" />"Notes and unsent replies never show here"</div>
    }
}

#[component]
fn Mirror(id: Memo<Option<ConversationId>>, visit: Visit) -> impl IntoView {
    let resting = rested(id);
    let id = Memo::new(move |last: Option<&Option<_>>| resting.get().or(last.copied().flatten()));
    let thread = live_when(
        move |changed| id.get_untracked().is_some_and(|id| changed.touches_thread(id)),
        move || id.get().map(|id| GetThread { id, before: None, limit: Some(MIRRORED_MESSAGES) }),
    );
    let chat = Memo::new(move |_| thread.value.get().map(Chat::from));
    let footer = move || {
        let conversation = chat.read().as_ref()?.conversation.clone();
        Some(match conversation.origin {
            _ if !conversation.is_open() => "This chat has ended".into_any(),
            _ if app().read_only.get() => "Read-only".into_any(),
            Origin::PublicApi => view! {
                <button class="grow" on:click=move |_| visit.offer_to_resume(conversation.id)>"Write as this visitor…"</button>
            }
            .into_any(),
            Origin::Email => "Read-only: this visitor writes by email".into_any(),
            _ => "Read-only: this chat is on your website".into_any(),
        })
    };
    view! {
        <Site chat>
            <Messages chat />
            <live_chat::Trouble visit />
            <footer>{footer}</footer>
        </Site>
    }
}
