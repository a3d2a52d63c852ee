//! The threads ticked for a bulk action: some rows, or everything that the view's query finds.
//!
//! Invariant: a thread that arrives after the selection was made is not part of it.

use icondata_lu::{LuBot, LuChevronDown, LuCircleCheck, LuMoon, LuRotateCcw, LuTag, LuX};
use leptos::prelude::*;
use model::{CancelBulk, ConversationId, ListSelected, Selection, ThreadSummary, WriteKind, search::CountThreads};

use super::{
    rows::{Row, Rows},
    state::Inbox,
    views::touches_lists,
};
use crate::{
    app::app,
    bridge::{call, live_when, set_if_changed},
    format,
    parts::{Icon, Menu, MenuItem, ProgressBar, toast},
};

#[derive(Clone, Default, PartialEq)]
struct Picked {
    /// In the order they were ticked.
    ids: Vec<ConversationId>,
    /// They were taken all at once, so some may never have been on screen.
    unseen: bool,
    /// The whole view has been asked for, and its ids are not in yet.
    asking: bool,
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
        let picked = RwSignal::new(Picked::default());
        let any = Memo::new(move |_| *picked.read() != Picked::default());
        let total = live_when(touches_lists, move || any.get().then(|| CountThreads { queries: vec![query.get()] }));
        Self { picked, any, total: total.value, query, rows }
    }

    pub fn has(self, id: ConversationId) -> bool {
        self.picked.with(|picked| picked.asking || picked.ids.contains(&id))
    }

    pub fn has_unseen(self) -> bool {
        self.picked.read().unseen
    }

    fn total(self) -> Option<usize> {
        Some(*self.total.read().as_ref()?.first()? as usize)
    }

    /// With `range`, ticks every row from the one last ticked to this one.
    pub fn toggle(self, id: ConversationId, range: bool) {
        let mut picked = self.picked.get();
        let Some(index) = self.rows.index_of(id).filter(|_| !picked.asking) else { return };
        match picked.ids.last().and_then(|&last| self.rows.index_of(last)).filter(|_| range) {
            None if self.has(id) => picked.ids.retain(|&other| other != id),
            from => {
                let (from, shown) = (from.unwrap_or(index), self.rows.shown.read());
                let between = shown[from.min(index)..=from.max(index)].iter().map(Row::id);
                picked.ids.extend(between.filter(|&id| !self.has(id)));
            }
        }
        picked.unseen &= !picked.ids.is_empty();
        self.picked.set(picked);
    }

    pub fn clear(self) {
        set_if_changed(self.picked, Picked::default());
    }

    pub fn targets(self) -> Option<Targets> {
        let ids = self.picked.read().ids.clone();
        (!ids.is_empty()).then(|| Targets { count: ids.len(), threads: Selection::Ids(ids), open: None })
    }
}

impl Inbox {
    /// Ticks everything that the view's query finds now, loaded or not.
    pub fn pick_all(self) {
        let Picks { picked, query, .. } = self.picks;
        let asked = query.get_untracked();
        picked.set(Picked { asking: true, ..Picked::default() });
        let listing = call(ListSelected(Selection::Query(asked.clone())));
        self.task.spawn(async { Ok(listing.await) }, move |listed| match listed {
            _ if !picked.read().asking || *query.read() != asked => {}
            Ok(ids) => picked.set(Picked { unseen: !ids.is_empty(), ids, asking: false }),
            Err(error) => {
                self.picks.clear();
                self.task.error.set(Some(error));
            }
        });
    }
}

/// Takes the place of the list's header while anything is ticked.
#[component]
pub fn PicksHeader(inbox: Inbox) -> impl IntoView {
    let picks = inbox.picks;
    let count = Memo::new(move |_| picks.picked.read().ids.len());
    let write = move |kind: WriteKind, icon, keys| {
        view! { <MenuItem on_select=move || inbox.write(kind) icon keys disabled=app().read_only.get()>{kind.label()}</MenuItem> }
    };
    view! {
        <button class="btn icon quiet" aria-label="Clear the selection" title="Clear the selection" on:click=move |_| picks.clear()>
            <Icon icon=LuX />
        </button>
        <h2 class="grow cut picks-count" role="status">{move || if count.get() == 0 { "Selecting…".into() } else { format!("{} selected", format::number(count.get())) }}</h2>
        {move || {
            let total = picks.total().filter(|&total| total > count.get())?;
            Some(view! { <button class="btn small quiet" on:click=move |_| inbox.pick_all()>{format!("All {}", format::number(total))}</button> })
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
