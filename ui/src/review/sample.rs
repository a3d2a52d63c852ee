//! Drawing a sample, and how far through it the reviewer is.

use icondata_lu::{LuChevronLeft, LuChevronRight};
use leptos::prelude::*;
use model::{
    Error, Topic,
    review::{Draw, DrawSample, ListSamples, Sample},
};

use super::list::List;
use crate::{
    bridge::{Task, live},
    format,
    parts::{Dialog, Icon, Problem, TextField},
};

/// With more steps than this, the gaps between them would fill the bar.
const MOST_SPACED_STEPS: usize = 50;

#[component]
pub fn SampleProgress(list: List) -> impl IntoView {
    let progress = move |sample: &Sample| {
        let (at, size) = (list.index.get(), sample.hits.len());
        let step = |(index, hit): (usize, &model::search::Hit)| {
            view! { <i class:done=sample.scored.contains(&hit.thread.conversation.id) class:now=at == Some(index)></i> }
        };
        let place = if sample.scored.len() == size {
            format!("All {size} scored")
        } else {
            format!("{} of {size}", at.map_or(0, |at| at + 1))
        };
        let steps = sample.hits.iter().enumerate().map(step).collect_view();
        (place, steps, size > MOST_SPACED_STEPS, sample.sentence())
    };
    let parts = move || list.with_sample(progress);
    view! {
        <Show when=move || list.in_sample.get() && list.with_sample(|_| ()).is_some()>
            <div class="sample">
                <div class="row tight">
                    <span class="grow"><b>{move || parts().map(|(place, ..)| place)}</b>" in this sample"</span>
                    <button class="btn icon" aria-label="Previous" on:click=move |_| untrack(|| list.step(-1))><Icon icon=LuChevronLeft /></button>
                    <button class="btn icon" aria-label="Next" on:click=move |_| untrack(|| list.step(1))><Icon icon=LuChevronRight /></button>
                </div>
                {move || parts().map(|(_, steps, dense, sentence)| view! {
                    <div class="steps" class:dense=dense>{steps}</div>
                    <p class="sm dim">{sentence}</p>
                })}
            </div>
        </Show>
    }
}

#[component]
pub fn SampleDialog(list: List, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let (task, size) = (Task::new(), RwSignal::new("20".to_owned()));
    let query = list.text.get_untracked();
    let scope =
        if query.trim().is_empty() { "all conversations".to_owned() } else { format!("“{}”", query.trim()) };
    let replaces =
        untrack(|| list.with_sample(|_| " It takes the place of this search’s sample; reviews already saved stay."));
    let show = move |query: String| {
        list.open_sample(query);
        on_close.run(());
    };
    let draw = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let query = list.text.get_untracked();
        match size.get_untracked().trim().parse() {
            Ok(size) => task.run(DrawSample { query: query.clone(), size }, move |_| show(query)),
            Err(_) => task.error.set(Some(Error::invalid("Give the size as a whole number, such as 20."))),
        }
    };
    view! {
        <Dialog title="New sample" on_close>
            <form class="col" on:submit=draw>
                <p class="soft">"A random choice from "{scope}", which stays the same when you come back to it."{replaces}</p>
                <TextField label="Conversations" value=size />
                <Problem error=task.error />
                <div class="buttons"><button class="btn primary" disabled=task.busy>"Draw sample"</button></div>
            </form>
            <EarlierSamples on_pick=show />
        </Dialog>
    }
}

/// `on_pick` is given a sample's query.
#[component]
pub fn EarlierSamples(#[prop(into)] on_pick: Callback<String>) -> impl IntoView {
    let earlier = live(&[Topic::Reviews], || ListSamples);
    let reopen = move |draw: Draw| {
        let name = if draw.query.is_empty() { "All conversations".to_owned() } else { draw.query.clone() };
        view! {
            <button type="button" class="view" on:click=move |_| on_pick.run(draw.query.clone())>
                <span class="cut">{name}</span><span class="num">{format::date(draw.drawn_at)}</span>
            </button>
        }
    };
    move || {
        let draws = earlier.value.get().filter(|draws| !draws.is_empty())?.into_iter().map(reopen).collect_view();
        Some(view! { <div class="earlier"><div class="label">"Or go back to an earlier sample"</div>{draws}</div> })
    }
}
