//! A row for each setting that the sandbox describes.

use leptos::prelude::*;
use model::sandbox::{Control, Knob, Labelled, ResetKnobs, SetKnob};

use super::{Select, Steering};
use crate::parts::{Section, Setting, Switch};

pub(super) fn groups(steering: Steering) -> impl IntoView {
    let knobs = steering.state.get_untracked().knobs;
    let group = |knobs: &[Knob]| {
        let (title, knobs) = (knobs[0].group.clone(), knobs.to_vec());
        view! { <Section title>{knobs.into_iter().map(|knob| row(steering, knob)).collect_view()}</Section> }
    };
    view! {
        {knobs.chunk_by(|a, b| a.group == b.group).map(group).collect_view()}
        <Section title="Start over">
            <Setting label="Reset the sandbox’s behaviour" about="Puts every setting back and clears the faults. Conversations and answers stay.">
                <button class="btn" on:click=move |_| steering.run(ResetKnobs)>"Reset"</button>
            </Setting>
        </Section>
    }
}

fn row(steering: Steering, Knob { name, label, help, control, .. }: Knob) -> impl IntoView {
    let name = StoredValue::new(name);
    let value = steering.part(move |state| {
        let knob = state.knobs.iter().find(|knob| name.read_value() == knob.name);
        knob.map(|knob| knob.value.clone()).unwrap_or_default()
    });
    let set = move |value: String| steering.run(SetKnob { name: name.get_value(), value });
    let title = label.clone();
    let control = match control {
        Control::Toggle => {
            let on = Signal::derive(move || value.get() == "true");
            view! { <Switch label on on_change=move |on: bool| set(on.to_string()) /> }.into_any()
        }
        Control::Choice(words) => {
            let options = words.into_iter().map(|word| Labelled { label: word.clone(), value: word }).collect();
            view! { <Select label options value on_change=set /> }.into_any()
        }
        Control::Number | Control::Text => view! {
            <span class="field knob" class:text=control == Control::Text>
                <input
                    aria-label=label
                    placeholder="None"
                    spellcheck="false"
                    prop:value=value
                    on:change:target=move |event| set(event.target().value())
                />
            </span>
        }
        .into_any(),
    };
    view! { <Setting label=title about=format!("{help}.")>{control}</Setting> }
}
