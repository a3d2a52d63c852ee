//! Scenarios, steps on their own, and the sandbox's answers.

use e2e::Service;

use super::{
    desk::{ASKS_FOR_A_FORM, Desk, EMAIL},
    is_run,
    pages::MANUAL,
    try_all,
};

/// Steps on their own get a visitor, and a form if they begin by answering one.
fn scenario(block: &str) -> String {
    let visitor = format!("visitor: {{ identity: valid, email: {EMAIL} }}\nsteps:\n");
    match block {
        _ if block.starts_with("- submit") => format!("{visitor}- say: {ASKS_FOR_A_FORM}\n{block}"),
        _ if block.starts_with("- ") => visitor + block,
        _ => block.into(),
    }
}

#[test]
fn every_scenario_passes_and_the_answers_load() {
    let mut blocks = MANUAL.blocks_in("yaml");
    blocks.retain(|block| is_run(block));
    try_all(&blocks, |block| {
        if block.lines().any(|line| line == "answers:") {
            return Service::start().set_answers(block).unwrap();
        }
        let desk = Desk::for_example(block);
        desk.write("example.yaml", &scenario(block));
        let mut test = assert_cmd::Command::from_std(desk.command("loopdesk", &["test", "example.yaml"]));
        test.env("LOOPDESK_IDENTITY_SECRET", desk.service.identity_secret()).assert().success();
    });
}
