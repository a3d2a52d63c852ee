//! The columns of each export that is a table.

use model::{
    Message, Role, Time,
    attention::{Turn, Turns},
    query::{Calendar, WEEKDAYS},
    review::{Figures, Note, QualityReport, Report, Scores, words},
};

use super::{
    Failure,
    table::{Cell, Column, Table},
};
use crate::Record;

pub const MESSAGE_COLUMNS: &[Column] = &[
    ("conversation_id", 12),
    ("position", 9),
    ("local_time", 19),
    ("role", 10),
    ("content", 80),
    ("comments", 30),
    ("visitor_name", 20),
    ("visitor_email", 26),
    ("origin", 11),
    ("status", 8),
    ("response_mode", 15),
    ("tags", 16),
    ("message_id", 12),
    ("created_at", 28),
];

pub const THREAD_COLUMNS: &[Column] = &[
    ("conversation_id", 12),
    ("local_time", 19),
    ("visitor_name", 20),
    ("visitor_email", 26),
    ("identity_verified", 16),
    ("origin", 11),
    ("status", 8),
    ("response_mode", 15),
    ("messages", 10),
    ("handed_off", 11),
    ("first_human_reply_elapsed_seconds", 32),
    ("first_question", 60),
    ("tags", 16),
    ("notes", 40),
    ("latest_score", 12),
    ("reviews", 40),
    ("visitor_id", 12),
    ("created_at", 28),
];

pub const REPORT_COLUMNS: &[Column] =
    &[("section", 30), ("item", 44), ("value", 24), ("period_before", 24), ("ai_alone", 10), ("handed_off", 11)];

pub const QUALITY_COLUMNS: &[Column] =
    &[("subject", 15), ("section", 22), ("item", 36), ("value", 24), ("period_before", 24)];

fn local(time: Time, calendar: &Calendar) -> Cell<'static> {
    Cell::Time(calendar.zone().to_datetime(time.timestamp()))
}

fn given(text: &Option<String>) -> Cell<'_> {
    text.as_deref().map_or(Cell::Empty, Cell::text)
}

fn joined<'a>(notes: impl Iterator<Item = &'a Note>) -> Cell<'static> {
    Cell::text(notes.map(|note| format!("{}: {}", note.author, note.text)).collect::<Vec<_>>().join("\n"))
}

/// A thread with no messages still gets a row, so that none goes missing.
pub fn message_rows(table: &mut dyn Table, record: &Record, calendar: &Calendar) -> Result<(), Failure> {
    let conversation = &record.conversation;
    let (id, tags) = (conversation.id.to_string(), record.local.tags.join(", "));
    let mut row = |position: Option<u32>, message: Option<&Message>| {
        let at = message.map_or(conversation.created_at, |message| message.created_at);
        // A note on the whole thread goes in its first row.
        let pinned = |note: &&Note| {
            note.message.map_or(position <= Some(1), |id| message.is_some_and(|message| message.id == id))
        };
        table.row(&[
            Cell::text(&id),
            Cell::number(position),
            local(at, calendar),
            message.map_or(Cell::Empty, |message| Cell::text(message.role.as_str())),
            message.map_or(Cell::Empty, |message| given(&message.content)),
            joined(record.local.notes.iter().filter(pinned)),
            given(&conversation.chat_user.name),
            given(&conversation.chat_user.email),
            Cell::text(conversation.origin.as_str()),
            Cell::text(conversation.status.as_str()),
            Cell::text(conversation.response_mode.as_str()),
            Cell::text(&tags),
            message.map_or(Cell::Empty, |message| Cell::text(message.id.to_string())),
            Cell::text(at.to_string()),
        ])
    };
    match record.messages() {
        [] => row(None, None),
        messages => (1..).zip(messages).try_for_each(|(position, message)| row(Some(position), Some(message))),
    }
}

pub fn thread_row(table: &mut dyn Table, record: &Record, calendar: &Calendar) -> Result<(), Failure> {
    let (conversation, work) = (&record.conversation, &record.local);
    let visitor = &conversation.chat_user;
    let turn =
        |(position, message): (u32, &Message)| Turn { position, role: message.role.clone(), at: message.created_at };
    let turns: Vec<_> = (0..).zip(record.messages()).map(turn).collect();
    let (began, replied) = Turns(&turns).first_handoff();
    let question = record.messages().iter().find(|message| message.role == Role::Visitor);
    let reviews = work
        .reviews
        .iter()
        .map(|review| format!("{}, {}: {}", review.reviewer.name, review.subject.label(), review.verdict.label()));
    table.row(&[
        Cell::text(conversation.id.to_string()),
        local(conversation.created_at, calendar),
        given(&visitor.name),
        given(&visitor.email),
        Cell::flag(visitor.identity_verified),
        Cell::text(conversation.origin.as_str()),
        Cell::text(conversation.status.as_str()),
        Cell::text(conversation.response_mode.as_str()),
        Cell::number(record.messages.as_ref().map(|messages| messages.len() as f64)),
        Cell::flag(record.shows_handoff() || work.seen_with_human),
        Cell::number(began.zip(replied).map(|(began, replied)| replied.since(began).as_secs() as f64)),
        question.map_or(Cell::Empty, |message| given(&message.content)),
        Cell::text(work.tags.join(", ")),
        joined(work.notes.iter()),
        Cell::number(work.reviews.last().map(|review| review.verdict.score)),
        Cell::text(reviews.collect::<Vec<_>>().join("\n")),
        given(&visitor.id),
        Cell::text(conversation.created_at.to_string()),
    ])
}

type Measure<T> = (&'static str, fn(&T) -> Option<f64>);

const FIGURES: [Measure<Figures>; 10] = [
    ("Conversations", |figures| Some(figures.conversations.into())),
    ("Handled by AI alone", |figures| Some(figures.ai_alone.into())),
    ("Handed off", |figures| Some(figures.handed_off.into())),
    ("Handoff rate, %", Figures::handoff_percent),
    ("With a human reply", |figures| Some(figures.replied.into())),
    ("Still waiting for one", |figures| Some(figures.still_waiting.into())),
    ("First human reply, median, seconds", |figures| Some(figures.first_human_reply_seconds.median? as f64)),
    ("First human reply, p90, seconds", |figures| Some(figures.first_human_reply_seconds.p90? as f64)),
    ("First human reply, median, elapsed seconds", |figures| {
        Some(figures.first_human_reply_elapsed_seconds?.median? as f64)
    }),
    ("First human reply, p90, elapsed seconds", |figures| Some(figures.first_human_reply_elapsed_seconds?.p90? as f64)),
];

pub fn report_rows(table: &mut dyn Table, report: &Report) -> Result<(), Failure> {
    let mut row = |section: &str, item: &str, values: &[Cell]| {
        let cells = [Cell::text(section), Cell::text(item)].into_iter().chain(values.iter().cloned());
        table.row(&cells.chain(std::iter::repeat(Cell::Empty)).take(REPORT_COLUMNS.len()).collect::<Vec<_>>())
    };
    let before = report.previous.as_ref().map_or(Cell::Empty, |_| Cell::text(report.period.previous().label()));
    row("About", "Period", &[Cell::text(report.period.label()), before])?;
    row("About", "Query", &[Cell::text(&report.query)])?;
    row("About", "Coverage", &[Cell::text(report.coverage.sentence())])?;
    for (label, of) in FIGURES {
        let (now, was) = (of(&report.figures), report.previous.as_ref().and_then(of));
        if now.or(was).is_some() {
            row("Figures", label, &[Cell::number(now), Cell::number(was)])?;
        }
    }
    let split = |ai: u32, human: u32| [Some(ai + human), None, Some(ai), Some(human)].map(Cell::number);
    for bar in report.bars(3_660) {
        row("Conversations per day", &bar.period.first.to_string(), &split(bar.ai_alone, bar.handed_off))?;
    }
    for origin in &report.origins {
        row("Conversations by origin", words::origin(&origin.origin), &split(origin.ai_alone, origin.handed_off))?;
    }
    for (day, hours) in WEEKDAYS.iter().zip(report.handoffs_by_hour) {
        for (hour, handoffs) in hours.into_iter().enumerate() {
            row("Handoffs by weekday and hour", &format!("{day} {hour:02}:00"), &[Cell::Number(handoffs.into())])?;
        }
    }
    Ok(())
}

const SCORES: [Measure<Scores>; 3] = [
    ("Reviews", |scores| Some(scores.reviews.into())),
    ("Pass rate, %", |scores| scores.pass_percent()),
    ("Mean score", |scores| scores.mean),
];

pub fn quality_rows(table: &mut dyn Table, report: &QualityReport) -> Result<(), Failure> {
    let about =
        |item, value: String| [Cell::Empty, Cell::text("About"), Cell::text(item), Cell::text(value), Cell::Empty];
    table.row(&about("Period", report.period.label()))?;
    table.row(&about("Coverage", report.coverage.sentence()))?;
    for quality in &report.subjects {
        let mut row = |section: &str, item: &str, now: Option<f64>, was: Option<f64>| {
            let [subject, section, item] = [quality.subject.label(), section, item].map(Cell::text);
            table.row(&[subject, section, item, Cell::number(now), Cell::number(was)])
        };
        for (label, of) in SCORES {
            row("Figures", label, of(&quality.scores), of(&quality.previous))?;
        }
        for criterion in &quality.criteria {
            row("Score by criterion", &criterion.name, criterion.mean, criterion.previous_mean)?;
        }
        for week in &quality.weeks {
            row("Mean score by week", &week.week.first.to_string(), week.scores.mean, None)?;
        }
    }
    Ok(())
}
