//! The first run, and adding a workspace later: open the sandbox, or connect AssistLoop.

mod form;
mod key;

use icondata_lu::{LuArrowLeft, LuBot, LuHand, LuHeadphones, LuInbox, LuInfinity, LuLock, LuMessageSquare};
pub use key::ReplaceKeyForm;
use leptos::prelude::*;
use model::OpenSandbox;

use crate::{
    app::app,
    bridge::Task,
    keys::{Command, commands},
    parts::{Icon, Key, Problem},
    review::ImportDialog,
    settings::upkeep::{RestoreDialog, pick_backup},
};

#[component]
pub fn Welcome() -> impl IntoView {
    let app = app();
    let importing = RwSignal::new(false);
    let back = move || app.connecting.set(false);
    let restoring = RwSignal::new(None);
    let restore = move |_| {
        pick_backup(move |file| {
            // This page stays until the outcome has been read, though the first workspace appears before that.
            if restoring.try_set(Some(file)).is_none() {
                app.connecting.set(true);
            }
        });
    };
    commands("General", [Command::new("Back", back).key("Escape").when(move || app.connecting.get())]);
    view! {
        <main class="welcome">
            <header>
                <div class="row">
                    <span class="logo"><Icon icon=LuInfinity class="l" /></span>
                    <b class="brand grow">"Loopdesk"</b>
                    <Show when=move || app.connecting.get() && restoring.read().is_none()>
                        <button class="btn" on:click=move |_| back()><Icon icon=LuArrowLeft class="s" />"Back"<Key keys="Escape" /></button>
                    </Show>
                </div>
                <h1>"Step in when your AI agent needs you"</h1>
                <p class="lede">"Answer handoffs, review conversations and test your AssistLoop agent from one desk."</p>
            </header>
            <div class="choices">
                <TrySandbox />
                <form::ConnectForm />
            </div>
            <footer class="row sm dim">
                <Icon icon=LuLock class="s" />
                <p class="grow">
                    "Notes, tags, saved replies and scores stay on this computer."
                </p>
                <button class="link" on:click=move |_| importing.set(true)>"Import an archive…"</button>
                <button class="link" on:click=restore>"Restore a backup…"</button>
            </footer>
            <Show when=move || importing.get()><ImportDialog on_close=move || importing.set(false) /></Show>
            {move || restoring.get().map(|file| {
                let on_close = move || {
                    restoring.set(None);
                    back();
                };
                view! { <RestoreDialog file on_close /> }
            })}
        </main>
    }
}

#[component]
fn TrySandbox() -> impl IntoView {
    let opening = Task::new();
    let open = move |_| opening.run(OpenSandbox, |workspace| app().show_workspace(workspace));
    let point = |icon, text| view! { <div class="row"><Icon icon class="dim" />{text}</div> };
    let message = |class, icon: Option<icondata_core::Icon>, who, text| {
        view! {
            <div class=class>
                <div class="who">{icon.map(|icon| view! { <Icon icon class="s" /> })}<b>{who}</b></div>
                <div class="bubble">{text}</div>
            </div>
        }
    };
    view! {
        <section class="card choice">
            <div>
                <h2>"Try the sandbox"</h2>
                <p class="soft">"A made-up shop with a simulated agent and visitors."<br />"You don’t need an account."</p>
            </div>
            <div class="peek" aria-hidden="true">
                {message("msg visitor", None, "Visitor", "Can I talk to a real person?")}
                {message("msg ai", Some(LuBot), "AI agent", "Of course. One moment.")}
                <div class="divider"><Icon icon=LuHand class="s" /><b>"Handed to a human"</b></div>
                {message("msg human", Some(LuHeadphones), "Human", "Hi, how can I help?")}
            </div>
            <div class="points">
                {point(LuInbox, "Months of conversations to explore")}
                {point(LuMessageSquare, "Play the visitor and watch a handoff arrive")}
                {point(LuLock, "Nothing leaves this computer")}
            </div>
            <Problem error=opening.error />
            <button class="btn big" disabled=opening.busy on:click=open>
                {move || if opening.busy.get() { "Opening…" } else { "Open the sandbox" }}
            </button>
        </section>
    }
}
