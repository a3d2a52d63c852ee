use std::fs;

use e2e::{Home, wait_until};
use sandbox::{Endpoint, NewThread};

use super::{damage, files_under, holds, shop, told, workspace_folder};

#[test]
fn one_file_carries_every_workspaces_work_to_a_new_computer_and_sends_nothing() {
    let (old, service, id) = shop();
    old.json(&["note", &id, "Prefers aubergine"]);
    old.json(&["tag", &id, "billing"]);
    old.json(&["reply", &id, "On its way", "--queue"]);
    old.json(&["export", "--format", "jsonl", "-o", "threads.jsonl"]);
    old.json(&["import", "threads.jsonl", "--workspace", "Archive"]);
    fs::create_dir_all(old.path().join("scenarios/leads")).unwrap();
    fs::write(old.path().join("scenarios/leads/demo.yaml"), "name: A demo").unwrap();
    old.json(&["reviewer", "Second reader"]);
    old.json(&["backup", "all.backup"]);
    let file = old.files().join("all.backup");
    assert!(!holds(&file, &service.api_key()));

    let new = Home::new();
    let restored = new.json(&["restore", file.to_str().unwrap()]);
    assert_eq!((&restored[0]["conversations"], &restored[1]["needs_key"]), (&1.into(), &true.into()));
    assert_eq!(new.json(&["search", "zeppelin aubergine", "--workspace", "Archive"]).len(), 1);
    assert!(holds(&new.path().join("scenarios/leads/demo.yaml"), "A demo"));
    assert_eq!(new.json(&["reviewer"]), old.json(&["reviewer"]));
    new.set_key(Some(&service.api_key()));
    new.json(&["sync", "--workspace", "Shop"]);
    assert_eq!(new.json(&["search", "aubergine tag:billing", "--workspace", "Shop"]).len(), 1);
    let outbox = new.json(&["outbox", "--workspace", "Shop"]);
    assert_eq!((&outbox[0]["state"], &outbox[0]["content"]), (&"held".into(), &"On its way".into()));
    assert_eq!(service.requests_to(Endpoint::Reply), 0);

    for again in new.json(&["restore", file.to_str().unwrap()]) {
        assert!(["items", "conversations", "held", "kept"].iter().all(|count| again[count] == 0), "{again}");
    }
}

#[test]
fn what_is_not_a_whole_backup_is_refused_by_name_and_restores_nothing() {
    let (old, _service, _) = shop();
    old.json(&["backup", "good"]);
    let good = fs::read(old.files().join("good")).unwrap();
    let store = fs::read(workspace_folder(&old).join("store.db")).unwrap();
    let new = Home::new();
    let cases = [
        (&good[..good.len() / 2], "cut short"),
        (b"notes", "not a Loopdesk"),
        (b"", "not a Loopdesk"),
        (&store, "not a Loopdesk"),
    ];
    for (bytes, cause) in cases {
        fs::write(new.files().join("bad"), bytes).unwrap();
        assert!(told(&new, &["restore", "bad"], 2).contains(cause), "{cause}");
    }
    assert!(told(&new, &["restore", "absent"], 2).contains("absent"));
    assert_eq!(new.json(&["workspaces"]).len(), 0);
}

#[test]
fn a_backup_replaces_an_earlier_backup_and_no_other_file() {
    let (home, _service, _) = shop();
    fs::write(home.files().join("letter.txt"), "Dear all").unwrap();
    let store = workspace_folder(&home).join("store.db");
    for target in ["letter.txt", store.to_str().unwrap(), "."] {
        assert!(told(&home, &["backup", target], 2).contains("another name"), "{target}");
    }
    for _ in 0..2 {
        home.json(&["backup", "work.backup"]);
    }
    assert!(holds(&home.files().join("letter.txt"), "Dear all"));
    assert_eq!(home.json(&["search", "zeppelin"]).len(), 1);
}

#[test]
fn a_damaged_file_is_set_aside_and_the_next_sync_completes_the_new_one() {
    let (home, _service, id) = shop();
    home.json(&["note", &id, "Prefers aubergine"]);
    damage(&home, "messages");
    assert!(told(&home, &["show", &id], 1).contains("damaged"));
    assert!(told(&home, &["sync"], 0).contains("All of your own work was saved"));
    assert_eq!(home.json(&["search", "zeppelin aubergine"]).len(), 1);
    assert!(!told(&home, &["sync"], 0).contains("damaged"));
    assert!(files_under(&home.path()).iter().any(|file| file.to_string_lossy().contains("damaged-")));
}

#[test]
fn a_running_watch_lets_go_of_a_damaged_file_and_goes_on_alerting() {
    let (home, service, id) = shop();
    home.json(&["tag", &id, "billing"]);
    let watch = home.spawn(&["watch"]);
    watch.wait_for(|line| line["event"] == "ready");
    damage(&home, "tags_by_name");
    wait_until("the rebuild", || {
        let _ = home.cli(&["doctor"]).output();
        workspace_folder(&home).join("rebuilt.json").exists()
    });
    assert_eq!(home.json(&["search", "tag:billing"]).len(), 1);
    let later = service.add_thread(NewThread::waiting("Hello?")).unwrap().to_string();
    watch.wait_for(|line| line.to_string().contains(&later) && line["event"] != "changed");
}

#[test]
fn a_store_from_a_newer_release_says_so_and_is_not_touched() {
    let (home, _service, _) = shop();
    let file = workspace_folder(&home).join("store.db");
    rusqlite::Connection::open(&file).unwrap().execute_batch("PRAGMA user_version = 99").unwrap();
    let before = fs::read(&file).unwrap();
    assert!(told(&home, &["sync"], 1).contains("newer Loopdesk"));
    home.cli(&["doctor"]).assert().code(1);
    assert!(fs::read(&file).unwrap() == before);
}

#[cfg(unix)]
#[test]
fn the_data_folder_is_private_and_its_log_holds_no_key_and_no_text() {
    use std::os::unix::fs::PermissionsExt;

    let (home, service, id) = shop();
    assert_eq!(fs::metadata(home.path()).unwrap().permissions().mode() & 0o077, 0);
    for fault in ["500,on=messages,times=1", "cut,on=reply,after,times=1"] {
        service.inject(fault.parse().unwrap());
    }
    for arguments in [&["reply", &id, "Aubergine is in stock"][..], &["sync"]] {
        home.cli(arguments).env("LOOPDESK_LOG", "trace").output().unwrap();
    }
    let logs = files_under(&home.path().join("logs"));
    assert!(logs.iter().any(|log| holds(log, "WARN")));
    for secret in [&service.api_key(), "zeppelin", "Aubergine"] {
        assert!(!logs.iter().any(|log| holds(log, secret)), "{secret}");
    }
}
