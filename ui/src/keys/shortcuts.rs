//! Turns key presses into commands.
//!
//! Invariant: nothing fires while a person types, nor behind a dialog or a menu.

use std::cell::RefCell;

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::{command::registered, stroke::stroke};

const TEXT_FIELD: &str = "textarea, select, [contenteditable], input:not([type=checkbox], [type=radio], [type=button])";
const PRESSABLE: &str = "button, a[href], summary, input";
/// How long the first key of a sequence waits for the second.
const SEQUENCE_MILLIS: f64 = 1500.0;

pub fn listen_for_shortcuts() {
    let first_key = RefCell::new(None::<(String, f64)>);
    window_event_listener(ev::keydown, move |event| {
        let Some(mut keys) = stroke(&event).filter(|_| !event.default_prevented() && !is_covered()) else { return };
        let target = event.target().and_then(|target| target.dyn_into::<HtmlElement>().ok());
        let is_on = |selector| target.as_ref().is_some_and(|target| target.matches(selector).unwrap_or(false));
        let typing = is_on(TEXT_FIELD);
        if typing && keys == "Escape" {
            target.map(|field| field.blur());
            return;
        }
        if typing && !keys.starts_with("Mod+") || is_on(PRESSABLE) && matches!(&*keys, "Enter" | "Space") {
            return;
        }
        if let Some((first, at)) = first_key.take()
            && event.time_stamp() - at < SEQUENCE_MILLIS
        {
            keys = format!("{first} {keys}");
        }
        if !run_command(&event, &keys, typing) && begins_sequence(&keys) {
            first_key.replace(Some((keys, event.time_stamp())));
        }
    });
}

fn is_covered() -> bool {
    matches!(document().query_selector("dialog[open], [role=menu]"), Ok(Some(_)))
}

fn run_command(event: &KeyboardEvent, keys: &str, typing: bool) -> bool {
    let command = registered().into_iter().find(|command| {
        command.keys.iter().any(|own| own.eq_ignore_ascii_case(keys))
            && (command.in_fields || !typing)
            && command.is_available()
    });
    let Some(command) = command else { return false };
    event.prevent_default();
    // A key held a moment too long must not close the next thread as well.
    if command.repeats || !event.repeat() {
        command.run();
    }
    true
}

fn begins_sequence(key: &str) -> bool {
    let mut sequences =
        registered().into_iter().flat_map(|command| command.keys).filter_map(|keys| keys.split_once(' '));
    sequences.any(|(first, _)| first.eq_ignore_ascii_case(key))
}
