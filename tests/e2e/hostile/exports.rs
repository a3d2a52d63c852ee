use std::{fs, io::Read};

use serde_json::Value;

use super::{Desk, assert_escaped, assert_inert};

/// Every content of the archive in one format, plain and masked, each with the arguments that made it.
fn exports(desk: &Desk, format: &str) -> Vec<(Vec<&'static str>, Vec<u8>)> {
    let contents = ["messages", "threads", "report", "quality"];
    let kinds =
        contents.into_iter().flat_map(|content| [vec!["--content", content], vec!["--content", content, "--mask"]]);
    let export = |kind: Vec<&'static str>| {
        desk.printed("Archive", &[&["export", "--format", format, "-o", "out"], &kind[..]].concat());
        (kind, fs::read(desk.home.files().join("out")).unwrap())
    };
    kinds.map(export).collect()
}

#[test]
fn no_csv_cell_is_a_formula_wherever_a_spreadsheet_cuts_it() {
    let desk = Desk::new();
    for (kind, bytes) in exports(&desk, "csv") {
        assert_inert(&String::from_utf8_lossy(&bytes).replace(['\r', '\n', '\u{202E}', '\u{2066}'], " "), &kind);
        // Only the comma is sure to be read together with the quotation marks.
        for separator in *b",;\t" {
            let mut reader = csv::ReaderBuilder::new();
            reader.delimiter(separator).quoting(separator == b',').flexible(true);
            for row in reader.from_reader(&bytes[..]).records() {
                for cell in &row.unwrap() {
                    let start = cell.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
                    assert!(!start.starts_with(['=', '+', '-', '@']), "{cell:?} in {kind:?}");
                }
            }
        }
    }
}

#[test]
fn a_workbook_holds_no_formula_and_nothing_that_xml_forbids() {
    let desk = Desk::new();
    for (kind, bytes) in exports(&desk, "xlsx") {
        // A zip entry's deflated data follows the first mention of its name and any extra field.
        let name = b"xl/worksheets/sheet1.xml";
        let at = bytes.windows(name.len()).position(|window| window == name).unwrap();
        let extra = usize::from(u16::from_le_bytes([bytes[at - 2], bytes[at - 1]]));
        let mut sheet = String::new();
        flate2::read::DeflateDecoder::new(&bytes[at + name.len() + extra..]).read_to_string(&mut sheet).unwrap();

        assert!(!sheet.contains("<f>") && !sheet.contains("<pwn-ed"), "{kind:?}");
        assert_eq!(sheet.contains("&lt;pwn-ed"), kind[1] != "quality", "{kind:?}");
        assert_eq!(sheet.chars().find(|&c| c < ' ' && !c.is_ascii_whitespace() || c == '\u{FFFF}'), None, "{kind:?}");
        assert!(!sheet.contains(&"W".repeat(32_767)), "{kind:?}");
    }
}

#[test]
fn a_page_shows_markup_as_text() {
    let desk = Desk::new();
    for (kind, bytes) in exports(&desk, "html") {
        assert_escaped(&String::from_utf8(bytes).unwrap(), kind);
    }
}

#[test]
fn json_lines_keep_every_character_and_print_none_that_steers() {
    let desk = Desk::new();
    let all = exports(&desk, "jsonl");
    for (kind, bytes) in &all {
        let text = String::from_utf8_lossy(bytes);
        assert_inert(&text, kind);
        assert!(!text.contains('\u{2028}'), "{kind:?}");
    }
    let read = |bytes: &[u8]| serde_json::Deserializer::from_slice(bytes).into_iter().map(Result::unwrap).collect();
    let [imported, exported]: [Vec<Value>; 2] =
        [read(&fs::read(desk.home.files().join("archive.jsonl")).unwrap()), read(&all[0].1)];
    assert_eq!(exported.len(), desk.threads.len());
    for (imported, exported) in imported.iter().zip(&exported) {
        for field in ["chat_user", "origin", "session_id", "metadata", "messages"] {
            assert!(imported[field] == exported[field], "{field} of {}", exported["id"]);
        }
    }
}
