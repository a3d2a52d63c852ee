//! Choosing and downloading the language model.

use icondata_lu::{LuCheck, LuDownload};
use leptos::prelude::*;
use model::topics::{ChooseModel, FetchModel, GetModels, ModelChoice, ModelInfo, Models, ModelsChanged, RemoveModels};

use crate::{
    bridge::{Live, Task, call, listen, live_when},
    parts::{Icon, Problem, Section, Setting, TaskStatus, confirm},
    system,
};

const DOWNLOADING: &str = "Downloading, in megabytes";

pub(super) fn models(wanted: impl Fn() -> bool + Send + Sync + 'static) -> Live<Models> {
    let models = live_when(|_| false, move || wanted().then_some(GetModels {}));
    listen(move |_: ModelsChanged| models.reload());
    models
}

fn merit(choice: &ModelChoice) -> &'static str {
    match choice {
        ModelChoice::English => "The faster and, in English, the more exact",
        ModelChoice::Multilingual => "For visitors who write in other languages",
        ModelChoice::Folder(_) => "Read from its folder",
    }
}

/// Asks for the download, in place of what the model would show.
#[component]
pub(super) fn Offer(models: Models, purpose: &'static str) -> impl IntoView {
    let task = Task::new();
    let button = move |model: ModelInfo| {
        let label = match model.megabytes.filter(|_| !model.installed) {
            Some(megabytes) => format!("Download {} ({megabytes} MB)", model.choice.label()),
            None => format!("Use {}", model.choice.label()),
        };
        let (title, choice) = (merit(&model.choice), Some(model.choice));
        view! {
            <button class="btn" title=title on:click=move |_| task.run(FetchModel { choice: choice.clone() }, drop)>
                <Icon icon=LuDownload class="s" />{label}
            </button>
        }
    };
    let published = models.offered.into_iter().filter(|model| model.megabytes.is_some());
    view! {
        <div class="topics-offer">
            <p class="soft">
                {purpose}" This takes a small language model, downloaded once from "
                {models.source}". It runs on this computer, and no conversation is sent anywhere."
            </p>
            <div class="row" hidden=move || task.busy.get()>{published.map(button).collect_view()}</div>
            <TaskStatus task label=DOWNLOADING />
        </div>
    }
}

#[component]
pub fn ModelSettings() -> impl IntoView {
    let (models, task) = (models(|| true), Task::new());
    let row = move |model: ModelInfo| {
        let about = format!("{}. {}: {}.", merit(&model.choice), model.name, model.state());
        let (label, choice) = (model.choice.label(), Some(model.choice));
        let action = if model.installed || model.megabytes.is_none() { "Use" } else { "Download" };
        let control = if model.chosen && model.installed {
            view! { <span class="pill ok"><Icon icon=LuCheck class="s" />"In use"</span> }.into_any()
        } else {
            let fetch = move |_| task.run(FetchModel { choice: choice.clone() }, drop);
            view! { <button class="btn" aria-label=format!("{action} {label}") disabled=task.busy on:click=fetch>{action}</button> }.into_any()
        };
        view! { <Setting label about>{control}</Setting> }
    };
    let pick = move |_| {
        let choosing = async {
            match system::pick_folder("The model’s folder").await {
                Some(folder) => call(ChooseModel { choice: ModelChoice::Folder(folder) }).await,
                None => Ok(()),
            }
        };
        task.spawn(choosing, drop);
    };
    let remove = move |_| {
        let body = "Topics, similar threads and checks by meaning stop until a model is downloaded again. A folder of your own is left as it is.";
        confirm("Remove the models?", body, "Remove", move || task.run(RemoveModels {}, drop));
    };
    let offered = move || models.value.get().map(|models| models.offered).unwrap_or_default();
    view! {
        <Section
            title="Language model"
            about="Groups questions, finds similar threads and checks replies by meaning. No conversation leaves this computer."
        >
            {move || offered().into_iter().map(row).collect_view()}
            <Setting label="A folder" about="A sentence-transformers BERT: config.json, tokenizer.json and model.safetensors.">
                <button class="btn" disabled=task.busy on:click=pick>"Choose…"</button>
            </Setting>
            <Show when=move || offered().iter().any(|model| model.installed)>
                <Setting label="Stop using a model" about="Deletes the downloads, and ends the work in the background.">
                    <button class="btn danger" disabled=task.busy on:click=remove>"Remove…"</button>
                </Setting>
            </Show>
            <TaskStatus task label=DOWNLOADING />
            <Problem error=models.error />
        </Section>
    }
}
