//! A workspace's timers, office hours and history limit.

use jiff::civil;
use leptos::prelude::*;
use model::{DeskSettings, OfficeHours, SetDeskSettings, Shift, query::WEEKDAYS};

use super::choice::{HistoryLimit, TimeOfDay};
use crate::{
    app::app,
    bridge::{Task, set_if_changed},
    parts::{Problem, Section, Setting, Switch},
};

/// The settings as edited. A refused change stays here, so that the next one can mend it.
#[derive(Clone, Copy)]
struct Draft {
    settings: RwSignal<DeskSettings>,
    saving: Task,
}

impl Draft {
    fn change(self, change: impl FnOnce(&mut DeskSettings)) {
        self.settings.update(change);
        self.saving.run(SetDeskSettings(self.settings.get_untracked()), drop);
    }

    fn field<T: PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&DeskSettings) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| self.settings.with(&read))
    }
}

#[component]
pub fn Timers() -> impl IntoView {
    let draft = Draft { settings: RwSignal::new(app().settings.get_untracked()), saving: Task::new() };
    Effect::new(move || set_if_changed(draft.settings, app().settings.get()));
    let minutes = move |label: &'static str, read: fn(&DeskSettings) -> u32, write: fn(&mut DeskSettings, u32)| {
        view! {
            <span class="field minutes">
                <input
                    inputmode="numeric"
                    aria-label=label
                    prop:value=draft.field(read)
                    on:change:target=move |event| draft.change(|it| write(it, event.target().value().trim().parse().unwrap_or(0)))
                />
                <span class="dim">"min"</span>
            </span>
        }
    };
    let has_hours = draft.field(|it| it.office_hours.is_some());
    view! {
        <Section title="Timers" about="How long a visitor has waited for a human.">
            <Setting label="Turn amber after">
                {minutes("Minutes until amber", |it| it.amber_minutes, |it, minutes| it.amber_minutes = minutes)}
            </Setting>
            <Setting label="Turn red after" about="You are reminded once, when a timer turns red.">
                {minutes("Minutes until red", |it| it.red_minutes, |it, minutes| it.red_minutes = minutes)}
            </Setting>
        </Section>
        <Section title="Office hours">
            <Setting
                label="Count only office hours"
                about="Timers and reported reply times pause outside them, by this computer’s clock. Handoffs still alert."
            >
                <Switch
                    label="Count only office hours"
                    on=has_hours
                    on_change=move |on: bool| draft.change(|it| it.office_hours = on.then(OfficeHours::default))
                />
            </Setting>
            <Show when=move || has_hours.get()>
                {(0..WEEKDAYS.len()).map(|day| view! { <Weekday draft day /> }).collect_view()}
            </Show>
        </Section>
        <Section title="History">
            <Setting
                label="Fetch closed conversations"
                about="Each one costs a request, so a shorter history is ready sooner. What is already saved stays."
            >
                <HistoryLimit
                    months=draft.field(|it| it.history_months)
                    on_change=move |months| draft.change(|it| it.history_months = months)
                />
            </Setting>
        </Section>
        // Last, so that no control moves between a press and its release as the message comes and goes.
        <Problem error=draft.saving.error />
    }
}

#[component]
fn Weekday(draft: Draft, day: usize) -> impl IntoView {
    let name = WEEKDAYS[day];
    let shift = draft.field(move |it| it.office_hours.as_ref().and_then(|hours| hours.days[day]));
    let set = move |shift| draft.change(|it| it.office_hours.iter_mut().for_each(|hours| hours.days[day] = shift));
    // A day that is switched on starts like the other working days.
    let usual = move || {
        draft
            .settings
            .get()
            .office_hours
            .into_iter()
            .chain([OfficeHours::default()])
            .flat_map(|it| it.days)
            .flatten()
            .next()
    };
    let works = Memo::new(move |_| shift.get().is_some());
    let time = move |edge: &str, read: fn(Shift) -> civil::Time, with: fn(Shift, civil::Time) -> Shift| {
        let value = Signal::derive(move || shift.get().map_or(civil::Time::MIN, read));
        view! { <TimeOfDay label=format!("{name} {edge}") value on_change=move |time| set(shift.get().map(|it| with(it, time))) /> }
    };
    view! {
        <div class="setting weekday">
            <span class="grow">{name}</span>
            <span class="row">
                <Show when=move || works.get() fallback=|| view! { <span class="dim">"Closed"</span> }>
                    <span class="sm dim">{move || shift.get().filter(|it| it.closes <= it.opens).map(|_| "Into the next day")}</span>
                    {time("opens", |it| it.opens, |it, opens| Shift { opens, ..it })}
                    <span class="dim">"to"</span>
                    {time("closes", |it| it.closes, |it, closes| Shift { closes, ..it })}
                </Show>
            </span>
            <Switch label=name on=works on_change=move |on: bool| set(usual().filter(|_| on)) />
        </div>
    }
}
