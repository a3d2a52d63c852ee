//! CSV files as people and spreadsheets save them: any common separator, a title above the header, empty rows.
//!
//! Invariant: a row that may have been misread is an error that names its line, never a cut or merged row.

use std::io::{self, Read};

use csv::{ReaderBuilder, StringRecord};
use encoding_rs_io::DecodeReaderBytes;

const MOST_BYTES: u64 = 32 << 20;
/// A cell takes far more memory than its separator takes in the file.
const MOST_CELLS: usize = 2_000_000;
/// As in Excel.
const MOST_COLUMNS: usize = 16_384;
const SEPARATORS: [u8; 4] = *b",;\t|";
/// How many rows of title and notes may stand above the header.
const ROWS_ABOVE: usize = 20;
/// Read after the file. It is a row of its own unless a quotation was left open, which `csv` lets pass.
const END: &str = "\u{1}";

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("It is not UTF-8 text. Save it as UTF-8; in a spreadsheet, as “CSV UTF-8”.")]
    Encoding,
    #[error("It is larger than the limit of {0} MB.")]
    TooLarge(u64),
    #[error("It has more than {MOST_CELLS} cells. Leave out the columns that are not used, or split it up.")]
    TooManyCells,
    /// With the cells of the likeliest header.
    #[error("No row names the columns.")]
    NoHeader(Vec<String>),
    #[error("{cause}")]
    Row { line: u32, cause: &'static str },
    #[error("It cannot be read: {0}.")]
    File(io::Error),
}

#[derive(Debug)]
pub struct Sheet<C> {
    pub header: Row,
    /// What the caller made of the header.
    pub columns: C,
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    pub line: u32,
    pub cells: Vec<String>,
}

/// A text file's content, with plain line feeds.
pub fn text(file: impl Read, most_bytes: u64) -> Result<String, Unreadable> {
    match io::read_to_string(DecodeReaderBytes::new(file).take(most_bytes + 1)) {
        Ok(text) if text.len() as u64 > most_bytes => Err(Unreadable::TooLarge(most_bytes >> 20)),
        Ok(text) if text.contains('\0') => Err(Unreadable::Encoding),
        Ok(text) => Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n")),
        Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(Unreadable::Encoding),
        Err(error) => Err(Unreadable::File(error)),
    }
}

/// The header is the first row in which `columns` finds what it needs.
pub fn read<C>(file: impl Read, columns: impl Fn(&[String]) -> Option<C>) -> Result<Sheet<C>, Unreadable> {
    let text = text(file, MOST_BYTES)? + "\n" + END;
    let top = |separator| rows(&text, separator).take(ROWS_ABOVE + 1).filter(|row| row.cells != [END]);
    let header_by = |separator| top(separator).find_map(|row| Some((separator, columns(&row.cells)?, row)));
    let widest = SEPARATORS.into_iter().rev().filter_map(header_by).max_by_key(|(.., row)| row.cells.len());
    let Some((separator, columns, header)) = widest else {
        let likeliest = SEPARATORS.into_iter().flat_map(top).min_by_key(|row| std::cmp::Reverse(row.width()));
        return Err(Unreadable::NoHeader(likeliest.map(|row| row.cells).unwrap_or_default()));
    };
    // With one column nothing is separated, so a comma is text.
    let separator = if header.cells.len() == 1 { 0 } else { separator };
    let body = rows(&text, separator).filter(|row| row.line > header.line && row.width() > 0);
    let (mut rows, mut cells) = (Vec::new(), 0);
    for mut row in body {
        // A spreadsheet may pad every row with thousands of empty cells.
        row.cells.truncate(row.width());
        row.cells.shrink_to_fit();
        cells += row.cells.len();
        if cells > MOST_CELLS + 1 {
            return Err(Unreadable::TooManyCells);
        }
        rows.push(row);
    }
    if let Some(last) = rows.pop().filter(|last| last.cells != [END]) {
        return Err(Unreadable::Row { line: last.line, cause: "A quotation mark opens a cell and none closes it." });
    }
    if let Some(row) = rows.iter().chain([&header]).find(|row| row.cells.len() > MOST_COLUMNS) {
        return Err(Unreadable::Row { line: row.line, cause: "It has more cells than a spreadsheet has columns." });
    }
    if let Some(row) = rows.iter().find(|row| row.width() > header.width()) {
        let cause = "It has more cells than the header. Put a text that holds the separator in quotation marks.";
        return Err(Unreadable::Row { line: row.line, cause });
    }
    // Joined files repeat the header, and one copied from a chat ends with its code fence.
    rows.retain(|row| row.cells != header.cells[..header.width()] && row.cells != ["```"]);
    Ok(Sheet { header, columns, rows })
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader =
        ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    // Valid UTF-8 in memory, with rows of any length, cannot fail to be read.
    reader.into_records().map_while(Result::ok).map(|record: StringRecord| {
        // A record's position is where the one before it ended, ahead of any blank lines.
        let (byte, line) = record.position().map_or((0, 1), |position| (position.byte(), position.line()));
        let blank = text.bytes().skip(byte as usize).take_while(|&byte| byte == b'\n').count();
        let cells = record.iter().take(MOST_COLUMNS + 1).map(|cell| model::trim_content(cell).to_owned()).collect();
        Row { line: line as u32 + blank as u32, cells }
    })
}
