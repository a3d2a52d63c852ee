//! Writes rows as CSV or XLSX, one at a time.
//!
//! Invariant: text stays text. No cell is a formula when a spreadsheet opens it.

use std::{borrow::Cow, io::Write};

use jiff::civil::DateTime;
use model::review::{self, inert};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::{Failure, Out};

const MAX_SHEET_ROWS: u32 = 1_048_576;
/// In UTF-16 units, with room for the mark of a cut.
const MAX_CELL_LENGTH: usize = 32_700;

/// A heading, and its width in characters.
pub type Column = (&'static str, u8);

#[derive(Debug, Clone)]
pub enum Cell<'a> {
    Text(Cow<'a, str>),
    Number(f64),
    /// By the user's own clock.
    Time(DateTime),
    Empty,
}

impl<'a> Cell<'a> {
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text(text.into())
    }

    pub fn number(number: Option<impl Into<f64>>) -> Self {
        number.map_or(Self::Empty, |number| Self::Number(number.into()))
    }

    pub fn flag(yes: bool) -> Self {
        Self::text(if yes { "yes" } else { "no" })
    }
}

pub trait Table {
    fn row(&mut self, cells: &[Cell]) -> Result<(), Failure>;
    fn finish(self: Box<Self>) -> Result<(), Failure>;
}

/// A workbook, or for any other format CSV. `name` is that of a workbook's sheet.
pub fn table<'o>(
    format: review::Format,
    out: Out<'o>,
    name: &'static str,
    columns: &'static [Column],
) -> Result<Box<dyn Table + 'o>, Failure> {
    Ok(match format {
        review::Format::Xlsx => Box::new(Xlsx::new(out, name, columns)?),
        _ => Box::new(Csv::new(out, columns)?),
    })
}

pub struct Csv<W: Write>(csv::Writer<W>);

impl<W: Write> Csv<W> {
    pub fn new(mut out: W, columns: &[Column]) -> Result<Self, Failure> {
        // Without the byte order mark, Excel reads UTF-8 as the system's code page.
        out.write_all("\u{FEFF}".as_bytes())?;
        let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
        writer.write_record(columns.iter().map(|(name, _)| name))?;
        Ok(Self(writer))
    }
}

impl<W: Write> Table for Csv<W> {
    fn row(&mut self, cells: &[Cell]) -> Result<(), Failure> {
        for cell in cells {
            match cell {
                Cell::Text(text) => self.0.write_field(inert_cell(&inert::printable(text)).as_bytes()),
                Cell::Number(number) => self.0.write_field(number.to_string()),
                Cell::Time(time) => self.0.write_field(time.strftime("%F %T").to_string()),
                Cell::Empty => self.0.write_field(""),
            }?;
        }
        Ok(self.0.write_record(None::<&[u8]>)?)
    }

    fn finish(mut self: Box<Self>) -> Result<(), Failure> {
        Ok(self.0.flush()?)
    }
}

/// Where a cell may turn out to end: in much of Europe Excel cuts at semicolons, and then heeds no quotes; and an
/// import can be set to cut at tabs too.
pub const CELL_ENDS: [char; 4] = [';', '\t', '\n', '\r'];

/// Puts an apostrophe wherever a formula could begin.
pub fn inert_cell(text: &str) -> Cow<'_, str> {
    let guarded = |(index, part): (usize, &str)| {
        // The cell's own start is judged past any blank lines.
        let part = if index == 0 { text } else { part };
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        // A wink, or an item of a list that calls nothing.
        let is_prose =
            index > 0 && (start.starts_with("-)") || start.starts_with("- ")) && !start.contains(['(', '|', '!']);
        start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !is_prose
    };
    let parts = || text.split_inclusive(CELL_ENDS).enumerate();
    if !parts().any(guarded) {
        return text.into();
    }
    parts().flat_map(|part| [if guarded(part) { "'" } else { "" }, part.1]).collect::<String>().into()
}

/// Rows wait in temporary files, not in memory. A full sheet is followed by another.
struct Xlsx<W> {
    out: W,
    workbook: Workbook,
    name: &'static str,
    columns: &'static [Column],
    sheets: usize,
    next_row: u32,
    time_format: Format,
}

impl<W: Write + Send> Xlsx<W> {
    fn new(out: W, name: &'static str, columns: &'static [Column]) -> Result<Self, Failure> {
        let time_format = Format::new().set_num_format("yyyy-mm-dd hh:mm:ss");
        let mut table = Self { out, workbook: Workbook::new(), name, columns, sheets: 0, next_row: 0, time_format };
        table.add_sheet()?;
        Ok(table)
    }

    fn add_sheet(&mut self) -> Result<(), XlsxError> {
        (self.sheets, self.next_row) = (self.sheets + 1, 1);
        let name = if self.sheets == 1 { self.name.to_owned() } else { format!("{} {}", self.name, self.sheets) };
        let sheet = self.workbook.add_worksheet_with_constant_memory()?.set_name(name)?.set_freeze_panes(1, 0)?;
        for (column, (heading, width)) in (0..).zip(self.columns) {
            sheet.set_column_width(column, *width)?;
            sheet.write_string_with_format(0, column, *heading, &Format::new().set_bold())?;
        }
        Ok(())
    }
}

impl<W: Write + Send> Table for Xlsx<W> {
    fn row(&mut self, cells: &[Cell]) -> Result<(), Failure> {
        if self.next_row == MAX_SHEET_ROWS {
            self.add_sheet()?;
        }
        let sheet = self.workbook.worksheet_from_index(self.sheets - 1)?;
        for (column, cell) in (0..).zip(cells) {
            write_cell(sheet, (self.next_row, column), cell, &self.time_format)?;
        }
        self.next_row += 1;
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<(), Failure> {
        self.workbook.use_zip_large_file(self.sheets > 1);
        Ok(self.workbook.save_to_writer(&mut self.out)?)
    }
}

fn write_cell(
    sheet: &mut Worksheet,
    (row, column): (u32, u16),
    cell: &Cell,
    time_format: &Format,
) -> Result<(), XlsxError> {
    match cell {
        Cell::Text(text) => sheet.write_string(row, column, fitted(text))?,
        Cell::Number(number) => sheet.write_number(row, column, *number)?,
        Cell::Time(time) => match excel_time(*time) {
            Some(time) => sheet.write_datetime_with_format(row, column, time, time_format)?,
            None => sheet.write_string(row, column, time.to_string())?,
        },
        Cell::Empty => sheet,
    };
    Ok(())
}

/// Excel has no dates before 1900.
fn excel_time(time: DateTime) -> Option<ExcelDateTime> {
    let [month, day, hour, minute, second] =
        [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(i8::unsigned_abs);
    ExcelDateTime::from_ymd(time.year().try_into().ok()?, month, day).ok()?.and_hms(hour.into(), minute, second).ok()
}

fn fitted(text: &str) -> String {
    if text.len() <= MAX_CELL_LENGTH || text.encode_utf16().count() <= MAX_CELL_LENGTH {
        return text.to_owned();
    }
    let start: Vec<u16> = text.encode_utf16().take(MAX_CELL_LENGTH).collect();
    String::from_utf16_lossy(&start) + "… [cut: too long for a cell]"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_csv_cell_begins_a_formula() {
        for text in ["=1+1", "+1", "-1+A1", "@SUM(A1)", " =1", "＝1"] {
            assert_eq!(inert_cell(text), format!("'{text}"));
        }
        assert_eq!(inert_cell(" \n=1"), "' \n'=1");
        assert_eq!(inert_cell("ok\t=1"), "ok\t'=1");
        assert_eq!(inert_cell("ok;=1+1;b"), "ok;'=1+1;b");
        assert_eq!(inert_cell("ok;\"=1\"\r\n=2\n- cmd|x"), "ok;'\"=1\"\r\n'=2\n'- cmd|x");
        assert_eq!(inert_cell("a = b; fine ;-)\n- boots\n- socks"), "a = b; fine ;-)\n- boots\n- socks");
    }

    #[test]
    fn a_cell_is_cut_to_what_excel_holds() {
        assert_eq!(fitted(&"é".repeat(30_000)).chars().count(), 30_000);
        assert!(fitted(&"🙂".repeat(20_000)).encode_utf16().count() <= 32_767);
    }
}
