//! Writes threads or a report as JSON Lines, CSV, XLSX or HTML.
//!
//! Invariant: one thread is in memory at a time, and a file appears under its name only once it is whole.

mod file;
mod html;
mod rows;
mod table;

use std::io::{self, Write};

use model::{
    Error, ErrorKind,
    query::{Calendar, Filter, State},
    review::{Content, Export, Exported, Format, Scorecards, inert},
};
use serde::Serialize;
use store::{Db, Result, review::WholeThread, search::Scope};

pub use self::{
    file::write_whole,
    table::{CELL_ENDS, Cell, Column, Csv, Table, inert_cell, table},
};
use crate::{OnProgress, Record, mask::mask};

pub type Out<'a> = &'a mut (dyn Write + Send);

pub fn export(db: &Db<'_>, request: &Export, calendar: &Calendar, progress: OnProgress<'_>) -> Result<Exported> {
    let scope = Scope::new(&request.query, calendar.clone())?;
    let mut job = Job { db, request, calendar, progress };
    let (conversations, lacking) = write_whole(request.path.as_deref(), |out| match request.content {
        Content::Messages | Content::Threads => Ok((job.threads(&scope, out)?, db.lacking(&scope)?)),
        Content::Report => job.report(out),
        Content::Quality => job.quality(out),
    })?;
    Ok(Exported { conversations, lacking, loading: db.sync_state()?.loading.is_some(), hints: scope.query.hints })
}

/// How many threads a report covers, and how many more it might, were their messages saved.
type Covered = (u32, u32);

struct Job<'a> {
    db: &'a Db<'a>,
    request: &'a Export,
    calendar: &'a Calendar,
    progress: OnProgress<'a>,
}

impl Job<'_> {
    fn threads(&mut self, scope: &Scope, out: Out<'_>) -> Result<u32> {
        let calendar = self.calendar;
        match self.request.format {
            Format::Jsonl => {
                let mut scorecards = Some(self.db.setting::<Scorecards>()?).filter(|own| *own != Scorecards::default());
                self.each_record(scope, |mut record| {
                    record.local.scorecards = scorecards.take();
                    json_line(out, &record)
                })
            }
            Format::Html => {
                let count = model::review::words::counted(self.db.count(scope)?, "conversation");
                page(out, html::opening("Conversations", &self.subtitle(&count)))?;
                self.each_record(scope, |record| page(out, html::thread(&record, calendar)))
            }
            Format::Csv | Format::Xlsx => {
                let by_thread = self.request.content == Content::Threads;
                let (name, columns) = if by_thread {
                    ("Conversations", rows::THREAD_COLUMNS)
                } else {
                    ("Messages", rows::MESSAGE_COLUMNS)
                };
                let write = if by_thread { rows::thread_row } else { rows::message_rows };
                let mut table = table(self.request.format, out, name, columns)?;
                let written = self.each_record(scope, |record| write(&mut *table, &record, calendar))?;
                table.finish()?;
                Ok(written)
            }
        }
    }

    fn report(&mut self, out: Out<'_>) -> Result<Covered> {
        let mut report = crate::report(self.db, &self.request.query, self.calendar)?;
        if self.request.mask {
            (report.query, report.hints) = (String::new(), Vec::new());
        }
        match self.request.format {
            Format::Jsonl => json_line(out, &report)?,
            Format::Html => {
                let period = report.period.against(report.previous.is_some());
                page(out, html::opening("Support report", &self.subtitle(&period)))?;
                page(out, html::report(&report))?;
            }
            Format::Csv | Format::Xlsx => {
                let mut table = table(self.request.format, out, "Report", rows::REPORT_COLUMNS)?;
                rows::report_rows(&mut *table, &report)?;
                table.finish()?;
            }
        }
        Ok((report.figures.conversations, report.coverage.lacking))
    }

    fn quality(&mut self, out: Out<'_>) -> Result<Covered> {
        let (db, calendar) = (self.db, self.calendar);
        let mut report = crate::quality(db, &self.request.query, calendar)?;
        let all = Scope::new(&report.query, calendar.clone())?;
        let only = |state| Scope { query: all.query.clone().and(Filter::Is(state)), ..all.clone() };
        let (reviewed, failed) = (db.count(&only(State::Reviewed))?, only(State::Failed));
        if self.request.mask {
            (report.query, report.hints) = (String::new(), Vec::new());
        }
        match self.request.format {
            Format::Jsonl => json_line(out, &report)?,
            Format::Html => {
                let title = if report.period.days() == 7 { "Weekly quality report" } else { "Quality report" };
                let has_start = all.query.required().any(|filter| matches!(filter, Filter::After(_)));
                let compared = has_start && !report.coverage.incomparable;
                page(out, html::opening(title, &self.subtitle(&report.period.against(compared))))?;
                page(out, html::quality(&report, db.count(&all)?, reviewed, db.count(&failed)?))?;
                self.each_record(&failed, |record| page(out, html::failure(&record, calendar)))?;
            }
            Format::Csv | Format::Xlsx => {
                let mut table = table(self.request.format, out, "Quality", rows::QUALITY_COLUMNS)?;
                rows::quality_rows(&mut *table, &report)?;
                table.finish()?;
            }
        }
        Ok((reviewed, report.coverage.lacking))
    }

    /// Gives how many there were.
    fn each_record(&mut self, scope: &Scope, mut write: impl FnMut(Record) -> Result<(), Failure>) -> Result<u32> {
        let (total, mut written) = (self.db.count(scope)?, 0u32);
        self.db.each_thread(scope, |thread| {
            let mut record = record_of(thread);
            if self.request.mask {
                mask(&mut record);
            }
            write(record)?;
            written += 1;
            Ok((self.progress)(written.into(), total.into())?)
        })?;
        Ok(written)
    }

    /// A query may name a visitor, so a masked page does not show it.
    fn subtitle(&self, about: &str) -> String {
        let scope = match (self.request.mask, self.request.query.trim()) {
            (true, _) => " · Names, addresses and phone numbers are masked where they were recognised".to_owned(),
            (false, "") => String::new(),
            (false, query) => format!(" · {query}"),
        };
        let zone = self.calendar.zone();
        let zone = zone.iana_name().unwrap_or("local time");
        format!("{about}{scope} · Made {}; times in {zone}", self.calendar.today().strftime("%-d %b %Y"))
    }
}

fn record_of(thread: WholeThread) -> Record {
    let mut record =
        Record { conversation: thread.summary.conversation, messages: thread.messages, local: thread.work.into() };
    record.conversation.extra.retain(|field, _| field != "messages" && field != "local");
    record.local.seen_with_human = thread.handed_off && !record.shows_handoff();
    record
}

pub fn json_line(out: Out<'_>, value: &impl Serialize) -> Result<(), Failure> {
    let line = serde_json::to_string(value).map_err(io::Error::from)?;
    Ok(writeln!(out, "{}", inert::json(&line))?)
}

fn page(out: Out<'_>, markup: maud::Markup) -> Result<(), Failure> {
    Ok(writeln!(out, "{}", inert::printable(&markup.0))?)
}

/// Why the output could not be written.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Csv(#[from] csv::Error),
    #[error(transparent)]
    Xlsx(#[from] rust_xlsxwriter::XlsxError),
}

impl From<Failure> for store::Error {
    fn from(failure: Failure) -> Self {
        Error::new(ErrorKind::Storage, format!("The export could not be written: {failure}.")).into()
    }
}
