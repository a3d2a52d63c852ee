//! The last look at a recording: its name, and the phrases that its replies must hold.

use icondata_lu::{LuCheck, LuPlus};
use leptos::{ev::SubmitEvent, prelude::*};
use model::qa::{RecordedAct, RecordedTurn, Recording, SaveRecording};

use super::Bench;
use crate::{
    bridge::Task,
    keys::is_composing,
    parts::{Dialog, Icon, Problem, TextField},
    thread::action_title,
};

/// A turn's required phrases, and one that is still being typed.
type Picked = (RwSignal<Vec<String>>, RwSignal<String>);

#[component]
pub fn Recorder(bench: Bench, recording: Recording) -> impl IntoView {
    let (name, task) = (RwSignal::new(recording.name.clone()), Task::new());
    let picked: Vec<Picked> = recording.turns.iter().map(|_| Default::default()).collect();
    let turns = recording.turns.iter().zip(&picked).map(|(turn, &picked)| view! { <Turn turn=turn.clone() picked /> });
    let turns = turns.collect_view();
    let note = match recording.scrubbed {
        true => "Names, emails, addresses and numbers were replaced with fake ones. Check for any that were missed.",
        false => {
            "It checks actions, handoffs and that a reply comes, so rewording will not break it. Pick any phrases that must stay."
        }
    };
    let phrases: Vec<_> = picked.iter().map(|(phrases, _)| *phrases).collect();
    let unsaved = Signal::derive(move || phrases.iter().any(|it| !it.read().is_empty()));
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        let mut recording = Recording { name: name.get_untracked(), ..recording.clone() };
        for (turn, (phrases, typed)) in recording.turns.iter_mut().zip(&picked) {
            turn.phrases = [phrases.get_untracked(), vec![typed.get_untracked()]].concat();
        }
        task.run(SaveRecording(recording), move |path| {
            bench.select(Some(path));
            bench.recording.set(None);
        });
    };
    view! {
        <Dialog title="Save as a scenario" class="large" unsaved on_close=move || bench.recording.set(None)>
            <form class="col" on:submit=save>
                <p class="soft">{note}</p>
                <TextField label="Name" value=name />
                <ol class="card recorded">{turns}</ol>
                <Problem error=task.error />
                <div class="buttons"><button class="btn primary" disabled=move || task.busy.get()>"Save the scenario"</button></div>
            </form>
        </Dialog>
    }
}

#[component]
fn Turn(turn: RecordedTurn, picked: Picked) -> impl IntoView {
    let ((phrases, typed), offered) = (picked, RwSignal::new(turn.suggestions));
    let (who, what) = match turn.act {
        RecordedAct::Say(text) => ("Visitor", text),
        RecordedAct::Answer(result) => ("Visitor", format!("Submits: {}", action_title(&result.action))),
        RecordedAct::Operator(text) => ("Human", text),
        RecordedAct::HandBack => ("Human", "Hands back to the AI".into()),
    };
    let chip = move |phrase: String| {
        let phrase = StoredValue::new(phrase);
        let on = move || phrases.read().contains(&phrase.get_value());
        let toggle = move |_| match untrack(on) {
            true => phrases.write().retain(|other| *other != phrase.get_value()),
            false => phrases.write().push(phrase.get_value()),
        };
        view! {
            <button type="button" class="btn small phrase" aria-pressed=move || on().to_string() on:click=toggle>
                {move || view! { <Icon icon=if on() { LuCheck } else { LuPlus } class="s" /> }}<span class="cut">{phrase.get_value()}</span>
            </button>
        }
    };
    let require = move |phrase: String| {
        let phrase = phrase.trim().to_owned();
        for list in
            [offered, phrases].into_iter().filter(|list| !phrase.is_empty() && !list.read_untracked().contains(&phrase))
        {
            list.write().push(phrase.clone());
        }
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Enter" && !is_composing(&event) {
            event.prevent_default();
            require(std::mem::take(&mut *typed.write()));
        }
    };
    let checks = [turn.action.map(|slug| format!("Asks for {slug}")), turn.hands_off.then(|| "Hands off".to_owned())];
    let checks = checks.into_iter().flatten().map(|check| view! { <span class="pill">{check}</span> }).collect_view();
    let reply = (!turn.replies.is_empty()).then(|| {
        view! {
            <span class="sm dim">"AI"</span>
            <div class="col tight">
                <p class="soft" dir="auto">{turn.replies.join("\n")}</p>
                <div class="row wrap">
                    {checks}
                    <For each=move || offered.get() key=Clone::clone children=chip />
                    <span class="field"><input aria-label="Require a phrase" placeholder="Require a phrase…" bind:value=typed on:keydown=on_key /></span>
                </div>
            </div>
        }
    });
    view! { <li><span class="sm dim">{who}</span><p dir="auto">{what}</p>{reply}</li> }
}
