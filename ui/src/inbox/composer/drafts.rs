//! Every draft of the workspace, in memory so that changing threads waits for nothing, and on disk after each key.
//!
//! Invariant: saves leave one at a time, in order, and outlive the screen, so the disk ends with the last text typed.

use std::{
    cell::RefCell,
    collections::{HashMap, VecDeque},
    time::Duration,
};

use leptos::{prelude::*, task::spawn_local};
use model::{
    ConversationId, Error, ErrorKind, WorkspaceName,
    inbox::{Draft, DraftKind, ListDrafts, SaveDraft},
};

use crate::{
    app::app,
    bridge::{Task, call_in, set_if_changed},
};

const REST_AFTER_FAILURE: Duration = Duration::from_secs(2);

pub type DraftKey = (ConversationId, DraftKind);

#[derive(Clone)]
struct Unsaved {
    workspace: Option<WorkspaceName>,
    draft: Draft,
    /// Where to report a failure.
    error: RwSignal<Option<Error>>,
}

impl Unsaved {
    fn is_of(&self, workspace: &Option<WorkspaceName>, key: DraftKey) -> bool {
        self.workspace == *workspace && (self.draft.id, self.draft.kind) == key
    }
}

thread_local! {
    static SAVING: RefCell<Option<Unsaved>> = RefCell::default();
    /// The latest text of each draft that has changed since its last save left.
    static WAITING: RefCell<VecDeque<Unsaved>> = RefCell::default();
}

#[derive(Clone, Copy)]
pub struct Drafts {
    all: RwSignal<HashMap<DraftKey, Draft>>,
    workspace: StoredValue<Option<WorkspaceName>>,
    pub error: RwSignal<Option<Error>>,
}

impl Drafts {
    pub fn new() -> Self {
        let workspace = app().workspace.get_untracked().map(|workspace| workspace.name);
        let keyed = |draft: Draft| ((draft.id, draft.kind), draft);
        let unsaved = SAVING.with_borrow(Clone::clone).into_iter().chain(WAITING.with_borrow(Clone::clone));
        let unsaved: HashMap<_, _> = unsaved.filter(|it| it.workspace == workspace).map(|it| keyed(it.draft)).collect();
        let (all, task) = (RwSignal::new(unsaved), Task::new());
        task.run(ListDrafts, move |stored| {
            all.update(|all| *all = stored.into_iter().map(keyed).chain(all.drain()).collect())
        });
        Self { all, workspace: StoredValue::new(workspace), error: task.error }
    }

    pub fn get(self, key: DraftKey) -> Option<Draft> {
        self.all.read().get(&key).filter(|draft| !draft.text.is_empty()).cloned()
    }

    pub fn has(self, key: DraftKey) -> bool {
        self.all.read().get(&key).is_some_and(|draft| !draft.text.trim().is_empty())
    }

    /// `seen` counts only for the first letter of a draft.
    pub fn write(self, key: DraftKey, text: String, seen: u32) {
        let seen = untrack(|| self.get(key)).map_or(seen, |draft| draft.seen);
        self.all.write().insert(key, Draft { id: key.0, kind: key.1, text, seen });
        self.save(key);
    }

    /// Empties the composer, but leaves the draft on disk until [`Drafts::save`] says that its text is safe elsewhere.
    pub fn take(self, key: DraftKey) {
        self.all.write().entry(key).and_modify(|draft| draft.text.clear());
        // A save that left after the reply would bring its text back as a draft.
        self.call_off(key);
    }

    /// Puts a text that was not sent ahead of whatever has been typed since.
    pub fn restore(self, key: DraftKey, text: &str) {
        let (since, seen) =
            self.all.read_untracked().get(&key).map_or((String::new(), u32::MAX), |it| (it.text.clone(), it.seen));
        self.write(key, if since.is_empty() { text.into() } else { format!("{text}\n\n{since}") }, seen);
    }

    pub fn save(self, key: DraftKey) {
        let Some(draft) = self.all.read_untracked().get(&key).cloned() else { return };
        self.call_off(key);
        let unsaved = Unsaved { workspace: self.workspace.get_value(), draft, error: self.error };
        WAITING.with_borrow_mut(|waiting| waiting.push_back(unsaved));
        if SAVING.with_borrow(Option::is_none) {
            save_next();
        }
    }

    fn call_off(self, key: DraftKey) {
        WAITING.with_borrow_mut(|waiting| waiting.retain(|it| !it.is_of(&self.workspace.read_value(), key)));
    }
}

fn save_next() {
    let next = WAITING.with_borrow_mut(VecDeque::pop_front);
    SAVING.set(next.clone());
    let Some(saving) = next else { return };
    let saved = call_in(saving.workspace.clone(), SaveDraft(saving.draft.clone()));
    spawn_local(async move {
        let failure = saved.await.err();
        let again = failure.as_ref().is_some_and(|error| error.kind == ErrorKind::Storage);
        set_if_changed(saving.error, failure);
        if !again {
            return save_next();
        }
        WAITING.with_borrow_mut(|waiting| {
            let key = (saving.draft.id, saving.draft.kind);
            if !waiting.iter().any(|newer| newer.is_of(&saving.workspace, key)) {
                waiting.push_back(saving);
            }
        });
        set_timeout(save_next, REST_AFTER_FAILURE);
    });
}
