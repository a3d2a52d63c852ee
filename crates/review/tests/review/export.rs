use std::fs;

use model::{
    Error,
    review::{Content, Export, Format, Rating::*, Subject},
};
use serde_json::json;

use crate::desk::*;

fn hostile() -> Desk {
    let visitor = json!({"chat_user": {"id": "crm-77", "name": "=cmd Zofia", "email": "zofia@example.com"}});
    let messages =
        ["v =HYPERLINK(\"x\")", "a Zofia, \"two\"\nlines 酒店 <script>alert(1)</script>", "h Call +48 601 234 567"];
    let desk = Desk::new(&[with(thread(1, "2026-11-10T10:00Z", &messages), visitor), thread(2, NOW, &[])]);
    desk.comment(1, 1, "Write to zofia@example.com");
    desk.note(1, "Promised a voucher");
    desk.score(1, Subject::Ai, &[Missed; 5]);
    desk
}

fn table(desk: &Desk, content: Content) -> Vec<std::collections::HashMap<String, String>> {
    let text = desk.export(Export { format: Format::Csv, content, ..Export::default() });
    assert!(text.starts_with('\u{FEFF}') && text.ends_with("\r\n"));
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn csv_has_a_row_per_message_or_thread_and_no_live_formula() {
    let desk = hostile();
    let messages = table(&desk, Content::Messages);
    let contents: Vec<_> = messages.iter().map(|row| row["content"].as_str()).collect();
    assert_eq!(
        contents,
        ["'=HYPERLINK(\"x\")", "Zofia, \"two\"\nlines 酒店 <script>alert(1)</script>", "Call +48 601 234 567", ""]
    );
    assert_eq!((&*messages[1]["visitor_name"], &*messages[1]["local_time"]), ("'=cmd Zofia", "2026-11-10 10:01:00"));

    assert!(messages[0]["comments"].ends_with("a voucher") && !messages[1]["comments"].contains("voucher"));

    let threads = table(&desk, Content::Threads);
    let first = ["messages", "handed_off", "first_human_reply_elapsed_seconds", "latest_score"]
        .map(|name| threads[0][name].as_str());
    assert_eq!((threads.len(), first), (2, ["3", "yes", "60", "0"]));
    assert!(table(&desk, Content::Report).iter().any(|row| row["item"] == "Handed off" && row["value"] == "1"));
    assert!(table(&desk, Content::Quality).iter().any(|row| row["item"] == "Reviews" && row["value"] == "1"));
}

#[test]
fn xlsx_holds_text_as_text() {
    use std::io::Read;
    let desk = hostile();
    let bytes = fs::read(desk.export_to("out.xlsx", Export { format: Format::Xlsx, ..Export::default() })).unwrap();
    // A zip entry's deflated data follows the first mention of its name and any extra field.
    let name = b"xl/worksheets/sheet1.xml";
    let at = bytes.windows(name.len()).position(|window| window == name).unwrap();
    let extra = usize::from(u16::from_le_bytes([bytes[at - 2], bytes[at - 1]]));
    let mut sheet = String::new();
    flate2::read::DeflateDecoder::new(&bytes[at + name.len() + extra..]).read_to_string(&mut sheet).unwrap();
    assert!(sheet.contains("<t>=HYPERLINK(") && sheet.contains("酒店") && !sheet.contains("<f>"), "{sheet}");
    assert_eq!(sheet.matches("<row ").count(), 5);
}

#[test]
fn html_loads_nothing_and_runs_nothing() {
    let page = hostile().export(Export { format: Format::Html, ..Export::default() });
    assert!(page.contains("&lt;script&gt;alert(1)") && page.contains("Private comment"));
    assert!(["<script", "<link", "<img", "url("].iter().all(|outside| !page.contains(outside)));
}

#[test]
fn masking_hides_the_visitor_in_every_kind_of_export() {
    let desk = hostile();
    for content in [Content::Messages, Content::Threads, Content::Report, Content::Quality] {
        for format in [Format::Jsonl, Format::Csv, Format::Html] {
            let request = Export { query: "from:zofia".into(), content, format, ..Export::default() };
            let (plain, masked) = (desk.export(request.clone()), desk.export(Export { mask: true, ..request }));
            assert!(plain.to_lowercase().contains("zofia") || (content, format) == (Content::Quality, Format::Csv));
            for trace in ["zofia", "601 234", "crm-77"] {
                assert!(!masked.to_lowercase().contains(trace), "{trace} in {content:?} as {format:?}: {masked}");
            }
        }
    }
}

#[test]
fn an_export_that_stops_leaves_the_earlier_file_and_nothing_else() {
    let desk = hostile();
    fs::create_dir(desk.path("exports")).unwrap();
    for format in Format::ALL {
        let path = desk.path("exports/good");
        fs::write(&path, "the earlier export").unwrap();
        let request = Export { format, path: Some(path.clone()), ..Export::default() };
        let mut stop = |done, total| if (done, total) == (1, 2) { Err(Error::cancelled()) } else { Ok(()) };
        assert!(desk.store.read(|db| review::export(db, &request, &desk.calendar, &mut stop)).is_err());
        assert_eq!(fs::read_to_string(path).unwrap(), "the earlier export");
        assert_eq!(fs::read_dir(desk.path("exports")).unwrap().count(), 1);
    }
}

#[test]
fn an_export_says_how_its_query_was_read_and_how_many_threads_it_could_not_search() {
    let desk = Desk::new(&[thread(1, NOW, &["v Is it open?"]), with(thread(2, NOW, &[]), json!({"messages": null}))]);
    for content in [Content::Messages, Content::Threads, Content::Report, Content::Quality] {
        let request = Export { query: "is:op".into(), content, path: Some(desk.path("out")), ..Export::default() };
        let exported = desk.store.read(|db| review::export(db, &request, &desk.calendar, &mut |_, _| Ok(()))).unwrap();
        let caveat = exported.caveat().unwrap();
        assert!(
            caveat.contains("“is:op” was searched for as text") && caveat.contains("of 1 conversation"),
            "{caveat}"
        );
    }
}
