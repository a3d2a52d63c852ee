//! What reviews found: scores over time and by criterion, the AI's and the humans' apart.

use icondata_lu::{LuClipboardCheck, LuPrinter};
use leptos::prelude::*;
use model::{
    Topic,
    query::{add_days, monday_of, narrowed},
    review::{
        CriterionScore, GetQuality, Period, Quality, QualityReport, Slice, Subject,
        words::{self, Change},
    },
};

use super::{
    charts::{Bar, bars},
    figures::{basis, change, headlines, hints, opens},
};
use crate::{
    bridge::live,
    format,
    parts::{Empty, Icon, Menu, MenuItem, Problem},
    review::OfflineDialog,
};

const MOST_WEEKS: usize = 60;

/// `text` is the query without the range. `on_export` is given the query of one week.
#[component]
pub fn QualityTab(query: Memo<String>, text: Memo<String>, #[prop(into)] on_export: Callback<String>) -> impl IntoView {
    let report = live(&[Topic::Reviews, Topic::Threads], move || GetQuality { query: query.get() });
    let fetching = RwSignal::new(None::<Period>);
    let body = move |report: QualityReport| {
        let mut weeks: Vec<Period> =
            report.subjects.iter().flat_map(|quality| &quality.weeks).map(|it| it.week).collect();
        weeks.sort_by_key(|week| std::cmp::Reverse(week.first));
        weeks.dedup();
        let export = move |week: Period| {
            let select = move || on_export.run(narrowed(&text.get_untracked(), &week.query()));
            view! { <MenuItem on_select=select>{week.label()}</MenuItem> }
        };
        let weekly = (!weeks.is_empty()).then(|| view! {
            <Menu label="Weekly quality report" button=|| view! { <Icon icon=LuPrinter class="s" />"Weekly quality report" }>
                {weeks.iter().copied().map(export).collect_view()}
            </Menu>
        });
        view! {
            {hints(&report.hints)}
            <div class="wide row"><p class="grow sm dim">"A review counts on the day its conversation began."</p>{weekly}</div>
            {report.subjects.iter().map(|quality| subject(quality, &report, query.get_untracked())).collect_view()}
            {basis(report.coverage, report.period, fetching)}
        }
    };
    view! {
        <div class="report quality scroll">
            <Problem error=report.error />
            {move || report.value.get().map(body)}
        </div>
        {move || fetching.get().map(|period| view! { <OfflineDialog period on_close=move || fetching.set(None) /> })}
    }
}

fn subject(quality: &Quality, report: &QualityReport, asked: String) -> impl IntoView + use<> {
    let (subject, scope) = (quality.subject, &report.query);
    let part = if subject == Subject::Ai { "ai-part" } else { "human-part" };
    let row = |criterion: &CriterionScore| {
        view! {
            <tr>
                <td class="criterion-name">{criterion.name.clone()}</td>
                <td class="share"><span><i class=part style:width=format!("{}%", criterion.mean.unwrap_or(0.0))></i></span></td>
                <td class="r">
                    {words::percentage(criterion.mean)}
                    <div>{change(Change::in_points(criterion.mean, criterion.previous_mean, true))}</div>
                </td>
                <td class="r">
                    <button class="opens" on:click=opens(Slice::Missed(subject, criterion.name.clone()).query(scope))>
                        {format!("{} of {}", format::number(criterion.fell_short), format::number(criterion.rated))}
                    </button>
                </td>
            </tr>
        }
    };
    let content = if quality.scores.reviews == 0 {
        view! {
            <Empty icon=LuClipboardCheck text="No reviews in this range">
                <button class="btn" on:click=opens(asked)>"Review some"</button>
            </Empty>
        }
        .into_any()
    } else {
        view! {
            {headlines(quality.headlines(), scope)}
            <header><h3>"Mean score by week"</h3></header>
            {bars(format!("{}: mean score by week", subject.label()), weeks(quality, report), 100)}
            <table>
                <thead><tr><th>"Criterion"</th><th class="r" colspan="2">"Score"</th><th class="r">"Fell short"</th></tr></thead>
                <tbody>{quality.criteria.iter().map(row).collect_view()}</tbody>
            </table>
        }
        .into_any()
    };
    view! { <section class="card chart-card" aria-label=subject.label()><header><h2>{subject.label()}</h2></header>{content}</section> }
}

/// The period's last weeks, those without a review included.
fn weeks(quality: &Quality, report: &QualityReport) -> Vec<Bar> {
    let mondays = std::iter::successors(Some(monday_of(report.period.last)), |monday| Some(add_days(*monday, -7)));
    let bar = |monday| {
        let week = Period::starting(monday, 7);
        let scores = quality.weeks.iter().find(|it| it.week == week).map(|it| it.scores).unwrap_or_default();
        // A week that scored nothing still shows a sliver, unlike one with no reviews.
        let (mean, is_ai) = (scores.mean.map_or(0.0, |mean| mean.max(1.5)), quality.subject == Subject::Ai);
        let found =
            scores.mean.map(|mean| format!("\nMean score {mean}\n{} passed", words::percentage(scores.pass_percent())));
        Bar {
            label: week.first.strftime("%-d %b").to_string(),
            tip: format!("{}\n{}{}", week.label(), format::count(scores.reviews, "review"), found.unwrap_or_default()),
            query: Slice::ReviewedDuring(quality.subject, week).query(&report.query),
            ai: if is_ai { mean } else { 0.0 },
            human: if is_ai { 0.0 } else { mean },
        }
    };
    let mut bars: Vec<Bar> =
        mondays.take_while(|monday| *monday >= monday_of(report.period.first)).take(MOST_WEEKS).map(bar).collect();
    bars.reverse();
    bars
}
