//! The Reports screen.
//!
//! Invariant: every figure, bar and cell is a button that opens the threads behind it.

mod charts;
mod figures;
mod overview;
mod quality;
mod range;

use icondata_lu::LuDownload;
use leptos::prelude::*;
use model::{query::Calendar, review::Content};

use self::{
    overview::Overview,
    quality::QualityTab,
    range::{Range, RangePicker},
};
use crate::{
    app::{app, kept},
    format,
    keys::{Command, commands},
    nav::{self, Screen},
    parts::Icon,
    review::{ExportDialog, SearchBox},
};

#[derive(Default)]
struct Place {
    text: String,
    range: Range,
    quality: bool,
}

pub fn calendar() -> Calendar {
    Calendar::in_zone(app().now.get_untracked(), format::zone().clone())
}

#[component]
pub fn ReportsScreen() -> impl IntoView {
    let place = kept::<Place>();
    let (text, is_quality) = (Memo::new(move |_| place.read().text.clone()), Memo::new(move |_| place.read().quality));
    let today = Memo::new(move |_| format::local(app().now.get()).date());
    let range = Memo::new(move |_| place.read().range.unless_dated(&text.read()));
    let query = Memo::new(move |_| range.get().narrow(&text.read(), today.get()));
    let choose = Callback::new(move |range| place.write().range = range);
    nav::on_target(Screen::Reports, move |target| {
        target.query.into_iter().for_each(|query| place.write().text = query)
    });

    let exporting = RwSignal::new(None::<(String, Content)>);
    let export = move || {
        let content = if is_quality.get_untracked() { Content::Quality } else { Content::Report };
        exporting.set(Some((query.get_untracked(), content)));
    };
    commands("Reports", [Command::new("Export this report…", export).key("e")]);
    let tab = move |(quality, label): (bool, &'static str)| {
        let is_shown = move || is_quality.get() == quality;
        view! { <button class:on=is_shown aria-pressed=move || is_shown().to_string() on:click=move |_| place.write().quality = quality>{label}</button> }
    };
    view! {
        <div class="main stack reports">
            <header class="head">
                <h1>"Reports"</h1>
                <RangePicker range today choose />
                <button class="btn end" on:click=move |_| export()><Icon icon=LuDownload class="s" />"Export"</button>
            </header>
            <div class="head scope">
                <div class="tabs">{[(false, "Overview"), (true, "Quality")].map(tab)}</div>
                <SearchBox label="Narrow the report" text on_input=move |text| place.write().text = text />
            </div>
            <Show when=move || is_quality.get() fallback=move || view! { <Overview query choose /> }>
                <QualityTab query text on_export=move |query| exporting.set(Some((query, Content::Quality))) />
            </Show>
            {move || exporting.get().map(|(query, content)| view! { <ExportDialog query content on_close=move || exporting.set(None) /> })}
        </div>
    }
}
