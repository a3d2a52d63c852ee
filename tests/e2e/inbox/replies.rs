//! Saved replies and views on the command line.

use e2e::{Home, Service};
use serde_json::json;

#[test]
fn saved_replies_go_through_a_file_and_nothing_is_overwritten_unasked() {
    let (home, service) = (Home::new(), Service::start());
    home.connect("Shop", &service);
    home.json(&["replies", "add", "Hello", "Hi {{first_name}}"]);
    home.cli(&["replies", "add", "/hello", "Another"]).assert().code(2);
    std::fs::write(home.files().join("in.csv"), "Shortcut;Text\nhello;Hey\nsum;=1+1\n").unwrap();
    std::fs::write(home.files().join("bad.csv"), "shortcut,text\ngood,Fine\nbad,Hello, there\n").unwrap();

    home.cli(&["replies", "import", "bad.csv"]).assert().code(2);
    let imported = home.json(&["replies", "import", "in.csv"]);
    assert_eq!(imported, [json!({ "added": 1, "replaced": 0, "unchanged": 0, "kept": ["hello"] })]);
    home.json(&["replies", "export", "out.csv"]);
    let exported = std::fs::read_to_string(home.files().join("out.csv")).unwrap();
    assert_eq!(exported, "\u{FEFF}shortcut,text\r\nhello,Hi {{first_name}}\r\nsum,'=1+1\r\n");

    assert_eq!(home.json(&["replies", "import", "in.csv", "--replace"])[0]["replaced"], 1);
    home.json(&["replies", "remove", "sum"]);
    assert_eq!(home.json(&["replies"]), [json!({ "shortcut": "hello", "text": "Hey" })]);
}

#[test]
fn a_saved_view_needs_a_free_name_and_a_query_that_reads() {
    let (home, service) = (Home::new(), Service::start());
    home.connect("Shop", &service);
    home.json(&["views", "add", "Refunds", "-is:closed refund"]);
    home.cli(&["views", "add", "refunds", "is:open"]).assert().code(2);
    home.cli(&["views", "add", "Late", "before:01/02/2026"]).assert().code(2);
    assert_eq!(home.json(&["views"]), [json!({ "name": "Refunds", "query": "-is:closed refund" })]);
    home.json(&["views", "remove", "REFUNDS"]);
    home.cli(&["views", "remove", "Refunds"]).assert().code(1);
}
