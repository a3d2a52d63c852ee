//! The form that connects an agent.
//!
//! Invariant: the key is sent only when a person asks, since until then the server's address may be half typed.

use icondata_lu::{LuCheck, LuCircleCheck, LuCircleMinus, LuCircleX, LuX};
use leptos::{ev::SubmitEvent, prelude::*};
use model::{CheckConnection, Connect, ConnectionCheck, DEFAULT_BASE_URL, ErrorKind, Secret};

use super::key::KeyField;
use crate::{
    app::app,
    bridge::{Task, call},
    format,
    parts::{Icon, Key, Problem, TextField},
    settings::HistoryLimit,
};

#[component]
pub fn ConnectForm() -> impl IntoView {
    let [key, agent, name, base_url] = std::array::from_fn(|_| RwSignal::new(String::new()));
    let history_months = RwSignal::new(None);
    let connection = Memo::new(move |_| CheckConnection {
        base_url: base_url.get(),
        agent: agent.get(),
        key: Some(Secret(key.get())),
    });
    let task = Task::new();
    let passed = RwSignal::new(None);
    Effect::new(move || {
        connection.with(|_| ());
        passed.set(None);
    });
    let check = move || {
        passed.set(None);
        let asked = connection.get();
        task.run(asked.clone(), move |result| passed.set(Some(result).filter(|_| asked == connection.get())));
    };
    let connect = move |event: SubmitEvent| {
        event.prevent_default();
        if task.busy.get() {
            return;
        }
        let name = Some(name.get()).filter(|name| !name.trim().is_empty()).unwrap_or_else(free_name).parse();
        let (connection, history_months) = (connection.get(), history_months.get());
        let connecting = async move { call(Connect { name: name?, connection, history_months }).await };
        task.spawn(connecting, |workspace| app().show_workspace(workspace));
    };
    view! {
        <form class="card choice" aria-label="Connect AssistLoop" on:submit=connect>
            <div>
                <h2>"Connect AssistLoop"</h2>
                <p class="soft">
                    "Work with your agent’s real widget, email and API conversations. Replies you send reach real visitors."
                </p>
            </div>
            <div class="labelled">
                <b aria-hidden="true">"API key"</b>
                <KeyField label="API key" value=key />
                <span class="sm dim">"The owner creates one in AssistLoop, under Settings → API Keys."</span>
            </div>
            <TextField label="Agent ID" value=agent mono=true hint="In AssistLoop, under Settings → Integration." />
            <details class="advanced">
                <summary>"Name, history and server"</summary>
                <div class="advanced-fields">
                    <TextField label="Workspace name" value=name placeholder=free_name() />
                    <div class="labelled">
                        <b aria-hidden="true">"History"</b>
                        <HistoryLimit months=history_months on_change=move |months| history_months.set(months) />
                    </div>
                    <TextField label="Base URL" value=base_url mono=true placeholder=DEFAULT_BASE_URL />
                </div>
            </details>
            <Checklist task passed on_check=check />
            <button class="btn primary big" type="submit">"Connect and open inbox"<Key keys="Enter" /></button>
        </form>
    }
}

/// A name that no workspace has yet.
fn free_name() -> String {
    let taken = app().workspaces.get_untracked();
    let mut names = std::iter::once("AssistLoop".to_owned()).chain((2..).map(|number| format!("AssistLoop {number}")));
    names.find(|name| !taken.iter().any(|other| other.name.as_str().eq_ignore_ascii_case(name))).unwrap_or_default()
}

/// What a connection needs, and the kind of error that says each is missing.
const STEPS: [(ErrorKind, &str, &str); 4] = [
    (ErrorKind::Unavailable, "Server answers", "Network problem"),
    (ErrorKind::Key, "API key accepted", "Key problem"),
    (ErrorKind::Scope, "Can read conversations", "Scope problem"),
    (ErrorKind::Agent, "Agent found", "Agent problem"),
];

#[component]
fn Checklist(
    task: Task,
    passed: RwSignal<Option<ConnectionCheck>>,
    #[prop(into)] on_check: Callback<()>,
) -> impl IntoView {
    let failed = Memo::new(move |_| task.error.read().as_ref().map(|error| error.kind));
    let verdict = move || {
        let (icon, class, text) = match (passed.read().as_ref(), failed.get()) {
            _ if task.busy.get() => (LuCircleMinus, "dim", "Checking…"),
            (Some(_), _) => (LuCircleCheck, "ok", "Connection works"),
            (_, Some(kind)) => {
                (LuCircleX, "danger", STEPS.iter().find(|step| step.0 == kind).map_or("Not connected", |step| step.2))
            }
            _ => (LuCircleMinus, "dim", "Not checked yet"),
        };
        view! { <Icon icon class /><b class=class>{text}</b> }
    };
    // A failure proves nothing about the other steps: a mistyped agent id never reaches the server.
    let step = move |(kind, name, _): (ErrorKind, &'static str, &'static str)| {
        move || {
            let (icon, class, detail) = match passed.get() {
                Some(check) if kind == ErrorKind::Unavailable => (LuCheck, "ok", check.host),
                Some(check) if kind == ErrorKind::Scope => {
                    (LuCheck, "ok", format!("{} found", format::number(check.conversations)))
                }
                Some(_) => (LuCheck, "ok", String::new()),
                None if failed.get() == Some(kind) => (LuX, "danger", "Failed".to_owned()),
                None => (LuCircleMinus, "dim", String::new()),
            };
            view! { <div class="row"><Icon icon class /><span class="grow">{name}</span><span class="sm dim cut">{detail}</span></div> }
        }
    };
    view! {
        <div class="check" class:untried=move || passed.read().is_none() && failed.get().is_none() role="status">
            <header class="row">
                {verdict}
                <span class="sm dim grow">{move || passed.get().map(|check| format!("{} ms", check.milliseconds))}</span>
                <button type="button" class="btn small" on:click=move |_| on_check.run(())>
                    {move || if passed.read().is_some() || failed.get().is_some() { "Check again" } else { "Check" }}
                </button>
            </header>
            {STEPS.map(step)}
            <Problem error=task.error />
        </div>
    }
}
