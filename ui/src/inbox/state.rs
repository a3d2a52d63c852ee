//! What the inbox is showing, and moving about in it.

use leptos::{html, prelude::*};
use model::{
    ConversationId, OutboxItem, Source, ThreadSummary, Topic,
    inbox::{Expected, ListMarkedWrites, SavedReply, SavedView},
    review::{GetLocalWork, LocalWork},
    search::{ListThreads, Order},
};

use super::{
    composer::Writer,
    dock::DockState,
    picks::{Picks, Targets},
    rows::{Row, Rows},
    views::{ALL, OLD_WAITS, RECENT_WAITS, Views, WAITING},
};
use crate::{
    app::{app, kept},
    bridge::{Task, live, live_when, set_if_changed},
    parts::toast,
    thread::ThreadFeed,
};

/// Where the user is. It is kept while they visit other screens.
#[derive(Clone, PartialEq)]
struct Place {
    query: String,
    /// The query is being typed, rather than chosen.
    searching: bool,
    /// The queue shows its old waits instead of the recent ones.
    unfolded: bool,
    order: Order,
    selected: Option<ConversationId>,
    /// Select the first row once the list is in.
    wants_first: bool,
}

impl Place {
    fn at(query: &str) -> Self {
        let order = if query == WAITING { Order::LongestWait } else { Order::Latest };
        Self { query: query.into(), searching: false, unfolded: false, order, selected: None, wants_first: true }
    }
}

impl Default for Place {
    fn default() -> Self {
        Self::at(if app().source() == Some(Source::Archive) { ALL } else { WAITING })
    }
}

/// The dialog that is open.
#[derive(Clone)]
pub enum Asking {
    Snooze(Targets),
    Tag(Targets),
    NewView(SavedView),
    EditView(SavedView),
    NewReply(SavedReply),
    EditWrite(OutboxItem),
}

#[derive(Clone, Copy)]
pub struct Inbox {
    place: RwSignal<Place>,
    /// The row that the selected thread last had. It stays open after it leaves the list, and moving goes on from there.
    last_index: StoredValue<Option<usize>>,
    pub views: Views,
    /// The view's query, and the one that the list answers, which for the queue is a part of it.
    pub query: Memo<String>,
    pub listed_query: Memo<String>,
    /// The view's name. A search has none.
    pub name: Memo<Option<String>>,
    pub order: Memo<Order>,
    pub rows: Rows,
    pub picks: Picks,
    pub selected: Memo<Option<ConversationId>>,
    pub feed: ThreadFeed,
    /// The selected thread, from its row until its messages are in.
    pub current: Memo<Option<ThreadSummary>>,
    pub expected: Memo<Option<Expected>>,
    pub work: Memo<LocalWork>,
    pub writes: Memo<Vec<OutboxItem>>,
    /// The thread that was marked unread while open, and so is not marked read again.
    pub left_unread: RwSignal<Option<ConversationId>>,
    pub writer: Writer,
    pub dock: DockState,
    pub search_field: NodeRef<html::Input>,
    pub asking: RwSignal<Option<Asking>>,
    pub task: Task,
}

impl Inbox {
    pub fn new() -> Self {
        let (place, views) = (kept::<Place>(), Views::new());
        let query = Memo::new(move |_| place.read().query.clone());
        let listed_query = Memo::new(move |_| match &*place.read() {
            Place { query, searching: false, unfolded, .. } if query == WAITING => {
                if *unfolded { OLD_WAITS } else { RECENT_WAITS }.to_owned()
            }
            place => place.query.clone(),
        });
        let order = Memo::new(move |_| place.read().order);
        let selected = Memo::new(move |_| place.read().selected);
        let (rows, around) = (Rows::new(listed_query, order), RwSignal::new([None; 2]));
        let feed = ThreadFeed::with_neighbours(selected, around.into());
        let current = Memo::new(move |_| {
            let id = selected.get()?;
            let loaded =
                feed.thread.read().as_ref().map(|it| &it.summary).filter(|it| it.conversation.id == id).cloned();
            loaded.or_else(|| Some(rows.shown.read().iter().find(|row| row.id() == id)?.thread.clone()))
        });
        let marked = live(&[Topic::Outbox], || ListMarkedWrites);
        let writes = Memo::new(move |_| marked.value.get().unwrap_or_default());
        let work = live_when(
            move |changed| selected.get().is_some_and(|id| changed.touches_thread(id)),
            move || Some(GetLocalWork { id: selected.get()? }),
        );
        let inbox = Self {
            place,
            last_index: StoredValue::new(None),
            views,
            query,
            listed_query,
            name: Memo::new(move |_| views.name_of(&query.read()).filter(|_| !place.read().searching)),
            order,
            rows,
            picks: Picks::new(listed_query, rows),
            selected,
            feed,
            current,
            expected: Memo::new(move |_| current.read().as_ref().map(|thread| expected(thread, &writes.read()))),
            work: Memo::new(move |_| work.value.get().filter(|_| !work.loading.get()).unwrap_or_default()),
            writes,
            left_unread: RwSignal::new(None),
            writer: Writer::new(),
            dock: DockState::new(),
            search_field: NodeRef::new(),
            asking: RwSignal::new(None),
            task: Task::new(),
        };
        Effect::new(move || inbox.follow_rows());
        Effect::new(move || {
            // Not before the open thread is in: the neighbour that it came from must keep it until then.
            if selected.get().is_some() && !feed.loading.get() {
                let (before, after) = inbox.neighbours();
                set_if_changed(around, [before, after].map(|rows| rows.first().map(Row::id)));
            }
        });
        inbox
    }

    fn follow_rows(self) {
        let index = self.selected.get().and_then(|id| self.rows.index_of(id));
        let first = self.rows.shown.read().first().map(Row::id);
        if self.rows.loading.get() {
            return;
        }
        if index.is_some() {
            self.last_index.set_value(index);
        }
        if let Some(first) = first.filter(|_| self.place.read_untracked().wants_first) {
            untrack(|| self.open(first));
        }
    }

    fn go(self, change: impl FnOnce(&mut Place)) {
        let listing = |place: &Place| (place.query.clone(), place.unfolded, place.order);
        let before = listing(&self.place.read_untracked());
        self.place.update(change);
        self.rows.release();
        if listing(&self.place.read_untracked()) != before {
            self.last_index.set_value(None);
            self.picks.clear();
        }
    }

    pub fn show_view(self, query: &str) {
        let Place { query: showing, unfolded, .. } = self.place.get_untracked();
        self.go(
            |place| if showing == query && !unfolded { place.searching = false } else { *place = Place::at(query) },
        );
    }

    pub fn search(self, query: String) {
        self.go(|place| {
            *place = Place { searching: true, selected: place.selected, wants_first: false, ..Place::at(&query) }
        });
    }

    /// Puts the caret in the search field, beginning a search if none is showing.
    pub fn focus_search(self) {
        if self.name.read_untracked().is_some() {
            self.search(String::new());
        }
        // Not `on_load`, which panics when the field is drawn a second time.
        Effect::new(move |done: Option<bool>| {
            done == Some(true)
                || self.search_field.get().is_some_and(|field| field.is_connected() && field.focus().is_ok())
        });
    }

    pub fn end_search(self) {
        self.show_view(&Place::default().query);
    }

    pub fn is_unfolded(self) -> bool {
        *self.listed_query.read() == OLD_WAITS
    }

    pub fn toggle_fold(self) {
        self.go(|place| *place = Place { unfolded: !place.unfolded, ..Place::at(WAITING) });
    }

    pub fn toggle_order(self) {
        self.go(|place| place.order = if place.order == Order::Latest { Order::LongestWait } else { Order::Latest });
    }

    pub fn open(self, id: ConversationId) {
        if self.selected.get_untracked() != Some(id) {
            self.last_index.set_value(untrack(|| self.rows.index_of(id)));
            set_if_changed(self.left_unread, None);
            set_if_changed(self.task.error, None);
            self.writer.begin_thread();
        }
        self.place.update(|place| (place.selected, place.wants_first) = (Some(id), false));
    }

    pub fn deselect(self) {
        self.place.update(|place| place.selected = None);
    }

    /// The rows before and after the selected thread, whether or not it is still listed. The nearest come first.
    fn neighbours(self) -> (Vec<Row>, Vec<Row>) {
        const REACH: usize = 20;
        let (before, after) = match self.selected.get().and_then(|id| self.rows.index_of(id)) {
            Some(index) => (index, index + 1),
            None => self.last_index.get_value().map_or((0, 0), |index| (index, index)),
        };
        let rows = self.rows.shown.read();
        let earlier = rows[..before.min(rows.len())].iter().rev();
        let nearest =
            |rows: &mut dyn Iterator<Item = &Row>| rows.filter(|row| !row.gone).take(REACH).cloned().collect();
        (nearest(&mut { earlier }), nearest(&mut rows.iter().skip(after)))
    }

    pub fn step(self, forward: bool) {
        let (before, after) = self.neighbours();
        let (ahead, behind) = if forward { (after, before) } else { (before, after) };
        let unlisted = self.selected.get().and_then(|id| self.rows.index_of(id)).is_none();
        ahead.first().or(behind.first().filter(|_| unlisted)).inspect(|row| self.open(row.id()));
    }

    /// Moves on from a thread that has been dealt with, past any whose own writes are still on their way.
    pub fn advance(self) {
        if self.last_index.get_value().is_none() || self.name.read().is_none() || *self.query.read() == ALL {
            return;
        }
        let (before, after) = self.neighbours();
        let next = after.iter().chain(&before).map(Row::id).find(|&id| !self.is_on_its_way(id));
        next.inspect(|&id| self.open(id));
    }

    fn is_on_its_way(self, id: ConversationId) -> bool {
        // Those behind a stuck write are going nowhere.
        self.writes
            .read()
            .iter()
            .find(|write| write.conversation == id)
            .is_some_and(|first| !first.state.needs_a_person())
    }

    /// Opens the thread that has waited longest, or the one after it if that is open, from any view.
    pub fn next_waiting(self) {
        let queue =
            ListThreads { query: RECENT_WAITS.into(), order: Order::LongestWait, after: None, limit: Some(200) };
        self.task.run(queue, move |page| {
            let mut ids: Vec<_> = page.hits.iter().map(|hit| hit.thread.conversation.id).collect();
            let selected = self.selected.get();
            let after = ids.iter().position(|&id| Some(id) == selected).map_or(0, |index| index + 1);
            ids.rotate_left(after);
            match ids.into_iter().find(|&id| Some(id) != selected && !self.is_on_its_way(id)) {
                Some(id) => {
                    self.show_view(WAITING);
                    self.open(id);
                }
                None => toast("No one else is waiting"),
            }
        });
    }

    /// Why nothing can be sent to the selected thread, if nothing can.
    pub fn blocked(self) -> Option<&'static str> {
        if self.current.read().as_ref().is_some_and(|thread| thread.deleted_at.is_some()) {
            Some("A deleted conversation takes no reply")
        } else if app().source() == Some(Source::Archive) {
            Some("An archive has no one to reply to")
        } else {
            app().read_only.get().then_some("This key may only read")
        }
    }
}

pub fn expected(thread: &ThreadSummary, writes: &[OutboxItem]) -> Expected {
    Expected::of(&thread.conversation, writes.iter().filter(|write| write.conversation == thread.conversation.id))
}

/// How many messages a person has had before their eyes, if any are saved.
pub fn seen(thread: &ThreadSummary) -> Option<u32> {
    thread.fetched_at.map(|_| thread.message_count)
}

pub fn is_snoozed(thread: &ThreadSummary) -> bool {
    thread.snoozed_until.is_some_and(|until| until > app().now.get_untracked())
}
