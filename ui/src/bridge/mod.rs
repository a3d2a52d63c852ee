//! The window's only way to the engine: typed operations one way, notices the other.

mod ipc;
mod live;
mod paged;
mod reloader;
mod task;

pub use ipc::{call, call_in, connect, enter, listen, listen_everywhere, on_visibility_change};
use leptos::prelude::*;
pub use live::{Live, live, live_when};
pub use paged::{Paged, paged};
pub use task::Task;

/// Sets a signal without waking its readers for a value that they already have.
pub fn set_if_changed<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    signal.try_maybe_update(|current| {
        let differs = *current != value;
        *current = value;
        (differs, ())
    });
}
