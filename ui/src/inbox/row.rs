//! One row of the list.

use icondata_lu::{LuCircleAlert, LuClock, LuMoon, LuUpload};
use leptos::{ev, html, prelude::*};
use model::{Role, Time, Urgency, WriteKind, inbox::DraftKind, visitor_label};

use super::{
    actions::{doing, snooze_label},
    rows::Row,
    state::{Inbox, is_snoozed},
};
use crate::{
    app::app,
    format,
    parts::{Icon, passing_memo},
    thread::{VisitorName, origin},
};

pub const ROW_HEIGHT: usize = 62;

pub fn row_view(inbox: Inbox, row: Signal<Row>) -> AnyView {
    let id = row.read_untracked().id();
    let selected = passing_memo(move |_| inbox.selected.get() == Some(id));
    let picked = passing_memo(move |_| inbox.picks.has(id));
    let drafted = passing_memo(move |_| inbox.writer.drafts.has((id, DraftKind::Reply)));
    let write = passing_memo(move |_| {
        inbox.writes.read().iter().find(|it| it.conversation == id).map(|it| (it.kind, it.state))
    });
    let button = NodeRef::<html::Button>::new();
    // Focus in the list follows the selection, so that a screen reader reads the row.
    Effect::new(move || {
        if selected.get() && document().active_element().is_some_and(|it| it.matches(".thread-row").unwrap_or(false)) {
            button.get().map(|button| button.focus());
        }
    });
    let click = move |event: ev::MouseEvent| match (event.shift_key(), event.ctrl_key() || event.meta_key()) {
        (false, false) => inbox.open(id),
        (range, _) => untrack(|| inbox.picks.toggle(id, range)),
    };
    let standing = move || match (write.get(), &row.read().thread) {
        (Some((_, state)), _) if state.needs_a_person() => pill("danger", LuCircleAlert, state.label().into()),
        (Some((WriteKind::Reply, state)), _) => pill("line", LuUpload, state.label().into()),
        (Some((kind, _)), _) => pill("line", LuUpload, doing(kind).into()),
        (_, thread) if is_snoozed(thread) => {
            pill("bare", LuMoon, thread.snoozed_until.map(snooze_label).unwrap_or_default())
        }
        (_, thread) => match thread.waiting_since {
            Some(since) => view! { <Timer since /> }.into_any(),
            None => {
                let time = format::moment(thread.last_activity, app().server_now.get_untracked());
                view! { <span class="pill num end bare">{time}</span> }.into_any()
            }
        },
    };
    let content = move || {
        let row = row.read();
        let (icon, label) = origin(&row.thread.conversation.origin);
        view! {
            <span class="row tight">
                {row.thread.unread.then(|| view! { <span class="sr-only">"Unread: "</span> })}
                <VisitorName conversation=row.thread.conversation.clone() />
                {standing}
            </span>
            <span class="row thread-preview">
                <Icon icon label class="s dim" />
                {move || drafted.get().then(|| view! { <b class="link">"Draft"</b> })}
                {preview(&row)}
            </span>
        }
    };
    view! {
        <div class="thread-slot" role="listitem">
            <button
                node_ref=button
                class="item thread-row"
                class:on=selected
                class:unread=move || row.read().thread.unread
                class:gone=move || row.read().gone
                aria-current=move || selected.get().then_some("true")
                data-id=id.to_string()
                on:click=click
            >
                {content}
            </button>
            <button
                class="thread-tick"
                role="checkbox"
                tabindex="-1"
                aria-label=move || format!("Select {}", visitor_label(&row.read().thread.conversation))
                aria-checked=move || picked.get().to_string()
                on:click=move |event| untrack(|| inbox.picks.toggle(id, event.shift_key()))
            ></button>
        </div>
    }
    .into_any()
}

fn pill(tone: &str, icon: icondata_core::Icon, text: String) -> AnyView {
    view! { <span class=format!("pill num end {tone}")><Icon icon class="s" />{text}</span> }.into_any()
}

fn preview(row: &Row) -> AnyView {
    let text = match (&row.snippet, &row.thread.preview_role) {
        _ if row.gone => "No longer in this view".into_any(),
        (Some(snippet), _) => {
            let pieces = snippet.fragments.iter().cloned();
            let piece =
                |text: String, marked| if marked { view! { <mark>{text}</mark> }.into_any() } else { text.into_any() };
            pieces.map(|it| piece(it.text, it.marked)).collect_view().into_any()
        }
        (None, Some(Role::Assistant)) => format!("AI: {}", row.thread.preview).into_any(),
        (None, Some(Role::Human)) => format!("Human: {}", row.thread.preview).into_any(),
        (None, Some(_)) => row.thread.preview.clone().into_any(),
        (None, None) if row.thread.fetched_at.is_some() => "No messages".into_any(),
        (None, None) => "Messages not saved yet".into_any(),
    };
    view! { <span class="cut" dir="auto">{text}</span> }.into_any()
}

/// How long a visitor has waited, in working time where office hours are set.
#[component]
pub fn Timer(since: Time) -> impl IntoView {
    let wait = passing_memo(move |_| {
        let settings = app().settings.read();
        let waited = settings.waited(since, app().server_now.get(), format::zone());
        (settings.urgency(waited), format::duration(waited))
    });
    move || match wait.get() {
        (Urgency::Red, text) => pill("danger", LuCircleAlert, text),
        (Urgency::Amber, text) => pill("warn", LuClock, text),
        (Urgency::Calm, text) => view! { <span class="pill num end bare">{text}</span> }.into_any(),
    }
}
