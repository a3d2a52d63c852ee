//! The optional listener for webhook hints.

use leptos::prelude::*;
use model::{
    Topic,
    upkeep::{GetWebhookUrl, SetWebhooks},
};

use crate::{
    bridge::{Task, live},
    parts::{CopyButton, Problem, Section, Setting, Switch},
};

#[component]
pub fn Webhooks() -> impl IntoView {
    let (current, task) = (live(&[Topic::Settings], || GetWebhookUrl), Task::new());
    let url = Signal::derive(move || current.value.get().flatten().unwrap_or_default());
    let on = Signal::derive(move || !url.read().is_empty());
    let switch = move |listen| task.run(SetWebhooks { listen, port: None }, move |_| current.reload());
    view! {
        <Section title="Webhook hints" about="Optional. Polling finds everything; a delivery only makes Loopdesk look at once.">
            <Setting label="Listen for webhooks" about="On this computer only. AssistLoop reaches it through a tunnel that you bring.">
                <Switch label="Listen for webhooks" on on_change=switch />
            </Setting>
            <Show when=move || on.get()>
                <Setting label="Point the tunnel at" about="Keep the path secret.">
                    <div class="row tight">
                        <code class="hook">{url}</code>
                        <CopyButton text=url label="Copy the address" />
                    </div>
                </Setting>
            </Show>
            <Problem error=Signal::derive(move || task.error.get().or(current.error.get())) />
        </Section>
    }
}
