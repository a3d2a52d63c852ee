//! Work that is not yet saved, kept in the workspace so that neither a quit nor a crash loses it.

use leptos::prelude::*;
use model::desktop::{GetUnfinished, SetUnfinished};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    app::kept,
    bridge::{Task, call},
};

/// What was last read from or sent to the store; `None` until it is read.
#[derive(Default)]
struct Stored<T>(Option<T>);

/// Like [`kept`], following to the store one write at a time. `task` holds the error of one that fails.
pub fn kept_on_disk<T>(name: &'static str, task: Task) -> RwSignal<T>
where
    T: Clone + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    let (work, stored) = (kept::<T>(), kept::<Stored<T>>());
    if stored.read_untracked().0.is_none() {
        task.run(GetUnfinished { name: name.into() }, move |json| {
            let earlier: T = json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
            if *work.read_untracked() == T::default() {
                work.set(earlier.clone());
            }
            stored.set(Stored(Some(earlier)));
        });
    }
    let next_write = move || {
        let now = work.get();
        stored.read_untracked().0.as_ref().filter(|&stored| *stored != now)?;
        let json = serde_json::to_string(&now).ok()?;
        stored.set(Stored(Some(now)));
        Some(SetUnfinished { name: name.into(), json })
    };
    Effect::new(move || _ = (!task.busy.get()).then(next_write).flatten().map(|write| task.run(write, drop)));
    on_cleanup(move || drop(untrack(next_write).map(call)));
    work
}
