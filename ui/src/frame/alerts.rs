//! Alerts inside the window: a toast for each, and going where a toast or a notification leads.

use std::{rc::Rc, time::Duration};

use icondata_lu::LuHand;
use leptos::prelude::*;
use model::{
    Alert,
    desktop::{Announcement, ShowThread},
};

use crate::{
    app::app,
    bridge::{listen, listen_everywhere},
    nav::{self, Screen},
    parts::{Toast, ToastAction},
};

pub fn follow_alerts() {
    listen(show);
    listen_everywhere(|workspace, alert: Alert| {
        let Some(workspace) = workspace else { return };
        let elsewhere = app().workspace.read().is_some() && !app().is_showing(workspace);
        let Announcement { title, body, leads_to } = Announcement::new(&alert, workspace, elsewhere);
        let open = ToastAction { label: "Open", key: "o", run: Rc::new(move || show(leads_to.clone())) };
        Toast { title, detail: Some((LuHand, body)), action: Some(open), lasts: Duration::from_secs(12) }.show();
    });
}

fn show(ShowThread { workspace, thread }: ShowThread) {
    let app = app();
    let Some(workspace) = app.workspaces.get_untracked().into_iter().find(|known| known.name == workspace) else {
        return;
    };
    app.show_workspace(workspace);
    match thread {
        Some(thread) => nav::open_thread(thread),
        None => nav::open_query(Screen::Inbox, "is:waiting"),
    }
}
