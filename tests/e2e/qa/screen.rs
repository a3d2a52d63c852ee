//! Recording, editing and running scenarios in the window.

use std::fs;

use e2e::{Home, Service, Window, eventually};
use sandbox::{DEFAULT_ANSWERS, Endpoint, NewThread};
use serde_json::json;

use super::preview::{open_qa, say};

async fn run_again(window: &Window) {
    window.click_text(".timeline .head button", "Run").await;
    window.wait_for_text("dialog", "This run sends 1 message in 1 conversation").await;
    window.wait_for_text("dialog", "Submitted leads are real").await;
    window.click_button("Run 1 case").await;
}

#[tokio::test]
async fn a_recorded_chat_runs_green_then_red_when_the_answer_changes() {
    let (home, service) = (Home::new(), Service::start());
    let window = open_qa(&home, &service).await;
    window.click_button("Start a chat").await;
    say(&window, "Do you offer trade prices?").await;
    window.click_button("Send details").await;
    window.wait_for_text(".lead .problem", "Fill in the form first").await;
    assert_eq!(service.requests_to(Endpoint::ActionResult), 0);
    window.fill("you@example.com", "jane@example.com").await;
    // What was typed outlasts a look at another screen.
    window.click_button("Reports").await;
    window.click_button("QA").await;
    window.click_button("Send details").await;
    window.wait_for_text(".said", "within one working day").await;
    window.wait_for_text(".req", "action-result").await;

    window.click_button("Save as scenario").await;
    window.click_button("one working day").await;
    window.assert_accessible("dialog[open]").await;
    window.click_button("Save the scenario").await;
    window.wait_for_text(".scenarios .item.on", "Not run").await;
    run_again(&window).await;
    window.wait_for_text(".scenarios .item.on", "Passed").await;

    service.set_answers(&DEFAULT_ANSWERS.replace("within one working day.", "soon.")).unwrap();
    let file = home.path().join("scenarios/do-you-offer-trade-prices.yaml");
    fs::write(&file, format!("within: 5s\n{}", fs::read_to_string(&file).unwrap())).unwrap();
    run_again(&window).await;
    window.wait_for_text(".scenarios .item.on", "Failed at step 4 of 4").await;
    window.wait_for_text(".failure .expected mark", "one working day").await;
    window.wait_for_text(".failure .actual", "will write to jane@example.com soon.").await;
    window.wait_for_text(".said.failed", "soon.").await;
    window.assert_accessible("main").await;
    window.press("h").await;
    window.wait_for_text(".runs", "Newly failing").await;
}

#[tokio::test]
async fn the_editor_points_at_a_mistake_and_never_overwrites_an_outside_change() {
    let (home, service) = (Home::new(), Service::start());
    let window = open_qa(&home, &service).await;
    window.click_text(".foot button", "New scenario").await;
    window.fill("Scenario", "name: Ping").await;
    window.press("Enter").await;
    window.type_text("steps: [say: ping, expect: {contians: pong}]").await;
    window.wait_for_text(".mistakes", "Line 2").await;
    window.wait_for_text(".mistakes", "Did you mean contains?").await;
    window.press("Mod+s").await;
    window.wait_for_text(".scenarios .item.on", "Mistake on line 2").await;

    window.click(".mistakes button").await;
    window.fill("Scenario", "steps: [say: ping]").await;
    let file = home.path().join("scenarios/ping.yaml");
    fs::write(&file, "# From git\nsteps: [say: hi]").unwrap();
    window.press("Mod+s").await;
    window.wait_for_text(".stage .problem", "changed by another program").await;
    assert!(fs::read_to_string(&file).unwrap().starts_with("# From git"));
    assert_eq!(service.requests_to(Endpoint::Create), 0);
}

#[tokio::test]
async fn a_saved_thread_is_replayed_with_old_and_new_answers_side_by_side() {
    let (home, service) = (Home::new(), Service::start());
    let thread = service.add_thread(NewThread::default()).unwrap();
    service.add_message(thread, sandbox::Role::Visitor, "When is my refund due? I am at priya@corp.example").unwrap();
    service.add_message(thread, sandbox::Role::Assistant, "Refunds take two weeks.").unwrap();
    let window = open_qa(&home, &service).await;
    window.wait_until_synced().await;
    window.call("SaveRecording", window.call("RecordThread", json!({ "id": thread })).await).await;
    window.click_text(".scenarios .item", "I am at jane@example.com").await;
    window.press("r").await;
    window.click_button("Run 1 case").await;
    window.wait_for_text(".answers", "Refunds take two weeks.").await;
    window.wait_for_text(".answers", "3 to 5 working days").await;
}

#[tokio::test]
async fn in_a_narrow_window_a_run_can_be_stopped_and_its_error_is_seen() {
    let (home, service) = (Home::new(), Service::start());
    fs::create_dir_all(home.path().join("scenarios")).unwrap();
    let slow = "steps: [say: ping, expect: { contains: zeppelin, within: 5m }]";
    fs::write(home.path().join("scenarios/slow.yaml"), slow).unwrap();
    let window = open_qa(&home, &service).await;
    window.wait_for_text(".scenarios .item", "Not run").await;
    window.resize(960, 640).await;
    let run = async || {
        window.run_command("Run all").await;
        window.click_button("Run 1 case").await;
    };
    run().await;
    e2e::wait_until("the first message", || service.requests_to(Endpoint::Send) == 1);
    window.click(".scenario-picker").await;
    window.click_button("Stop the run").await;
    window.wait_for_count(".scenarios .progress", 0).await;

    service.revoke_key(&service.api_key()).unwrap();
    run().await;
    let seen = "return document.querySelector('.scenarios > .problem')?.getClientRects().length";
    window.wait_for_js("the run's error", seen, &[]).await;
}

#[tokio::test]
async fn a_run_from_the_editor_checks_the_text_on_screen() {
    let (home, service) = (Home::new(), Service::start());
    fs::create_dir_all(home.path().join("scenarios")).unwrap();
    fs::write(home.path().join("scenarios/ping.yaml"), "steps: [say: ping]").unwrap();
    let window = open_qa(&home, &service).await;
    window.click_text(".scenarios .item", "Not run").await;
    window.click_button("Edit").await;
    window.fill("Scenario", "steps: [say: ping, expect: { contains: bananas, within: 1s }]").await;
    window.wait_for_text(".stage .head", "Not saved").await;
    window.click_button("Save and run").await;
    window.click_button("Run 1 case").await;
    window.wait_for_text(".failure .expected", "bananas").await;
    window.wait_for_no_text(".stage .head", "Not saved").await;
}

#[tokio::test]
async fn a_scenario_that_was_being_typed_is_there_after_a_crash() {
    let (home, service) = (Home::new(), Service::start());
    fs::create_dir_all(home.path().join("scenarios")).unwrap();
    fs::write(home.path().join("scenarios/ping.yaml"), "steps: [say: ping]").unwrap();
    let mut window = open_qa(&home, &service).await;
    window.click_text(".scenarios .item", "Not run").await;
    window.click_button("Edit").await;
    window.fill("Scenario", "steps: [say: zeppelin").await;
    let kept = async || window.call("GetUnfinished", json!({ "name": "scenario" })).await.to_string();
    eventually("the text to be kept", async || kept().await.contains("zeppelin").then_some(())).await;

    window.restart().await;
    window.click_button("QA").await;
    window.wait_for_text(".stage .head", "Not saved").await;
    assert_eq!(window.texts(".yaml textarea").await, ["steps: [say: zeppelin"]);
}
