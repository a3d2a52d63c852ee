//! What the composer says before a reply is sent.

use icondata_lu::{LuInfo, LuTriangleAlert, LuX};
use leptos::prelude::*;
use model::inbox::{ComposerSettings, SetComposerSettings};

use super::send::Sender;
use crate::{
    bridge::call,
    inbox::settings::{OWNER_NOTICE, SignatureDialog},
    parts::Icon,
};

#[component]
pub fn Notices(sender: Sender) -> impl IntoView {
    let answered = Memo::new(move |_| sender.other_answer().map(|(who, _)| who));
    let untold = Memo::new(move |_| {
        let told = sender.settings.read().as_ref().is_none_or(|settings| settings.told_of_owner);
        !told && sender.is_replying()
    });
    let told = move |_| {
        let settings = sender.settings.get_untracked().unwrap_or_default();
        drop(call(SetComposerSettings(ComposerSettings { told_of_owner: true, ..settings })));
    };
    let signing = move || {
        let settings = sender.signing.get().then(|| sender.settings.get_untracked())??;
        Some(view! { <SignatureDialog settings on_close=move || sender.signing.set(false) /> })
    };
    view! {
        {move || answered.get().map(|who| view! { <div class="composer-notice warn" role="alert"><Icon icon=LuTriangleAlert class="s" />{who}"."</div> })}
        <Show when=move || untold.get()>
            <div class="composer-notice" role="status">
                <Icon icon=LuInfo class="s" />
                <span class="grow">{OWNER_NOTICE}</span>
                <button class="link" on:click=move |_| sender.signing.set(true)>"Add a signature"</button>
                <button class="btn icon small quiet" aria-label="Do not show this again" title="Do not show this again" on:click=told><Icon icon=LuX class="s" /></button>
            </div>
        </Show>
        {signing}
    }
}
