//! Saved replies, offered after a `/`.

use leptos::{ev, prelude::*};
use model::{
    Topic,
    inbox::{DraftKind, ListSavedReplies, SavedReply, fill, first_placeholder, suggest, typed_shortcut},
    one_line,
};
use web_sys::HtmlTextAreaElement;

use super::send::Sender;
use crate::{
    bridge::{live_when, set_if_changed},
    inbox::state::{Asking, Inbox},
    parts::{Key, after_start},
};

const MOST_SHOWN: usize = 6;

#[derive(Clone, Copy)]
pub struct Suggestions {
    inbox: Inbox,
    sender: Sender,
    /// What follows the `/` before the caret.
    typed: RwSignal<Option<String>>,
    found: Memo<Vec<SavedReply>>,
    active: RwSignal<usize>,
}

/// The field's text on either side of the caret, which the browser counts in UTF-16 units.
fn around_caret(field: &HtmlTextAreaElement) -> (String, String) {
    let units: Vec<u16> = field.value().encode_utf16().collect();
    let caret = field.selection_end().ok().flatten().map_or(units.len(), |caret| units.len().min(caret as usize));
    (String::from_utf16_lossy(&units[..caret]), String::from_utf16_lossy(&units[caret..]))
}

impl Suggestions {
    pub fn new(inbox: Inbox, sender: Sender) -> Self {
        let (typed, started) = (RwSignal::new(None::<String>), after_start());
        let replies = live_when(
            |changed| changed.touches(Topic::SavedReplies),
            move || (started.get() || typed.read().is_some()).then_some(ListSavedReplies),
        );
        let found = Memo::new(move |_| match (&*typed.read(), &*replies.value.read()) {
            (Some(typed), Some(replies)) if sender.is_replying() => {
                suggest(replies, typed).into_iter().cloned().collect()
            }
            _ => Vec::new(),
        });
        Self { inbox, sender, typed, found, active: RwSignal::new(0) }
    }

    fn field(self) -> Option<HtmlTextAreaElement> {
        self.inbox.writer.field.get_untracked()
    }

    pub fn follow_caret(self) {
        let before = self.field().map(|field| around_caret(&field).0).unwrap_or_default();
        set_if_changed(self.typed, typed_shortcut(&before).map(String::from));
        set_if_changed(self.active, 0);
    }

    pub fn close(self) {
        set_if_changed(self.typed, None);
    }

    /// Types the `/`, for the mouse and the palette.
    pub fn open(self) {
        self.inbox.writer.focus(DraftKind::Reply);
        // By then the field holds the reply, if it held a note.
        request_animation_frame(move || {
            let Some(Some(field)) = self.inbox.writer.field.try_get_untracked() else { return };
            let (before, after) = around_caret(&field);
            let slash = match before.chars().next_back() {
                _ if typed_shortcut(&before).is_some() => "",
                Some(last) if !last.is_whitespace() => " /",
                _ => "/",
            };
            self.put(&field, &before, slash, &after);
            _ = field.focus();
            self.follow_caret();
        });
    }

    /// Writes `middle` into the field, and selects its first placeholder or else puts the caret after it.
    fn put(self, field: &HtmlTextAreaElement, before: &str, middle: &str, after: &str) {
        let text = [before, middle, after].concat();
        let selected = first_placeholder(middle).unwrap_or(middle.len()..middle.len());
        let offset = |at: usize| text[..before.len() + at].encode_utf16().count() as u32;
        field.set_value(&text);
        _ = field.set_selection_range(offset(selected.start), offset(selected.end));
        self.sender.set_text(text);
    }

    fn insert(self, index: usize) -> Option<()> {
        let (field, thread) = (self.field()?, self.inbox.current.get_untracked()?);
        let text = fill(&self.found.read_untracked().get(index)?.text, &thread.conversation);
        let (before, after) = around_caret(&field);
        self.close();
        let kept = before.len() - typed_shortcut(&before)?.len() - "/".len();
        self.put(&field, &before[..kept], &text, &after);
        Some(())
    }

    /// Tells whether the key was the list's, or led to a blank.
    pub fn take_key(self, keys: &str) -> bool {
        let count = self.found.read().len();
        match keys {
            "Escape" if self.typed.read().is_some() => self.close(),
            "Tab" if count == 0 => {
                return self.field().is_some_and(|field| self.inbox.select_blank(around_caret(&field).0.len()));
            }
            _ if count == 0 => return false,
            "ArrowDown" => self.active.update(|active| *active = (*active + 1) % count),
            "ArrowUp" => self.active.update(|active| *active = (*active + count - 1) % count),
            // A shortcut that is sent by a slip of the finger would reach the visitor as it was typed.
            "Tab" | "Enter" | "Mod+Enter" | "Mod+Shift+Enter" => return self.insert(self.active.get()).is_some(),
            _ => return false,
        }
        true
    }

    pub fn active_id(self) -> Option<String> {
        (!self.found.read().is_empty()).then(|| format!("saved-reply-{}", self.active.get()))
    }

    pub fn view(self) -> impl IntoView {
        // The field keeps its focus and caret through a click.
        let keep_focus = |event: ev::MouseEvent| event.prevent_default();
        let new_reply = move |_| self.inbox.asking.set(Some(Asking::NewReply(SavedReply::default())));
        move || {
            let (found, active) = (self.found.read(), self.active.get());
            if found.is_empty() {
                let none_saved = self.typed.read().as_deref() == Some("") && self.sender.is_replying();
                let offer = view! {
                    <div class="suggest row sm dim" on:mousedown=keep_focus>
                        "No saved replies yet."<button class="link" on:click=new_reply>"Write one"</button>
                    </div>
                };
                return none_saved.then(|| offer.into_any());
            }
            let shown = found.iter().enumerate().skip((active + 1).saturating_sub(MOST_SHOWN)).take(MOST_SHOWN);
            let options = shown.map(|(index, reply)| self.option(index, reply.clone(), index == active)).collect_view();
            let list = view! { <div id="saved-replies" class="suggest" role="listbox" aria-label="Saved replies" on:mousedown=keep_focus>{options}</div> };
            Some(list.into_any())
        }
    }

    fn option(self, index: usize, SavedReply { shortcut, text }: SavedReply, on: bool) -> AnyView {
        let typed = self.typed.get().unwrap_or_default().to_lowercase();
        let (matched, rest) = shortcut.split_at(if shortcut.starts_with(&typed) { typed.len() } else { 0 });
        let thread = self.inbox.current.read_untracked();
        let text = one_line(&thread.as_ref().map(|thread| fill(&text, &thread.conversation)).unwrap_or(text), 160);
        view! {
            <div id=format!("saved-reply-{index}") class="row" class:on=on role="option" aria-selected=on.to_string() on:click=move |_| _ = self.insert(index)>
                <span class="cut">"/"<b class="link">{matched.to_owned()}</b>{rest.to_owned()}</span>
                <span class="cut grow soft" dir="auto">{text}</span>
                {on.then(|| view! { <Key keys="Tab" /> })}
            </div>
        }
        .into_any()
    }
}
