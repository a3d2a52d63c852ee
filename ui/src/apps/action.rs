//! Fetching a pending action's result from an app.

use leptos::{ev::SubmitEvent, portal::Portal, prelude::*};
use model::{
    Conversation, Error, Result,
    apps::{AppRequest, AppSource, DescribeApp, FetchActionResult, GetCallForm, ListAppServers, ListApps, Method},
};
use serde_json::{Map, Value};

use super::{filled, pin::places_hint};
use crate::{
    bridge::{Task, live, live_when},
    parts::{Dialog, Problem, TextField},
};

type Fetched = Callback<Vec<Map<String, Value>>>;

/// A button that asks which call to make for this conversation's visitor. It hands over the `result`, and sends none.
#[component]
pub fn ResultFromApp(
    #[prop(into)] conversation: Signal<Option<Conversation>>,
    #[prop(into)] on_result: Fetched,
) -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        <button type="button" class="pill line" on:click=move |_| open.set(true)>"From an app"</button>
        // Outside the page's own form, which the dialog's buttons would otherwise submit.
        <Show when=move || open.get()><Portal><Chooser conversation on_result open /></Portal></Show>
    }
}

#[component]
fn Chooser(conversation: Signal<Option<Conversation>>, on_result: Fetched, open: RwSignal<bool>) -> impl IntoView {
    let [server_index, app_index, operation_index] = [(); 3].map(|()| RwSignal::new(None::<usize>));
    let servers = live(&[], || ListAppServers);
    let server_names =
        Memo::new(move |_| servers.value.get().into_iter().flatten().map(|server| server.name).collect::<Vec<_>>());
    let source = Memo::new(move |_| {
        let server = server_index.get().and_then(|index| server_names.read().get(index.checked_sub(1)?).cloned());
        AppSource { server, workspace_id: None }
    });
    let listed = live(&[], move || ListApps { source: source.get() });
    let apps = Memo::new(move |_| listed.value.get().filter(|_| !listed.loading.get()).unwrap_or_default());
    // The user's own apps come after the built-in ones.
    let app_at = Memo::new(move |_| app_index.get().unwrap_or(usize::MAX).min(apps.read().len().saturating_sub(1)));
    let app = Memo::new(move |_| apps.read().get(app_at.get()).cloned());
    let detail = live_when(|_| false, move || Some(DescribeApp { source: source.get(), app: app.get()?.app_id }));
    let operations = Memo::new(move |_| {
        let all = detail.value.get().filter(|_| !detail.loading.get()).into_iter().flat_map(|detail| detail.operations);
        all.filter(|listed| listed.method != Method::Delete).collect::<Vec<_>>()
    });
    let operation_at =
        Memo::new(move |_| operation_index.get().filter(|index| *index < operations.read().len()).unwrap_or(0));
    let operation = Memo::new(move |_| operations.read().get(operation_at.get()).cloned());
    let method = Memo::new(move |_| operation.get().map(|listed| listed.method).unwrap_or_default());
    let form = live_when(
        |_| false,
        move || Some(GetCallForm { source: source.get(), app: app.get()?, operation: operation.get()? }),
    );
    let (path, body, task) = (RwSignal::new(String::new()), RwSignal::new(String::new()), Task::new());
    Effect::new(move || path.set(form.value.get().map(|form| form.template(&[])).unwrap_or_default()));

    let request = move || -> Result<FetchActionResult> {
        let body = filled(body).filter(|_| method.get_untracked().takes_body()).map(|text| serde_json::from_str(&text));
        let request = AppRequest {
            app: app.get_untracked().ok_or_else(|| Error::invalid("Choose an app."))?.app_id.0,
            method: method.get_untracked(),
            path: path.get_untracked().parse()?,
            body: body.transpose().map_err(|error| Error::invalid(format!("The body is not JSON: {error}.")))?,
            server: source.get_untracked().server,
            workspace_id: None,
        };
        Ok(FetchActionResult { request, conversation: conversation.get_untracked().ok_or_else(Error::cancelled)? })
    };
    let fetched = move |result| {
        open.set(false);
        on_result.run(result);
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        request().map_or_else(|error| task.error.set(Some(error)), |request| task.run(request, fetched));
    };
    let all_servers = Signal::derive(move || ["This computer".into()].into_iter().chain(server_names.get()).collect());
    let app_names = Signal::derive(move || apps.get().into_iter().map(|app| app.name).collect());
    let lines = Signal::derive(move || {
        operations.read().iter().map(|listed| format!("{} {}", listed.method, listed.path)).collect()
    });
    view! {
        <Dialog title="Answer with an app call" on_close=move || open.set(false)>
            <form class="col" on:submit=submit>
                <Show when=move || !server_names.read().is_empty()>
                    <Select label="Server" options=all_servers at=Signal::derive(move || server_index.get().unwrap_or(0)) choice=server_index />
                </Show>
                <Select label="App" options=app_names at=app_at.into() choice=app_index />
                <Select label="Operation" options=lines at=operation_at.into() choice=operation_index />
                <TextField label="Path and query" value=path mono=true hint=places_hint() />
                <Show when=move || method.get().takes_body()>
                    <TextField label="Body" value=body mono=true placeholder="JSON" hint="This call changes data in the app." />
                </Show>
                <Problem error=Signal::derive(move || task.error.get().or(listed.error.get()).or(detail.error.get())) />
                <div class="buttons">
                    <button type="button" class="btn" on:click=move |_| open.set(false)>"Cancel"</button>
                    <button class="btn primary" disabled=task.busy>"Call the app"</button>
                </div>
            </form>
        </Dialog>
    }
}

#[component]
fn Select(
    label: &'static str,
    options: Signal<Vec<String>>,
    at: Signal<usize>,
    choice: RwSignal<Option<usize>>,
) -> impl IntoView {
    let option =
        move |(index, name): (usize, String)| view! { <option prop:selected=move || at.get() == index>{name}</option> };
    view! {
        <label class="labelled">
            <b>{label}</b>
            <span class="field">
                <select on:change:target=move |event| choice.set(event.target().selected_index().try_into().ok())>
                    {move || options.get().into_iter().enumerate().map(option).collect_view()}
                </select>
            </span>
        </label>
    }
}
