//! Saved replies as CSV, the way spreadsheets and other inboxes write it.
//!
//! Invariant: a row that may have been misread is an error that names it, never a cut or merged reply.

use std::{
    collections::HashMap,
    io::{self, Read},
};

use csv::{ReaderBuilder, StringRecord};
use encoding_rs_io::DecodeReaderBytes;
use model::inbox::SavedReply;
use review::{Cell, Csv, Failure, Table, inert_cell};

const MAX_BYTES: u64 = 32 << 20;
const SEPARATORS: [u8; 4] = *b",;\t|";
/// How many rows of title and notes may stand above the header.
const ROWS_ABOVE: usize = 20;
/// What each column may be called, the likeliest first, in letters alone.
const SHORTCUT_NAMES: [&str; 5] = ["shortcut", "shortcode", "command", "name", "title"];
const TEXT_NAMES: [&str; 6] = ["text", "content", "reply", "response", "message", "body"];
/// Read after the file. It is a row of its own unless a quotation was left open, which `csv` lets pass.
const END: &str = "\u{1}";

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("it is not UTF-8 text. In a spreadsheet, save it as “CSV UTF-8”.")]
    Encoding,
    #[error("it is larger than 32 MB, the limit for saved replies.")]
    TooLarge,
    #[error("no row names the two columns. Begin the file with the row: shortcut,text.")]
    NoHeader,
    #[error("line {0}: {1}")]
    Row(usize, String),
    #[error("{0}.")]
    File(io::Error),
    #[error("{0}.")]
    Csv(#[from] csv::Error),
}

impl From<io::Error> for Unreadable {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::InvalidData { Self::Encoding } else { Self::File(error) }
    }
}

struct Header {
    separator: u8,
    row: usize,
    shortcut: usize,
    text: usize,
    width: usize,
}

pub fn read(file: impl Read) -> Result<Vec<SavedReply>, Unreadable> {
    let mut text = io::read_to_string(DecodeReaderBytes::new(file).take(MAX_BYTES + 1))?;
    if text.len() as u64 > MAX_BYTES {
        return Err(Unreadable::TooLarge);
    }
    text.extend(["\n", END]);
    let header = SEPARATORS.into_iter().find_map(|separator| header(&text, separator)).ok_or(Unreadable::NoHeader)?;
    let mut rows = rows(&text, header.separator).skip(header.row + 1).collect::<Result<Vec<_>, _>>()?;
    let wrong = |row: &StringRecord, cause: String| Unreadable::Row(line_of(row, &text), cause);
    if let Some(last) = rows.pop().filter(|last| last.as_slice() != END) {
        return Err(wrong(&last, "a quotation mark opens a cell and none closes it.".into()));
    }
    let (mut replies, mut texts) = (Vec::new(), HashMap::new());
    for row in rows.iter().filter(|row| !row.as_slice().trim().is_empty()) {
        if row.iter().skip(header.width).any(|cell| !cell.trim().is_empty()) {
            let cause = "it has more cells than the header. Put a text that holds the separator in quotation marks.";
            return Err(wrong(row, cause.into()));
        }
        let cell = |index| unguarded(row.get(index).unwrap_or_default());
        let reply =
            SavedReply::new(&cell(header.shortcut), &cell(header.text)).map_err(|error| wrong(row, error.message))?;
        match texts.insert(reply.shortcut.clone(), reply.text.clone()) {
            None => replies.push(reply),
            Some(earlier) if earlier == reply.text => {}
            Some(_) => {
                return Err(wrong(row, format!("/{} is already in the file, with another text.", reply.shortcut)));
            }
        }
    }
    Ok(replies)
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes())
        .into_records()
}

/// A record's own position is where the one before it ended, ahead of any blank lines.
fn line_of(row: &StringRecord, text: &str) -> usize {
    let from = row.position().map_or(0, |position| position.byte() as usize);
    let start = text.len() - text.get(from..).unwrap_or_default().trim_start_matches(['\r', '\n']).len();
    1 + text[..start].replace("\r\n", "\n").matches(['\r', '\n']).count()
}

fn header(text: &str, separator: u8) -> Option<Header> {
    rows(text, separator).take(ROWS_ABOVE + 1).map_while(Result::ok).enumerate().find_map(|(row, cells)| {
        let letters = |cell: &str| cell.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
        let names: Vec<_> = cells.iter().map(letters).collect();
        let column = |known: &[&str]| known.iter().find_map(|known| names.iter().position(|name| name == known));
        let width = names.iter().rposition(|name| !name.is_empty())? + 1;
        Some(Header { separator, row, shortcut: column(&SHORTCUT_NAMES)?, text: column(&TEXT_NAMES)?, width })
    })
}

/// Drops the apostrophes that kept a spreadsheet from reading the cell as a formula.
fn unguarded(cell: &str) -> String {
    let parts =
        cell.split(';').map(|part| part.strip_prefix('\'').filter(|rest| inert_cell(rest) != *rest).unwrap_or(part));
    parts.collect::<Vec<_>>().join(";")
}

pub fn write(replies: &[SavedReply], out: impl io::Write) -> Result<(), Failure> {
    let mut table = Box::new(Csv::new(out, &[("shortcut", 24), ("text", 80)])?);
    replies.iter().try_for_each(|reply| table.row(&[Cell::text(&reply.shortcut), Cell::text(&reply.text)]))?;
    table.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replies(pairs: &[(&str, &str)]) -> Vec<SavedReply> {
        pairs.iter().map(|(shortcut, text)| SavedReply::new(shortcut, text).unwrap()).collect()
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let clean = "shortcut,text\nhello,\"Olá, {{name}}\nWelcome\"\nbye,Bye\n";
        let utf16: Vec<u8> = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for file in [
            clean.as_bytes(),
            &utf16,
            "\u{FEFF}sep=;\r\nOur replies;;\r\n;;\r\n Short Code ;Content;\r\n/Hello;\"Olá, {{name}}\r\nWelcome\";\r\n;;\r\nbye;Bye;".as_bytes(),
            "id\tBody\tTitle\r1\t\"Olá, {{name}}\rWelcome\"\tHello\r\r2\tBye\tBye\r2\tBye\tBye".as_bytes(),
        ] {
            assert_eq!(read(file).unwrap(), replies(&[("hello", "Olá, {{name}}\nWelcome"), ("bye", "Bye")]));
        }
    }

    #[test]
    fn what_may_be_misread_is_refused_with_its_line() {
        for (file, cause) in [
            (&b"shortcut,text\r\n\r\nhi,Hello, there"[..], "line 3: it has more cells"),
            (b"shortcut,text,\nhi,Hello, there", "line 2: it has more cells"),
            (b"shortcut,text\nhi,\"Hello\nbye,Bye\n", "line 2: a quotation mark"),
            (b"shortcut,text\nhi,A\nHi,B", "line 3: /hi is already in the file"),
            (b"shortcut,text\nhi,", "line 2: The message is empty"),
            (b"hi,Hello", "no row names the two columns"),
            (b"shortcut,text\nhi,Ol\xE1", "it is not UTF-8"),
        ] {
            let error = read(file).unwrap_err().to_string();
            assert!(error.starts_with(cause), "{error}");
        }
    }

    #[test]
    fn an_export_holds_no_formula_and_reads_back_the_same() {
        let saved = replies(&[("+1", "=1+1;@a"), ("list", "- one\n- \"two\", 二"), ("quote", "'Tis so")]);
        let mut file = Vec::new();
        write(&saved, &mut file).unwrap();
        assert!(String::from_utf8_lossy(&file).contains("'+1,'=1+1;'@a"));
        assert_eq!(read(&file[..]).unwrap(), saved);
    }
}
