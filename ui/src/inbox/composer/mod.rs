//! The composer: a reply or a private note for the selected thread.
//!
//! Invariant: its field is never rebuilt while a thread is open, so text, caret and focus outlast every poll.

mod drafts;
mod notices;
mod send;
mod suggest;

use icondata_lu::{LuBookmark, LuChevronDown, LuCircleCheck, LuPencil};
use leptos::{ev, html, prelude::*};
use model::{
    MAX_CONTENT_CHARS,
    inbox::{DraftKind, SavedReply, blanks},
};

pub use self::drafts::Drafts;
use self::{send::Sender, suggest::Suggestions};
use super::state::{Asking, Inbox};
use crate::{
    bridge::set_if_changed,
    format,
    keys::{Command, commands, stroke},
    parts::{Icon, Key, Menu, MenuItem, Problem},
};

/// The part of the composer that the rest of the inbox uses.
#[derive(Clone, Copy)]
pub struct Writer {
    pub drafts: Drafts,
    /// Notified when a reply or a note has been added.
    pub wrote: Trigger,
    kind: RwSignal<DraftKind>,
    field: NodeRef<html::Textarea>,
}

impl Writer {
    pub fn new() -> Self {
        Self { drafts: Drafts::new(), wrote: Trigger::new(), kind: RwSignal::default(), field: NodeRef::new() }
    }

    pub fn begin_thread(self) {
        set_if_changed(self.kind, DraftKind::Reply);
    }

    pub fn focus(self, kind: DraftKind) {
        set_if_changed(self.kind, kind);
        self.field.get_untracked().map(|field| field.focus());
    }
}

impl Inbox {
    /// Selects the first blank of the reply that begins at or after the byte `from`. Tells whether there was one.
    fn select_blank(self, from: usize) -> bool {
        let (Some(field), Some(thread)) = (self.writer.field.get_untracked(), self.current.get_untracked()) else {
            return false;
        };
        let (text, is_reply) = (field.value(), self.writer.kind.get_untracked() == DraftKind::Reply);
        let blank = blanks(&text, &thread.conversation).find(|blank| is_reply && blank.start >= from);
        let units = |at: usize| text[..at].encode_utf16().count() as u32;
        blank.map(|blank| (field.focus(), field.set_selection_range(units(blank.start), units(blank.end)))).is_some()
    }

    /// Puts a text at the end of the open thread's reply, and the caret after it.
    pub fn add_to_reply(self, text: &str) {
        let Some(thread) = self.current.get_untracked() else { return };
        let key = (thread.conversation.id, DraftKind::Reply);
        let typed = untrack(|| self.writer.drafts.get(key)).map(|draft| format!("{}\n\n", draft.text.trim_end()));
        self.writer.drafts.write(key, typed.unwrap_or_default() + text, thread.message_count);
        self.writer.focus(DraftKind::Reply);
    }
}

#[component]
pub fn Composer(inbox: Inbox) -> impl IntoView {
    let Writer { drafts, kind, field, .. } = inbox.writer;
    let sender = Sender::new(inbox);
    let suggestions = Suggestions::new(inbox, sender);
    let is_note = Memo::new(move |_| kind.get() == DraftKind::Note);
    let blocked = Memo::new(move |_| inbox.blocked());
    let has_reply = move || inbox.selected.get().is_some_and(|id| drafts.has((id, DraftKind::Reply)));
    Effect::new(move || {
        if blocked.get().is_some() && !is_note.get() && !has_reply() {
            kind.set(DraftKind::Note);
        }
    });
    Effect::new(move || {
        let text = sender.text.read();
        field.get().filter(|field| field.value() != *text).inspect(|field| field.set_value(&text));
    });
    let on_key = move |event: ev::KeyboardEvent| {
        let Some(keys) = stroke(&event) else { return };
        let enter_sends = keys == "Enter" && sender.settings.read_untracked().as_ref().is_some_and(|it| it.enter_sends);
        if untrack(|| suggestions.take_key(&keys)) {
            event.prevent_default();
        } else if enter_sends {
            event.prevent_default();
            sender.send(false);
        }
    };
    let on_input = move |event: ev::Event| {
        sender.set_text(event_target_value(&event));
        suggestions.follow_caret();
    };
    let tab = move |own: DraftKind, name: &'static str, keys| {
        let on = move || kind.get() == own;
        let off = move || own == DraftKind::Reply && blocked.get().is_some() && !has_reply();
        view! {
            <button class:on=on aria-pressed=move || on().to_string() disabled=off on:click=move |_| inbox.writer.focus(own)>{name}<Key keys /></button>
        }
    };
    let hint = move || match (blocked.get(), inbox.expected.get()) {
        (Some(why), _) => why,
        _ if is_note.get() => "Only on this computer; never sent",
        (_, Some(thread)) if !thread.open => "This conversation is closed",
        (_, Some(thread)) if !thread.with_human => "Replying takes over from the AI",
        _ => "The AI stays paused while you reply",
    };
    view! {
        <div class="composer" class:noting=is_note>
            <header>
                <div class="tabs">{tab(DraftKind::Reply, "Reply", "r")}{tab(DraftKind::Note, "Note", "n")}</div>
                <span class="end sm dim cut">{hint}</span>
            </header>
            <notices::Notices sender />
            <div class="draft" data-text=move || sender.text.get()>
                <textarea
                    node_ref=field
                    rows="1"
                    dir="auto"
                    spellcheck="true"
                    aria-label=move || if is_note.get() { "Note" } else { "Reply" }
                    placeholder=move || if is_note.get() { "Write a private note" } else { "Write a reply" }
                    aria-autocomplete="list"
                    aria-controls=move || suggestions.active_id().map(|_| "saved-replies")
                    aria-activedescendant=move || suggestions.active_id()
                    on:input=on_input
                    on:keydown=on_key
                    on:focus=move |_| inbox.dock.give_way()
                    on:blur=move |_| suggestions.close()
                ></textarea>
            </div>
            {suggestions.view()}
            <Problem error=Signal::derive(move || sender.error.get().or(drafts.error.get())) />
            <Footer inbox sender suggestions />
        </div>
    }
}

#[component]
fn Footer(inbox: Inbox, sender: Sender, suggestions: Suggestions) -> impl IntoView {
    let is_reply = Memo::new(move |_| inbox.writer.kind.get() == DraftKind::Reply);
    let is_open = move || inbox.expected.get().is_none_or(|thread| thread.open);
    let may_send = move || !is_reply.get() || inbox.blocked().is_none();
    let may_close = move || is_reply.get() && may_send() && is_open();
    let keep = move || {
        inbox
            .asking
            .set(Some(Asking::NewReply(SavedReply { shortcut: String::new(), text: sender.text.get_untracked() })))
    };
    let in_composer = || {
        document()
            .active_element()
            .is_some_and(|it| !it.matches(":is(input, textarea):not(.composer *)").unwrap_or(true))
    };
    commands(
        "Composer",
        [
            Command::new("Send", move || sender.send(false))
                .key("Mod+Enter")
                .in_fields()
                .when(move || may_send() && in_composer()),
            Command::new("Send and close", move || sender.send(true))
                .key("Mod+Shift+Enter")
                .in_fields()
                .when(move || may_close() && in_composer()),
            Command::new("Insert a saved reply", move || suggestions.open()).when(move || inbox.blocked().is_none()),
            Command::new("Save the draft as a saved reply", keep),
        ],
    );
    let length = Memo::new(move |_| sender.length());
    let label = move || match is_reply.get() {
        false => "Add note",
        true if is_open() => "Send",
        true => "Reopen and send",
    };
    let keys =
        Memo::new(
            move |_| {
                if sender.settings.read().as_ref().is_some_and(|it| it.enter_sends) { "Enter" } else { "Mod+Enter" }
            },
        );
    view! {
        <footer>
            <button class="row tight" hidden=move || !is_reply.get() on:click=move |_| suggestions.open()><Key keys="/" />"Saved replies"</button>
            <span class="end num composer-count" class:danger={move || length.get() > MAX_CONTENT_CHARS}>
                {move || is_reply.get().then(|| format!("{} / {}", format::number(length.get()), format::number(MAX_CONTENT_CHARS)))}
            </span>
            <button class="btn primary" disabled=move || !may_send() on:click=move |_| sender.send(false)>
                {label}{move || view! { <Key keys=keys.get() /> }}
            </button>
            <Show when=move || is_reply.get()>
                <Menu label="More ways to send" button=|| view! { <Icon icon=LuChevronDown /> } class="btn icon">
                    <MenuItem on_select=move || sender.send(true) icon=LuCircleCheck keys="Mod+Shift+Enter" disabled=!untrack(may_close)>"Send and close"</MenuItem>
                    <MenuItem on_select=keep icon=LuBookmark>"Save as a saved reply…"</MenuItem>
                    <MenuItem on_select=move || sender.signing.set(true) icon=LuPencil>"Signature…"</MenuItem>
                </Menu>
            </Show>
        </footer>
    }
}
