//! Clicks and key presses.

use fantoccini::{
    actions::{InputSource, KeyAction, KeyActions},
    elements::{Element, ElementRef},
    key::Key,
};
use serde_json::Value;

use super::Window;
use crate::wait::poll;

/// Finds what a person could use: shown, enabled, and inside the topmost dialog if there is one.
const USABLE: &str =
    "[...([...document.querySelectorAll('dialog[open]')].at(-1) ?? document).querySelectorAll(arguments[0])]
    .filter(it => it.getClientRects().length && !it.disabled)";
/// Picks the one whose label is the second argument, or else begins with it.
const BY_LABEL: &str = "const labels = it => [it.ariaLabel, it.labels?.[0]?.innerText, it.placeholder, it.innerText]
        .map(label => label?.trim() ?? '');
    return all.find(it => labels(it).includes(arguments[1]))
        ?? all.find(it => labels(it).some(label => label.startsWith(arguments[1])))";
const BUTTONS: &str = "button, a, summary, [role=option], [role=tab], [type=checkbox], [type=radio]";

impl Window {
    /// Clicks the first usable element that matches `css`.
    pub async fn click(&self, css: &str) {
        self.click_found(css, &format!("return {USABLE}[0]"), &[css.into()]).await;
    }

    /// Clicks the first usable element that matches `css` and shows `text`.
    pub async fn click_text(&self, css: &str, text: &str) {
        let body = format!("return {USABLE}.find(it => it.innerText.includes(arguments[1]))");
        self.click_found(&format!("{text:?} in {css}"), &body, &[css.into(), text.into()]).await;
    }

    /// Clicks the button, link, tab or option with this label.
    pub async fn click_button(&self, label: &str) {
        let body = format!("const all = {USABLE}; {BY_LABEL}");
        self.click_found(&format!("the button {label:?}"), &body, &[BUTTONS.into(), label.into()]).await;
    }

    /// Replaces the text of the field with this label or placeholder, and leaves the focus in it.
    pub async fn fill(&self, label: &str, text: &str) {
        let body = format!("const all = {USABLE}; {BY_LABEL}");
        self.click_found(&format!("the field {label:?}"), &body, &["input, textarea".into(), label.into()]).await;
        self.press("Mod+a Backspace").await;
        self.type_text(text).await;
    }

    /// Types into whatever has the focus.
    pub async fn type_text(&self, text: &str) {
        self.send_keys(text.chars().map(|character| vec![character])).await;
    }

    /// Presses keys, spelled as shortcuts are and parted by spaces: `j`, `Mod+Enter`, `Tab Tab Enter`.
    pub async fn press(&self, keys: &str) {
        self.send_keys(keys.split(' ').map(|chord| chord.split('+').map(key_named).collect())).await;
    }

    /// Runs the first thing that the palette finds for these words.
    pub async fn run_command(&self, words: &str) {
        self.wait_for_count("dialog[open]", 0).await;
        self.press("Mod+k").await;
        self.wait_for(".palette input:focus").await;
        self.type_text(words).await;
        self.press("Enter").await;
    }

    async fn send_keys(&self, chords: impl Iterator<Item = Vec<char>>) {
        let mut actions = KeyActions::new("keyboard".into());
        for chord in chords {
            let down = chord.iter().map(|&value| KeyAction::Down { value });
            let up = chord.iter().rev().map(|&value| KeyAction::Up { value });
            actions = down.chain(up).fold(actions, KeyActions::then);
        }
        if let Err(cause) = self.client.perform_actions(actions).await {
            self.fail(&format!("keys were refused: {cause}"));
        }
    }

    /// Tries again if the element is redrawn or covered between finding and clicking it.
    async fn click_found(&self, what: &str, finder: &str, arguments: &[Value]) {
        let mut refusal = None;
        let clicked = poll(async || {
            let found = self.wait_for_js(what, finder, arguments).await;
            let id = found.as_object()?.values().next()?.as_str()?.to_owned();
            let element = Element::from_element_id(self.client.clone(), ElementRef::from(id));
            element.click().await.map_err(|cause| refusal = Some(cause)).ok()
        });
        if clicked.await.is_none() {
            self.fail(&format!("could not click {what}: {refusal:?}"));
        }
    }
}

fn key_named(name: &str) -> char {
    let key = match name {
        "Mod" => Key::Control,
        "Shift" => Key::Shift,
        "Alt" => Key::Alt,
        "Enter" => Key::Return,
        "Escape" => Key::Escape,
        "Tab" => Key::Tab,
        "Space" => Key::Space,
        "Backspace" => Key::Backspace,
        "Delete" => Key::Delete,
        "Home" => Key::Home,
        "End" => Key::End,
        "PageUp" => Key::PageUp,
        "PageDown" => Key::PageDown,
        "ArrowUp" => Key::Up,
        "ArrowDown" => Key::Down,
        "ArrowLeft" => Key::Left,
        "ArrowRight" => Key::Right,
        character => return character.parse().unwrap_or_else(|_| panic!("no key is called {name:?}")),
    };
    key.into()
}
