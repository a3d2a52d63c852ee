//! Runs the checks in tests/mcp, which need `npm ci` there.

use std::process::Command;

use e2e::{Home, Service, program, repository};

fn run_checks(file: &str) {
    let (home, service) = (Home::new(), Service::start());
    home.connect("Other", &service);
    home.connect("Shop", &service);
    let mut node = Command::new("node");
    node.arg("--test-reporter=spec").arg(repository().join("tests/mcp").join(file)).current_dir(home.files());
    for (name, value) in home.command(&[]).get_envs() {
        match value {
            Some(value) => node.env(name, value),
            None => node.env_remove(name),
        };
    }
    let output = node.env("LOOPDESK", program("loopdesk")).output().expect("Node is needed");
    let report = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&report));
}

#[test]
fn the_official_clients_play_the_worked_example_and_the_error_table() {
    run_checks("worked-example.test.js");
}

#[test]
fn the_conformance_scenarios_that_apply_pass() {
    run_checks("conformance.test.js");
}
