//! Every draft of the workspace, in memory so that changing threads waits for nothing, and on disk a moment later.
//!
//! Invariant: saves leave one at a time, in order, and outlive the screen, so the disk ends with the last text typed.

use std::{cell::RefCell, collections::HashMap, time::Duration};

use leptos::{prelude::*, task::spawn_local};
use model::{
    ConversationId, Error, WorkspaceName,
    inbox::{Draft, DraftKind, ListDrafts, SaveDraft},
};

use crate::{
    app::app,
    bridge::{Task, call_in, set_if_changed},
};

/// Between saves while typing goes on, and after one that failed.
const REST: Duration = Duration::from_millis(200);
const REST_AFTER_FAILURE: Duration = Duration::from_secs(2);

pub type DraftKey = (ConversationId, DraftKind);

#[derive(Clone, PartialEq)]
struct Unsaved {
    workspace: Option<WorkspaceName>,
    draft: Draft,
    /// Where to report a failure.
    error: RwSignal<Option<Error>>,
}

thread_local! {
    /// The first is being saved.
    static UNSAVED: RefCell<Vec<Unsaved>> = RefCell::default();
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
        let unsaved = UNSAVED.with_borrow(|all| {
            all.iter()
                .filter(|it| it.workspace == workspace)
                .map(|it| keyed(it.draft.clone()))
                .collect::<HashMap<_, _>>()
        });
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
    }

    /// Puts a text that was not sent ahead of whatever has been typed since.
    pub fn restore(self, key: DraftKey, text: &str) {
        let (since, seen) =
            self.all.read_untracked().get(&key).map_or((String::new(), u32::MAX), |it| (it.text.clone(), it.seen));
        self.write(key, if since.is_empty() { text.into() } else { format!("{text}\n\n{since}") }, seen);
    }

    pub fn save(self, key: DraftKey) {
        let Some(draft) = self.all.read_untracked().get(&key).cloned() else { return };
        let unsaved = Unsaved { workspace: self.workspace.get_value(), draft, error: self.error };
        let idle = UNSAVED.with_borrow_mut(|all| {
            let idle = all.is_empty();
            match all.iter_mut().find(|it| it.workspace == unsaved.workspace && (it.draft.id, it.draft.kind) == key) {
                Some(older) => *older = unsaved,
                None => all.push(unsaved),
            }
            idle
        });
        if idle {
            save_next();
        }
    }
}

fn save_next() {
    let Some(saving) = UNSAVED.with_borrow(|all| all.first().cloned()) else { return };
    spawn_local(async move {
        let failure = call_in(saving.workspace.clone(), SaveDraft(saving.draft.clone())).await.err();
        let again = failure.as_ref().is_some_and(|error| error.kind == model::ErrorKind::Storage);
        set_if_changed(saving.error, failure);
        let finish = move || {
            UNSAVED.with_borrow_mut(|all| {
                let first = all.remove(0);
                all.extend((again || first != saving).then_some(first));
            });
            save_next();
        };
        set_timeout(finish, if again { REST_AFTER_FAILURE } else { REST });
    });
}
