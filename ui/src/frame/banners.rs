//! One banner for whatever keeps the desk from working fully: since when, why, and what to do.

use icondata_lu::{LuCircleAlert, LuCirclePause, LuClockAlert, LuHardDrive, LuKeyRound, LuLock, LuWifiOff};
use leptos::prelude::*;
use model::{Error, ErrorKind, RetryNow, Source, SyncState, Trouble};

use crate::{
    app::app,
    bridge::call,
    connect::ReplaceKeyForm,
    format,
    parts::{CopyButton, Icon},
    settings,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fault {
    Offline,
    Behind,
    KeyRefused,
    AgentGone,
    Storage,
    ReadOnly,
    SendingPaused,
}

impl Fault {
    /// Trouble with reading comes first: it is what can hide a handoff.
    fn of(sync: &SyncState) -> Option<(Self, &Trouble)> {
        let reading = sync.behind.as_ref().map(|trouble| match trouble.cause.kind {
            ErrorKind::Key | ErrorKind::Scope => (Self::KeyRefused, trouble),
            ErrorKind::Agent | ErrorKind::NotFound => (Self::AgentGone, trouble),
            ErrorKind::Storage => (Self::Storage, trouble),
            _ if trouble.offline => (Self::Offline, trouble),
            _ => (Self::Behind, trouble),
        });
        reading.or(sync.writes_paused.as_ref().map(|trouble| match trouble.cause.kind {
            ErrorKind::Key => (Self::KeyRefused, trouble),
            ErrorKind::Scope => (Self::ReadOnly, trouble),
            _ => (Self::SendingPaused, trouble),
        }))
    }

    fn heading(self) -> (icondata_core::Icon, &'static str) {
        match self {
            Self::Offline => (LuWifiOff, "You’re offline."),
            Self::Behind => (LuClockAlert, "Loopdesk is behind."),
            Self::KeyRefused => (LuKeyRound, "This workspace needs a new key."),
            Self::AgentGone => (LuCircleAlert, "The agent cannot be read."),
            Self::Storage => (LuHardDrive, "The saved data cannot be used."),
            Self::ReadOnly => (LuLock, "This desk is read-only."),
            Self::SendingPaused => (LuCirclePause, "Sending is paused."),
        }
    }

    /// These do not pass by themselves, and no handoff is seen meanwhile.
    fn is_grave(self) -> bool {
        matches!(self, Self::KeyRefused | Self::AgentGone | Self::Storage)
    }

    fn explain(self, sync: &SyncState, trouble: &Trouble) -> String {
        let now = app().now.get_untracked();
        let at = |time| format::moment_exactly(time, now);
        let cause = &trouble.cause.message;
        match self {
            Self::Offline => {
                let saved = sync.synced_at.map(|time| format!("Showing conversations as of {}. ", at(time)));
                format!("{}Reading, search and notes still work; replies queue.", saved.unwrap_or_default())
            }
            Self::Behind | Self::AgentGone => {
                format!("New messages may be missing since {}. {cause}", at(trouble.since))
            }
            Self::KeyRefused => format!("Paused since {}; nothing queued is lost. {cause}", at(trouble.since)),
            Self::Storage => cause.clone(),
            Self::ReadOnly | Self::SendingPaused => format!("{cause} Queued replies are kept."),
        }
    }
}

/// `unreadable` is why the workspace's status could not be read at all, such as a store from a newer release.
#[component]
pub fn Banner(unreadable: Signal<Option<Error>>) -> impl IntoView {
    let app = app();
    let state = Memo::new(move |_| match unreadable.get() {
        Some(error) => Some((Fault::Storage, error.message, None)),
        None => {
            let sync = &app.status.read().sync;
            Fault::of(sync)
                .map(|(fault, trouble)| (fault, fault.explain(sync, trouble), trouble.cause.request_id.clone()))
        }
    });
    // Only a new kind of fault rebuilds the banner, so a key being typed survives each retry.
    let fault = Memo::new(move |_| state.read().as_ref().map(|state| state.0));
    move || {
        let fault = fault.get()?;
        let (icon, heading) = fault.heading();
        let takes_key =
            matches!(fault, Fault::KeyRefused | Fault::ReadOnly) && matches!(app.source(), Some(Source::Live { .. }));
        let request_id = Memo::new(move |_| state.read().as_ref().and_then(|state| state.2.clone()));
        Some(view! {
            <div class="banner" class:grave=fault.is_grave()>
                <Icon icon />
                <p class="grow" role="alert"><b>{heading}</b>" "{move || state.get().map(|state| state.1)}</p>
                <Show when=move || request_id.read().is_some()>
                    <CopyButton text=Signal::derive(move || request_id.get().unwrap_or_default()) label="Copy the request ID" />
                </Show>
                {takes_key.then(|| view! { <ReplaceKeyForm /> })}
                {(app.source() == Some(Source::Sandbox)).then(|| view! {
                    <button class="btn small" on:click=|_| settings::open(settings::Page::Sandbox)>"Sandbox settings"</button>
                })}
                <Retry counts_down=!takes_key />
            </div>
        })
    }
}

#[component]
fn Retry(counts_down: bool) -> impl IntoView {
    let app = app();
    let countdown = move || {
        let wait = Fault::of(&app.status.read().sync)?.1.retry_at.since(app.now.get());
        Some(if wait.as_secs() == 0 {
            "Retrying…".to_owned()
        } else {
            format!("Retrying in {}", format::duration(wait))
        })
    };
    view! {
        {counts_down.then(|| view! { <span class="sm num">{countdown}</span> })}
        <button class="btn small" on:click=|_| drop(call(RetryNow))>"Retry now"</button>
    }
}
