//! What every screen may know: the workspace on screen, how its sync stands, its settings, and the time.

use std::{
    any::{Any, TypeId},
    cell::RefCell,
    collections::HashMap,
    sync::OnceLock,
    time::Duration,
};

use leptos::prelude::*;
use model::{
    DeskSettings, DeskStatus, ErrorKind, SelectWorkspace, Source, Time, WorkspaceInfo, WorkspaceName,
    desktop::Preferences,
};

use crate::bridge::{call, on_visibility_change};

#[derive(Clone, Copy)]
pub struct App {
    pub workspaces: RwSignal<Vec<WorkspaceInfo>>,
    /// Screens are mounted afresh for each workspace, so they may read this once.
    pub workspace: RwSignal<Option<WorkspaceInfo>>,
    /// It changes every second while syncing: read what you need of it through a `Memo`.
    pub status: RwSignal<DeskStatus>,
    pub settings: RwSignal<DeskSettings>,
    pub preferences: RwSignal<Preferences>,
    /// This computer's time, once a second while the window shows, and as it hides or shows.
    pub now: RwSignal<Time>,
    /// The server's time, once a second: what a thread's times are compared with.
    pub server_now: Signal<Time>,
    /// Nothing can be sent: an archive, or a key that may only read.
    pub read_only: Memo<bool>,
    /// The page for adding a workspace is showing.
    pub connecting: RwSignal<bool>,
}

static APP: OnceLock<App> = OnceLock::new();

/// It is first called by the root component, which then owns the signals.
pub fn app() -> App {
    *APP.get_or_init(App::new)
}

impl App {
    fn new() -> Self {
        let (workspace, status) = (RwSignal::new(None::<WorkspaceInfo>), RwSignal::new(DeskStatus::default()));
        let now = RwSignal::new(Time::now());
        // Every timer in the window follows this clock, so none runs while nobody can see it.
        set_interval(move || _ = (!document().hidden()).then(|| now.set(Time::now())), Duration::from_secs(1));
        on_visibility_change(move || now.set(Time::now()));
        let skew = Memo::new(move |_| status.read().sync.skew_seconds);
        let read_only = Memo::new(move |_| {
            workspace.read().as_ref().is_some_and(|workspace| workspace.source == Source::Archive)
                || status.read().sync.writes_paused.as_ref().is_some_and(|pause| pause.cause.kind == ErrorKind::Scope)
        });
        Self {
            workspaces: RwSignal::default(),
            workspace,
            status,
            settings: RwSignal::default(),
            preferences: RwSignal::default(),
            now,
            server_now: Signal::derive(move || now.get().plus_seconds(skew.get())),
            read_only,
            connecting: RwSignal::new(false),
        }
    }

    /// Where the workspace on screen gets its threads.
    pub fn source(self) -> Option<Source> {
        self.workspace.get_untracked().map(|workspace| workspace.source)
    }

    pub fn is_showing(self, name: &WorkspaceName) -> bool {
        self.workspace.read().as_ref().is_some_and(|workspace| workspace.name == *name)
    }

    /// Puts a workspace on screen, now and at the next start.
    pub fn show_workspace(self, workspace: WorkspaceInfo) {
        drop(call(SelectWorkspace { name: workspace.name.clone() }));
        crate::bridge::set_if_changed(self.connecting, false);
        crate::bridge::set_if_changed(self.workspace, Some(workspace));
    }
}

type KeptKey = (Option<WorkspaceName>, TypeId);

thread_local! {
    static KEPT: RefCell<HashMap<KeptKey, Box<dyn Any>>> = RefCell::default();
}

/// State that outlives its screen, such as a selection: one `T` for each workspace, until the window closes.
pub fn kept<T: Default + Send + Sync + 'static>() -> RwSignal<T> {
    let key = (app().workspace.get_untracked().map(|workspace| workspace.name), TypeId::of::<T>());
    let known = KEPT.with_borrow(|kept| kept.get(&key)?.downcast_ref::<ArcRwSignal<T>>().cloned());
    let signal = known.unwrap_or_default();
    KEPT.with_borrow_mut(|kept| kept.insert(key, Box::new(signal.clone())));
    signal.into()
}
