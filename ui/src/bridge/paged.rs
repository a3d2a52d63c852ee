//! A list that comes in keyset pages, fetched as a person scrolls and kept current.
//!
//! Invariant: a change costs a read of the pages in view, however far the list was scrolled.
//! The other pages are read again when they next come into view.

use std::{collections::HashSet, hash::Hash, ops::Range};

use leptos::prelude::*;
use model::{Changed, Error, Operation, Topic};

use super::{
    ipc::{call, encode, listen},
    reloader::Reloader,
    set_if_changed,
};

/// The next page is fetched this many rows before it is needed.
const ROWS_AHEAD: usize = 20;

pub struct Paged<T: Send + Sync + 'static> {
    pub rows: Signal<Vec<T>>,
    pub error: Signal<Option<Error>>,
    /// The request is new, and `rows` still answers the one before, if any.
    pub loading: Signal<bool>,
    /// For `VirtualList`, which says which rows are drawn.
    pub on_range: Callback<Range<usize>>,
}

impl<T: Send + Sync> Clone for Paged<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Paged<T> {}

struct Page<T, C> {
    rows: Vec<T>,
    next: Option<C>,
    stale: bool,
}

struct Pages<T, C> {
    pages: Vec<Page<T, C>>,
    in_view: Range<usize>,
    changed: bool,
}

impl<T: Clone, C: Clone + PartialEq> Pages<T, C> {
    fn begin_round(&mut self) {
        if std::mem::take(&mut self.changed) {
            self.pages.iter_mut().for_each(|page| page.stale = true);
        }
    }

    /// The page to fetch next, and the cursor that leads to it.
    fn wanted(&self) -> Option<(usize, Option<C>)> {
        let (mut start, mut after) = (0, None);
        for (index, page) in self.pages.iter().enumerate() {
            let end = start + page.rows.len();
            if page.stale && (end >= self.in_view.start || page.next.is_none()) {
                return Some((index, after));
            }
            if end >= self.in_view.end + ROWS_AHEAD {
                return None;
            }
            (start, after) = (end, Some(page.next.clone()?));
        }
        Some((self.pages.len(), after))
    }

    fn put(&mut self, index: usize, rows: Vec<T>, next: Option<C>) {
        let joins_on = self.pages.get(index).is_some_and(|old| old.next == next);
        match self.pages.get_mut(index + 1) {
            Some(_) if next.is_none() => self.pages.truncate(index + 1),
            Some(following) => following.stale |= !joins_on,
            None => {}
        }
        let replaced = index..self.pages.len().min(index + 1);
        self.pages.splice(replaced, [Page { rows, next, stale: false }]);
    }

    /// A row that has moved may be in a stale page too; the fresh page is right.
    fn rows<K: Eq + Hash>(&self, key: fn(&T) -> K) -> Vec<T> {
        let fresh: HashSet<K> =
            self.pages.iter().filter(|page| !page.stale).flat_map(|page| &page.rows).map(key).collect();
        let mut seen = HashSet::new();
        let rows = self.pages.iter().flat_map(|page| page.rows.iter().map(|row| (page.stale, row)));
        rows.filter(|(stale, row)| !(*stale && fresh.contains(&key(row))) && seen.insert(key(row)))
            .map(|(_, row)| row.clone())
            .collect()
    }
}

/// `request` makes the operation for the page after a cursor, and `split` parts its answer into rows and the next
/// cursor. The list starts again when a signal that `request` read changes.
pub fn paged<O, T, C, K>(
    topics: &'static [Topic],
    request: impl Fn(Option<C>) -> O + Copy + Send + Sync + 'static,
    split: impl Fn(O::Output) -> (Vec<T>, Option<C>) + Copy + 'static,
    key: fn(&T) -> K,
) -> Paged<T>
where
    O: Operation,
    T: Clone + PartialEq + Send + Sync + 'static,
    C: Clone + PartialEq + Send + Sync + 'static,
    K: Eq + Hash + 'static,
{
    let state = StoredValue::new(Pages { pages: Vec::new(), in_view: 0..0, changed: false });
    let (rows, error) = (RwSignal::new(Vec::new()), RwSignal::new(None));
    let loading = RwSignal::new(true);
    let reloader = Reloader::new(move |turn| async move {
        if !turn.is_current() {
            return;
        }
        state.update_value(Pages::begin_round);
        let mut failure = None;
        while let Some((index, after)) = state.with_value(Pages::wanted).filter(|_| failure.is_none()) {
            let answer = call(untrack(|| request(after))).await;
            if !turn.is_current() {
                return;
            }
            match answer.map(split) {
                Ok((rows, next)) => state.update_value(|state| state.put(index, rows, next)),
                Err(error) => failure = Some(error),
            }
        }
        set_if_changed(rows, state.with_value(|state| state.rows(key)));
        set_if_changed(error, failure);
        set_if_changed(loading, false);
    });

    let first_page = Memo::new(move |_| encode(&request(None)));
    Effect::new(move || {
        first_page.with(|_| ());
        state.update_value(|state| state.pages.clear());
        set_if_changed(loading, true);
        reloader.restart();
    });
    listen(move |changed: Changed| {
        if topics.iter().any(|&topic| changed.touches(topic)) {
            state.update_value(|state| state.changed = true);
            reloader.nudge();
        }
    });
    let on_range = Callback::new(move |range| {
        state.update_value(|state| state.in_view = range);
        if state.with_value(Pages::wanted).is_some() {
            reloader.nudge();
        }
    });
    Paged { rows: rows.into(), error: error.into(), loading: loading.into(), on_range }
}
