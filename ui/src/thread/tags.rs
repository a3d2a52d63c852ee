//! Adding and removing tags.

use icondata_lu::{LuPlus, LuTag, LuX};
use leptos::prelude::*;
use model::{
    ConversationId, Selection, Topic,
    query::tag_name,
    review::{ListTags, TagThread, TagThreads},
};

use crate::{
    bridge::{Task, live},
    format,
    parts::{Dialog, Icon, Problem, TextField, toast},
};

const MOST_OFFERED: usize = 12;

/// One thread's tags, each with a way to remove it, and a way to add another.
#[component]
pub fn TagEditor(#[prop(into)] id: Signal<ConversationId>, #[prop(into)] tags: Signal<Vec<String>>) -> impl IntoView {
    let (task, adding) = (Task::new(), RwSignal::new(None));
    let chip = move |tag: String| {
        let request = TagThread { id: id.get_untracked(), add: Vec::new(), remove: vec![tag.clone()] };
        let remove = move |_| task.run(TagThread { id: id.get_untracked(), ..request.clone() }, drop);
        view! {
            <span class="pill tag">
                <Icon icon=LuTag class="s" />
                <span class="cut">{tag.clone()}</span>
                <button aria-label=format!("Remove the tag {tag}") on:click=remove><Icon icon=LuX class="s" /></button>
            </span>
        }
    };
    view! {
        <div class="row tight wrap">
            <For each=move || tags.get() key=String::clone children=chip />
            <button class="btn small quiet" on:click=move |_| adding.set(Some(id.get_untracked()))>
                <Icon icon=LuPlus class="s" />"Add tag"
            </button>
        </div>
        <Problem error=task.error />
        {move || adding.get().map(|id| view! { <TagDialog threads=Selection::Ids(vec![id]) on_close=move || adding.set(None) /> })}
    }
}

/// Tags any number of threads, offering the tags already in use.
#[component]
pub fn TagDialog(
    threads: Selection,
    #[prop(into, default = "Add a tag".into())] title: String,
    #[prop(into)] on_close: Callback<()>,
) -> impl IntoView {
    let (task, typed, threads) = (Task::new(), RwSignal::new(String::new()), StoredValue::new(threads));
    let known = live(&[Topic::Tags], || ListTags);
    let add = move |tag: String| {
        let name = tag_name(&tag);
        task.run(TagThreads { threads: threads.get_value(), add: vec![tag], remove: Vec::new() }, move |changed| {
            toast(format!("Tagged {} “{name}”", format::count(changed.len(), "conversation")));
            on_close.run(());
        });
    };
    let offered = move || {
        let typed = tag_name(&typed.read());
        let tags = known.value.get().into_iter().flatten().map(|used| used.tag);
        let button = |tag: String| {
            let label = tag.clone();
            view! { <button type="button" class="btn small" on:click=move |_| add(tag.clone())>{label}</button> }
        };
        tags.filter(|tag| tag.contains(&typed)).take(MOST_OFFERED).map(button).collect_view()
    };
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        add(typed.get_untracked());
    };
    view! {
        <Dialog title on_close>
            <form class="col" on:submit=submit>
                <TextField label="Tag" value=typed hint="Tags stay on this computer." />
                <div class="row tight wrap" role="group" aria-label="Tags in use">{offered}</div>
                <Problem error=task.error />
                <div class="buttons"><button class="btn primary">"Add tag"</button></div>
            </form>
        </Dialog>
    }
}
