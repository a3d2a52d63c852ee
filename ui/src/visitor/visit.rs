//! This desk's own chat with the agent. It outlives the screen, and is polled only while one shows it.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use model::{
    ConversationId, Error, ErrorKind, GetThread,
    qa::{Chat, ChatStart, IsOwnChat, PollChat, ResumeChat, SendVisitorMessage, StartChat, Visitor},
    trim_content,
};

use crate::{
    app::{app, kept},
    bridge::{Task, call, live_when, set_if_changed},
    parts::every,
};

const POLL_AFTER_FAILURE: Duration = Duration::from_secs(5);

#[derive(Default)]
struct Draft(String);

/// What the preview must ask before a chat can begin.
#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Who,
    IdentityRequired,
    SecretNeeded,
    Resume { conversation: ConversationId, started_here: bool, conflict: bool },
}

#[derive(Clone, Copy)]
pub struct Visit {
    pub chat: RwSignal<Option<Chat>>,
    pub id: Memo<Option<ConversationId>>,
    pub visitor: RwSignal<Visitor>,
    /// Fires after each request, whatever came of it.
    pub requested: Trigger,
    pub(super) question: RwSignal<Option<Question>>,
    pub(super) task: Task,
    pub(super) poll_error: RwSignal<Option<Error>>,
    draft: RwSignal<Draft>,
    /// The latest attempt to start a chat has not led to one.
    starting: RwSignal<bool>,
    /// A chat has begun, and its message box has not yet taken the focus.
    pub(super) just_begun: RwSignal<bool>,
    /// Counts changes of plan, so that an overtaken poll neither shows its answer nor polls again.
    round: StoredValue<u64>,
    /// A poll fell due while the window was hidden.
    put_off: StoredValue<bool>,
    on_begin: fn(ConversationId),
}

impl Visit {
    pub fn new(on_begin: fn(ConversationId)) -> Self {
        let chat = kept::<Option<Chat>>();
        let id = Memo::new(move |_| chat.read().as_ref().map(|chat| chat.conversation.id));
        let (question, poll_error, round, put_off, requested, starting, just_begun) = Default::default();
        let (visitor, draft, task) = (kept(), kept(), Task::new());
        let visit = Self {
            chat,
            id,
            visitor,
            requested,
            question,
            task,
            poll_error,
            draft,
            starting,
            just_begun,
            round,
            put_off,
            on_begin,
        };
        Effect::new(move || task.busy.with(|_| requested.notify()));
        visit.poll_when_the_inbox_knows_more();
        visit.poll_in(Duration::ZERO);
        every(1, move || {
            if put_off.try_update_value(std::mem::take) == Some(true) {
                visit.poll_in(Duration::ZERO);
            }
        });
        visit
    }

    pub fn cannot_start(self) -> bool {
        self.task.busy.get() || app().read_only.get()
    }

    /// Whose requests to show: the chat's or, with none, those of the attempt to start one.
    pub fn timeline(self) -> Option<ConversationId> {
        self.id.get().filter(|_| !self.starting.get())
    }

    pub fn choose_visitor(self) {
        self.question.set(Some(Question::Who));
    }

    pub fn start(self) {
        self.question.set(None);
        self.starting.set(true);
        self.task.run(StartChat { visitor: self.visitor.get_untracked() }, move |start| {
            let question = match start {
                ChatStart::Started { chat } => return self.begin(*chat),
                ChatStart::IdentityRequired => Question::IdentityRequired,
                ChatStart::SecretNeeded => Question::SecretNeeded,
                ChatStart::AlreadyOpen { conversation, started_here } => {
                    Question::Resume { conversation, started_here, conflict: true }
                }
            };
            self.question.set(Some(question));
        });
    }

    pub(super) fn offer_to_resume(self, conversation: ConversationId) {
        self.task.run(IsOwnChat { id: conversation }, move |own| match own {
            true => self.resume(conversation),
            false => self.question.set(Some(Question::Resume { conversation, started_here: false, conflict: false })),
        });
    }

    pub(super) fn resume(self, id: ConversationId) {
        self.question.set(None);
        self.task.run(ResumeChat { id, confirmed: true }, move |chat| self.begin(chat));
    }

    fn begin(self, chat: Chat) {
        let id = chat.conversation.id;
        self.chat.set(Some(chat.clone()));
        self.starting.set(false);
        self.just_begun.set(true);
        self.show(chat);
        (self.on_begin)(id);
    }

    pub(super) fn draft(self) -> String {
        self.draft.read().0.clone()
    }

    pub(super) fn set_draft(self, text: String) {
        self.draft.try_set(Draft(text));
    }

    /// The field empties at once, and gets its text back if the message is refused.
    pub(super) fn send(self) {
        let content = untrack(|| self.draft());
        let ready = !self.task.busy.get_untracked() && !trim_content(&content).is_empty();
        let Some(id) = self.id.get_untracked().filter(|_| ready) else { return };
        self.set_draft(String::new());
        self.starting.set(false);
        let (sending, draft) =
            (call(SendVisitorMessage { id, content: content.clone() }), ArcRwSignal::from(self.draft));
        let sent = async move {
            sending.await.inspect_err(|_| {
                draft.update(|draft| draft.0.insert_str(0, &content));
                self.poll_in(Duration::ZERO);
            })
        };
        self.task.spawn(sent, move |chat| self.show(chat));
    }

    /// Takes in an operation's answer, unless another chat has begun meanwhile.
    pub fn show(self, chat: Chat) {
        if self.id.get_untracked() == Some(chat.conversation.id) {
            self.poll_in(Duration::from_millis(chat.poll_in_ms.into()));
            set_if_changed(self.poll_error, None);
            set_if_changed(self.chat, Some(Chat { poll_in_ms: 0, ..chat }));
        }
    }

    fn poll_in(self, wait: Duration) {
        self.round.try_update_value(|round| *round += 1);
        let Some(round) = self.round.try_get_value() else { return };
        let is_current = move || self.round.try_get_value() == Some(round);
        let poll = async move {
            let Some(id) = is_current().then(|| self.id.get_untracked()).flatten() else { return };
            if document().hidden() {
                return self.put_off.set_value(true);
            }
            let polled = call(PollChat { id, wait_seconds: 0 }).await;
            if !is_current() {
                return;
            }
            self.requested.notify();
            match polled {
                Ok(chat) => self.show(chat),
                Err(error) if error.kind == ErrorKind::NotFound => {
                    self.chat.set(None);
                    self.task.error.set(Some(Error { message: "The conversation was deleted.".into(), ..error }));
                }
                Err(error) => {
                    self.poll_error.set(Some(error));
                    self.poll_in(POLL_AFTER_FAILURE);
                }
            }
        };
        set_timeout(move || spawn_local(poll), wait);
    }

    /// So an operator's reply shows at once, however quiet the chat had gone.
    fn poll_when_the_inbox_knows_more(self) {
        let cached = live_when(
            move |changed| self.id.get_untracked().is_some_and(|id| changed.touches_thread(id)),
            move || self.id.get().map(|id| GetThread { id, before: None, limit: Some(0) }),
        );
        let state = Memo::new(move |_| {
            let summary = cached.value.get()?.summary;
            Some((summary.message_count as usize, summary.conversation.status, summary.conversation.response_mode))
        });
        Effect::new(move || {
            let (Some((count, status, mode)), Some(chat)) = (state.get(), self.chat.get_untracked()) else { return };
            let shown = chat.conversation;
            if count > chat.messages.len() || status != shown.status || mode != shown.response_mode {
                self.poll_in(Duration::ZERO);
            }
        });
    }
}
