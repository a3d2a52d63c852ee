//! Data and health: the doctor, backups, where things are kept, and webhook hints.

mod backups;
mod health;
mod restore;
mod webhooks;

use leptos::{prelude::*, task::spawn_local};
use model::{
    Changed, Source,
    upkeep::{Rebuilt, TakeRebuiltNotice},
};

pub use self::restore::{RestoreDialog, pick_backup};
use crate::{
    app::app,
    bridge::{call, listen},
    format,
    parts::{Dialog, after_start},
    system,
};

#[component]
pub fn UpkeepPanel() -> impl IntoView {
    let has_server = app().source() != Some(Source::Archive);
    view! {
        <health::Checks />
        <backups::Backups />
        {has_server.then(|| view! { <webhooks::Webhooks /> <health::Assumptions /> })}
    }
}

/// Says once that the workspace's file was damaged and has been rebuilt.
#[component]
pub fn RebuiltNotice() -> impl IntoView {
    let rebuilt = RwSignal::new(None::<Rebuilt>);
    let ask = move || {
        spawn_local(async move {
            if let Ok(found @ Some(_)) = call(TakeRebuiltNotice).await {
                rebuilt.try_set(found);
            }
        });
    };
    let started = after_start();
    Effect::new(move || _ = started.get().then(ask));
    // A workspace that is opened again announces that everything may have changed.
    listen(move |changed: Changed| {
        if changed.everything {
            ask();
        }
    });
    move || {
        let found = rebuilt.get()?;
        let sentence = found.sentence(format::date_time);
        Some(view! {
            <Dialog title="A damaged file was rebuilt" on_close=move || rebuilt.set(None)>
                <p>{sentence}</p>
                <p class="soft">"Unsent replies wait in the outbox for your look. The damaged file has been kept."</p>
                <div class="buttons">
                    <button class="btn" on:click=move |_| system::reveal(found.set_aside.clone())>"Show the damaged file"</button>
                    <button class="btn primary" on:click=move |_| rebuilt.set(None)>"Continue"</button>
                </div>
            </Dialog>
        })
    }
}
