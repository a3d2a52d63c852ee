//! Injecting faults, and the ones now in force.

use icondata_lu::LuZap;
use leptos::prelude::*;
use model::sandbox::{InjectFault, Labelled, RemoveFault, SandboxState};

use super::{Select, Steering};
use crate::parts::{Icon, Section, Segmented, Setting, Switch};

#[derive(Clone, Copy, PartialEq)]
enum Frequency {
    Once,
    Sometimes,
    Always,
}

pub(super) fn sections(steering: Steering) -> impl IntoView {
    let SandboxState { fault_kinds, mut endpoints, .. } = steering.state.get_untracked();
    endpoints.insert(0, Labelled { value: String::new(), label: "Every endpoint".into() });
    let kind = RwSignal::new(fault_kinds.first().map(|kind| kind.value.clone()).unwrap_or_default());
    let (endpoint, after_write, frequency) =
        (RwSignal::new(String::new()), RwSignal::new(false), RwSignal::new(Frequency::Always));
    let frequencies =
        vec![(Frequency::Once, "Once"), (Frequency::Sometimes, "One in five"), (Frequency::Always, "Until removed")];
    let inject = move |_| {
        steering.run(InjectFault {
            kind: kind.get(),
            endpoint: Some(endpoint.get()).filter(|name| !name.is_empty()),
            after_write: after_write.get(),
            times: (frequency.get() == Frequency::Once).then_some(1),
            rate: (frequency.get() == Frequency::Sometimes).then_some(0.2),
        });
    };
    view! {
        <Section title="Add a fault" about="See how the desk, or a scenario, copes with a server that misbehaves.">
            <Setting label="Fault">
                <Select label="Fault" options=fault_kinds value=kind on_change=move |chosen| kind.set(chosen) />
            </Setting>
            <Setting label="Requests">
                <Select label="Requests" options=endpoints value=endpoint on_change=move |chosen| endpoint.set(chosen) />
            </Setting>
            <Setting label="How often">
                <Segmented<Frequency> label="How often" options=frequencies value=frequency on_change=move |chosen| frequency.set(chosen) />
            </Setting>
            <Setting label="After the write" about="The request is carried out, and only its answer suffers.">
                <Switch label="After the write" on=after_write on_change=move |on| after_write.set(on) />
            </Setting>
            <div class="setting"><button class="btn primary end" on:click=inject>"Add fault"</button></div>
        </Section>
        {in_force(steering)}
    }
}

fn in_force(steering: Steering) -> impl IntoView {
    let faults = steering.part(|state| state.faults.clone());
    let row = move |Labelled { value, label }| {
        view! {
            <div class="setting fault">
                <Icon icon=LuZap class="warn" />
                <span class="grow">{label}</span>
                <button class="btn" on:click=move |_| steering.run(RemoveFault { fault: value.clone() })>"Remove"</button>
            </div>
        }
    };
    view! {
        <Section title="In force" about="Faults end when Loopdesk quits.">
            {move || faults.read().is_empty().then(|| view! { <div class="setting dim">"None. The sandbox is behaving."</div> })}
            {move || faults.get().into_iter().map(row).collect_view()}
        </Section>
    }
}
