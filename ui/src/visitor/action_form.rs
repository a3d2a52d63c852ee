//! An action that the agent asked for: a form where its fields are known, and raw JSON for any action at all.

use std::collections::HashMap;

use icondata_lu::LuCheck;
use leptos::{ev::SubmitEvent, prelude::*};
use model::{
    Action, ActionResult, Error, Message, MessageId,
    qa::{AnswerAction, Chat, action_result},
};
use serde_json::Value;

use super::Visit;
use crate::{
    app::kept,
    apps::ResultFromApp,
    bridge::{Task, set_if_changed},
    parts::{Icon, Problem},
    thread::action_title,
};

/// What was typed in each field of an unanswered form, which must outlast a look at another tab.
#[derive(Default)]
struct Typed(HashMap<(MessageId, String), String>);

#[component]
pub fn ActionForm(message: Message, action: Action, chat: Signal<Option<Chat>>, visit: Option<Visit>) -> impl IntoView {
    let id = message.id;
    let answer = Memo::new(move |_| chat.read().as_ref()?.answer_to(id).cloned());
    let pending = Memo::new(move |_| {
        let chat = chat.read();
        let asks = |chat: &Chat| chat.messages.iter().any(|message| message.id == id && message.action_required);
        answer.read().is_none() && chat.as_ref().is_some_and(asks)
    });
    let is_open = move || chat.read().as_ref().is_some_and(|chat| chat.conversation.is_open());
    let editable = Memo::new(move |_| visit.is_some() && pending.get() && is_open());
    let has_form = action.slug.is_some() && !action.fields.is_empty();
    let title = match action.slug.as_deref() {
        Some("collect_lead") => "How can we reach you?".to_owned(),
        Some(slug) => action_title(slug),
        None => "The agent asks for an action".to_owned(),
    };
    let typed = kept::<Typed>();
    let typed_in = move |name: &String| typed.read().0.get(&(id, name.clone())).cloned().unwrap_or_default();
    let (fields, action) = (StoredValue::new(action.fields.clone()), StoredValue::new(action));
    let from_form = move || {
        let values =
            fields.get_value().into_iter().map(|name| (name.clone(), untrack(|| typed_in(&name)).trim().into()));
        action.with_value(|action| action_result(action.slug.clone().unwrap_or_default(), action, values))
    };
    let as_json = move || serde_json::to_string_pretty(&from_form()).unwrap_or_default();
    let (raw, json) = (RwSignal::new(!has_form), RwSignal::new(as_json()));
    let task = Task::new();
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(visit) = visit.filter(|_| !task.busy.get_untracked()) else { return };
        let Some(conversation) = visit.id.get_untracked() else { return };
        let result = if raw.get_untracked() { serde_json::from_str(&json.get_untracked()) } else { Ok(from_form()) };
        match result {
            Ok(result) => task.run(AnswerAction { id: conversation, message: id, result }, move |chat| {
                visit.show(chat);
                typed.write().0.retain(|(message, _), _| *message != id);
            }),
            Err(error) => task.error.set(Some(Error::invalid(format!("This is not an action result: {error}.")))),
        }
    };
    let field = move |name: String| {
        let is_email = name.contains("email");
        let key = StoredValue::new(name.clone());
        let on_input = move |event| {
            typed.write().0.insert((id, key.get_value()), event_target_value(&event));
            set_if_changed(task.error, None);
        };
        let sent = move || answer.get()?.result.and_then(|result| value_of(&result, &key.read_value()));
        // The API does not give back what a visitor filled in elsewhere.
        let is_unknown = move || !pending.get() && answer.read().as_ref().is_none_or(|answer| answer.result.is_none());
        view! {
            <label hidden=is_unknown>
                <span class="field-name">{name.replace('_', " ")}</span>
                <span class="field">
                    <input
                        name=name.clone()
                        inputmode=is_email.then_some("email")
                        placeholder=is_email.then_some("you@example.com")
                        autocomplete="off"
                        readonly=move || !editable.get()
                        prop:value=move || sent().unwrap_or_else(|| typed_in(&key.read_value()))
                        on:input=on_input
                    />
                </span>
            </label>
        }
    };
    let switch = move |_| {
        json.set(as_json());
        raw.update(|raw| *raw = !*raw);
    };
    let from_app = move |result| {
        json.set(serde_json::to_string_pretty(&ActionResult { result, ..from_form() }).unwrap_or_default());
        raw.set(true);
    };
    let asked = StoredValue::new(message.action.filter(|_| !has_form).map(|raw| raw.to_string()));
    view! {
        <form class="lead" aria-label=title.clone() on:submit=submit>
            <div class="row">
                <b class="grow">{title.clone()}</b>
                <Show when=move || !pending.get()><span class="pill ok"><Icon icon=LuCheck class="s" />"Sent"</span></Show>
            </div>
            <Show when=move || raw.get() && editable.get() fallback=move || fields.get_value().into_iter().map(field).collect_view()>
                {asked.get_value().map(|asked| view! { <code class="dim">{asked}</code> })}
                <span class="field tall">
                    <textarea class="mono" rows="9" spellcheck="false" aria-label="Action result as JSON" bind:value=json></textarea>
                </span>
            </Show>
            <Show when=move || editable.get()>
                <div class="row tight other-ways">
                    {has_form.then(|| view! {
                        <button type="button" class="pill line" on:click=switch>{move || if raw.get() { "Form" } else { "JSON" }}</button>
                    })}
                    <ResultFromApp conversation=Signal::derive(move || chat.get().map(|chat| chat.conversation)) on_result=from_app />
                </div>
            </Show>
            <Problem error=task.error />
            <Show when=move || editable.get()>
                <button class="btn" disabled=move || task.busy.get()>"Send details"</button>
            </Show>
        </form>
    }
}

fn value_of(result: &ActionResult, field: &str) -> Option<String> {
    result.result.iter().find_map(|object| object.get(field)).map(|value| match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    })
}
