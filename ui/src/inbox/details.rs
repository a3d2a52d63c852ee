//! What is known of the open thread and its visitor.

use icondata_lu::{LuInfo, LuShieldCheck};
use leptos::prelude::*;
use model::{ChatUser, Conversation, ListVisitorThreads, Mode, ThreadSummary, Topic, one_line};

use super::state::Inbox;
use crate::{
    app::app,
    apps::Lookups,
    bridge::live_when,
    format,
    parts::{CopyButton, Empty, Icon, rested},
    thread::{TagEditor, origin},
    topics::{EarlierAnswers, SimilarThreads},
};

#[component]
pub fn Details(inbox: Inbox, answers: EarlierAnswers) -> impl IntoView {
    let conversation = Memo::new(move |_| inbox.current.read().as_ref().map(|thread| thread.conversation.clone()));
    let tags = Signal::derive(move || inbox.work.read().tags.clone());
    let facts = move |facts: fn(&Conversation) -> AnyView| move || conversation.read().as_ref().map(facts);
    let nothing = || view! { <Empty icon=LuInfo text="Open a conversation to see its details" /> };
    view! {
        <Show when=move || inbox.selected.get().is_some() fallback=nothing>
            <div class="scroll details">
                <section><h3>"Visitor"</h3>{facts(|it| visitor_facts(&it.chat_user))}</section>
                <Lookups thread=inbox.selected />
                <section><h3>"Similar threads"</h3><SimilarThreads answers on_open=move |id| inbox.open(id) /></section>
                <section><h3>"Tags"</h3>{move || inbox.selected.get().map(|id| view! { <TagEditor id tags /> })}</section>
                <section><h3>"Other conversations"</h3><Others inbox /></section>
                <section><h3>"This conversation"</h3>{facts(thread_facts)}</section>
            </div>
        </Show>
    }
}

fn fact(name: &str, value: String) -> AnyView {
    view! { <dt class="cut">{name.to_owned()}</dt><dd dir="auto">{one_line(&value, 300)}</dd> }.into_any()
}

fn copyable(name: &str, value: Option<String>, class: &'static str) -> Option<AnyView> {
    let value = value.filter(|value| !value.trim().is_empty())?;
    let (shown, label) = (one_line(&value, 300), format!("Copy: {name}"));
    let fact = view! {
        <dt>{name.to_owned()}</dt>
        <dd class="row tight"><span class=format!("grow cut {class}") title=shown.clone()>{shown.clone()}</span><CopyButton text=value label /></dd>
    };
    Some(fact.into_any())
}

fn visitor_facts(visitor: &ChatUser) -> AnyView {
    let identity = match visitor.identity_verified {
        true => view! { <span class="pill ok"><Icon icon=LuShieldCheck class="s" />"Verified"</span>"Your website vouched for them." }.into_any(),
        false => view! { <span class="pill line">"Not verified"</span>"Anyone could give these details." }.into_any(),
    };
    let extra = visitor.extra.iter().filter(|(_, value)| !value.is_null());
    let extra = extra.map(|(name, value)| fact(name, value.as_str().map_or_else(|| value.to_string(), String::from)));
    view! {
        <p class="row sm dim">{identity}</p>
        <dl>
            {fact("Name", visitor.name.clone().unwrap_or_else(|| "Not given".into()))}
            {copyable("Email", visitor.email.clone(), "").unwrap_or_else(|| fact("Email", "Not given".into()))}
            {copyable("Visitor ID", visitor.id.clone(), "mono")}
            {extra.collect_view()}
        </dl>
    }
    .into_any()
}

fn status(conversation: &Conversation) -> String {
    match &conversation.response_mode {
        _ if conversation.status == model::Status::Closed => "Closed".into(),
        Mode::Human if conversation.is_open() => "Open, with a human".into(),
        Mode::Ai if conversation.is_open() => "Open, with the AI".into(),
        mode => format!("{}, {mode}", conversation.status),
    }
}

fn thread_facts(conversation: &Conversation) -> AnyView {
    view! {
        <dl>
            {fact("Status", status(conversation))}
            {fact("Origin", origin(&conversation.origin).1)}
            {fact("Started", format::date_time(conversation.created_at))}
            {copyable("ID", Some(conversation.id.to_string()), "mono")}
            {copyable("Session ID", conversation.session_id.clone(), "mono")}
        </dl>
    }
    .into_any()
}

#[component]
fn Others(inbox: Inbox) -> impl IntoView {
    let thread = rested(inbox.selected);
    let others =
        live_when(|changed| changed.touches(Topic::Threads), move || Some(ListVisitorThreads { id: thread.get()? }));
    let link = move |thread: ThreadSummary| {
        let id = thread.conversation.id;
        view! {
            <button class="details-thread" on:click=move |_| inbox.open(id)>
                <span class="row sm">
                    <b class="grow">{format::moment(thread.last_activity, app().server_now.get_untracked())}</b>
                    <span class="dim">{status(&thread.conversation)}</span>
                </span>
                <span class="cut sm soft" dir="auto">{thread.preview}</span>
            </button>
        }
    };
    move || match others.value.get().filter(|_| !others.loading.get()) {
        Some(threads) if !threads.is_empty() => threads.into_iter().map(link).collect_view().into_any(),
        Some(_) => view! { <p class="sm dim">"None from this visitor."</p> }.into_any(),
        None => view! { <p class="sm dim">"Looking…"</p> }.into_any(),
    }
}
