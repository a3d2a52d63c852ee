//! One topic: how it was asked, what humans answered, and what can be made of it.

use icondata_lu::{LuDownload, LuFlaskConical};
use leptos::prelude::*;
use model::{
    one_line,
    topics::{ExportAnswers, GetTopic, HumanAnswer, MakeTopicScenario, TopicDetail, TopicFigures, TopicId},
};

use crate::{
    bridge::{Task, call, live},
    format,
    nav::{self, Screen, Target},
    parts::{Dialog, Icon, Problem, Skeleton, toast},
    system,
};

pub(super) fn export_answers(task: Task, topics: Vec<TopicId>) {
    let exporting = async {
        let Some(path) = system::pick_save_path("Export questions and answers", "answers.csv").await else {
            return Ok(None);
        };
        call(ExportAnswers { topics, path }).await.map(Some)
    };
    task.spawn(exporting, |written| {
        written.into_iter().for_each(|pairs| toast(format!("Exported {}", format::count(pairs, "answer"))))
    });
}

#[component]
pub(super) fn TopicDialog(topic: TopicFigures, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let (id, task) = (topic.id, Task::new());
    let detail = live(&[], move || GetTopic { id });
    let has = move |test: fn(&TopicDetail) -> bool| detail.value.read().as_ref().is_some_and(test);
    let summary = format!(
        "{}, {} handed off ({}).",
        format::count(topic.volume.asked, "conversation"),
        format::number(topic.volume.handed_off),
        topic.handoff_rate()
    );
    let before = topic.previous.map(|was| {
        format!(" The period before: {}, {} handed off.", format::number(was.asked), format::number(was.handed_off))
    });
    let answer = move |HumanAnswer { text, times, conversation }| {
        let open = move |_| nav::go_to(Screen::Review, Target { query: Some(id.query()), thread: Some(conversation) });
        view! {
            <li>
                <p dir="auto">{one_line(&text, 600)}</p>
                <button class="link sm" title="Open a conversation with this answer" on:click=open>{format::count(times, "time")}</button>
            </li>
        }
    };
    let body = move |TopicDetail { phrasings, answers }| {
        let phrasing = |text: &String| view! { <li dir="auto">{one_line(text, 240)}</li> };
        view! {
            <h3 hidden=phrasings.is_empty()>"Asked as"</h3>
            <ul class="topic-phrasings">{phrasings.iter().map(phrasing).collect_view()}</ul>
            <h3>"What humans answered"</h3>
            {answers.is_empty().then(|| view! { <p class="dim">"No human has answered a question here."</p> })}
            <ul class="topic-answers">{answers.into_iter().map(answer).collect_view()}</ul>
        }
    };
    let make_scenario = move |_| {
        task.run(MakeTopicScenario { id }, |path| {
            toast(format!("Saved {}", path.file_name().unwrap_or_default().display()));
            nav::go(Screen::Qa);
        });
    };
    view! {
        <Dialog title=one_line(&topic.label, 120) on_close class="large">
            <p class="soft">{summary}{before}</p>
            <Problem error=Signal::derive(move || detail.error.get().or(task.error.get())) />
            <Show when=move || detail.loading.get()><Skeleton rows=3 /></Show>
            {move || detail.value.get().map(body)}
            <div class="buttons">
                <button class="btn" disabled=move || !has(|it| !it.answers.is_empty()) on:click=move |_| export_answers(task, vec![id])>
                    <Icon icon=LuDownload class="s" />"Export answers…"
                </button>
                <button class="btn" disabled=move || task.busy.get() || !has(|it| !it.phrasings.is_empty()) on:click=make_scenario>
                    <Icon icon=LuFlaskConical class="s" />"Make a scenario"
                </button>
                <button class="btn primary" autofocus on:click=move |_| nav::open_query(Screen::Review, id.query())>"Review conversations"</button>
            </div>
        </Dialog>
    }
}
