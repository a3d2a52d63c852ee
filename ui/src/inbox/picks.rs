//! The threads ticked for a bulk action: some rows, or everything that the view's query finds.

use icondata_lu::{LuBot, LuChevronDown, LuCircleCheck, LuMoon, LuRotateCcw, LuTag, LuX};
use leptos::prelude::*;
use model::{CancelBulk, ConversationId, Selection, ThreadSummary, WriteKind, search::CountThreads};

use super::{
    rows::{Row, Rows},
    state::Inbox,
    views::TOPICS,
};
use crate::{
    app::app,
    bridge::{live_when, set_if_changed},
    format,
    parts::{Icon, Menu, MenuItem, ProgressBar, toast},
};

#[derive(Clone, PartialEq)]
enum Picked {
    Rows(Vec<Row>),
    All,
}

/// What an action applies to.
#[derive(Clone)]
pub struct Targets {
    pub threads: Selection,
    pub count: usize,
    /// Set when it is the open thread alone.
    pub open: Option<ThreadSummary>,
}

impl Targets {
    pub fn described(&self) -> String {
        if self.open.is_some() { "this conversation".into() } else { format::count(self.count, "conversation") }
    }
}

#[derive(Clone, Copy)]
pub struct Picks {
    picked: RwSignal<Picked>,
    pub any: Memo<bool>,
    /// How many threads the query finds. It is counted only while something is ticked.
    total: Signal<Option<Vec<u32>>>,
    query: Memo<String>,
    rows: Rows,
}

impl Picks {
    pub fn new(query: Memo<String>, rows: Rows) -> Self {
        let picked = RwSignal::new(Picked::Rows(Vec::new()));
        let any = Memo::new(move |_| *picked.read() != Picked::Rows(Vec::new()));
        let total = live_when(
            move |changed| TOPICS.iter().any(|&topic| changed.touches(topic)),
            move || any.get().then(|| CountThreads { queries: vec![query.get()] }),
        );
        Self { picked, any, total: total.value, query, rows }
    }

    pub fn has(self, id: ConversationId) -> bool {
        match &*self.picked.read() {
            Picked::Rows(rows) => rows.iter().any(|row| row.id() == id),
            Picked::All => true,
        }
    }

    pub fn is_all(self) -> bool {
        *self.picked.read() == Picked::All
    }

    fn total(self) -> Option<usize> {
        Some(*self.total.read().as_ref()?.first()? as usize)
    }

    /// The ticked rows as they now stand. Unticking one of "all" leaves those that the list has loaded.
    pub fn rows(self) -> Vec<Row> {
        let shown = self.rows.shown.read();
        match &*self.picked.read() {
            Picked::Rows(rows) => {
                rows.iter().map(|row| shown.iter().find(|it| it.id() == row.id()).unwrap_or(row).clone()).collect()
            }
            Picked::All => shown.clone(),
        }
    }

    /// With `range`, ticks every row from the one last ticked to this one.
    pub fn toggle(self, id: ConversationId, range: bool) {
        let mut picked = self.rows();
        let Some(index) = self.rows.index_of(id) else { return };
        match picked.last().and_then(|last| self.rows.index_of(last.id())).filter(|_| range) {
            None if self.has(id) => picked.retain(|row| row.id() != id),
            from => {
                let from = from.unwrap_or(index);
                let shown = self.rows.shown.read();
                picked
                    .extend(shown[from.min(index)..=from.max(index)].iter().filter(|row| !self.has(row.id())).cloned());
            }
        }
        self.picked.set(Picked::Rows(picked));
    }

    pub fn all(self) {
        self.picked.set(Picked::All);
    }

    pub fn clear(self) {
        set_if_changed(self.picked, Picked::Rows(Vec::new()));
    }

    pub fn targets(self) -> Option<Targets> {
        let (threads, count) = match &*self.picked.read() {
            Picked::Rows(rows) => (Selection::Ids(rows.iter().map(Row::id).collect()), rows.len()),
            Picked::All => (Selection::Query(self.query.get()), self.total()?),
        };
        (count > 0).then_some(Targets { threads, count, open: None })
    }
}

/// Takes the place of the list's header while anything is ticked.
#[component]
pub fn PicksHeader(inbox: Inbox) -> impl IntoView {
    let picks = inbox.picks;
    let count = Memo::new(move |_| picks.targets().map_or(0, |targets| targets.count));
    let write = move |kind: WriteKind, icon, keys| {
        view! { <MenuItem on_select=move || inbox.write(kind) icon keys disabled=app().read_only.get()>{kind.label()}</MenuItem> }
    };
    view! {
        <button class="btn icon quiet" aria-label="Clear the selection" title="Clear the selection" on:click=move |_| picks.clear()>
            <Icon icon=LuX />
        </button>
        <h2 class="grow cut picks-count" role="status">{move || format!("{} selected", format::number(count.get()))}</h2>
        {move || {
            let total = picks.total().filter(|&total| total > count.get())?;
            Some(view! { <button class="btn small quiet" on:click=move |_| picks.all()>{format!("All {}", format::number(total))}</button> })
        }}
        <Menu label="Actions for the selection" button=|| view! { "Actions"<Icon icon=LuChevronDown class="s" /> } class="btn small">
            {write(WriteKind::Close, LuCircleCheck, "e")}
            {write(WriteKind::Reopen, LuRotateCcw, "Shift+E")}
            {write(WriteKind::HandBack, LuBot, "h")}
            <hr />
            <MenuItem on_select=move || inbox.ask_snooze() icon=LuMoon keys="s">"Snooze…"</MenuItem>
            <MenuItem on_select=move || inbox.ask_tag() icon=LuTag keys="t">"Tag…"</MenuItem>
            <MenuItem on_select=move || inbox.dismiss() icon=icondata_lu::LuBellOff keys="d">"No reply needed"</MenuItem>
        </Menu>
    }
}

/// How far the bulk job has come, whichever process began it.
#[component]
pub fn BulkProgress(inbox: Inbox) -> impl IntoView {
    let counts = Memo::new(move |_| app().status.read().outbox);
    let total = Signal::derive(move || u64::from(counts.get().bulk_total));
    let done = Signal::derive(move || total.get().saturating_sub(counts.get().bulk_left.into()));
    let cancel =
        move || inbox.task.run(CancelBulk, |dropped| toast(format!("Cancelled {}", format::count(dropped, "change"))));
    view! {
        <Show when=move || counts.get().bulk_left != 0>
            <div class="bulk-progress"><ProgressBar label="Sending bulk changes" done total on_cancel=cancel /></div>
        </Show>
    }
}
