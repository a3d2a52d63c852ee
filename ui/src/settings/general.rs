//! Settings of this computer: appearance, starting and closing, and notifications.

use leptos::prelude::*;
use model::desktop::{GetDesktop, Preferences, QuietHours, SetStartAtLogin, Theme, TryNotification, ZOOM_STEPS};

use super::choice::{Choice, TimeOfDay};
use crate::{
    app::app,
    bridge::{Task, live},
    frame::change_preferences,
    parts::{Problem, Section, Segmented, Setting, Switch},
};

fn preference<T: PartialEq + Send + Sync + 'static>(read: fn(&Preferences) -> T) -> Memo<T> {
    Memo::new(move |_| app().preferences.with(read))
}

fn switch(
    task: Task,
    label: &'static str,
    read: fn(&Preferences) -> bool,
    write: fn(&mut Preferences, bool),
) -> impl IntoView {
    view! { <Switch label on=preference(read) on_change=move |on| change_preferences(task, |it| write(it, on)) /> }
}

#[component]
pub fn General() -> impl IntoView {
    let task = Task::new();
    let desktop = live(&[], || GetDesktop);
    let closing = move || match desktop.value.get() {
        Some(desktop) if !desktop.has_tray => "This desktop shows no tray, so closing the window quits Loopdesk.",
        _ => "Loopdesk stays in the tray, and handoffs still alert you.",
    };
    view! {
        <Problem error=task.error />
        <Section title="Appearance">
            <Setting label="Theme">
                <Segmented<Theme>
                    label="Theme"
                    options=vec![(Theme::System, "System"), (Theme::Light, "Light"), (Theme::Dark, "Dark")]
                    value=preference(|it| it.theme)
                    on_change=move |theme| change_preferences(task, |it| it.theme = theme)
                />
            </Setting>
            <Setting label="Zoom">
                <Choice<u16>
                    label="Zoom"
                    options=ZOOM_STEPS.to_vec()
                    name=|percent| format!("{percent}%")
                    value=preference(|it| it.zoom_percent)
                    on_change=move |percent| change_preferences(task, |it| it.zoom_percent = percent)
                />
            </Setting>
        </Section>
        <Section title="Watching for handoffs" about="Loopdesk sees handoffs only while it runs.">
            <Setting label="Start at login" about="In the background, without taking the focus.">
                <Switch
                    label="Start at login"
                    on=Signal::derive(move || desktop.value.get().is_some_and(|desktop| desktop.starts_at_login))
                    on_change=move |on| task.run(SetStartAtLogin(on), move |()| desktop.reload())
                />
            </Setting>
            <Setting label="Keep watching when the window is closed" about=closing>
                {switch(task, "Keep watching when the window is closed", |it| it.keep_watching, |it, on| it.keep_watching = on)}
            </Setting>
        </Section>
        <p class="sm dim">{concat!("Loopdesk ", env!("CARGO_PKG_VERSION"), ". Independent of AssistLoop and Assembly.")}</p>
    }
}

#[component]
pub fn Notifications() -> impl IntoView {
    let task = Task::new();
    let is_quiet = preference(|it| it.quiet_hours.is_some());
    let hours = preference(|it| it.quiet_hours.unwrap_or_default());
    let set_hours = move |hours| change_preferences(task, |it| it.quiet_hours = Some(hours));
    view! {
        <Problem error=task.error />
        <Section title="When a visitor needs a human" about="Every workspace alerts, whichever is on screen.">
            <Setting label="Play a sound">{switch(task, "Play a sound", |it| it.sound, |it, on| it.sound = on)}</Setting>
            <Setting label="Show the visitor’s name and message" about="Switch it off where others can see your screen or lock screen.">
                {switch(task, "Show the visitor’s name and message", |it| it.show_text, |it, on| it.show_text = on)}
            </Setting>
            <Setting label="Try it" about="If nothing appears, allow Loopdesk in the system’s notification settings.">
                <button class="btn" on:click=move |_| task.run(TryNotification, drop)>"Send a test notification"</button>
            </Setting>
        </Section>
        <Section title="Quiet hours">
            <Setting label="Pause notifications every day" about="The queue, the title and the tray go on counting who waits.">
                <span class="row" hidden=move || !is_quiet.get()>
                    <TimeOfDay
                        label="Quiet from"
                        value=Signal::derive(move || hours.get().from)
                        on_change=move |from| set_hours(QuietHours { from, ..hours.get() })
                    />
                    <span class="dim">"to"</span>
                    <TimeOfDay
                        label="Quiet until"
                        value=Signal::derive(move || hours.get().until)
                        on_change=move |until| set_hours(QuietHours { until, ..hours.get() })
                    />
                </span>
                {switch(task, "Quiet hours", |it| it.quiet_hours.is_some(), |it, on| it.quiet_hours = on.then(QuietHours::default))}
            </Setting>
        </Section>
    }
}
