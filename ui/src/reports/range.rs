//! Choosing a report's days.

use icondata_lu::{LuCalendar, LuChevronDown};
use jiff::civil::Date;
use leptos::prelude::*;
use model::{
    Error,
    query::{Day, Filter, Query, add_days, monday_of, narrowed},
    review::Period,
};

use crate::parts::{Dialog, Icon, Menu, MenuItem, Problem, Segmented, TextField};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Range {
    /// So many days, ending today.
    Last(i64),
    Fixed(Period),
    AllTime,
    /// The query has dates of its own.
    Typed,
}

impl Default for Range {
    fn default() -> Self {
        Self::Last(30)
    }
}

impl Range {
    pub fn unless_dated(self, text: &str) -> Self {
        let is_date = |filter: &Filter| matches!(filter, Filter::After(_) | Filter::Before(_));
        if Query::parse(text).is_ok_and(|query| query.required().any(is_date)) { Self::Typed } else { self }
    }

    fn period(self, today: Date) -> Option<Period> {
        match self {
            Self::Last(days) => Some(Period::starting(add_days(today, 1 - days), days)),
            Self::Fixed(period) => Some(period),
            Self::AllTime | Self::Typed => None,
        }
    }

    pub fn narrow(self, text: &str, today: Date) -> String {
        narrowed(text, &self.period(today).map(Period::query).unwrap_or_default())
    }
}

#[component]
pub fn RangePicker(range: Memo<Range>, today: Memo<Date>, choose: Callback<Range>) -> impl IntoView {
    let period = move || range.get().period(today.get());
    let label = move || match range.get() {
        Range::Typed => "Dates as typed below".to_owned(),
        _ => period().map_or("All time".into(), Period::label),
    };
    let named = move || {
        let today = today.get_untracked();
        let last_month = add_days(today.first_of_month(), -1);
        let ranges = [
            ("This week", Range::Fixed(Period { first: monday_of(today), last: today })),
            ("Last week", Range::Fixed(Period::starting(add_days(monday_of(today), -7), 7))),
            ("This month", Range::Fixed(Period { first: today.first_of_month(), last: today })),
            ("Last month", Range::Fixed(Period { first: last_month.first_of_month(), last: last_month })),
            ("All time", Range::AllTime),
        ];
        ranges.map(|(name, it)| view! { <MenuItem checked=it == range.get_untracked() on_select=move || choose.run(it)>{name}</MenuItem> })
    };
    let custom = RwSignal::new(false);
    let presets =
        [(1, "Today"), (7, "7 days"), (30, "30 days"), (90, "90 days")].map(|(days, name)| (Range::Last(days), name));
    view! {
        <Segmented label="Range" options=presets.to_vec() value=range on_change=choose />
        <Menu
            label=move || format!("Dates: {}", label())
            button=move || view! { <Icon icon=LuCalendar class="s" />{label}<Icon icon=LuChevronDown class="s dim" /> }
        >
            {named()}
            <hr />
            <MenuItem on_select=move || custom.set(true)>"Other dates…"</MenuItem>
        </Menu>
        <span class="sm dim cut">{move || period().map(|period| format!("against {}", period.previous().label()))}</span>
        <Show when=move || custom.get()>
            <DatesDialog shown=untrack(period) today=today.get_untracked() choose on_close=move || custom.set(false) />
        </Show>
    }
}

#[component]
fn DatesDialog(
    shown: Option<Period>,
    today: Date,
    choose: Callback<Range>,
    #[prop(into)] on_close: Callback<()>,
) -> impl IntoView {
    let shown = shown.unwrap_or(Period::starting(today, 1));
    let ([first, last], error) =
        ([shown.first, shown.last].map(|day| RwSignal::new(day.to_string())), RwSignal::new(None));
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let refuse = |cause: &str| error.set(Some(Error::invalid(cause)));
        match [first, last].map(|field| Day::parse(field.get_untracked().trim()).map(|day| day.date(today))) {
            [Some(first), Some(last)] if first <= last => {
                choose.run(Range::Fixed(Period { first, last }));
                on_close.run(());
            }
            [Some(_), Some(_)] => refuse("The last day is before the first."),
            _ => refuse("Write each day with its year first, as in 2026-11-01."),
        }
    };
    view! {
        <Dialog title="Other dates" on_close>
            <form class="col" on:submit=submit>
                <TextField label="First day" value=first />
                <TextField label="Last day" value=last />
                <Problem error />
                <div class="buttons"><button class="btn primary">"Show"</button></div>
            </form>
        </Dialog>
    }
}
