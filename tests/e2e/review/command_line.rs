use e2e::Home;
use sandbox::{NewThread, Role};
use serde_json::json;

use super::shop;

fn first_id(home: &Home, query: &str) -> String {
    home.json(&["search", query])[0]["id"].as_str().unwrap().to_owned()
}

fn refusal(home: &Home, arguments: &[&str]) -> String {
    String::from_utf8_lossy(&home.cli(arguments).assert().code(2).get_output().stderr).into_owned()
}

#[test]
fn search_notes_and_reports_make_no_request() {
    let (home, service) = shop();
    service.reset_tallies();
    let id = first_id(&home, "parcel");
    home.json(&["note", &id, "- Promised a voucher"]);
    home.json(&["tag", &id, "Shipping"]);
    assert_eq!(first_id(&home, "voucher tag:shipping"), id);
    assert_eq!(home.json(&["search", "OLA", "refund", "--limit", "0"]).len(), 6);
    assert_eq!(home.json(&["search", "-refund"]).len(), 1);
    let report = home.json(&["report"]).remove(0);
    assert_eq!(json!([report["conversations"], report["handed_off"], report["ai_alone"]]), json!([7, 2, 5]));
    assert!(report["first_human_reply_seconds"]["median"].is_u64());
    assert!(service.tallies().is_empty() && home.json(&["outbox"]).is_empty());
}

#[test]
fn wrong_usage_is_explained() {
    let home = Home::new();
    std::fs::write(home.files().join("bad.jsonl"), "\n{\"id\":").unwrap();
    assert!(refusal(&home, &["import", "bad.jsonl", "--workspace", "New"]).contains("line 2"));
    assert!(refusal(&home, &["search", "--workspace", "New"]).contains("No workspace is named New"));

    let (home, _service) = shop();
    assert!(refusal(&home, &["search", "after:31/12/2026"]).contains("is not a date"));
    assert!(refusal(&home, &["search", "--jsno"]).contains("no option --jsno"));
    assert!(refusal(&home, &["import", "any.jsonl"]).contains("--workspace"));
    let endless =
        home.cli(&["note", &first_id(&home, "parcel"), "-"]).write_stdin("é".repeat(3 << 20)).assert().code(2);
    assert!(String::from_utf8_lossy(&endless.get_output().stderr).contains("more than 4 MB"));
}

#[test]
fn every_command_that_takes_a_query_says_when_a_filter_was_read_as_text() {
    let (home, _service) = shop();
    for command in ["search", "export", "report", "quality", "sample"] {
        for query in ["is:opne", "is:opne OR refund"] {
            let said = home.cli(&[command, query]).output().unwrap().stderr;
            assert!(String::from_utf8_lossy(&said).contains("“is:opne” was searched for as text"), "{command} {query}");
        }
    }
}

#[test]
fn a_colleague_with_no_key_reviews_an_export_and_sends_it_back() {
    let ((home, _service), colleague) = (shop(), Home::new());
    let file = home.files().join("week.jsonl.gz").display().to_string();
    home.json(&["sample", "refund", "--size", "3", "--tag", "week"]);
    assert_eq!(home.json(&["export", "tag:week", "-o", &file])[0]["conversations"], 3);
    colleague.json(&["import", &file, "--workspace", "Week"]);
    let id = colleague.json(&["sample", "--size", "2"])[0]["id"].as_str().unwrap().to_owned();
    colleague.json(&["score", &id, "missed", "met", "n/a", "met", "met"]);
    colleague.json(&["export", "is:reviewed", "-o", &file]);

    home.json(&["score", &id, "met", "met", "met", "met", "met"]);
    let merged = [(); 2].map(|()| home.json(&["import", &file, "--workspace", "Shop"])[0]["reviews"].clone());
    assert_eq!(merged, [1, 0]);
    let work = home.json(&["notes", &id]).remove(0);
    assert_eq!([&work["reviews"][0]["score"], &work["reviews"][1]["score"]], [0.0, 100.0]);
}

#[test]
fn an_unquoted_exclusion_is_part_of_the_query_wherever_it_stands() {
    let (home, _service) = shop();
    assert_eq!(home.json(&["export", "ola", "-offer", "-today", "-o", "out.jsonl"])[0]["conversations"], 4);
    assert!(!home.files().join("ffer").exists());
    assert_eq!(home.json(&["search", "refund", "-today", "--limit", "3"]).len(), 3);
    assert_eq!(home.json(&["search", "refund", "--", "--today"]).len(), 4);
    assert!(refusal(&home, &["search", "refund", "--limt", "3"]).contains("no option --limt"));
    assert_eq!(home.json(&[&["search"][..], &["parcel"; 24]].concat()).len(), 1);
    assert!(refusal(&home, &[&["export"][..], &["parcel"; 24], &["-offer"]].concat()).contains("quotation marks"));
}

#[test]
fn a_sync_does_not_bring_a_forgotten_visitor_back() {
    let (home, service) = shop();
    let mut thread = NewThread::waiting("My xylophone broke").with(Role::Human, "Sorry about the xylophone");
    thread.visitor.name = Some("Zofia Quillfeather".into());
    thread.visitor.email = Some("quillfeather@example.com".into());
    let id = service.add_thread(thread).unwrap().to_string();
    home.json(&["sync"]);
    home.json(&["sample", "from:Quillfeather@example.com"]);
    home.json(&["views", "add", "Hers", "from:quillfeather@example.com"]);
    assert!(refusal(&home, &["forget", &id]).contains("2 messages"));
    assert_eq!(first_id(&home, "xylophone quillfeather"), id);

    home.json(&["forget", &id, "--yes"]);
    home.json(&["sync", "--full"]);
    assert!(home.json(&["search", "xylophone OR quillfeather"]).is_empty());
    let mut folders = vec![home.path()];
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                let bytes = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
                assert!(!bytes.contains("ylophone") && !bytes.contains("uillfeather"), "{}", path.display());
            }
        }
    }
}
