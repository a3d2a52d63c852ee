//! The doctor's checks, and the probe of what the API leaves open.

use icondata_lu::{LuCheck, LuCircleAlert, LuTriangleAlert};
use leptos::prelude::*;
use model::{
    Source,
    upkeep::{Checkup, Doctor, Finding, Health, Probe},
};

use crate::{
    app::app,
    bridge::Task,
    parts::{Icon, Problem, Section, Setting, TaskStatus},
};

#[component]
pub fn Checks() -> impl IntoView {
    let (task, checkups) = (Task::new(), RwSignal::new(Vec::new()));
    let row = |Checkup { check, health, detail, .. }| {
        let (icon, class) = match health {
            Health::Ok => (LuCheck, "ok"),
            Health::Warning => (LuTriangleAlert, "warn"),
            Health::Failed => (LuCircleAlert, "danger"),
        };
        view! {
            <div class="setting checkup">
                <Icon icon class label=health.word() />
                <b>{check}</b>
                <span class="grow soft">{detail}</span>
            </div>
        }
    };
    view! {
        <Section title="Health">
            <Setting label="Check this workspace" about="Its file, key, scopes and limits. No conversation is changed.">
                <button class="btn" disabled=task.busy on:click=move |_| task.run(Doctor, move |found| checkups.set(found))>
                    {move || if task.busy.get() { "Checking…" } else { "Run checks" }}
                </button>
            </Setting>
            {move || checkups.get().into_iter().map(row).collect_view()}
            <Problem error=task.error />
        </Section>
    }
}

#[component]
pub fn Assumptions() -> impl IntoView {
    let (task, findings) = (Task::new(), RwSignal::new(Vec::new()));
    // A made-up lead harms nobody in the sandbox.
    let submit_action = app().source() == Some(Source::Sandbox);
    let row = |finding: Finding| {
        let verdict = finding.verdict();
        view! { <Setting label=finding.assumption about=finding.seen><span class="pill finding">{verdict}</span></Setting> }
    };
    view! {
        <Section title="What the API leaves open" about="Loopdesk works whatever the answers are.">
            <Setting label="Probe this agent" about="Starts one test conversation, uses one message credit, and then deletes it.">
                <button class="btn" disabled=task.busy on:click=move |_| task.run(Probe { submit_action }, move |found| findings.set(found))>
                    "Run the probe"
                </button>
            </Setting>
            {move || findings.get().into_iter().map(row).collect_view()}
            <TaskStatus task label="Probing" />
        </Section>
    }
}
