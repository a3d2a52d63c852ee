//! The inbox's views. Each is a query with a name.

use icondata_lu::{
    LuBookmark, LuBot, LuCircleCheck, LuHand, LuHeadphones, LuList, LuMoon, LuPencil, LuTrash2, LuUpload, LuUserCheck,
};
use leptos::prelude::*;
use model::{
    Changed, Topic,
    inbox::{ListSavedViews, SavedView},
    search::CountThreads,
};

use crate::bridge::{Live, live, live_when};

pub const WAITING: &str = "is:waiting -is:snoozed";
/// The queue in two parts: waits older than a week fold away, unless the visitor has written since.
pub const RECENT_WAITS: &str = "is:waiting -is:snoozed -idle:>7d";
pub const OLD_WAITS: &str = "is:waiting -is:snoozed idle:>7d";
pub const WITH_A_HUMAN: &str = "is:open is:human -is:waiting";
pub const ALL: &str = "";
pub const OUTBOX: &str = "has:unsent";
pub const DELETED: &str = "is:deleted";
/// What can change which threads a query finds.
pub const TOPICS: &[Topic] = &[Topic::Threads, Topic::Outbox, Topic::Drafts];

pub fn touches_lists(changed: &Changed) -> bool {
    TOPICS.iter().any(|&topic| changed.touches(topic))
}

pub struct BuiltIn {
    pub name: &'static str,
    pub query: &'static str,
    pub icon: icondata_core::Icon,
    pub when_empty: &'static str,
    pub key: &'static str,
}

const fn built_in(
    key: &'static str,
    name: &'static str,
    query: &'static str,
    icon: icondata_core::Icon,
    when_empty: &'static str,
) -> BuiltIn {
    BuiltIn { name, query, icon, when_empty, key }
}

/// The views after these many are listed only while they hold something.
const ALWAYS_LISTED: usize = 7;

pub static BUILT_IN: [BuiltIn; 10] = [
    built_in("1", "Needs a human", WAITING, LuHand, "No one is waiting"),
    built_in("2", "With a human", WITH_A_HUMAN, LuHeadphones, "No other conversation is with a human"),
    built_in("3", "AI handling", "is:open is:ai", LuBot, "The AI has no open conversation"),
    built_in("4", "Mine", "is:mine", LuUserCheck, "Conversations that you answer are kept here"),
    built_in("5", "Snoozed", "is:snoozed", LuMoon, "Nothing is snoozed"),
    built_in("6", "Closed", "is:closed", LuCircleCheck, "Nothing has been closed"),
    built_in("7", "All", ALL, LuList, "No conversations yet"),
    built_in("8", "Drafts", "has:draft", LuPencil, "No drafts"),
    built_in("9", "Outbox", OUTBOX, LuUpload, "Everything has been sent"),
    built_in("0", "Deleted", DELETED, LuTrash2, "Nothing has been deleted in the last 30 days"),
];

pub fn built_in_for(query: &str) -> Option<&'static BuiltIn> {
    BUILT_IN.iter().find(|view| view.query == query)
}

/// The view that another screen means by a query.
pub fn meant_by(query: &str) -> &str {
    if query == "is:waiting" { WAITING } else { query }
}

/// A view as the sidebar and the header's menu list it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Listed {
    pub view: SavedView,
    pub group: Group,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Group {
    Fixed,
    Saved,
    /// It comes and goes, so it stands last, where it moves no other.
    Passing,
}

impl Listed {
    pub fn icon(&self) -> icondata_core::Icon {
        built_in_for(&self.view.query).filter(|_| self.group != Group::Saved).map_or(LuBookmark, |view| view.icon)
    }
}

/// Some queries, and how many threads each finds.
#[derive(Clone, Copy)]
struct Counted {
    queries: Memo<Vec<String>>,
    counts: Live<Vec<u32>>,
}

impl Counted {
    fn new(queries: impl Fn() -> Vec<String> + Send + Sync + 'static) -> Self {
        let queries = Memo::new(move |_| queries());
        let request = move || Some(CountThreads { queries: queries.get() }).filter(|it| !it.queries.is_empty());
        Self { queries, counts: live_when(touches_lists, request) }
    }

    fn of(self, query: &str) -> Option<u32> {
        let index = self.queries.read().iter().position(|own| own == query)?;
        self.counts.value.read().as_ref()?.get(index).copied()
    }
}

#[derive(Clone, Copy)]
pub struct Views {
    pub saved: Memo<Vec<SavedView>>,
    /// The built-in views and the saved ones are counted apart, so that no slow search holds up the queue's count.
    counted: [Counted; 2],
}

impl Views {
    pub fn new() -> Self {
        let stored = live(&[Topic::SavedViews], || ListSavedViews);
        let saved = Memo::new(move |_| stored.value.get().unwrap_or_default());
        let built_in =
            Counted::new(|| BUILT_IN.iter().map(|view| view.query).chain([OLD_WAITS]).map(String::from).collect());
        let own = Counted::new(move || saved.get().into_iter().map(|view| view.query).collect());
        Self { saved, counted: [built_in, own] }
    }

    pub fn count(self, query: &str) -> Option<u32> {
        self.counted.iter().find_map(|counted| counted.of(query))
    }

    pub fn saved_for(self, query: &str) -> Option<SavedView> {
        self.saved.read().iter().find(|view| view.query == query).cloned()
    }

    pub fn name_of(self, query: &str) -> Option<String> {
        built_in_for(query).map(|view| view.name.to_owned()).or_else(|| Some(self.saved_for(query)?.name))
    }

    /// The views to offer while the one with the query `current` is showing.
    pub fn listed(self, current: &str) -> Vec<Listed> {
        let (fixed, passing) = BUILT_IN.split_at(ALWAYS_LISTED);
        let listed = |view: &BuiltIn, group| Listed {
            view: SavedView { name: view.name.into(), query: view.query.into() },
            group,
        };
        let wanted = |view: &&BuiltIn| view.query == current || self.count(view.query).is_some_and(|count| count > 0);
        let mut all: Vec<_> = fixed.iter().map(|view| listed(view, Group::Fixed)).collect();
        all.extend(self.saved.get().into_iter().map(|view| Listed { view, group: Group::Saved }));
        all.extend(passing.iter().filter(wanted).map(|view| listed(view, Group::Passing)));
        all
    }
}
