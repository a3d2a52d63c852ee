//! A list of any length whose rows have one height.
//!
//! Invariant: only the rows in view, and a few around them, exist in the page.

use std::{hash::Hash, ops::Range};

use leptos::{ev, html, prelude::*};

use super::passing_memo;

const ROWS_AROUND: usize = 6;

/// `row` is built once for each key, and its signal follows that row's changes.
/// Give the list a name and role with `attr:aria-label` and `attr:role`.
#[component]
pub fn VirtualList<T, K, Row, V>(
    #[prop(into)] rows: Signal<Vec<T>>,
    key: fn(&T) -> K,
    row_height: usize,
    row: Row,
    /// The index of a row to keep in view, such as the selected one.
    #[prop(optional, into)]
    reveal: Signal<Option<usize>>,
    /// Told which rows are drawn: pass `Paged::on_range`.
    #[prop(optional, into)]
    on_range: Option<Callback<Range<usize>>>,
) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
    K: Clone + Eq + Hash + Send + Sync + 'static,
    Row: Fn(Signal<T>) -> V + Clone + Send + 'static,
    V: IntoView + 'static,
{
    let scroller = NodeRef::<html::Div>::new();
    let moved = Trigger::new();
    let range = drawn_range(scroller, moved, row_height, reveal);
    Effect::new(move |_| on_range.map(|report| report.run(range.get())));
    let drawn = Memo::new(move |_| {
        let Range { start, end } = range.get();
        rows.read().iter().enumerate().take(end).skip(start).map(|(at, row)| (at, row.clone())).collect::<Vec<_>>()
    });
    let place = move |first: (usize, T)| {
        let id = key(&first.1);
        // A row that has just left the list keeps its last value until it is unmounted.
        let entry = passing_memo(move |last: Option<&(usize, T)>| {
            drawn.read().iter().find(|(_, row)| key(row) == id).or(last).unwrap_or(&first).clone()
        });
        let value = Memo::new(move |_| entry.read().1.clone());
        view! {
            <div
                class="virtual-row"
                role="none"
                style:height=format!("{row_height}px")
                style:top=move || format!("{}px", entry.read().0 * row_height)
            >
                {row(value.into())}
            </div>
        }
    };
    view! {
        <div node_ref=scroller class="scroll virtual" on:scroll=move |_| moved.notify()>
            <div role="none" style:height=move || format!("{}px", rows.read().len() * row_height)>
                <For each=move || drawn.get() key=move |(_, row)| key(row) children=place />
            </div>
        </div>
    }
}

/// Follows the scroll position, and scrolls to `reveal` when that changes.
fn drawn_range(
    scroller: NodeRef<html::Div>,
    moved: Trigger,
    row_height: usize,
    reveal: Signal<Option<usize>>,
) -> Memo<Range<usize>> {
    let resized = window_event_listener(ev::resize, move |_| moved.notify());
    on_cleanup(move || resized.remove());

    let reveal = Memo::new(move |_| reveal.get());
    Effect::new(move || {
        let (Some(list), Some(index)) = (scroller.get(), reveal.get()) else { return };
        let (top, bottom) = ((index * row_height) as i32, ((index + 1) * row_height) as i32);
        list.set_scroll_top(list.scroll_top().max(bottom - list.client_height()).min(top));
        moved.notify();
    });

    Memo::new(move |_| {
        moved.track();
        let first = scroller.get().map_or(0, |list| list.scroll_top().max(0) as usize) / row_height;
        // No list is taller than the window, which saves watching the list's own size.
        let height = document().document_element().map_or(0, |page| page.client_height().max(0) as usize);
        first.saturating_sub(ROWS_AROUND)..first + height / row_height + ROWS_AROUND
    })
}
