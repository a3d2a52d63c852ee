//! Bars and the heat map. Each chart is one tab stop, and the arrow keys move within it.

use leptos::prelude::*;
use model::{
    query::WEEKDAYS,
    review::{Report, Slice},
};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

use super::figures::opens;
use crate::format;

const GRID_STEPS: u32 = 4;
const MOST_LABELS: usize = 6;

pub struct Bar {
    pub label: String,
    pub tip: String,
    pub query: String,
    /// The AI's part and the humans', which is drawn beneath it.
    pub ai: f64,
    pub human: f64,
}

/// A top for the axis that its grid lines cut into round numbers.
pub fn round_top(tallest: u32) -> u32 {
    let steps = (0..9).flat_map(|power| [10, 15, 20, 25, 30, 40, 50, 60, 80].map(|step| step * 10u64.pow(power)));
    let step = steps
        .filter(|tenths| tenths % 10 == 0)
        .map(|tenths| tenths / 10)
        .find(|step| step * u64::from(GRID_STEPS) >= tallest.into());
    step.and_then(|step| u32::try_from(step).ok()).map_or(tallest, |step| step * GRID_STEPS)
}

pub fn bars(label: String, bars: Vec<Bar>, top: u32) -> impl IntoView {
    let (count, every) = (bars.len(), bars.len().div_ceil(MOST_LABELS));
    let height = move |value: f64| format!("{}%", value * 100.0 / f64::from(top));
    let bar = |(index, bar): (usize, Bar)| {
        view! {
            <button class="tipped" class:late={index * 2 >= count.max(2)} tabindex=tab_stop(index) aria-label=bar.tip data-axis=(index % every == every / 2).then_some(bar.label) on:click=opens(bar.query)>
                {(bar.human > 0.0).then(|| view! { <i class="human-part" style:height=height(bar.human)></i> })}
                {(bar.ai > 0.0).then(|| view! { <i class="ai-part" style:height=height(bar.ai)></i> })}
            </button>
        }
    };
    let line = |step| view! { <div><span>{format::number(top / GRID_STEPS * step)}</span></div> };
    view! {
        <div class="plot">
            <div class="grid-lines" aria-hidden="true">{(0..=GRID_STEPS).rev().map(line).collect_view()}</div>
            <div class="bars" role="group" aria-label=label on:keydown=|event| move_focus(&event, 1)>
                {bars.into_iter().enumerate().map(bar).collect_view()}
            </div>
        </div>
    }
}

pub fn heat_map(report: &Report) -> impl IntoView + use<> {
    let row = |(weekday, day): (usize, &&str)| {
        let cell = |(hour, handoffs): (usize, u32)| {
            let tip = format!("{day}, {hour:02}:00 to {:02}:00\n{}", hour + 1, format::count(handoffs, "handoff"));
            view! {
                <button
                    class=format!("tipped h{} {}", report.heat(handoffs), if hour >= 12 { "late" } else { "" })
                    tabindex=tab_stop(weekday + hour)
                    aria-label=tip
                    on:click=opens(Slice::HandoffsAt { weekday, hour }.query(&report.query))
                ></button>
            }
        };
        view! { <span aria-hidden="true">{format!("{day:.3}")}</span>{report.handoffs_by_hour[weekday].into_iter().enumerate().map(cell).collect_view()} }
    };
    view! {
        <div class="heat" role="group" aria-label="Handoffs by weekday and hour" on:keydown=|event| move_focus(&event, 24)>
            {WEEKDAYS.iter().enumerate().map(row).collect_view()}
            <span></span>
            {(0..24).step_by(3).map(|hour| view! { <span class="hour" aria-hidden="true">{format!("{hour:02}:00")}</span> }).collect_view()}
        </div>
    }
}

fn tab_stop(index: usize) -> i32 {
    if index == 0 { 0 } else { -1 }
}

fn move_focus(event: &KeyboardEvent, row_length: i32) {
    let by = match event.key().as_str() {
        "ArrowLeft" => -1,
        "ArrowRight" => 1,
        "ArrowUp" => -row_length,
        "ArrowDown" => row_length,
        _ => return,
    };
    event.prevent_default();
    let focused = event_target::<Element>(event);
    let Some(cells) = focused.parent_element().and_then(|chart| chart.query_selector_all("button").ok()) else {
        return;
    };
    let at = (0..cells.length()).find(|&index| focused.is_same_node(cells.item(index).as_ref()));
    at.and_then(|at| cells.item(at.checked_add_signed(by)?)).map(|next| next.unchecked_into::<HtmlElement>().focus());
}
