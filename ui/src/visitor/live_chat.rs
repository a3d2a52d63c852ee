//! The widget with this desk's own chat in it.

use icondata_lu::{LuMessagesSquare, LuSendHorizontal};
use leptos::{html::Textarea, prelude::*};
use model::Source;
use web_sys::KeyboardEvent;

use super::{Messages, Site, Visit};
use crate::{
    app::app,
    keys::is_composing,
    parts::{Empty, Icon, Problem},
};

#[component]
pub fn LiveChat(visit: Visit) -> impl IntoView {
    let open = Memo::new(move |_| visit.chat.read().as_ref().map(|chat| chat.conversation.is_open()));
    let invitation = match app().source() {
        Some(Source::Archive) => "An archive has no agent to chat with",
        Some(Source::Sandbox) => "Chat with the agent as a visitor would",
        _ => "Chat with the agent as a visitor would. Messages use credits, and leads are real",
    };
    let start = move |label: &'static str| {
        view! { <button class="btn" disabled=move || visit.cannot_start() on:click=move |_| visit.start()>{label}</button> }
    };
    view! {
        <Site chat=visit.chat>
            <Show
                when=move || open.get().is_some()
                fallback=move || view! { <Empty icon=LuMessagesSquare text=invitation>{start("Start a chat")}</Empty> }
            >
                <Messages chat=visit.chat visit />
            </Show>
            <Trouble visit />
            {move || match open.get()? {
                true => Some(view! { <Composer visit /> }.into_any()),
                false => Some(view! { <footer><span>"This chat has ended"</span>{start("Start a new chat")}</footer> }.into_any()),
            }}
        </Site>
    }
}

#[component]
pub(super) fn Trouble(visit: Visit) -> impl IntoView {
    view! { <Problem error=Signal::derive(move || visit.task.error.get().or(visit.poll_error.get())) /> }
}

#[component]
fn Composer(visit: Visit) -> impl IntoView {
    // Or the first words of a new chat would be taken for shortcuts, and close or tag a thread.
    let field = NodeRef::<Textarea>::new();
    Effect::new(move || {
        if visit.just_begun.get() && field.read().is_some() {
            visit.just_begun.set(false);
            request_animation_frame(move || _ = field.try_get_untracked().flatten().map(|field| field.focus()));
        }
    });
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.shift_key() && !is_composing(&event) {
            event.prevent_default();
            visit.send();
        }
    };
    view! {
        <footer>
            <div class="draft grow" data-text=move || visit.draft()>
                <textarea
                    node_ref=field
                    rows="1"
                    dir="auto"
                    aria-label="Message as the visitor"
                    placeholder="Write a message…"
                    prop:value=move || visit.draft()
                    on:input=move |event| visit.set_draft(event_target_value(&event))
                    on:keydown=on_key
                ></textarea>
            </div>
            <button aria-label="Send as the visitor" on:click=move |_| visit.send()><Icon icon=LuSendHorizontal /></button>
        </footer>
    }
}
