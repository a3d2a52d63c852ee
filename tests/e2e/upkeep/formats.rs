//! A data folder written in each released format. Every later release must open each one whole: never remake them.

use std::process::Command;

use e2e::{Home, repository};

use super::{damage, told};

const THREAD: &str = "3f1a9c2e-8b4d-4e6a-9c1f-2a3b4c5d6e7f";

fn unpacked(format: u32) -> Home {
    let home = Home::new();
    std::fs::create_dir(home.path()).unwrap();
    let folder = repository().join(format!("tests/e2e/upkeep/format-{format}.tar.gz"));
    assert!(Command::new("tar").arg("-xzf").arg(folder).current_dir(home.path()).status().unwrap().success());
    home
}

fn expect_the_work_of_format_1(home: &Home) {
    let thread = &home.json(&["show", THREAD])[0];
    assert_eq!(
        [&thread["chat_user"]["name"], &thread["messages"][0]["content"]],
        ["Łukasz Nowak", "Where is my refund? 退款"]
    );
    assert_eq!(home.json(&["search", "lukasz 退款 voucher tag:billing is:waiting score:<80"]).len(), 1);
    assert_eq!(home.json(&["report"])[0]["handed_off"], 1);
    let work = &home.json(&["notes", THREAD])[0];
    assert_eq!(
        [&work["notes"][0]["text"], &work["reviews"][0]["reviewer"]["name"]],
        ["Promised a voucher", "First reader"]
    );
    let unsent = &home.json(&["outbox"])[0];
    assert_eq!([&unsent["state"], &unsent["content"]], ["queued", "It is on its way"]);
    assert_eq!(home.json(&["views"])[0]["query"], "refund");
    assert_eq!(home.json(&["replies"])[0]["text"], "Hi {{first_name}}");
    assert!(home.json(&["apps", "list"]).iter().any(|app| app["name"] == "Timers"));
}

#[test]
fn a_folder_in_format_1_opens_whole() {
    expect_the_work_of_format_1(&unpacked(1));
}

#[test]
fn a_folder_in_format_2_opens_whole() {
    let home = unpacked(2);
    expect_the_work_of_format_1(&home);
    let store = rusqlite::Connection::open(super::workspace_folder(&home).join("store.db")).unwrap();
    assert_eq!(store.query_row("SELECT item FROM removals", [], |row| row.get::<_, String>(0)).unwrap(), "removed");
}

#[test]
fn a_damaged_file_of_an_earlier_format_is_rebuilt_with_all_its_work() {
    let home = unpacked(1);
    damage(&home, "changes");
    std::fs::write(super::workspace_folder(&home).join("store.needs-rebuild"), "").unwrap();
    assert!(told(&home, &["search"], 0).contains("All of your own work was saved"));
    assert_eq!(home.json(&["search", "voucher tag:billing"]).len(), 1);
}
