//! Settings for assistants: the lines that connect them, their tokens, and what they have written.

use leptos::{ev::SubmitEvent, prelude::*};
use model::{
    Secret, Topic,
    apps::{AccessToken, Activity, CreateToken, GetAssistantSetup, ListActivity, ListTokens, Outcome, RevokeToken},
};

use super::Verb;
use crate::{
    app::app,
    bridge::{Task, live, paged},
    format,
    parts::{CopyButton, Problem, Section, Setting, Switch, VirtualList, confirm},
};

const PAGE: u32 = 100;
const ROW_HEIGHT: usize = 58;

#[component]
pub fn AssistantSettings() -> impl IntoView {
    view! { <Setup /><Tokens /><Writes /> }
}

#[component]
fn Setup() -> impl IntoView {
    let (read_only, at) = (RwSignal::new(false), RwSignal::new(0));
    let setups = live(&[], move || GetAssistantSetup { read_only: read_only.get() });
    let names =
        Memo::new(move |_| setups.value.get().into_iter().flatten().map(|setup| setup.assistant).collect::<Vec<_>>());
    let setup = Memo::new(move |_| setups.value.get()?.into_iter().nth(at.get()));
    let lines = Signal::derive(move || setup.get().map(|setup| setup.lines).unwrap_or_default());
    let tab = move |(index, name): (usize, String)| {
        let is_on = move || at.get() == index;
        view! { <button class:on=is_on aria-pressed=move || is_on().to_string() on:click=move |_| at.set(index)>{name}</button> }
    };
    view! {
        <Section title="Connect an assistant" about="It can search, read and answer this workspace’s conversations, test the agent, and call your apps. It must ask you before it deletes.">
            <div class="col">
                <div><div class="seg" role="group" aria-label="Assistant">{move || names.get().into_iter().enumerate().map(tab).collect_view()}</div></div>
                <div class="row"><p class="sm soft grow">{move || setup.get().map(|setup| setup.instruction)}</p><CopyButton text=lines label="Copy these lines" /></div>
                <pre class="app-code">{lines}</pre>
                <Problem error=setups.error />
            </div>
            <Setting label="Read-only" about="Visitors’ words reach the assistant and may try to steer it. When this is on, it can change nothing.">
                <Switch label="Read-only" on=read_only on_change=move |on| read_only.set(on) />
            </Setting>
        </Section>
    }
}

#[component]
fn Tokens() -> impl IntoView {
    let (tokens, task) = (live(&[], || ListTokens), Task::new());
    let (member, made) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let changed = move |Secret(token)| {
        made.set(token);
        member.set(String::new());
        tokens.reload();
    };
    let create = move |event: SubmitEvent| {
        event.prevent_default();
        task.run(CreateToken { member: member.get_untracked(), viewer: false }, changed);
    };
    let row = move |AccessToken { member, viewer, created_at }| {
        let about =
            format!("{} · made {}", if viewer { "Viewer, always refused" } else { "Member" }, format::date(created_at));
        let holder = StoredValue::new(member.clone());
        let revoke = move || task.run(RevokeToken { member: holder.get_value() }, move |()| changed(Secret::default()));
        let ask = move |_| {
            confirm(
                format!("Revoke the token of {}?", holder.get_value()),
                "It stops working at once.",
                "Revoke",
                revoke,
            )
        };
        view! { <Setting label=member about><button class="btn" on:click=ask>"Revoke"</button></Setting> }
    };
    view! {
        <Section title="Tokens" about="Only an assistant that connects over HTTP needs one. Its calls run as the token’s member.">
            {move || tokens.value.get().into_iter().flatten().map(row).collect_view()}
            <form class="setting" on:submit=create>
                <span class="field app-member"><input aria-label="Member’s name" placeholder="Member’s name" autocomplete="off" bind:value=member /></span>
                <button class="btn" disabled=task.busy>"Make a token"</button>
            </form>
            <Show when=move || !made.read().is_empty()>
                <div class="row" role="status"><code class="app-code">{made}</code><CopyButton text=made label="Copy the token" /><span class="sm dim">"It is shown only this once."</span></div>
            </Show>
            <Problem error=task.error />
        </Section>
    }
}

#[component]
fn Writes() -> impl IntoView {
    let split = |page: Vec<Activity>| {
        let next = page.last().map(|last| last.id).filter(|_| page.len() == PAGE as usize);
        (page, next)
    };
    let writes = paged(&[Topic::Apps], |before| ListActivity { before, limit: PAGE }, split, |entry| entry.id);
    let row = |entry: Signal<Activity>| {
        let Activity { at, write, .. } = entry.get_untracked();
        let outcome = move || entry.read().outcome;
        let tone = move || match outcome() {
            Outcome::Answered(200..300) => "pill ok",
            Outcome::Answered(_) => "pill danger",
            Outcome::Unanswered => "pill warn",
            Outcome::Refused => "pill",
        };
        let when = format::moment_exactly(at, app().now.get_untracked());
        let body = write.body.as_ref().map(|body| format!(" · {body}")).unwrap_or_default();
        view! {
            <div class="item app-write" title=write.body>
                <span class="row"><Verb method=write.method /><span class="name">{write.app}</span><code class="cut grow">{write.target}</code><span class=tone>{move || outcome().label()}</span></span>
                <p class="cut">{format!("{when} · {} through {}{body}", write.member, write.client)}</p>
            </div>
        }
    };
    let height = move || format!("{}px", writes.rows.read().len().min(7) * ROW_HEIGHT);
    view! {
        <Section title="Activity" about="Every write that was asked of an app in this workspace, with the client that asked.">
            <Problem error=writes.error />
            <Show when=move || !writes.rows.read().is_empty() fallback=|| view! { <p class="dim">"Nothing has been written yet."</p> }>
                <div class="app-writes" style:height=height>
                    <VirtualList rows=writes.rows key=|entry| entry.id row_height=ROW_HEIGHT row on_range=writes.on_range />
                </div>
            </Show>
        </Section>
    }
}
