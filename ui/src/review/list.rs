//! What the Review screen lists: a query's results or its sample, and which of them is open.

use leptos::prelude::*;
use model::{
    ConversationId, Topic,
    query::{Highlighter, Query},
    review::{GetSample, Sample},
    search::{Hit, ListThreads, ThreadPage},
};

use crate::{
    app::{app, kept},
    bridge::{Live, Paged, live, paged, set_if_changed},
};

#[derive(Default)]
struct Place {
    text: String,
    in_sample: bool,
    selected: Option<ConversationId>,
}

#[derive(Clone, Copy)]
pub struct List {
    place: RwSignal<Place>,
    pub text: Memo<String>,
    pub in_sample: Memo<bool>,
    pub selected: Memo<Option<ConversationId>>,
    pub highlighter: Memo<Highlighter>,
    pub found: Paged<Hit>,
    pub sample: Live<Option<Sample>>,
    pub rows: Memo<Vec<Hit>>,
    /// Of the selected row.
    pub index: Memo<Option<usize>>,
    /// Why the results may not be what was meant, or not all of it.
    pub remarks: Memo<Vec<String>>,
    /// In a narrow window the results lie over the thread, while this is set.
    pub unfolded: RwSignal<bool>,
}

fn id_of(hit: &Hit) -> ConversationId {
    hit.thread.conversation.id
}

impl List {
    pub fn new() -> Self {
        let place = kept::<Place>();
        let text = Memo::new(move |_| place.read().text.clone());
        let in_sample = Memo::new(move |_| place.read().in_sample);
        let selected = Memo::new(move |_| place.read().selected);
        let about = RwSignal::new(ThreadPage::default());
        let split = move |mut page: ThreadPage| {
            let rows = (std::mem::take(&mut page.hits), page.next.take());
            set_if_changed(about, page);
            rows
        };
        let remarks = Memo::new(move |_| {
            let page = ThreadPage { loading: app().status.read().sync.loading, ..about.get() };
            page.hints.iter().cloned().chain(page.caveat()).collect()
        });
        let request = move |after| ListThreads { query: text.get(), after, ..ListThreads::default() };
        let found = paged(&[Topic::Threads], request, split, id_of);
        let sample = live(&[Topic::Reviews, Topic::Threads], move || GetSample { query: text.get() });
        let rows = Memo::new(move |_| match in_sample.get() {
            true => sample.value.read().iter().flatten().flat_map(|sample| sample.hits.clone()).collect(),
            false => found.rows.get(),
        });
        let list = Self {
            place,
            text,
            in_sample,
            selected,
            highlighter: Memo::new(move |_| Highlighter::new(&Query::parse(&text.read()).unwrap_or_default())),
            found,
            sample,
            rows,
            index: Memo::new(move |_| rows.read().iter().position(|hit| Some(id_of(hit)) == selected.get())),
            remarks,
            unfolded: RwSignal::new(false),
        };
        Effect::new(move || {
            if list.index.get().is_none() && !list.is_loading() {
                let first = list.unscored_after(None).or_else(|| rows.read().first().map(id_of));
                if first != selected.get_untracked() {
                    list.select(first);
                }
            }
        });
        list
    }

    pub fn is_loading(self) -> bool {
        if self.in_sample.get() { self.sample.loading.get() } else { self.found.loading.get() }
    }

    pub fn search(self, text: String) {
        self.place.update(|place| (place.text, place.in_sample) = (text, false));
        set_if_changed(self.unfolded, true);
    }

    pub fn show_sample(self, in_sample: bool) {
        self.place
            .update(|place| (place.in_sample, place.selected) = (in_sample, place.selected.filter(|_| !in_sample)));
    }

    pub fn open_sample(self, query: String) {
        self.search(query);
        self.show_sample(true);
        self.unfolded.set(false);
    }

    pub fn select(self, id: Option<ConversationId>) {
        self.place.update(|place| place.selected = id);
    }

    pub fn with_selected<T>(self, read: impl FnOnce(&Hit) -> T) -> Option<T> {
        self.rows.read().get(self.index.get()?).map(read)
    }

    pub fn with_sample<T>(self, read: impl FnOnce(&Sample) -> T) -> Option<T> {
        self.sample.value.read().as_ref()?.as_ref().map(read)
    }

    pub fn step(self, by: isize) {
        let next = self.index.get().and_then(|index| self.rows.read().get(index.checked_add_signed(by)?).map(id_of));
        if next.is_some() {
            set_if_changed(self.unfolded, false);
            self.select(next);
        }
    }

    /// Moves on: in a sample to the next thread still to score, going round; otherwise to the next result.
    pub fn advance(self) {
        match self.unscored_after(self.index.get()) {
            Some(next) => self.select(Some(next)),
            None if self.in_sample.get() => {}
            None => self.step(1),
        }
    }

    fn unscored_after(self, index: Option<usize>) -> Option<ConversationId> {
        let unscored = |sample: &Sample| {
            let (start, others) =
                index.map_or((0, sample.hits.len()), |index| (index + 1, sample.hits.len().saturating_sub(1)));
            sample.hits.iter().cycle().skip(start).take(others).map(id_of).find(|id| !sample.scored.contains(id))
        };
        self.with_sample(unscored).flatten().filter(|_| self.in_sample.get())
    }
}
