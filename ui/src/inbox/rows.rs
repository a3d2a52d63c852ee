//! The list's rows, held in their order while a pointer is among them.
//!
//! Invariant: while held, no row moves. One that has left the view stays, dimmed, and new ones join at the end.

use std::{collections::HashMap, ops::Deref, sync::Arc};

use leptos::prelude::*;
use model::{
    ConversationId,
    search::{Hit, ListThreads, Order, ThreadPage},
};

use super::views::TOPICS;
use crate::bridge::{Paged, paged, set_if_changed};

/// `Eq` lets `Arc` compare by address first, so that a long list is cheap to compare.
#[derive(PartialEq)]
struct Shared(Hit);

impl Eq for Shared {}

#[derive(Clone, PartialEq)]
pub struct Row {
    hit: Arc<Shared>,
    /// It no longer matches the view.
    pub gone: bool,
}

impl Deref for Row {
    type Target = Hit;

    fn deref(&self) -> &Hit {
        &self.hit.0
    }
}

impl Row {
    pub fn id(&self) -> ConversationId {
        self.thread.conversation.id
    }
}

#[derive(Clone, Copy)]
pub struct Rows {
    pub shown: Memo<Vec<Row>>,
    pub pages: Paged<Row>,
    /// They still answer another query. Unlike `pages.loading`, this is true from the instant that the query changes.
    pub loading: Memo<bool>,
    /// What the search has to say of itself: mistyped filters, and history not yet searched.
    pub remarks: RwSignal<Vec<String>>,
    held: RwSignal<bool>,
}

impl Rows {
    pub fn new(query: Memo<String>, order: Memo<Order>) -> Self {
        let (held, remarks) = (RwSignal::new(false), RwSignal::new(Vec::new()));
        let request = move |after| ListThreads { query: query.get(), order: order.get(), after, limit: None };
        let answered = RwSignal::new(None);
        let split = move |page: ThreadPage| {
            set_if_changed(answered, Some(untrack(|| request(None))));
            set_if_changed(remarks, page.hints.iter().cloned().chain(page.caveat()).collect());
            (page.hits.into_iter().map(|hit| Row { hit: Arc::new(Shared(hit)), gone: false }).collect(), page.next)
        };
        let pages = paged(TOPICS, request, split, Row::id);
        let shown = Memo::new(move |shown: Option<&Vec<Row>>| match (held.get(), shown) {
            (true, Some(shown)) => in_order_of(shown, &pages.rows.read()),
            _ => pages.rows.get(),
        });
        let loading = Memo::new(move |_| pages.loading.get() || *answered.read() != Some(request(None)));
        Self { shown, pages, loading, remarks, held }
    }

    pub fn hold(self) {
        set_if_changed(self.held, !self.loading.get_untracked());
    }

    pub fn release(self) {
        set_if_changed(self.held, false);
    }

    /// Whether releasing them would move any row.
    pub fn are_behind(self) -> bool {
        self.held.get() && *self.shown.read() != *self.pages.rows.read()
    }

    pub fn index_of(self, id: ConversationId) -> Option<usize> {
        self.shown.read().iter().position(|row| row.id() == id)
    }
}

fn in_order_of(shown: &[Row], fresh: &[Row]) -> Vec<Row> {
    let mut unplaced: HashMap<_, _> = fresh.iter().map(|row| (row.id(), row)).collect();
    let keep = |row: &Row| unplaced.remove(&row.id()).cloned().unwrap_or_else(|| Row { gone: true, ..row.clone() });
    let mut rows: Vec<_> = shown.iter().map(keep).collect();
    rows.extend(fresh.iter().filter(|row| unplaced.contains_key(&row.id())).cloned());
    rows
}
