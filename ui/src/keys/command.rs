//! The commands of whatever is mounted. Shortcuts, the `?` list and the palette all read this one registry.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
};

use leptos::prelude::*;

#[derive(Clone)]
pub struct Command {
    pub(super) label: String,
    pub(super) group: &'static str,
    pub(super) keys: Vec<&'static str>,
    pub(super) in_fields: bool,
    pub(super) repeats: bool,
    pub(super) in_palette: bool,
    pub(super) when: Rc<dyn Fn() -> bool>,
    pub(super) run: Rc<dyn Fn()>,
}

impl Command {
    pub fn new(label: impl Into<String>, run: impl Fn() + 'static) -> Self {
        Self {
            label: label.into(),
            group: "",
            keys: Vec::new(),
            in_fields: false,
            repeats: false,
            in_palette: true,
            when: Rc::new(|| true),
            run: Rc::new(run),
        }
    }

    /// Adds a shortcut: `e`, `?`, `Shift+E`, `Mod+Enter` (Ctrl, or Cmd on macOS), `ArrowDown`, or a sequence, `g i`.
    pub fn key(mut self, keys: &'static str) -> Self {
        self.keys.push(keys);
        self
    }

    /// Offers the command only while this holds.
    pub fn when(mut self, condition: impl Fn() -> bool + 'static) -> Self {
        self.when = Rc::new(condition);
        self
    }

    /// Lets its `Mod+` shortcuts fire inside a text field too.
    pub fn in_fields(mut self) -> Self {
        self.in_fields = true;
        self
    }

    /// For moving about: the key repeats while held, and the palette leaves the command out.
    pub fn movement(mut self) -> Self {
        self.repeats = true;
        self.in_palette = false;
        self
    }

    pub(super) fn is_available(&self) -> bool {
        untrack(|| (self.when)())
    }

    pub(super) fn run(&self) {
        untrack(|| (self.run)());
    }
}

type Source = Rc<dyn Fn() -> Vec<Command>>;

thread_local! {
    static SOURCES: RefCell<BTreeMap<u64, (&'static str, Source)>> = RefCell::default();
    static NEXT_ID: Cell<u64> = const { Cell::new(0) };
}

/// Offers commands, under the heading `group`, until the calling component is unmounted.
pub fn commands(group: &'static str, list: impl IntoIterator<Item = Command>) {
    let list: Vec<_> = list.into_iter().collect();
    commands_with(group, move || list.clone());
}

/// Like [`commands`], for a list that changes: `source` is asked each time the list is needed.
pub fn commands_with(group: &'static str, source: impl Fn() -> Vec<Command> + 'static) {
    let id = NEXT_ID.replace(NEXT_ID.get() + 1);
    SOURCES.with_borrow_mut(|sources| sources.insert(id, (group, Rc::new(source))));
    on_cleanup(move || drop(SOURCES.with_borrow_mut(|sources| sources.remove(&id))));
}

/// Every command, the latest mounted first: where two share a key, the more particular one wins.
pub(super) fn registered() -> Vec<Command> {
    let sources: Vec<_> = SOURCES.with_borrow(|sources| sources.values().rev().cloned().collect());
    sources
        .into_iter()
        .flat_map(|(group, source)| untrack(|| source()).into_iter().map(move |command| Command { group, ..command }))
        .collect()
}
