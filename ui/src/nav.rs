//! Which screen is showing, and what it was asked to show.

use leptos::prelude::*;
use model::ConversationId;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Screen {
    #[default]
    Inbox,
    Review,
    Reports,
    Qa,
    Apps,
    Settings,
}

/// What a screen is asked to show. Whatever is `None` stays as it was.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Target {
    pub query: Option<String>,
    pub thread: Option<ConversationId>,
}

thread_local! {
    static SCREEN: ArcRwSignal<Screen> = ArcRwSignal::default();
    static ASKED: ArcRwSignal<Option<Target>> = ArcRwSignal::default();
}

pub fn screen() -> Screen {
    SCREEN.with(|screen| screen.get())
}

pub fn go(screen: Screen) {
    go_to(screen, Target::default());
}

pub fn go_to(screen: Screen, target: Target) {
    SCREEN.with(|current| current.maybe_update(|current| std::mem::replace(current, screen) != screen));
    ASKED.with(|asked| asked.set(Some(target).filter(|target| *target != Target::default())));
}

pub fn open_thread(id: ConversationId) {
    go_to(Screen::Inbox, Target { query: None, thread: Some(id) });
}

pub fn open_query(screen: Screen, query: impl Into<String>) {
    go_to(screen, Target { query: Some(query.into()), thread: None });
}

/// Calls `show` with each target given to `own` screen: the one that it was opened for, and later ones.
pub fn on_target(own: Screen, show: impl Fn(Target) + 'static) {
    let workspace = crate::app::app().workspace;
    let mounted_for = workspace.get_untracked();
    Effect::new(move || {
        ASKED.with(|asked| asked.track());
        // A screen that is about to be replaced leaves the target for its successor.
        if untrack(screen) == own
            && *workspace.read_untracked() == mounted_for
            && let Some(target) = ASKED.with(|asked| asked.write_untracked().take())
        {
            untrack(|| show(target));
        }
    });
}
