//! The second pane: one app's operations.

use icondata_lu::{LuEllipsis, LuRefreshCw, LuSearch, LuTrash2};
use leptos::{html, prelude::*};
use model::{
    Topic,
    apps::{AppOperation, AppSource, AppSummary, DescribeApp, ListRegisteredApps, Method, RemoveApp},
};

use super::{Chosen, Verb, add_app::AddApp};
use crate::{
    bridge::{Task, live, live_when, set_if_changed},
    format,
    keys::{Command, commands},
    parts::{Empty, Icon, Key, Menu, MenuItem, Problem, Skeleton, VirtualList, confirm},
};

fn key(operation: &AppOperation) -> (Method, String) {
    (operation.method, operation.path.clone())
}

#[component]
pub fn Operations(
    chosen: RwSignal<Chosen>,
    source: Memo<AppSource>,
    app: Memo<Option<AppSummary>>,
    operation: RwSignal<Option<AppOperation>>,
) -> impl IntoView {
    let detail = live_when(
        move |changed| changed.touches(Topic::Apps) && source.read_untracked().server.is_none(),
        move || Some(DescribeApp { source: source.get(), app: app.get()?.app_id }),
    );
    let (filter, filter_field) = (RwSignal::new(String::new()), NodeRef::<html::Input>::new());
    let searched = Memo::new(move |_| {
        let words = |listed: &AppOperation| {
            let about = listed.description.as_deref().unwrap_or_default();
            format!("{} {} {} {about}", listed.method, listed.path, listed.operation_id).to_lowercase()
        };
        let detail = detail.value.get().filter(|_| !detail.loading.get());
        detail
            .into_iter()
            .flat_map(|detail| detail.operations)
            .map(|listed| (words(&listed), listed))
            .collect::<Vec<_>>()
    });
    let rows = Memo::new(move |_| {
        let (wanted, searched) = (filter.read().to_lowercase(), searched.read());
        let matching = searched.iter().filter(|(text, _)| wanted.split_whitespace().all(|word| text.contains(word)));
        matching.map(|(_, listed)| listed.clone()).collect::<Vec<_>>()
    });
    let index = Memo::new(move |_| {
        let (rows, chosen) = (rows.read(), chosen.read());
        let place =
            |(method, path): &(Method, String)| rows.iter().position(|it| it.method == *method && it.path == *path);
        chosen.operation.as_ref().and_then(place).or((!rows.is_empty()).then_some(0))
    });
    Effect::new(move || set_if_changed(operation, index.get().and_then(|index| rows.read().get(index).cloned())));
    Effect::new(move || {
        app.with(|_| ());
        filter.set(String::new());
    });
    let choose = move |listed: &AppOperation| chosen.update(|chosen| chosen.operation = Some(key(listed)));
    let step = move |by: isize| {
        let next =
            index.get_untracked().and_then(|index| rows.read_untracked().get(index.checked_add_signed(by)?).cloned());
        next.iter().for_each(choose);
    };
    commands(
        "Apps",
        [
            Command::new("Next operation", move || step(1)).key("j").movement(),
            Command::new("Previous operation", move || step(-1)).key("k").movement(),
            Command::new("Filter operations", move || _ = filter_field.get_untracked().map(|field| field.focus()))
                .key("/"),
        ],
    );
    let row = move |listed: Signal<AppOperation>| {
        let is_on = move || operation.read().as_ref().map(key) == Some(key(&listed.read()));
        view! {
            <button class="item app-operation" class:on=is_on aria-current=move || is_on().to_string() on:click=move |_| choose(&listed.get_untracked())>
                <span class="row"><Verb method=listed.read_untracked().method /><code class="cut"><bdi>{move || listed.get().path}</bdi></code></span>
                <p class="cut">{move || listed.with(|listed| listed.description.clone().unwrap_or(listed.operation_id.clone()))}</p>
            </button>
        }
    };
    let about = move || {
        let (loading, detail) = (detail.loading.get(), detail.value.read());
        let detail = detail.as_ref().filter(|_| !loading)?;
        let contract = if detail.app.contract_hash.is_empty() { " · no contract" } else { "" };
        Some(format!("{}{contract}", format::count(detail.operations.len(), "operation")))
    };
    let list = move || {
        if detail.loading.get() {
            view! { <Skeleton /> }.into_any()
        } else {
            let none_match = move || rows.read().is_empty() && !filter.read().is_empty();
            view! {
                <Show when=none_match fallback=move || view! { <VirtualList rows key row_height=62 row reveal=index /> }>
                    <Empty icon=LuSearch text="No operation matches" />
                </Show>
            }
            .into_any()
        }
    };
    view! {
        <section class="pane app-operations" aria-label="Operations">
            <header class="head">
                <div class="grow"><h2 class="cut">{move || app.get().map(|app| app.name)}</h2><p class="sm dim">{about}</p></div>
                <OwnApp chosen source app />
            </header>
            <label class="subhead app-filter">
                <Icon icon=LuSearch class="s" />
                <input node_ref=filter_field aria-label="Filter operations" placeholder="Filter" spellcheck="false" bind:value=filter />
                <Key keys="/" />
            </label>
            <Problem error=detail.error on_retry=move || detail.reload() />
            {list}
            <footer class="foot"><Key keys="j" /><Key keys="k" />"Move"</footer>
        </section>
    }
}

/// What can be done to an app that the user added.
#[component]
fn OwnApp(chosen: RwSignal<Chosen>, source: Memo<AppSource>, app: Memo<Option<AppSummary>>) -> impl IntoView {
    let (registered, task, updating) = (live(&[Topic::Apps], || ListRegisteredApps), Task::new(), RwSignal::new(None));
    let own = Memo::new(move |_| {
        let id = app.get().filter(|_| source.get() == AppSource::default())?.app_id;
        registered.value.get()?.into_iter().find(|own| own.app.app_id == id)
    });
    let remove = move || {
        let Some(AppSummary { app_id, name, .. }) = app.get_untracked() else { return };
        let body = "Its credential and its pinned look-ups are forgotten. The app’s own data is not touched.";
        confirm(format!("Remove {name}?"), body, "Remove", move || task.run(RemoveApp { app: app_id.clone() }, drop));
    };
    view! {
        <Show when=move || own.read().is_some()>
            <Menu label="More" class="btn icon quiet" button=|| view! { <Icon icon=LuEllipsis /> }>
                <MenuItem icon=LuRefreshCw on_select=move || updating.set(own.get_untracked())>"Update…"</MenuItem>
                <MenuItem icon=LuTrash2 danger=true on_select=remove>"Remove…"</MenuItem>
            </Menu>
        </Show>
        <Problem error=task.error />
        {move || updating.get().map(|earlier| view! { <AddApp chosen earlier on_close=move || updating.set(None) /> })}
    }
}
