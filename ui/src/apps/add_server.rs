//! Connecting a server by its URL, and waiting while the user signs in.

use leptos::{ev::SubmitEvent, prelude::*};
use model::{
    Secret,
    apps::{AppSource, ConnectAppServer, SignInPage},
};

use super::{Chosen, filled};
use crate::{
    bridge::{Task, listen},
    parts::{CopyButton, Dialog, Problem, Segmented, TextField},
};

#[derive(Clone, Copy, PartialEq)]
enum Access {
    SignIn,
    OwnClient,
    Token,
}

#[component]
pub fn AddServer(chosen: RwSignal<Chosen>, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let [name, url, token, client_id, client_secret] = [(); 5].map(|()| RwSignal::new(String::new()));
    let (access, task) = (RwSignal::new(Access::SignIn), Task::new());
    let close = move || {
        task.cancel();
        on_close.run(());
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let given = |way, field| filled(field).filter(|_| access.get_untracked() == way);
        let request = ConnectAppServer {
            name: name.get_untracked(),
            url: url.get_untracked(),
            token: given(Access::Token, token).map(Secret),
            client_id: given(Access::OwnClient, client_id),
            client_secret: given(Access::OwnClient, client_secret).map(Secret),
            no_browser: false,
        };
        let source = AppSource { server: filled(name), workspace_id: None };
        task.run(request, move |_| {
            chosen.set(Chosen { source, ..Chosen::default() });
            on_close.run(());
        });
    };
    let options = vec![(Access::SignIn, "Sign in"), (Access::OwnClient, "Own OAuth client"), (Access::Token, "Token")];
    view! {
        <Dialog title="Connect a server" on_close=close>
            <form class="col" on:submit=submit>
                <p class="soft">"Any MCP server that has the tools "<code>"apps"</code>" and "<code>"app_api"</code>", such as Assembly’s."</p>
                <TextField label="Name" value=name placeholder="Assembly" />
                <TextField label="URL" value=url mono=true hint="Assembly’s is reported to be https://mcp.assembly.com/" />
                <div><Segmented<Access> label="Access" options value=access on_change=move |to| access.set(to) /></div>
                <Show when=move || access.get() == Access::OwnClient>
                    <TextField label="Client ID" value=client_id mono=true hint="Its redirect URI is http://127.0.0.1/callback, on any port." />
                    <TextField label="Client secret" value=client_secret kind="password" />
                </Show>
                <Show when=move || access.get() == Access::Token><TextField label="Bearer token" value=token kind="password" /></Show>
                <SigningIn task />
                <div class="buttons">
                    <button type="button" class="btn" on:click=move |_| close()>"Cancel"</button>
                    <button class="btn primary" disabled=task.busy>{move || if task.busy.get() { "Connecting…" } else { "Connect" }}</button>
                </div>
            </form>
        </Dialog>
    }
}

#[component]
pub fn SigningIn(task: Task) -> impl IntoView {
    let page = RwSignal::new(String::new());
    listen(move |SignInPage { sign_in }| page.set(sign_in));
    Effect::new(move || {
        if !task.busy.get() {
            page.set(String::new());
        }
    });
    view! {
        <Show when=move || !page.read().is_empty()>
            <div class="row sm" role="status">
                <span class="grow">"Finish signing in in your browser."</span>
                <CopyButton text=page label="Copy the sign-in link" />
                <button type="button" class="btn small" on:click=move |_| task.cancel()>"Stop"</button>
            </div>
        </Show>
        <Problem error=task.error />
    }
}
