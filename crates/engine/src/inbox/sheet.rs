//! Saved replies as CSV, the way spreadsheets and other inboxes write it.

use std::{collections::HashMap, io};

use model::inbox::SavedReply;
use review::{CELL_ENDS, Cell, Csv, Failure, Table, inert_cell};
use visitor::sheet::{self, Unreadable};

/// What each column may be called, the likeliest first, in letters alone.
const SHORTCUT_NAMES: [&str; 5] = ["shortcut", "shortcode", "command", "name", "title"];
const TEXT_NAMES: [&str; 6] = ["text", "content", "reply", "response", "message", "body"];

/// Every reply of the file, or in whole sentences why none can be taken.
pub fn read(file: impl io::Read) -> Result<Vec<SavedReply>, String> {
    let sheet = sheet::read(file, columns).map_err(|unreadable| match unreadable {
        Unreadable::Row { line, cause } => format!("Line {line}: {cause}"),
        Unreadable::NoHeader(_) => format!("{unreadable} Begin the file with the row: shortcut,text."),
        other => other.to_string(),
    })?;
    let (shortcut, text) = sheet.columns;
    let (mut replies, mut texts) = (Vec::new(), HashMap::new());
    for row in &sheet.rows {
        let line = row.line;
        let reply = SavedReply::new(&unguarded(row.cell(shortcut)), &unguarded(row.cell(text)));
        let reply = reply.map_err(|error| format!("Line {line}: {error}"))?;
        match texts.insert(reply.shortcut.clone(), reply.text.clone()) {
            None => replies.push(reply),
            Some(earlier) if earlier == reply.text => {}
            Some(_) => {
                return Err(format!("Line {line}: /{} is already in the file, with another text.", reply.shortcut));
            }
        }
    }
    Ok(replies)
}

fn columns(header: &[String]) -> Option<(usize, usize)> {
    let names: Vec<_> =
        header.iter().map(|cell| cell.to_lowercase().replace(|c: char| !c.is_alphabetic(), "")).collect();
    let column = |known: &[&str]| known.iter().find_map(|known| names.iter().position(|name| name == known));
    column(&SHORTCUT_NAMES).zip(column(&TEXT_NAMES))
}

/// Drops the apostrophes that kept a spreadsheet from reading the cell as a formula.
fn unguarded(cell: &str) -> String {
    let parts = cell
        .split_inclusive(CELL_ENDS)
        .map(|part| part.strip_prefix('\'').filter(|rest| inert_cell(rest) != *rest).unwrap_or(part));
    parts.collect()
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
            (&b"shortcut,text\r\n\r\nhi,Hello, there"[..], "Line 3: It has more cells"),
            (b"shortcut,text,\nhi,Hello, there", "Line 2: It has more cells"),
            (b"shortcut,text\nhi,\"Hello\nbye,Bye\n", "Line 2: A quotation mark"),
            (b"shortcut,text\nhi,A\nHi,B", "Line 3: /hi is already in the file"),
            (b"shortcut,text\nhi,", "Line 2: The message is empty"),
            (b"hi,Hello", "No row names the columns. Begin"),
            (b"shortcut,text\nhi,Ol\xE1", "It is not UTF-8"),
        ] {
            let error = read(file).unwrap_err();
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
