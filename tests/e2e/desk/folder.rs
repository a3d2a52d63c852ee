//! The data folder after an accident.

use std::{fs, io::Write, process::Stdio};

use e2e::Home;

const THREAD: &str = r#"{"id":"497f6eca-6276-4993-bfeb-53cbbbba6f08","origin":"widget","status":"open","response_mode":"ai","created_at":"2026-11-01T10:00:00Z","messages":[]}"#;

fn import(home: &Home, workspace: &str) {
    fs::write(home.files().join("one.jsonl"), THREAD).unwrap();
    home.json(&["import", "one.jsonl", "--workspace", workspace]);
}

#[test]
fn an_import_that_was_killed_leaves_no_workspace_and_its_remains_are_cleared() {
    let home = Home::new();
    let mut command = home.command(&["import", "/dev/stdin", "--workspace", "Half"]);
    let mut importing = command.stdin(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the import is under way when this returns.
    importing.stdin.as_mut().unwrap().write_all(format!("{THREAD}\n").repeat(2_000).as_bytes()).unwrap();
    let remains = || fs::read_dir(home.path().join("unfinished")).unwrap().count();

    import(&home, "Beside");
    assert_eq!(remains(), 1);
    importing.kill().unwrap();
    importing.wait().unwrap();
    home.cli(&["search", "--workspace", "Half"]).assert().code(2);
    import(&home, "Half");
    assert_eq!((remains(), home.json(&["search"]).len()), (0, 1));
}

#[test]
fn a_damaged_note_of_the_chosen_workspace_shuts_nobody_out() {
    let home = Home::new();
    import(&home, "Archive");
    fs::write(home.path().join("selected.json"), [0; 9]).unwrap();
    assert_eq!(home.json(&["search"]).len(), 1);
}
