//! The Apps screen, the assistants' settings, and the parts that bring apps into the inbox and the preview.

mod action;
mod add_app;
mod add_server;
mod answer;
mod call;
mod lookups;
mod operations;
mod pin;
mod settings;
mod sources;

pub use action::ResultFromApp;
use icondata_lu::LuLayoutGrid;
use leptos::prelude::*;
pub use lookups::Lookups;
use model::{
    Topic,
    apps::{AppId, AppOperation, AppSource, AppSummary, ListApps, Method},
};
pub use settings::AssistantSettings;

use self::{call::CallPane, operations::Operations, sources::Sources};
use crate::{app::kept, bridge::live_when, parts::Empty};

/// What is on screen. It outlives the screen.
#[derive(Clone, Default, PartialEq)]
struct Chosen {
    source: AppSource,
    app: Option<AppId>,
    operation: Option<(Method, String)>,
}

#[component]
pub fn AppsScreen() -> impl IntoView {
    let chosen = kept::<Chosen>();
    let source = Memo::new(move |_| chosen.read().source.clone());
    let apps = live_when(
        move |changed| changed.touches(Topic::Apps) && source.read_untracked().server.is_none(),
        move || Some(ListApps { source: source.get() }),
    );
    let app = Memo::new(move |_| -> Option<AppSummary> {
        let listed = apps.value.get().filter(|_| !apps.loading.get())?;
        listed.iter().find(|app| chosen.read().app.as_ref() == Some(&app.app_id)).or(listed.first()).cloned()
    });
    let operation = RwSignal::new(None::<AppOperation>);
    let call = move || match (app.get(), operation.get()) {
        (Some(app), Some(operation)) => view! { <CallPane source=source.get_untracked() app operation /> }.into_any(),
        _ => view! { <div class="head"></div><Empty icon=LuLayoutGrid text="Choose an operation to try it" /> }
            .into_any(),
    };
    view! {
        <div class="main">
            <Sources chosen apps app />
            <Operations chosen source app operation />
            <section class="pane grow" aria-label="Call">{call}</section>
        </div>
    }
}

#[component]
fn Verb(method: Method) -> impl IntoView {
    view! { <span class="pill app-verb" class:line=method.is_write() class:danger=method == Method::Delete>{method.as_str()}</span> }
}

/// Text that is blank stands for nothing.
fn filled(field: RwSignal<String>) -> Option<String> {
    Some(field.get_untracked().trim().to_owned()).filter(|text| !text.is_empty())
}
