//! `loopdesk test`, as CI runs it: from environment variables alone.

use std::{
    fs,
    io::Write,
    process::{Command, Stdio},
};

use e2e::{Home, Service, repository, wait_until};
use sandbox::{DEFAULT_ANSWERS, Endpoint, Fault, FaultKind, NewThread, Status};
use serde_json::{Value, json};

const PING: &str = "name: Ping\ntags: [smoke]\nsteps:\n  - say: ping\n  - expect: { contains: pong, within: 5s }\n";
const ENDLESS: &str = "pass: 3/3\nsteps: [say: ping, expect: {contains: never, within: 10m}]";

struct Ci {
    home: Home,
    service: Service,
}

impl Ci {
    fn with(files: &[(&str, &str)]) -> Self {
        let home = Home::new();
        files.iter().for_each(|(name, text)| fs::write(home.files().join(name), text).unwrap());
        Self { home, service: Service::start() }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.home.command(&[&["--json", "test"], arguments].concat());
        command
            .env("LOOPDESK_AGENT", self.service.agent().to_string())
            .env("LOOPDESK_BASE_URL", &self.service.base_url);
        command.env("LOOPDESK_API_KEY", self.service.api_key());
        command.env("LOOPDESK_IDENTITY_SECRET", self.service.identity_secret());
        command
    }

    /// The exit status, the lines printed, and stderr.
    fn test(&self, arguments: &[&str]) -> (i32, Vec<Value>, String) {
        let output = self.command(arguments).output().unwrap();
        let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect();
        (output.status.code().unwrap(), lines, String::from_utf8(output.stderr).unwrap())
    }

    fn open_threads(&self) -> usize {
        self.service.threads().unwrap().iter().filter(|thread| thread.status == Status::Open).count()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.home.files().join(name)).unwrap()
    }
}

fn examples() -> String {
    repository().join("examples/scenarios").display().to_string()
}

#[test]
fn the_examples_pass_on_the_sandbox_with_no_account() {
    let results = Home::new().json(&["test", "--sandbox", &examples()]);
    assert!(results.len() >= 20 && results.iter().all(|result| result["outcome"] == "passed"), "{results:?}");
}

#[test]
fn on_another_agent_those_that_need_the_sandbox_are_skipped() {
    let ci = Ci::with(&[]);
    let (status, results, _) = ci.test(&[&examples(), "--tag", "errors,identity"]);
    assert_eq!((status, results.iter().filter(|result| result["outcome"] == "skipped").count()), (0, 4), "{results:?}");
    assert_eq!(ci.open_threads(), 0);
}

#[test]
fn a_changed_answer_fails_is_reported_and_can_be_rerun_alone() {
    let ci = Ci::with(&[("ping.yaml", PING), ("thanks.yaml", "steps: [say: thanks, expect: {contains: welcome}]")]);
    assert_eq!(ci.test(&["."]).0, 0);

    ci.service.set_answers(&DEFAULT_ANSWERS.replace("say: pong", "say: pang")).unwrap();
    let (status, results, _) = ci.test(&[".", "--junit", "out/junit.xml", "--html", "out/report.html"]);
    let ping = results.iter().find(|result| result["name"] == "Ping").unwrap();
    assert_eq!((status, &ping["change"], &ping["turns"][0]["previous"]), (1, &json!("broke"), &json!("pong")));
    assert_eq!((&ping["failure"]["actual"], &ping["failure"]["line"]), (&json!("pang"), &json!(5)));
    assert!(ci.read("out/junit.xml").contains(r#"tests="2""#) && ci.read("out/junit.xml").contains(r#"failures="1""#));
    assert!(
        ci.read("out/report.html").contains("Enjoy the trail") && ci.read("out/report.html").contains("Newly failing")
    );

    ci.service.set_answers(DEFAULT_ANSWERS).unwrap();
    let (status, results, _) = ci.test(&[".", "--failed"]);
    assert_eq!((status, results.len(), &results[0]["change"]), (0, 1, &json!("fixed")));
    assert_eq!(ci.test(&[".", "--name", "THANK", "--repeat", "3"]).1[0]["passed"], 3);
}

#[test]
fn with_no_history_an_answer_that_differs_from_its_recording_is_still_shown() {
    let steps = "settle: 50ms\nsteps: [say: ping, expect: {was: pang}, say: demo, submit: {name: Jo}]";
    let home = Ci::with(&[("recorded.yaml", steps)]).home;
    let printed = home.cli(&["test", "--sandbox", ".", "--junit", "junit.xml"]).assert().success();
    let junit = fs::read_to_string(home.files().join("junit.xml")).unwrap();
    for text in [&*String::from_utf8_lossy(&printed.get_output().stdout), &junit] {
        assert!(text.contains("Recorded: pang") && text.contains("Now:      pong"), "{text}");
    }
    assert!(junit.contains("(Asks for collect_lead)\n(Submitted "), "{junit}");
}

#[test]
fn a_mistake_or_a_dry_run_sends_nothing() {
    let ci = Ci::with(&[("ping.yaml", PING), ("wrong.yaml", "steps:\n  - say: Hi\n  - expect: { contians: a }")]);
    fs::write(ci.home.files().join("junit.xml"), "An earlier pass").unwrap();
    let (status, _, said) = ci.test(&[".", "--junit", "junit.xml"]);
    assert!(!ci.home.files().join("junit.xml").exists());
    assert!(status == 2 && said.contains("wrong.yaml:3:") && said.contains("Did you mean `contains`?"), "{said}");
    let (status, _, said) = ci.test(&["ping.yaml", "--tag", "smoke,laeds"]);
    assert!(status == 2 && said.contains("laeds"), "{said}");
    assert_eq!((ci.test(&["--junit", "ping.yaml", "wrong.yaml"]).0, ci.read("ping.yaml")), (2, PING.into()));
    let (status, plan, _) = ci.test(&["ping.yaml", "--dry-run", "--repeat", "4"]);
    assert_eq!((status, &plan[0]["messages"]), (0, &json!(4)));
    assert_eq!(ci.service.tallies().len(), 0);
}

#[test]
fn an_outage_or_a_spent_cap_exits_with_3() {
    let ci = Ci::with(&[("sorry.yaml", "steps: [say: ping, expect: {not_contains: sorry}]")]);
    ci.service.inject(Fault::new(FaultKind::ServerError { status: 500 }).on(Endpoint::Send).times(1));
    let (status, results, _) = ci.test(&["sorry.yaml"]);
    assert_eq!((status, &results[0]["outcome"]), (3, &json!("error")));
    ci.service.change_settings(|settings| settings.credit_cap = Some(0)).unwrap();
    assert_eq!((ci.test(&["sorry.yaml"]).0, ci.open_threads()), (3, 0));
}

#[cfg(unix)]
#[test]
fn ctrl_c_closes_the_test_threads_and_cleanup_finds_those_of_a_killed_run() {
    let ci = Ci::with(&[("endless.yaml", ENDLESS)]);
    ci.service.add_thread(NewThread::waiting("A real customer")).unwrap();
    let start = |sends| {
        let run = ci.command(&["endless.yaml"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until("the visitors have written", || ci.service.requests_to(Endpoint::Send) == sends);
        run
    };
    let mut run = start(3);
    assert!(Command::new("kill").args(["-INT", &run.id().to_string()]).status().unwrap().success());
    assert_eq!((run.wait().unwrap().code(), ci.open_threads()), (Some(1), 1));

    let mut run = start(6);
    run.kill().and_then(|()| run.wait()).unwrap();
    let elsewhere = Ci { home: Home::new(), service: ci.service };
    assert_eq!((elsewhere.open_threads(), elsewhere.test(&["--cleanup"]).1), (4, vec![json!({"closed": 3})]));
    assert_eq!(elsewhere.open_threads(), 1);
}

/// The window quits through the same shutdown of the engine.
#[test]
fn a_program_that_quits_in_the_middle_of_a_run_closes_its_test_threads() {
    let ci = Ci::with(&[]);
    ci.home.connect("Shop", &ci.service);
    fs::create_dir_all(ci.home.path().join("scenarios")).unwrap();
    fs::write(ci.home.path().join("scenarios/endless.yaml"), ENDLESS).unwrap();
    let mut server = ci.home.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let client =
        json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": "a", "version": "1" } });
    let run = json!({ "name": "app_api", "arguments": { "action": "POST", "appId": "visitor", "path": "runs" } });
    for message in [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": run }),
    ] {
        writeln!(server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }
    wait_until("the visitors have written", || ci.service.requests_to(Endpoint::Send) == 3);

    drop(server.stdin.take());

    assert_eq!((server.wait().unwrap().code(), ci.open_threads()), (Some(0), 0));
}

#[test]
fn a_test_handoff_raises_no_alert_and_stays_out_of_reports() {
    let ci = Ci::with(&[(
        "person.yaml",
        "steps: [say: a person please, expect: {mode: human}, say: Hi?, expect: {no_reply: true, within: 3s}]",
    )]);
    ci.home.connect("Shop", &ci.service);
    let watch = ci.home.spawn(&["watch"]);
    watch.wait_for(|line| line["event"] == "ready");
    assert_eq!(ci.home.json(&["test", "person.yaml"])[0]["outcome"], "passed");
    let customer = ci.service.add_thread(NewThread::waiting("Help")).unwrap();
    assert_eq!(watch.wait_for(|line| line["event"] == "handoff")["conversation"], customer.to_string());
    ci.home.json(&["sync"]);
    assert_eq!(
        (ci.home.json(&["search", "is:test"]).len(), &ci.home.json(&["report"])[0]["conversations"]),
        (1, &json!(1))
    );
}
