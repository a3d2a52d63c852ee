//! Alerts and setbacks as the system's own notifications, from every workspace, whether or not the window is showing.
//!
//! Invariant: a visitor's text is shown as text, never read as markup.

use std::collections::HashMap;

use engine::Engine;
use jiff::tz::TimeZone;
use model::{
    Alert, Changed, Error, Event, GetStatus, Result, Time, Topic, WorkspaceName,
    desktop::{Announcement, Setbacks, ShowThread, TryNotification},
};
use tauri::{AppHandle, Manager, UserAttentionType, Wry, async_runtime};
use tauri_plugin_notification::{ActionPerformed, NotificationBuilder, NotificationExt};
use tokio::sync::broadcast::Receiver;

use crate::{bridge::next_event, window};

const LEADS_TO: &str = "leads_to";
const SOUND: &str = cfg_select! {
    target_os = "macos" => "Ping",
    windows => "IM",
    _ => "message-new-instant",
};

pub fn start(app: &AppHandle) {
    let clicked = app.clone();
    _ = app.notification().on_action(move |action| follow_click(&clicked, action));
    let engine = app.state::<Engine>();
    async_runtime::spawn(tell_of_alerts(app.clone(), engine.events()));
    async_runtime::spawn(tell_of_setbacks(app.clone(), engine.events()));
}

async fn tell_of_alerts(app: AppHandle, mut events: Receiver<Event>) {
    let engine = app.state::<Engine>();
    while let Some(event) = next_event(&mut events).await {
        if let (Some(alert), Some(workspace)) = (event.read::<Alert>(), &event.workspace) {
            let several = engine.home().workspaces().is_ok_and(|all| all.len() > 1);
            let announcement = Announcement::new(&alert, workspace, several);
            announce(&app, if engine.preferences().show_text { announcement } else { announcement.without_text() });
        }
    }
}

async fn tell_of_setbacks(app: AppHandle, mut events: Receiver<Event>) {
    let mut told = HashMap::<WorkspaceName, Setbacks>::new();
    while let Some(event) = next_event(&mut events).await {
        if event.read::<Changed>().is_some_and(|it| it.touches(Topic::Status) || it.touches(Topic::Outbox))
            && let Some(workspace) = event.workspace
            && let Ok(status) = app.state::<Engine>().context(Some(workspace.clone())).call(GetStatus).await
        {
            let news = told.entry(workspace.clone()).or_default().news(&workspace, &status, Time::now());
            news.into_iter().for_each(|announcement| announce(&app, announcement));
        }
    }
}

fn announce(app: &AppHandle, Announcement { title, body, leads_to }: Announcement) {
    let time_of_day = TimeZone::system().to_datetime(jiff::Timestamp::now()).time();
    if app.state::<Engine>().preferences().quiet_hours.is_some_and(|hours| hours.contain(time_of_day)) {
        return;
    }
    // A notification soon goes, but the mark on the task bar stays until the window is looked at.
    if let Some(window) = window::main(app).filter(|window| window.is_focused().is_ok_and(|focused| !focused)) {
        _ = window.request_user_attention(Some(UserAttentionType::Informational));
    }
    if let Err(error) = show(with_sound(app, notification(app, &title, &body)).extra(LEADS_TO, leads_to)) {
        tracing::warn!(%error, "cannot show a notification");
    }
}

pub fn try_out(app: &AppHandle, _: TryNotification) -> Result<()> {
    show(with_sound(app, notification(app, "Notifications work", "A handoff will look like this.")))
}

pub fn say(app: &AppHandle, title: &str, body: &str) -> Result<()> {
    show(notification(app, title, body))
}

fn notification(app: &AppHandle, title: &str, body: &str) -> NotificationBuilder<Wry> {
    // Freedesktop servers read the body, but not the title, as markup. The other systems escape it themselves.
    let body = match cfg!(any(windows, target_os = "macos")) {
        true => body.to_owned(),
        false => body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
    };
    app.notification().builder().title(title).body(body)
}

fn with_sound(app: &AppHandle, notification: NotificationBuilder<Wry>) -> NotificationBuilder<Wry> {
    if app.state::<Engine>().preferences().sound { notification.sound(SOUND) } else { notification }
}

fn show(notification: NotificationBuilder<Wry>) -> Result<()> {
    notification.show().map_err(Error::failed)
}

fn follow_click(app: &AppHandle, action: &ActionPerformed) {
    window::show(app);
    let target = action.notification().and_then(|notification| notification.extra().get(LEADS_TO).cloned());
    if let Some(target) = target.and_then(|target| serde_json::from_value::<ShowThread>(target).ok()) {
        app.state::<Engine>().emit(Event::new(None, &target));
    }
}
