//! Reports as text.

use model::review::{
    GetQuality, GetReport, QualityReport, Report, percent,
    words::{self, Change, Headline, count, percentage},
};

use crate::{
    DONE, Outcome, Session,
    search::{QUERY_HELP, QueryWords},
    terminal,
};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Volume, handoffs and reply times of the threads that match; after: and before: set the period
    #[command(after_help = QUERY_HELP)]
    Report {
        #[command(flatten)]
        query: QueryWords,
    },
    /// Review scores by criterion and by week, the AI's and the humans' apart
    #[command(after_help = QUERY_HELP)]
    Quality {
        #[command(flatten)]
        query: QueryWords,
    },
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Report { query } => {
                let report = session.call(GetReport { query: query.text()? }).await?;
                session.print(&report, || describe(&report))?;
                report.hints.iter().for_each(|hint| terminal::tell(hint));
            }
            Self::Quality { query } => {
                let report = session.call(GetQuality { query: query.text()? }).await?;
                session.print(&report, || describe_quality(&report))?;
                report.hints.iter().for_each(|hint| terminal::tell(hint));
            }
        }
        DONE
    }
}

fn line(label: &str, value: &str, change: Option<&Change>, detail: Option<&String>) -> String {
    let change = change.map(|change| format!("{}, was {}", change.text, change.was));
    let remarks: Vec<&str> = change.iter().chain(detail).map(String::as_str).collect();
    format!("  {label:<28} {value:>12}   {}", remarks.join(" · ")).trim_end().to_owned()
}

fn headline(headline: &Headline) -> String {
    line(headline.label, &headline.value, headline.change.as_ref(), headline.detail.as_ref())
}

fn describe(report: &Report) -> String {
    let mut lines = vec![report.period.against(report.previous.is_some())];
    lines.extend(report.headlines().iter().map(headline));
    lines.push("\nBy origin".into());
    lines.extend(report.origins.iter().map(|origin| {
        let total = origin.ai_alone + origin.handed_off;
        let rate = format!("{} handed off", percentage(percent(origin.handed_off, total)));
        line(&words::label(words::origin(&origin.origin)), &count(total), None, Some(&rate))
    }));
    lines.push(String::new());
    lines.extend(report.busiest().map(|busiest| format!("Most handoffs: {busiest}.")));
    lines.extend([report.figures.replies_sentence(), report.coverage.sentence()]);
    lines.join("\n")
}

fn describe_quality(report: &QualityReport) -> String {
    let mut lines = vec![report.period.label()];
    for quality in &report.subjects {
        lines.push(format!("\n{}", quality.subject.label()));
        lines.extend(quality.headlines().iter().map(headline));
        lines.extend(quality.criteria.iter().map(|criterion| {
            let change = Change::in_points(criterion.mean, criterion.previous_mean, true);
            line(&criterion.name, &percentage(criterion.mean), change.as_ref(), None)
        }));
        lines.extend(quality.weeks.iter().map(|week| {
            let reviews = words::counted(week.scores.reviews, "review");
            line(&week.week.label(), &percentage(week.scores.mean), None, Some(&reviews))
        }));
    }
    lines.push(format!("\n{}", report.coverage.sentence()));
    lines.join("\n")
}
