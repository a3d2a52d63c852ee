//! How a human answered the open thread's question before.

use leptos::prelude::*;
use model::{
    ConversationId, one_line,
    topics::{ListSimilar, Models, QuestionsRead, Similar},
};

use super::models::{Offer, models};
use crate::{
    app::app,
    bridge::{Live, listen, live_when},
    format,
    keys::{Command, commands},
    parts::{Key, Problem, after_start, rested},
};

const KEY: &str = "a";

/// Lives as long as the inbox, so that its key works whatever the dock shows.
#[derive(Clone, Copy)]
pub struct EarlierAnswers {
    models: Live<Models>,
    found: Live<Vec<Similar>>,
    looking: Memo<bool>,
    listed: Memo<Vec<Similar>>,
    may_reply: Signal<bool>,
    insert: Callback<String>,
}

impl EarlierAnswers {
    /// `insert` puts a text into the composer.
    pub fn new(thread: Memo<Option<ConversationId>>, may_reply: Signal<bool>, insert: Callback<String>) -> Self {
        let (started, resting) = (after_start(), rested(thread));
        let models = models(move || started.get());
        let is_ready = Memo::new(move |_| models.value.read().as_ref().is_some_and(Models::is_ready));
        let found = live_when(
            move |changed| thread.get().is_some_and(|id| changed.touches_thread(id)),
            move || resting.get().filter(|_| is_ready.get()).map(|id| ListSimilar { id }),
        );
        listen(move |_: QuestionsRead| found.reload());
        let looking = Memo::new(move |_| found.loading.get() || resting.get().is_none() || !is_ready.get());
        // While it loads, what was found is addressed to another thread's visitor.
        let listed = Memo::new(move |_| found.value.get().filter(|_| !looking.get()).unwrap_or_default());
        let closest = move || listed.read().first().map(|similar| similar.answer.clone()).filter(|_| may_reply.get());
        let use_closest = move || closest().into_iter().for_each(|answer| insert.run(answer));
        commands(
            "Composer",
            [Command::new("Use the closest earlier answer", use_closest).key(KEY).when(move || closest().is_some())],
        );
        Self { models, found, looking, listed, may_reply, insert }
    }
}

#[component]
pub fn SimilarThreads(answers: EarlierAnswers, #[prop(into)] on_open: Callback<ConversationId>) -> impl IntoView {
    let EarlierAnswers { models, found, looking, listed, may_reply, insert } = answers;
    let asking = RwSignal::new(false);
    let card = move |(place, Similar { id, created_at, question, answer, .. }): (usize, Similar)| {
        view! {
            <div class="similar">
                <button class="cut sm dim" dir="auto" title="Open this conversation" on:click=move |_| on_open.run(id)>{one_line(&question, 120)}</button>
                <p dir="auto">{one_line(&answer, 400)}</p>
                <div class="row">
                    <span class="grow sm dim">{format::moment(created_at, app().server_now.get_untracked())}</span>
                    <button class="btn small" disabled=move || !may_reply.get() on:click=move |_| insert.run(answer.clone())>
                        "Use"{(place == 0).then(|| view! { <Key keys=KEY /> })}
                    </button>
                </div>
            </div>
        }
    };
    let content = move || {
        match models.value.get() {
        Some(models) if !models.is_ready() && asking.get() => view! { <Offer models purpose="See how humans answered a question before." /> }.into_any(),
        Some(models) if !models.is_ready() => {
            view! { <p class="sm dim">"Needs a language model. "<button class="link" on:click=move |_| asking.set(true)>"Set up…"</button></p> }.into_any()
        }
        _ if !listed.read().is_empty() => listed.get().into_iter().enumerate().map(card).collect_view().into_any(),
        _ => view! { <p class="sm dim">{move || if looking.get() { "Looking…" } else { "No human has answered one like it." }}</p> }.into_any(),
    }
    };
    view! { {content}<Problem error=found.error /> }
}
