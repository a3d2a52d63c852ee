//! From the draft to the outbox.
//!
//! Invariant: the composer empties on the first press, and gets its text back if it could not be queued.

use leptos::prelude::*;
use model::{
    Error, Message, QueueReply, Role, ThreadSummary, WriteKind,
    inbox::{ComposerSettings, Draft, DraftKind, FindOtherAnswer, SendDraft, SetComposerSettings},
    one_line,
    review::AddNote,
};

use super::drafts::DraftKey;
use crate::{
    bridge::{Live, call, live_when, set_if_changed},
    inbox::{
        settings::composer_settings,
        state::{Inbox, seen},
    },
    parts::confirm,
};

#[derive(Clone, Copy)]
pub struct Sender {
    inbox: Inbox,
    key: Memo<Option<DraftKey>>,
    pub text: Memo<String>,
    pub settings: Memo<Option<ComposerSettings>>,
    other: Live<Option<Message>>,
    pub error: RwSignal<Option<Error>>,
    /// The signature's dialog is open.
    pub signing: RwSignal<bool>,
}

impl Sender {
    pub fn new(inbox: Inbox) -> Self {
        let (drafts, error) = (inbox.writer.drafts, RwSignal::new(None));
        let key = Memo::new(move |_| Some((inbox.selected.get()?, inbox.writer.kind.get())));
        let text =
            Memo::new(move |_| key.get().and_then(|key| drafts.get(key)).map(|draft| draft.text).unwrap_or_default());
        let other = live_when(
            move |changed| inbox.selected.get().is_some_and(|id| changed.touches_thread(id)),
            move || {
                let Draft { id, seen, .. } = drafts.get(key.get().filter(|(_, kind)| *kind == DraftKind::Reply)?)?;
                (inbox.current.read().as_ref()?.message_count > seen).then_some(FindOtherAnswer { id, seen })
            },
        );
        Effect::watch(move || key.get(), move |_, _, _| set_if_changed(error, None), false);
        Self { inbox, key, text, settings: composer_settings(), other, error, signing: RwSignal::new(false) }
    }

    pub fn set_text(self, text: String) {
        let Some(key) = self.key.get_untracked() else { return };
        let count = self.inbox.current.read_untracked().as_ref().map_or(u32::MAX, |thread| thread.message_count);
        self.inbox.writer.drafts.write(key, text, count);
        set_if_changed(self.error, None);
    }

    pub fn is_replying(self) -> bool {
        self.inbox.writer.kind.get() == DraftKind::Reply && !self.text.read().is_empty()
    }

    /// The reply's length as the server will count it, signature included.
    pub fn length(self) -> usize {
        let (settings, thread) = (self.settings.get().unwrap_or_default(), self.inbox.current.read());
        thread.as_ref().map_or(0, |thread| settings.finished(&self.text.read(), &thread.conversation).chars().count())
    }

    /// Who has answered since the draft was begun, and their words.
    pub fn other_answer(self) -> Option<(&'static str, String)> {
        let message = self.other.value.get().flatten().filter(|_| !self.other.loading.get())?;
        let who = match message.role {
            Role::Human => "A colleague answered while you were typing",
            _ => "The AI answered while you were typing",
        };
        Some((who, one_line(message.text(), 300)))
    }

    pub fn send(self, close: bool) {
        untrack(|| {
            let (Some(key), Some(thread)) = (self.key.get(), self.inbox.current.get()) else { return };
            let Some(draft) = self.inbox.writer.drafts.get(key).filter(|draft| !draft.text.trim().is_empty()) else {
                return;
            };
            match draft.kind {
                DraftKind::Note => self.hand_over(&draft, call(AddNote::plain(draft.id, draft.text.clone())), drop),
                DraftKind::Reply if self.inbox.blocked().is_some() => {}
                DraftKind::Reply => self.reply(draft, thread, close),
            }
        });
    }

    fn reply(self, draft: Draft, thread: ThreadSummary, close: bool) {
        let inbox = self.inbox;
        let settings = self.settings.get().unwrap_or_default();
        let content = match settings.outgoing(&draft.text, &thread.conversation) {
            Ok(content) => content,
            Err(error) => {
                inbox.select_blank(0);
                return self.error.set(Some(error));
            }
        };
        if !settings.told_of_owner && self.settings.read().is_some() {
            drop(call(SetComposerSettings(ComposerSettings { told_of_owner: true, ..settings })));
        }
        // What has not been checked for answers yet has not been seen, and the outbox holds the reply for those.
        let seen = seen(&thread).map(|count| if self.other.loading.get() { count.min(draft.seen) } else { count });
        let reopen = inbox.expected.get().is_some_and(|thread| !thread.open);
        let queue = move || {
            let queueing =
                call(SendDraft(QueueReply { id: draft.id, content: content.clone(), seen, reopen, close: false }));
            let thread = thread.clone();
            // The close is a write of its own, so that it can be undone.
            self.hand_over(&draft, queueing, move |_| {
                _ = close.then(|| inbox.write_to(&thread, WriteKind::Close, seen))
            });
            if close {
                inbox.writer.field.get_untracked().map(|field| field.blur());
                untrack(|| inbox.advance());
            }
        };
        match self.other_answer() {
            Some((who, said)) => confirm(who, format!("“{said}” Your reply has not been sent."), "Send anyway", queue),
            None => queue(),
        }
    }

    fn hand_over<T: 'static>(
        self,
        draft: &Draft,
        saving: impl Future<Output = model::Result<T>> + 'static,
        then: impl FnOnce(T) + 'static,
    ) {
        let (writer, key, text) = (self.inbox.writer, (draft.id, draft.kind), draft.text.clone());
        writer.drafts.take(key);
        writer.wrote.notify();
        self.inbox.task.spawn(async { Ok(saving.await) }, move |outcome| match outcome {
            Ok(output) => {
                writer.drafts.save(key);
                then(output);
            }
            Err(error) => {
                writer.drafts.restore(key, &text);
                self.inbox.task.error.set(Some(error));
            }
        });
    }
}
