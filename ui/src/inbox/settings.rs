//! The settings page for replying: signature, the Enter key and saved replies.

use leptos::{ev, prelude::*};
use model::{
    Topic,
    inbox::{ComposerSettings, GetComposerSettings, SetComposerSettings},
};

use super::replies::SavedReplies;
use crate::{
    bridge::{Task, live},
    keys::key_label,
    parts::{Dialog, Problem, Section, Setting, Switch},
};

pub const OWNER_NOTICE: &str = "AssistLoop posts every reply under the name of the API key’s owner.";

/// The composer's settings, kept current.
pub fn composer_settings() -> Memo<Option<ComposerSettings>> {
    let stored = live(&[Topic::Settings], || GetComposerSettings);
    Memo::new(move |_| stored.value.get())
}

#[component]
pub fn InboxSettings() -> impl IntoView {
    let (task, settings, signing) = (Task::new(), composer_settings(), RwSignal::new(None));
    let current = move || settings.get().unwrap_or_default();
    let signature = move || match current().signature {
        none if none.trim().is_empty() => format!("None. {OWNER_NOTICE}"),
        own => own,
    };
    let set_enter =
        move |enter_sends| task.run(SetComposerSettings(ComposerSettings { enter_sends, ..untrack(current) }), drop);
    view! {
        <Section title="Composer">
            <Setting label="Signature" about=signature>
                <button class="btn" on:click=move |_| signing.set(settings.get_untracked())>"Edit signature"</button>
            </Setting>
            <Setting label="Send with Enter" about=format!("Shift Enter then breaks the line. {} always sends.", key_label("Mod+Enter"))>
                <Switch label="Send with Enter" on=Signal::derive(move || current().enter_sends) on_change=Callback::new(set_enter) />
            </Setting>
            <Problem error=task.error />
        </Section>
        <SavedReplies />
        {move || signing.get().map(|settings| view! { <SignatureDialog settings on_close=move || signing.set(None) /> })}
    }
}

#[component]
pub fn SignatureDialog(settings: ComposerSettings, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let (task, signature) = (Task::new(), RwSignal::new(settings.signature.clone()));
    let before = settings.signature.clone();
    let unsaved = Signal::derive(move || *signature.read() != before);
    let save = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let signed = ComposerSettings { signature: signature.get_untracked(), told_of_owner: true, ..settings };
        task.run(SetComposerSettings(signed), move |()| on_close.run(()));
    };
    view! {
        <Dialog title="Signature" on_close unsaved>
            <form class="col" on:submit=save>
                <p class="soft">{OWNER_NOTICE}" A signature at the end of your replies tells visitors who wrote."</p>
                <span class="field tall">
                    <textarea aria-label="Your signature" rows="3" dir="auto" placeholder="Your name, and your team" bind:value=signature></textarea>
                </span>
                <Problem error=task.error />
                <div class="buttons"><button class="btn primary">"Save signature"</button></div>
            </form>
        </Dialog>
    }
}
