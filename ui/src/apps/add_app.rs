//! Registering an app, or updating one.

use leptos::{ev::SubmitEvent, prelude::*};
use model::{
    Error, Result, Secret,
    apps::{Credential, Description, RegisterApp, RegisteredApp},
};

use super::{Chosen, filled};
use crate::{
    bridge::Task,
    parts::{Dialog, Problem, Segmented, TextField},
    system,
};

#[component]
pub fn AddApp(
    chosen: RwSignal<Chosen>,
    #[prop(optional)] earlier: Option<RegisteredApp>,
    #[prop(into)] on_close: Callback<()>,
) -> impl IntoView {
    let was = |read: fn(&RegisteredApp) -> String| RwSignal::new(earlier.as_ref().map(read).unwrap_or_default());
    let (name, base_url) = (was(|app| app.app.name.clone()), was(|app| app.base_url.clone()));
    let [file, operations, credential, auth] = [(); 4].map(|()| RwSignal::new(String::new()));
    let has_contract = RwSignal::new(earlier.as_ref().is_none_or(|app| !app.app.contract_hash.is_empty()));
    let (task, picking) = (Task::new(), Task::new());
    let request = move || -> Result<RegisterApp> {
        let description = match has_contract.get_untracked() {
            true => {
                Description::File(filled(file).ok_or_else(|| Error::invalid("Choose the app’s OpenAPI file."))?.into())
            }
            false => Description::Text(operations.get_untracked()),
        };
        Ok(RegisterApp {
            name: name.get_untracked(),
            base_url: base_url.get_untracked(),
            description,
            credential: filled(credential).map(Secret).map(Credential::Secret),
            auth: filled(auth).map(|how| how.parse()).transpose()?,
        })
    };
    let added = move |added: RegisteredApp| {
        chosen.set(Chosen { app: Some(added.app.app_id), ..Chosen::default() });
        on_close.run(());
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        request().map_or_else(|error| task.error.set(Some(error)), |request| task.run(request, added));
    };
    let browse = move |_| {
        let picked = async { Ok(system::pick_file("Choose an OpenAPI document", &["json", "yaml", "yml"]).await) };
        picking.spawn(picked, move |path| path.iter().for_each(|path| file.set(path.display().to_string())));
    };
    let list = move || {
        view! {
            <span class="field tall">
                <textarea class="mono" rows="4" aria-label="Operations" placeholder="GET /timers\nPOST /timers/{id}/stop" spellcheck="false" bind:value=operations></textarea>
            </span>
        }
    };
    let (title, action, kept) = match &earlier {
        Some(earlier) => {
            (format!("Update {}", earlier.app.name), "Update", "Left blank, it is kept unless the base URL changes.")
        }
        None => ("Add an app".into(), "Add app", "If it needs one. It is kept in the system’s keychain."),
    };
    let is_new = earlier.is_none();
    let unsaved = Signal::derive(move || [file, operations, credential].into_iter().any(|it| !it.read().is_empty()));
    view! {
        <Dialog title on_close unsaved>
            <form class="col" on:submit=submit>
                {is_new.then(|| view! { <TextField label="Name" value=name placeholder="Project Tracker" /> })}
                <TextField label="Base URL" value=base_url mono=true placeholder="https://tracker.example.com/api" hint="Every request goes here, and nowhere else." />
                <div class="labelled">
                    <div><Segmented<bool> label="Described by" options=vec![(true, "OpenAPI file"), (false, "List of operations")] value=has_contract on_change=move |to| has_contract.set(to) /></div>
                    <Show when=move || has_contract.get() fallback=list>
                        <div class="row">
                            <span class="field grow"><input class="mono" aria-label="File" placeholder="3.0 or 3.1, JSON or YAML" spellcheck="false" bind:value=file /></span>
                            <button type="button" class="btn" on:click=browse>"Browse…"</button>
                        </div>
                    </Show>
                </div>
                <TextField label="Credential" value=credential kind="password" hint=kept />
                <Show when=move || !credential.read().is_empty()>
                    <TextField label="Sent as" value=auth mono=true placeholder="As the document says, else bearer" hint="bearer, basic, header:NAME, query:NAME or cookie:NAME" />
                </Show>
                <Problem error=task.error />
                <div class="buttons">
                    <button type="button" class="btn" on:click=move |_| on_close.run(())>"Cancel"</button>
                    <button class="btn primary" disabled=task.busy>{action}</button>
                </div>
            </form>
        </Dialog>
    }
}
