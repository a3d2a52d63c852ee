//! Writing a note, or a comment on a message.
//!
//! Invariant: its one action is `AddNote`, so nothing typed here can reach a visitor.

use icondata_lu::LuLock;
use leptos::{html, prelude::*};
use model::{ConversationId, MessageId, inbox::DraftKind, one_line, review::AddNote};

use super::{list::List, scoring::Scoring};
use crate::{
    bridge::Task,
    inbox::Drafts,
    keys::stroke,
    parts::{Icon, Key, Problem},
};

#[derive(Clone, PartialEq)]
pub struct Writing {
    pub id: ConversationId,
    pub message: Option<MessageId>,
    pub criterion: Option<String>,
}

/// The text is the thread's note draft, the same that the inbox's composer shows.
#[component]
pub fn NoteForm(writing: RwSignal<Option<Writing>>, list: List, scoring: Scoring) -> impl IntoView {
    let drafts = Drafts::new();
    let unfinished = move |id| {
        let text = one_line(&drafts.get((id, DraftKind::Note))?.text, 120);
        let go_on = move |_| writing.set(Some(Writing { id, message: None, criterion: None }));
        Some(view! {
            <button class="note-form unfinished" on:click=go_on>
                <span class="row sm"><b>"Draft"</b><span class="grow cut" dir="auto">{text}</span><Key keys="n" /></span>
            </button>
        })
    };
    move || {
        let id = list.selected.get()?;
        let Some(about) = writing.get().filter(|about| about.id == id) else { return Some(unfinished(id).into_any()) };
        let criteria = untrack(|| scoring.card.get()).criteria.into_iter().map(|criterion| criterion.name).collect();
        Some(view! { <Form about criteria drafts on_close=move || writing.set(None) /> }.into_any())
    }
}

#[component]
fn Form(about: Writing, criteria: Vec<String>, drafts: Drafts, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let Writing { id, message, criterion } = about;
    let (key, task, field) = ((id, DraftKind::Note), Task::new(), NodeRef::<html::Textarea>::new());
    let text = move || untrack(|| drafts.get(key)).map(|draft| draft.text).unwrap_or_default();
    let chosen = RwSignal::new(criterion.filter(|_| message.is_some()).unwrap_or_default());
    Effect::new(move || _ = field.get().map(|field| field.focus()));
    let close = move || {
        drafts.write(key, String::new(), 0);
        on_close.run(());
    };
    let save = move || {
        if !task.busy.get_untracked() {
            let criterion = Some(chosen.get_untracked()).filter(|name| !name.is_empty());
            task.run(AddNote { id, text: text(), message, criterion }, move |_| close());
        }
    };
    let on_key = move |event| {
        match stroke(&event).as_deref() {
            Some("Mod+Enter") => save(),
            Some("Escape") => on_close.run(()),
            _ => return,
        }
        event.prevent_default();
    };
    let option = move |name: String| view! { <option selected=name == chosen.get_untracked() value=name.clone()>{name.clone()}</option> };
    let kind = if message.is_some() { "Comment" } else { "Note" };
    view! {
        <div class="note-form" on:keydown=on_key>
            <div class="row sm"><Icon icon=LuLock class="s" /><b>{kind}</b><span class="end">"Only on this computer; never sent"</span></div>
            <textarea
                node_ref=field
                rows="3"
                dir="auto"
                aria-label=kind
                placeholder=if message.is_some() { "What should be said of this message?" } else { "Write a private note" }
                prop:value=text()
                on:input=move |event| drafts.write(key, event_target_value(&event), 0)
            ></textarea>
            <Problem error=Signal::derive(move || task.error.get().or(drafts.error.get())) />
            <div class="row">
                {message.map(|_| view! {
                    <span class="field">
                        <select aria-label="Criterion" on:change=move |event| chosen.set(event_target_value(&event))>
                            <option value="">"No criterion"</option>
                            {criteria.into_iter().map(option).collect_view()}
                        </select>
                    </span>
                })}
                <button class="btn quiet end" on:click=move |_| close()>"Discard"</button>
                <button class="btn" on:click=move |_| save()>"Save "{kind.to_lowercase()}<Key keys="Mod+Enter" /></button>
            </div>
        </div>
    }
}
