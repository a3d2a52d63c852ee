//! Work that can wait: until the first picture is up, until a selection rests, or for the clock.
//!
//! Invariant: nothing here repeats by a timer of its own, so all of it stops with the app's clock and its component.

use std::time::Duration;

use leptos::prelude::*;

use crate::app::app;

const START: Duration = Duration::from_millis(300);
const REST: Duration = Duration::from_millis(150);

/// Turns true once the calling component has had time to be painted.
pub fn after_start() -> Signal<bool> {
    let started = RwSignal::new(false);
    set_timeout(move || _ = started.try_set(true), START);
    started.into()
}

/// The selection once it has stayed for a moment, and none before: what is only passed over costs no reads.
pub fn rested<T: Copy + PartialEq + Send + Sync + 'static>(selected: Memo<Option<T>>) -> Memo<Option<T>> {
    let stayed = RwSignal::new(None);
    Effect::new(move |earlier: Option<Option<TimeoutHandle>>| {
        earlier.flatten().inspect(|timer| timer.clear());
        let now = selected.get();
        set_timeout_with_handle(move || _ = stayed.try_set(now), REST).ok()
    });
    Memo::new(move |_| selected.get().filter(|&now| stayed.get() == Some(now)))
}

pub fn every(seconds: i64, tick: impl Fn() + 'static) {
    let beat = Memo::new(move |_| app().now.get().timestamp().as_second() / seconds);
    Effect::watch(move || beat.get(), move |_, _, _| tick(), false);
}
