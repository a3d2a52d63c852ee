//! Decides when a read runs again.
//!
//! Invariant: however fast changes come, one read is current at a time, and the last change is always followed by one.

use std::{pin::Pin, rc::Rc, time::Duration};

use leptos::{prelude::*, task::spawn_local};

/// While changes keep coming, reading takes at most a third of the time, so that typing and scrolling keep up.
const REST_PER_READ: f64 = 2.0;
const LONGEST_REST_MILLIS: f64 = 1000.0;

type Read = Rc<dyn Fn(Turn) -> Pin<Box<dyn Future<Output = ()>>>>;

struct State {
    read: Read,
    turn: u64,
    busy: bool,
    again: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Reloader(StoredValue<State, LocalStorage>);

/// One run of the read.
#[derive(Clone, Copy)]
pub(super) struct Turn(Reloader, u64);

impl Turn {
    /// False once the request has changed or its component is gone: the answer must then be dropped.
    pub fn is_current(self) -> bool {
        self.0.0.try_with_value(|state| state.turn == self.1).unwrap_or(false)
    }
}

impl Reloader {
    pub fn new<F: Future<Output = ()> + 'static>(read: impl Fn(Turn) -> F + 'static) -> Self {
        let read: Read = Rc::new(move |turn| Box::pin(read(turn)));
        Self(StoredValue::new_local(State { read, turn: 0, busy: false, again: false }))
    }

    /// Reads now, and abandons any read under way.
    pub fn restart(self) {
        let begin = |state: &mut State| {
            (state.turn, state.busy, state.again) = (state.turn + 1, true, false);
            (state.read.clone(), Turn(self, state.turn))
        };
        let Some((read, turn)) = self.0.try_update_value(begin) else { return };
        let started = js_sys::Date::now();
        let reading = untrack(|| read(turn));
        spawn_local(async move {
            reading.await;
            let rest = ((js_sys::Date::now() - started) * REST_PER_READ).clamp(0.0, LONGEST_REST_MILLIS);
            set_timeout(move || self.finish(turn), Duration::from_millis(rest as u64));
        });
    }

    /// Reads now, or after the read under way.
    pub fn nudge(self) {
        let idle = self.0.try_update_value(|state| {
            state.again = true;
            !state.busy
        });
        if idle == Some(true) {
            self.restart();
        }
    }

    fn finish(self, turn: Turn) {
        if turn.is_current() {
            self.0.update_value(|state| state.busy = false);
            if self.0.with_value(|state| state.again) {
                self.restart();
            }
        }
    }
}
