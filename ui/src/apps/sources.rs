//! The first pane: the server, its workspace, its apps, and the pinned look-ups.

use icondata_lu::{LuChevronDown, LuLayoutGrid, LuMonitor, LuPin, LuPlug, LuPlus, LuServer, LuUnplug, LuX};
use leptos::prelude::*;
use model::{
    ErrorKind, Topic,
    apps::{
        AppSource, AppSummary, ListAppServers, ListAppWorkspaces, ListPins, Pin, RemoveAppServer, SignInToAppServer,
        Unpin,
    },
};

use super::{
    Chosen,
    add_app::AddApp,
    add_server::{AddServer, SigningIn},
};
use crate::{
    bridge::{Live, Task, call, live, live_when},
    keys::{Command, commands},
    parts::{Icon, Menu, MenuItem, Problem, Skeleton, confirm, undo_toast},
};

const BUILT_IN: &str = "This computer";

#[component]
pub fn Sources(chosen: RwSignal<Chosen>, apps: Live<Vec<AppSummary>>, app: Memo<Option<AppSummary>>) -> impl IntoView {
    let server = Memo::new(move |_| chosen.read().source.server.clone());
    let workspace = Memo::new(move |_| chosen.read().source.workspace_id.clone());
    let can_add = move || server.read().is_none() && workspace.read().is_none();
    let (adding, connecting, signing_in) = (RwSignal::new(false), RwSignal::new(false), Task::new());
    let leaving = Task::new();
    commands(
        "Apps",
        [
            Command::new("Add an app", move || adding.set(true)).key("n").when(can_add),
            Command::new("Connect an MCP server", move || connecting.set(true)),
        ],
    );
    let row = move |listed: AppSummary| {
        let id = StoredValue::new(listed.app_id);
        let is_on = move || app.read().as_ref().is_some_and(|app| app.app_id == *id.read_value());
        let choose = move |_| chosen.update(|chosen| (chosen.app, chosen.operation) = (Some(id.get_value()), None));
        view! {
            <button class="view" class:on=is_on aria-current=move || is_on().to_string() on:click=choose>
                <Icon icon=LuLayoutGrid /><span class="cut">{listed.name}</span>
            </button>
        }
    };
    let listed = move || match apps.value.get() {
        _ if apps.loading.get() => view! { <Skeleton rows=3 /> }.into_any(),
        Some(apps) if apps.is_empty() => {
            view! { <p class="app-note sm dim">"No app is installed in this workspace."</p> }.into_any()
        }
        apps => apps.unwrap_or_default().into_iter().map(row).collect_view().into_any(),
    };
    let wants_sign_in =
        move || server.read().is_some() && apps.error.read().as_ref().is_some_and(|error| error.kind == ErrorKind::Key);
    let sign_in = move |_| {
        signing_in
            .run(SignInToAppServer { server: server.get_untracked().unwrap_or_default() }, move |()| apps.reload())
    };
    view! {
        <section class="pane side app-sources" aria-label="Apps">
            <header class="head"><h1 class="grow">"Apps"</h1><ServerMenu chosen server connecting task=leaving /></header>
            <WorkspaceChoice chosen server />
            <nav class="scroll">
                <Problem error=leaving.error />
                {listed}
                <Show when=wants_sign_in fallback=move || view! { <Problem error=apps.error on_retry=move || apps.reload() /> }>
                    <div class="col app-note">
                        <p class="sm soft">{move || apps.error.get().map(|error| error.message)}</p>
                        <button class="btn primary" disabled=signing_in.busy on:click=sign_in>"Sign in"</button>
                        <SigningIn task=signing_in />
                    </div>
                </Show>
                <Show when=move || can_add() && !apps.loading.get()>
                    <button class="view dim" on:click=move |_| adding.set(true)><Icon icon=LuPlus />"Add an app"</button>
                </Show>
                <Pins />
            </nav>
        </section>
        <Show when=move || adding.get()><AddApp chosen on_close=move || adding.set(false) /></Show>
        <Show when=move || connecting.get()><AddServer chosen on_close=move || connecting.set(false) /></Show>
    }
}

#[component]
fn ServerMenu(
    chosen: RwSignal<Chosen>,
    server: Memo<Option<String>>,
    connecting: RwSignal<bool>,
    task: Task,
) -> impl IntoView {
    let servers = live(&[Topic::Apps], || ListAppServers);
    let choose =
        move |server| chosen.set(Chosen { source: AppSource { server, workspace_id: None }, ..Chosen::default() });
    let item = move |name: Option<String>| {
        let (icon, label) = name.clone().map_or((LuMonitor, BUILT_IN.into()), |name| (LuServer, name));
        view! { <MenuItem icon checked=server.get() == name on_select=move || choose(name.clone())>{label}</MenuItem> }
    };
    let items = move || {
        let connected = servers.value.get().into_iter().flatten().map(|server| Some(server.name));
        [None].into_iter().chain(connected).map(item).collect_view()
    };
    let disconnect = move || {
        let name = server.get_untracked().unwrap_or_default();
        let (title, body) =
            (format!("Disconnect {name}?"), "Its sign-in and the look-ups pinned from it are forgotten.");
        confirm(title, body, "Disconnect", move || {
            task.run(RemoveAppServer { server: name.clone() }, move |()| choose(None))
        });
    };
    let name = move || server.get().unwrap_or(BUILT_IN.into());
    let button = move || view! { <span class="cut">{name}</span><Icon icon=LuChevronDown class="s" /> };
    view! {
        <Menu label=move || format!("Server: {}", name()) class="btn quiet app-server" button>
            {items}
            <hr />
            <MenuItem icon=LuPlug on_select=move || connecting.set(true)>"Connect a server…"</MenuItem>
            <Show when=move || server.read().is_some()><MenuItem icon=LuUnplug danger=true on_select=disconnect>"Disconnect…"</MenuItem></Show>
        </Menu>
    }
}

/// A list where the server names its workspaces, and a field to type one in where it does not.
#[component]
fn WorkspaceChoice(chosen: RwSignal<Chosen>, server: Memo<Option<String>>) -> impl IntoView {
    let named = live_when(
        |changed| changed.topics.contains(&Topic::Workspaces),
        move || Some(ListAppWorkspaces { server: server.get() }),
    );
    let current = move || chosen.read().source.workspace_id.clone().unwrap_or_default();
    let choose = move |event| {
        let workspace_id = Some(event_target_value(&event).trim().to_owned()).filter(|id| !id.is_empty());
        chosen.set(Chosen { source: AppSource { server: server.get_untracked(), workspace_id }, ..Chosen::default() });
    };
    let option = move |(index, name): (usize, String)| {
        // Only the built-in server is known to put its default first.
        let value = if index == 0 && server.read().is_none() { String::new() } else { name.clone() };
        view! { <option value=value.clone() prop:selected=move || current() == value>{name}</option> }
    };
    move || {
        let control = match named.value.get().unwrap_or_default() {
            names if names.len() < 2 && server.read().is_none() => return None,
            names if names.is_empty() => {
                view! { <input placeholder="Default" spellcheck="false" prop:value=current on:change=choose /> }
                    .into_any()
            }
            names => view! {
                <select on:change=choose>
                    {server.get().map(|_| view! { <option value="">"Default"</option> })}
                    {names.into_iter().enumerate().map(option).collect_view()}
                </select>
            }
            .into_any(),
        };
        Some(
            view! { <label class="labelled app-workspace sm"><b>"Workspace"</b><span class="field">{control}</span></label> },
        )
    }
}

#[component]
fn Pins() -> impl IntoView {
    let (pins, task) = (live(&[Topic::Apps], || ListPins), Task::new());
    let row = move |Pin { id, lookup }: Pin| {
        let (title, target) = (lookup.title.clone(), lookup.target.to_string());
        let unpin = move |_| {
            let lookup = lookup.clone();
            task.run(Unpin { pin: id }, move |()| {
                undo_toast(format!("Unpinned {}", lookup.title), move || drop(call(lookup.clone())))
            });
        };
        view! {
            <div class="view app-pin" title=target>
                <Icon icon=LuPin /><span class="cut grow">{title.clone()}</span>
                <button class="btn icon small quiet" aria-label=format!("Unpin {title}") on:click=unpin><Icon icon=LuX class="s" /></button>
            </div>
        }
    };
    move || {
        let pins = pins.value.get().filter(|pins| !pins.is_empty())?;
        Some(
            view! { <div class="label">"Pinned beside threads"</div>{pins.into_iter().map(row).collect_view()}<Problem error=task.error /> },
        )
    }
}
