//! Volume, handoffs and reply times.

use icondata_lu::LuChartColumn;
use leptos::prelude::*;
use model::{
    Topic,
    review::{GetReport, OriginVolume, Period, Report, Slice, Volume, percent, words},
};

use super::{
    charts::{Bar, bars, heat_map, round_top},
    figures::{basis, headlines, hints, opens},
    range::Range,
};
use crate::{
    bridge::live,
    format,
    parts::{Empty, Problem, Skeleton},
    review::OfflineDialog,
    topics::Topics,
};

const MOST_BARS: u32 = 92;

#[component]
pub fn Overview(query: Memo<String>, choose: Callback<Range>) -> impl IntoView {
    let report = live(&[Topic::Threads, Topic::Settings], move || GetReport { query: query.get() });
    let fetching = RwSignal::new(None::<Period>);
    let body = move |report: Report| {
        let cards = if report.figures.conversations == 0 {
            let all_time =
                view! { <button class="btn" on:click=move |_| choose.run(Range::AllTime)>"Show all time"</button> };
            view! { <section class="card wide row"><Empty icon=LuChartColumn text="No saved conversation in this range matches">{all_time}</Empty></section> }.into_any()
        } else {
            view! { {volume(&report)} {handoffs(&report)} }.into_any()
        };
        view! {
            {hints(&report.hints)}
            <section class="card wide" aria-label="Figures">{headlines(report.headlines(), &report.query)}</section>
            {cards}
        }
    };
    let foot = move |report: &Report| {
        view! {
            {(report.figures.conversations > 0).then(|| origins(report))}
            {basis(report.coverage, report.period, fetching)}
        }
    };
    let has_threads = move || report.value.read().as_ref().is_some_and(|report| report.figures.conversations > 0);
    view! {
        <div class="report scroll">
            <Problem error=report.error />
            {move || report.value.get().map(body)}
            <Show when=has_threads><Topics query /></Show>
            {move || report.value.read().as_ref().map(foot)}
            <Show when=move || report.value.read().is_none() && report.loading.get()><Skeleton rows=4 /></Show>
        </div>
        {move || fetching.get().map(|period| view! { <OfflineDialog period on_close=move || fetching.set(None) /> })}
    }
}

fn volume(report: &Report) -> impl IntoView + use<> {
    let stretches = report.bars(MOST_BARS);
    let title = words::volume_title(&stretches);
    let top = round_top(stretches.iter().map(|it| it.ai_alone + it.handed_off).max().unwrap_or(0));
    let pattern = if report.period.days() > 366 { "%b %Y" } else { "%-d %b" };
    let bar = |Volume { period, ai_alone, handed_off }| Bar {
        label: period.first.strftime(pattern).to_string(),
        tip: format!(
            "{}\n{} AI alone\n{} with a human",
            period.label(),
            format::number(ai_alone),
            format::number(handed_off)
        ),
        query: Slice::During(period).query(&report.query),
        ai: ai_alone.into(),
        human: handed_off.into(),
    };
    view! {
        <section class="card chart-card">
            <header>
                <h3 class="grow">{title.clone()}</h3>
                <span class="key"><i class="ai-part"></i>"AI alone"</span>
                <span class="key"><i class="human-part"></i>"With a human"</span>
            </header>
            {bars(title.clone(), stretches.into_iter().map(bar).collect(), top)}
        </section>
    }
}

fn handoffs(report: &Report) -> impl IntoView + use<> {
    view! {
        <section class="card chart-card">
            <header>
                <h3 class="grow cut">"Handoffs by weekday and hour"</h3>
                <span class="key scale">"Fewer"{(0..5).map(|heat| view! { <i class=format!("h{heat}")></i> }).collect_view()}"More"</span>
            </header>
            {heat_map(report)}
            <p class="sm dim">{report.busiest().map(|busiest| view! { "Busiest: "<b class="soft">{busiest}</b>". " })}"Times are in your time zone."</p>
        </section>
    }
}

fn origins(report: &Report) -> impl IntoView + use<> {
    let figures = &report.figures;
    let link = |text: String, query: String| view! { <button class="opens" on:click=opens(query)>{text}</button> };
    let row = |OriginVolume { origin, ai_alone, handed_off }: OriginVolume| {
        let (total, name) = (ai_alone + handed_off, words::label(words::origin(&origin)));
        let scope = Slice::Origin(origin).query(&report.query);
        let width = |part| format!("{}%", percent(part, figures.conversations).unwrap_or(0.0));
        view! {
            <tr>
                <td>{name}</td>
                <td class="share"><span><i class="human-part" style:width=width(handed_off)></i><i class="ai-part" style:width=width(ai_alone)></i></span></td>
                <td class="r">{link(format::number(total), scope.clone())}</td>
                <td class="r">{link(format::number(ai_alone), Slice::AiAlone.query(&scope))}</td>
                <td class="r">{link(format::number(handed_off), Slice::HandedOff.query(&scope))}</td>
                <td class="r">{link(words::percentage(percent(handed_off, total)), Slice::HandedOff.query(&scope))}</td>
            </tr>
        }
    };
    view! {
        <section class="card wide">
            <header><h3>"Conversations by origin"</h3></header>
            <table>
                <thead>
                    <tr>
                        <th>"Origin"</th><th>"Share"</th><th class="r">"Conversations"</th><th class="r">"AI alone"</th>
                        <th class="r">"With a human"</th><th class="r">"Handoff rate"</th>
                    </tr>
                </thead>
                <tbody>{report.origins.iter().cloned().map(row).collect_view()}</tbody>
            </table>
        </section>
        <p class="wide sm dim">
            "Reply times are estimates over "
            {link(format::count(figures.replied, "conversation"), Slice::Replied.query(&report.query))}
            " with a human reply; "
            {link(format!("{} still waiting", format::number(figures.still_waiting)), Slice::StillWaiting.query(&report.query))}
            " for one. “AI alone” means not handed off, which is not to say resolved."
        </p>
    }
}
