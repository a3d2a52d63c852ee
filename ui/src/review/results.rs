//! The list of results, or of the sample.

use icondata_lu::{LuDices, LuInfo, LuSearchX};
use leptos::prelude::*;
use model::{
    Topic,
    review::Verdict,
    search::{CountThreads, Hit},
};

use super::{dialogs::Open, list::List, sample::EarlierSamples};
use crate::{
    app::app,
    bridge::live,
    format,
    parts::{Empty, Icon, Key, Problem, Segmented, Skeleton, VirtualList},
    thread,
};

const ROW_HEIGHT: usize = 82;

#[component]
pub fn Results(list: List, open: RwSignal<Option<Open>>) -> impl IntoView {
    let count = move |query: Signal<String>| {
        let counts = live(&[Topic::Threads], move || CountThreads { queries: vec![query.get()] });
        move || counts.value.read().as_ref()?.first().copied()
    };
    let (matching, saved) = (count(list.text.into()), count("has:messages".to_owned().into()));
    let is_empty = Memo::new(move |_| list.rows.read().is_empty());
    let empty = move || {
        if !is_empty.get() || list.found.error.read().is_some() {
            None
        } else if list.is_loading() {
            Some(view! { <Skeleton /> }.into_any())
        } else if list.in_sample.get() {
            let draw =
                view! { <button class="btn" on:click=move |_| open.set(Some(Open::Sample))>"Draw a sample"</button> };
            Some(view! { <Empty icon=LuDices text="This search has no sample yet">{draw}</Empty><EarlierSamples on_pick=move |query| list.open_sample(query) /> }.into_any())
        } else {
            Some(view! { <Empty icon=LuSearchX text="No saved conversation matches" /> }.into_any())
        }
    };
    let remarks = move || {
        let remarks = if list.found.error.read().is_some() { Vec::new() } else { list.remarks.get() };
        remarks
            .into_iter()
            .map(|text| view! { <p class="remark"><Icon icon=LuInfo class="s" />{text}</p> })
            .collect_view()
    };
    view! {
        <section class="pane results" class:unfolded=list.unfolded aria-label="Results">
            <header class="head">
                <h3 class="grow cut" aria-live="polite">
                    {move || matching().map(|count| format::count(count, "result"))}
                    {move || list.with_sample(|sample| view! { <span class="dim">" · "{sample.hits.len()}" sampled"</span> })}
                </h3>
                <Segmented
                    label="Show"
                    options=vec![(false, "All"), (true, "Sample")]
                    value=list.in_sample
                    on_change=move |in_sample| list.show_sample(in_sample)
                />
            </header>
            <Problem error=list.found.error />
            <div role="status">{remarks}</div>
            {empty}
            <Show when=move || !is_empty.get()>
                <VirtualList
                    rows=list.rows
                    key=|hit: &Hit| hit.thread.conversation.id
                    row_height=ROW_HEIGHT
                    row=move |hit| view! { <Row list hit /> }
                    reveal=list.index
                    on_range=list.found.on_range
                />
            </Show>
            <div class="foot">
                <Key keys="j" /><Key keys="k" />"Move"
                <span class="end cut">{move || saved().map(|count| format!("Searched {}", format::count(count, "saved conversation")))}</span>
            </div>
        </section>
    }
}

#[component]
fn Row(list: List, hit: Signal<Hit>) -> impl IntoView {
    let id = hit.read_untracked().thread.conversation.id;
    let is_open = crate::parts::passing_memo(move |_| list.selected.get() == Some(id));
    let content = move || {
        let Hit { thread, snippet, verdict, .. } = hit.get();
        let (icon, origin) = thread::origin(&thread.conversation.origin);
        let text = match snippet {
            Some(snippet) => {
                let pieces = snippet.fragments.into_iter().map(|piece| match piece.marked {
                    true => view! { <mark>{piece.text}</mark> }.into_any(),
                    false => piece.text.into_any(),
                });
                view! { {snippet.position.is_none().then(|| view! { <span class="in-note">"Note"</span> })} {pieces.collect_view()} }.into_any()
            }
            None if thread.fetched_at.is_none() => "Its messages are not saved yet.".into_any(),
            None => thread.preview.into_any(),
        };
        let is_scoring = move || verdict.is_none() && is_open.get() && list.in_sample.get();
        view! {
            <span class="row">
                <Icon icon class="s dim" label=origin.to_string() />
                <thread::VisitorName conversation=thread.conversation />
                {verdict.map(verdict_pill)}
                <Show when=is_scoring><span class="pill line">"Scoring"</span></Show>
                <span class="end sm dim when">{format::moment(thread.last_activity, app().now.get_untracked())}</span>
            </span>
            <span class="snippet" dir="auto">{text}</span>
        }
    };
    let choose = move |_| {
        list.select(Some(id));
        list.unfolded.set(false);
    };
    view! { <button class="item" class:on=is_open aria-current=move || is_open.get().then_some("true") on:click=choose>{content}</button> }
}

pub fn verdict_pill(verdict: Verdict) -> impl IntoView {
    view! { <span class="pill num" class:ok=verdict.passed class:danger=!verdict.passed>{verdict.label()}</span> }
}
