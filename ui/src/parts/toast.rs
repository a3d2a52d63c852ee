//! Toasts: for handoffs and undo, never for errors. They take no focus, and screen readers announce them.

use std::{cell::Cell, rc::Rc, time::Duration};

use icondata_lu::LuX;
use leptos::prelude::*;

use super::{Icon, Key};
use crate::{
    keys::{Command, commands_with},
    nav::{self, Screen},
};

const MOST_SHOWN: usize = 3;

#[derive(Clone)]
pub struct Toast {
    pub title: String,
    /// With an icon and a body, the toast is a card; without, one line.
    pub detail: Option<(icondata_core::Icon, String)>,
    pub action: Option<ToastAction>,
    pub lasts: Duration,
}

#[derive(Clone)]
pub struct ToastAction {
    pub label: &'static str,
    pub key: &'static str,
    pub run: Rc<dyn Fn()>,
}

thread_local! {
    static SHOWN: ArcRwSignal<Vec<(u64, Toast)>> = ArcRwSignal::default();
    static NEXT_ID: Cell<u64> = const { Cell::new(0) };
}

impl Toast {
    pub fn show(self) {
        let id = NEXT_ID.replace(NEXT_ID.get() + 1);
        expire(id, self.lasts);
        SHOWN.with(|shown| {
            let mut shown = shown.write();
            // Only the latest step can be undone, so a one-line toast replaces the one before it.
            shown.retain(|(_, older)| older.detail.is_some() || self.detail.is_some());
            shown.push((id, self));
            if shown.len() > MOST_SHOWN {
                shown.remove(0);
            }
        });
    }
}

/// Says that something was done.
pub fn toast(text: impl Into<String>) {
    Toast { title: text.into(), detail: None, action: None, lasts: Duration::from_secs(4) }.show();
}

/// Says that something was done, and offers to undo it by button or with Z.
/// `undo` may run after its screen is gone, so it should hold plain values, not the screen's signals.
pub fn undo_toast(text: impl Into<String>, undo: impl Fn() + 'static) {
    let action = Some(ToastAction { label: "Undo", key: "z", run: Rc::new(undo) });
    Toast { title: text.into(), detail: None, action, lasts: Duration::from_secs(10) }.show();
}

/// Drops the one-line toasts: an undo must not reach into another workspace.
pub fn forget_undo() {
    SHOWN.with(|shown| shown.write().retain(|(_, toast)| toast.detail.is_some()));
}

fn dismiss(id: u64) {
    SHOWN.with(|shown| shown.write().retain(|(other, _)| *other != id));
}

/// A toast stays while a person is reaching for it.
fn expire(id: u64, after: Duration) {
    let check = move || match document().query_selector(".toasts:hover, .toasts:focus-within") {
        Ok(Some(_)) => expire(id, Duration::from_secs(2)),
        _ => dismiss(id),
    };
    set_timeout(check, after);
}

fn act(id: u64) {
    let action = SHOWN.with(|shown| shown.read_untracked().iter().find(|(other, _)| *other == id)?.1.action.clone());
    dismiss(id);
    action.inspect(|action| (action.run)());
}

#[component]
pub fn Toasts() -> impl IntoView {
    let ids = || SHOWN.with(|shown| shown.read().iter().map(|(id, _)| *id).collect::<Vec<_>>());
    view! {
        <div class="toasts" class:beside-views=|| nav::screen() == Screen::Inbox role="log" aria-label="Notifications" aria-live="polite">
            <For each=ids key=|id| *id children=toast_view />
        </div>
    }
}

fn toast_view(id: u64) -> Option<impl IntoView> {
    let (_, Toast { title, detail, action, .. }) =
        SHOWN.with(|shown| shown.read_untracked().iter().find(|(other, _)| *other == id).cloned())?;
    let button = action.map(|ToastAction { label, key, .. }| {
        let name = format!("{label}: {title}");
        commands_with("Notifications", move || vec![Command::new(name.clone(), move || act(id)).key(key)]);
        view! { <button class="btn small" on:click=move |_| act(id)>{label}<Key keys=key /></button> }
    });
    let content = match detail {
        Some((icon, body)) => view! {
            <div class="row"><Icon icon class="link" /><b class="grow">{title}</b></div>
            <p class="sm soft" dir="auto">{body}</p>
            <div class="row tight">
                {button}
                <button class="btn small quiet" on:click=move |_| dismiss(id)>"Dismiss"</button>
            </div>
        }
        .into_any(),
        None => view! {
            <div class="row tight">
                <p class="grow">{title}</p>
                {button}
                <button class="btn icon small quiet" aria-label="Dismiss" on:click=move |_| dismiss(id)>
                    <Icon icon=LuX class="s" />
                </button>
            </div>
        }
        .into_any(),
    };
    Some(view! { <div class="toast">{content}</div> })
}
