use std::fs::File;

use e2e::{Home, wait_until};
use sandbox::{ActionShape, Command, Remote, Settings, Snapshot, Thread};
use serde_json::json;

use super::{holds, told, workspace_folder};

#[tokio::test]
async fn flags_set_switches_and_faults_and_a_loaded_file_replaces_the_shop() {
    let home = Home::new();
    let thread = json!({ "id": "3f1a9c2e-8b4d-4e6a-9c1f-2a3b4c5d6e7f", "created_at": "2026-09-05T10:15:30Z" });
    std::fs::write(home.files().join("one.jsonl"), thread.to_string()).unwrap();
    let flags = "sandbox --port 0 --load one.jsonl --no-limits --reply-delay 5 --updated-at-moves --action-shape json-text \
                 --clock-skew-seconds -60 --fault cut,on=reply,after";
    let running = home.spawn(&flags.split_whitespace().collect::<Vec<_>>());
    let ready = running.wait_for(|_| true);
    let remote = Remote::new(ready["base_url"].as_str().unwrap(), ready["api_key"].as_str().unwrap()).unwrap();

    let snapshot: Snapshot = remote.send(&Command::Snapshot).await.unwrap();
    let expected = Settings {
        limits: false,
        reply_delay_ms: 5,
        updated_at_moves: true,
        action_shape: ActionShape::JsonText,
        clock_skew_seconds: -60,
        ..Settings::default()
    };
    assert_eq!((snapshot.settings, snapshot.faults), (expected, vec!["cut,on=reply,after".parse().unwrap()]));
    assert_eq!(remote.send::<Vec<Thread>>(&Command::Threads).await.unwrap().len(), 1);
}

#[test]
fn bad_input_is_named_before_anything_is_served() {
    let home = Home::new();
    std::fs::write(home.files().join("bad"), "\n[").unwrap();
    for (flag, value, cause) in [
        ("--load", "bad", "line 2"),
        ("--load", "absent", "absent"),
        ("--load", "/dev/zero", "longer than 64 MB"),
        ("--answers", "bad", "answers"),
        ("--answers", "/dev/zero", "more than 1 MB"),
        ("--fault", "cut,on=replies", "`replies`"),
        ("--read-limit", "-1", "0 or more"),
    ] {
        assert!(told(&home, &["sandbox", flag, value], 2).contains(cause), "{flag}");
    }
}

#[test]
fn the_sandbox_workspace_starts_anew_when_its_servers_file_is_damaged() {
    let home = Home::new();
    home.json(&["workspaces", "sandbox"]);
    home.json(&["doctor"]);
    std::fs::write(workspace_folder(&home).join("sandbox.db"), [7; 8192]).unwrap();
    assert!(home.json(&["doctor"]).iter().all(|check| check["health"] == "ok"));
    assert!(workspace_folder(&home).join("sandbox.damaged").exists());
}

#[test]
fn an_edit_that_breaks_the_answers_is_told_and_so_is_its_mending() {
    let home = Home::new();
    let [answers, out, said] = ["answers.yaml", "out", "said"].map(|name| home.files().join(name));
    let mut command = home.command(&["sandbox", "--empty", "--answers", "answers.yaml"]);
    command.stdout(File::create(&out).unwrap()).stderr(File::create(&said).unwrap());
    let mut running = command.spawn().unwrap();
    wait_until("the sandbox", || holds(&out, "running"));
    for (yaml, told) in [("greting: Hi", "greting"), ("greeting: Hi", "edited answers are in use")] {
        std::fs::write(&answers, yaml).unwrap();
        wait_until(told, || holds(&said, told));
    }
    running.kill().and_then(|()| running.wait()).unwrap();
}
