//! Key presses, spelled as shortcuts are: `e`, `?`, `Shift+E`, `Mod+Enter`, `ArrowDown`.
//!
//! Invariant: a press that is part of writing text (IME composition, AltGr, Option) has no spelling.

use std::cell::RefCell;

use leptos::{ev, prelude::*, web_sys::KeyboardEvent};

/// The key code that browsers report while an input method handles the press.
const IME_KEY_CODE: u32 = 229;
/// Letters from here on (Greek, Cyrillic, Hebrew, Arabic, Thai…) belong to layouts that have no Latin ones.
const FIRST_NON_LATIN: char = '\u{370}';

thread_local! {
    /// The code of the AltGr key, while it is down.
    static ALT_GR: RefCell<Option<String>> = RefCell::default();
}

/// WebKit does not report AltGr as a modifier, so the key itself is followed.
pub(super) fn follow_alt_gr() {
    window_event_listener(ev::keydown, |event| {
        if event.key() == "AltGraph" {
            ALT_GR.set(Some(event.code()));
        }
    });
    window_event_listener(ev::keyup, |event| {
        drop(ALT_GR.with_borrow_mut(|down| down.take_if(|code| *code == event.code())))
    });
    window_event_listener(ev::blur, |_| ALT_GR.set(None));
}

pub fn is_composing(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == IME_KEY_CODE
}

/// The shortcut that this press spells, if it can be one.
pub fn stroke(event: &KeyboardEvent) -> Option<String> {
    // Windows reports AltGr as Ctrl+Alt, and macOS types accents with Option, so no shortcut uses Alt.
    if is_composing(event) || event.alt_key() || ALT_GR.with_borrow(Option::is_some) {
        return None;
    }
    let (command, foreign) =
        if is_mac() { (event.meta_key(), event.ctrl_key()) } else { (event.ctrl_key(), event.meta_key()) };
    if foreign {
        return None;
    }
    let mut key = event.key();
    let mut characters = key.chars();
    let character = characters.next().filter(|_| characters.next().is_none());
    if character.is_some_and(|letter| letter >= FIRST_NON_LATIN && letter.is_alphabetic()) {
        key = event.code().strip_prefix("Key")?.to_owned();
    }
    // A symbol already includes the Shift that made it, whatever the layout.
    let shift = event.shift_key() && character.is_none_or(char::is_alphabetic);
    let key = if key == " " { "Space" } else { &key };
    Some(format!("{}{}{key}", if command { "Mod+" } else { "" }, if shift { "Shift+" } else { "" }))
}

/// A shortcut as a person reads it: `Mod+Enter` is "Ctrl Enter", and `g i` is "G then I".
pub fn key_label(keys: &str) -> String {
    let name = |part: &str| match part {
        "Mod" => if is_mac() { "Cmd" } else { "Ctrl" }.to_owned(),
        "ArrowUp" => "↑".to_owned(),
        "ArrowDown" => "↓".to_owned(),
        "ArrowLeft" => "←".to_owned(),
        "ArrowRight" => "→".to_owned(),
        "Escape" => "Esc".to_owned(),
        letter if letter.len() == 1 => letter.to_uppercase(),
        other => other.to_owned(),
    };
    let press = |press: &str| {
        let parts = press
            .split_inclusive('+')
            .map(|part| part.strip_suffix('+').filter(|name| !name.is_empty()).unwrap_or(part));
        parts.map(name).collect::<Vec<_>>().join(" ")
    };
    keys.split(' ').map(press).collect::<Vec<_>>().join(" then ")
}

fn is_mac() -> bool {
    window().navigator().platform().is_ok_and(|platform| platform.starts_with("Mac"))
}
