//! The table of topics under a report's charts.

use leptos::prelude::*;
use model::{
    CancelJob, Changed, ErrorKind, Operation, Progress, Topic,
    review::words::{NONE, duration},
    topics::{GetTopics, TopicFigures, TopicReport},
};

use super::{
    detail::{TopicDialog, export_answers},
    models::{Offer, models},
};
use crate::{
    bridge::{Task, call, listen, live},
    format,
    nav::{self, Screen},
    parts::{Problem, ProgressBar, Skeleton, every},
};

const FIRST_ROWS: usize = 6;
const MORE_ROWS: usize = 200;
/// Grouping is too much work to repeat for every message that comes.
const REGROUP_EVERY_SECONDS: i64 = 30;

/// `query` is the report's.
#[component]
pub fn Topics(#[prop(into)] query: Signal<String>) -> impl IntoView {
    let models = models(|| true);
    let title = || view! { <h3>"Questions that led to a handoff"</h3><span class="dim grow cut">"Similar meanings are grouped"</span> };
    let content = move || {
        match models.value.get() {
        Some(models) if models.is_ready() => view! { <Grouped query>{title()}</Grouped> }.into_any(),
        models => view! { <header>{title()}</header>{models.map(|models| view! { <Offer models purpose="See which questions the AI cannot answer." /> })} }.into_any(),
    }
    };
    view! { <section class="card wide topics" aria-label="Topics">{content}<Problem error=models.error /></section> }
}

#[component]
fn Grouped(query: Signal<String>, children: Children) -> impl IntoView {
    let report = live(&[], move || GetTopics { query: query.get(), with_conversations: false });
    let (reading, outdated) = (RwSignal::new((0, 0)), StoredValue::new(false));
    listen(move |progress: Progress| {
        if progress.job == GetTopics::NAME {
            reading.set((progress.done, progress.total.unwrap_or(0)));
        }
    });
    listen(move |changed: Changed| outdated.update_value(|outdated| *outdated |= changed.touches(Topic::Threads)));
    let regroup = move || {
        if outdated.try_update_value(std::mem::take) == Some(true) {
            report.reload();
        }
    };
    every(REGROUP_EVERY_SECONDS, regroup);
    on_cleanup(|| drop(call(CancelJob { job: GetTopics::NAME.into() })));
    // The table that this one replaces may have cancelled its request.
    let error = Signal::derive(move || report.error.get().filter(|error| error.kind != ErrorKind::Cancelled));
    Effect::new(move || {
        if report.error.read().is_some() && error.read().is_none() {
            report.reload();
        }
    });

    let (shown, open, task) = (RwSignal::new(FIRST_ROWS), RwSignal::new(None), Task::new());
    let count = Memo::new(move |_| report.value.read().as_ref().map_or(0, |report| report.topics.len()));
    let more = move || match count.get().saturating_sub(shown.get()) {
        0 => "Show fewer".to_owned(),
        1..=MORE_ROWS => format!("Show all {}", format::number(count.get())),
        _ => format!("Show more of {}", format::number(count.get())),
    };
    let toggle = move |_| {
        shown.update(|shown| *shown = if *shown < count.get_untracked() { *shown + MORE_ROWS } else { FIRST_ROWS })
    };
    let export = move |_| {
        let ids =
            report.value.read_untracked().iter().flat_map(|report| &report.topics).map(|topic| topic.id).collect();
        export_answers(task, ids);
    };
    let is_reading = move || report.loading.get() && reading.get().0 < reading.get().1;
    let body = move || match &*report.value.read() {
        Some(TopicReport { topics, .. }) if topics.is_empty() => {
            view! { <p class="dim">"Nothing was asked in this range."</p> }.into_any()
        }
        Some(TopicReport { topics, .. }) => table(topics, shown.get(), open).into_any(),
        None => (report.loading.get() && !is_reading()).then(|| view! { <Skeleton rows=3 /> }).into_any(),
    };
    view! {
        <header>
            {children()}
            <button class="link" hidden=move || count.get() == 0 on:click=export>"Export answers…"</button>
            <button class="link" hidden={move || count.get() <= FIRST_ROWS} on:click=toggle>{more}</button>
        </header>
        <Show when=is_reading>
            <ProgressBar label="Reading questions" done=Signal::derive(move || reading.get().0) total=Signal::derive(move || reading.get().1) />
        </Show>
        <Problem error on_retry=move || report.reload() />
        <Problem error=task.error />
        {move || report.value.read().as_ref().and_then(|report| report.advice.clone()).map(|advice| view! { <p class="sm warn">{advice}</p> })}
        {body}
        {move || open.get().map(|topic| view! { <TopicDialog topic on_close=move || open.set(None) /> })}
    }
}

fn table(topics: &[TopicFigures], shown: usize, open: RwSignal<Option<TopicFigures>>) -> impl IntoView + use<> {
    let most = topics.iter().map(|topic| topic.volume.handed_off).max().unwrap_or(0).max(1);
    let row = |topic: &TopicFigures| {
        let (id, opened) = (topic.id, topic.clone());
        view! {
            <tr>
                <td class="topic-name">
                    <button class="cut" class:dim=!topic.is_question dir="auto" title=topic.label.clone() on:click=move |_| open.set(Some(opened.clone()))>
                        {topic.label.clone()}
                    </button>
                </td>
                <td class="topic-share">
                    <div>
                        <span class="num">{format::number(topic.volume.handed_off)}</span>
                        <span><i class="human-part" style:width=format!("{}%", u64::from(topic.volume.handed_off) * 100 / u64::from(most))></i></span>
                    </div>
                </td>
                <td class="r num">{topic.change().unwrap_or(NONE.into())}</td>
                <td class="r num">{format::number(topic.volume.asked)}</td>
                <td class="r num">{topic.handoff_rate()}</td>
                <td class="r num">{topic.first_human_reply_seconds.map_or(NONE.into(), duration)}</td>
                <td class="r">
                    <button class="link" aria-label=format!("Review: {}", topic.label) on:click=move |_| nav::open_query(Screen::Review, id.query())>"Review"</button>
                </td>
            </tr>
        }
    };
    view! {
        <table>
            <thead>
                <tr>
                    <th>"Question"</th><th>"Handoffs"</th><th class="r" title="In handoffs, against the period before">"Change"</th>
                    <th class="r">"Times asked"</th><th class="r">"Handoff rate"</th><th class="r">"Median first reply"</th>
                    <th><span class="sr-only">"Conversations"</span></th>
                </tr>
            </thead>
            <tbody>{topics.iter().take(shown).map(row).collect_view()}</tbody>
        </table>
    }
}
