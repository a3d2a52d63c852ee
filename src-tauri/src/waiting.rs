//! How many visitors wait for a human in all workspaces together, shown in the title and the tray.

use std::time::Duration;

use engine::Engine;
use model::{Changed, GetStatus, Topic};
use tauri::{AppHandle, Manager, async_runtime};

use crate::{bridge::next_event, tray, window};

/// A first sync changes threads many times a second.
const COUNT_EVERY: Duration = Duration::from_millis(300);

pub fn start(app: &AppHandle) {
    let (app, engine) = (app.clone(), app.state::<Engine>().inner().clone());
    let mut events = engine.events();
    async_runtime::spawn(async move {
        let mut shown = None;
        loop {
            tokio::time::sleep(COUNT_EVERY).await;
            events = events.resubscribe();
            let waiting = count(&engine).await;
            if shown.replace(waiting) != Some(waiting) {
                window::show_count(&app, waiting);
                tray::show_count(&app, waiting);
            }
            loop {
                let Some(event) = next_event(&mut events).await else { return };
                if event.read::<Changed>().is_some_and(|it| it.touches(Topic::Threads) || it.touches(Topic::Workspaces))
                {
                    break;
                }
            }
        }
    });
}

async fn count(engine: &Engine) -> u32 {
    let mut waiting = 0;
    for workspace in engine.home().workspaces().unwrap_or_default() {
        waiting += engine.context(Some(workspace.name)).call(GetStatus).await.map_or(0, |status| status.waiting);
    }
    waiting
}
