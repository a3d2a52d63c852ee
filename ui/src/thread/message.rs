//! One message: who said it, its text, and the action that came with it.

use icondata_lu::{LuBot, LuCheck, LuCircleHelp, LuClock, LuFileText, LuHeadphones};
use leptos::prelude::*;
use model::{Action, Message, Role, ThreadMessage, one_line, query::Highlighter};

use super::{entries::ActionState, markdown};
use crate::{format, parts::Icon};

/// What the messages of one transcript share.
#[derive(Clone, Copy)]
pub(super) struct Shared {
    pub visitor: Memo<String>,
    pub highlight: Signal<Highlighter>,
    pub selected: Signal<Option<u32>>,
    pub on_select: Option<Callback<u32>>,
    pub under: Option<Callback<ThreadMessage, AnyView>>,
}

pub(super) fn message_view(stored: ThreadMessage, state: ActionState, shared: Shared) -> AnyView {
    let under = shared.under.map(|slot| slot.run(stored.clone()));
    let ThreadMessage { position, message } = stored;
    let (class, icon, name) = match &message.role {
        Role::Visitor => ("msg visitor", None, shared.visitor.into_any()),
        Role::Assistant => ("msg ai", Some(LuBot), "AI agent".into_any()),
        Role::Human => ("msg human", Some(LuHeadphones), "Human".into_any()),
        Role::Other(role) => ("msg other", Some(LuCircleHelp), format!("Role: {}", one_line(role, 40)).into_any()),
    };
    let action = (message.action_required || message.action.is_some()).then(|| action_view(&message, state));
    let (clock, whole_time) = (format::clock(message.created_at), format::date_time(message.created_at));
    let bubble = if !message.text().trim().is_empty() {
        let html = move || markdown::render(message.text(), &shared.highlight.read(), Some(&message.role));
        Some(view! { <div class="bubble markdown" dir="auto" inner_html=html></div> }.into_any())
    } else {
        action.is_none().then(|| view! { <div class="bubble dim"><em>"No text"</em></div> }.into_any())
    };
    view! {
        <div
            class=class
            class:picked=move || shared.selected.get() == Some(position)
            data-position=position
            on:click=move |_| _ = shared.on_select.map(|select| select.run(position))
        >
            <div class="who">
                {icon.map(|icon| view! { <Icon icon class="s" /> })}
                <b class="cut" dir="auto">{name}</b>
                <span title=whole_time>{clock}</span>
            </div>
            {bubble}
            {action}
            {under}
        </div>
    }
    .into_any()
}

/// "Lead form" for `collect_lead`, and any other slug as words.
pub fn action_title(slug: &str) -> String {
    let words = one_line(&slug.replace(['_', '-'], " "), 60);
    let mut letters = words.chars();
    match letters.next() {
        _ if slug == "collect_lead" => "Lead form".into(),
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => "Action".into(),
    }
}

fn action_view(message: &Message, state: ActionState) -> AnyView {
    let Action { slug, fields, .. } = message.action.as_ref().map(Action::read).unwrap_or_default();
    let about = match fields.as_slice() {
        [] => message.action.as_ref().filter(|_| slug.is_none()).map(|unreadable| unreadable.to_string()),
        [only] => Some(format!("Asks for {only}")),
        [others @ .., last] => Some(format!("Asks for {} and {last}", others.join(", "))),
    };
    let state = match state {
        ActionState::Waiting => Some((LuClock, "Waiting for visitor")),
        ActionState::Answered => Some((LuCheck, "Answered")),
        ActionState::Unknown => None,
    };
    view! {
        <div class="action">
            <Icon icon=LuFileText class="soft" />
            <div class="grow">
                <div class="row">
                    <b>{action_title(slug.as_deref().unwrap_or_default())}</b>
                    <code class="dim cut">{slug}</code>
                </div>
                <div class="sm dim">{about.map(|about| one_line(&about, 400))}</div>
            </div>
            {state.map(|(icon, words)| view! { <span class="pill line"><Icon icon class="s" />{words}</span> })}
        </div>
    }
    .into_any()
}
