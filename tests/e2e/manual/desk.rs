//! The desk that the manual's reader has, and what stands in for their ids, files and addresses.
//!
//! Invariant: an example reaches no server but its own sandbox.

use std::{ffi::OsString, fs, os::unix::fs::symlink, process::Command};

use e2e::{Home, Service, program, repository};
use regex::{NoExpand, Regex};
use sandbox::{DEFAULT_ANSWERS, NewThread, Role, Visitor};
use serde_json::{Value, json};

pub const EMAIL: &str = "jane@example.com";
/// The sandbox's agent answers it with a form.
pub const ASKS_FOR_A_FORM: &str = "I'd like a demo";
/// It has the words that the manual searches for.
const QUESTION: &str = "Łukasz here: my late parcel from the 酒店 never arrived, and I was not refunded.";
const REFUND_ANSWER: &str = "  - ask: [how long refunds take]
    say: Refunds take 5 days. The money goes back to your card.
";
const SCENARIO: &str = "steps: [say: ping, expect: { contains: pong }]";
const FILES: [(&str, &str); 4] = [
    ("scenarios/ping.yaml", SCENARIO),
    ("home/scenarios/ping.yaml", SCENARIO),
    ("questions.csv", "question,answer\nping,pong"),
    ("replies.csv", "shortcut,text\nthanks,Thank you."),
];
const ORIGIN: &str = r"https?://[\w.:-]+";
const UUID: &str = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}";

pub struct Desk {
    pub home: Home,
    pub service: Service,
    /// A thread that waits for a human.
    pub thread: String,
}

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).unwrap()
}

impl Desk {
    /// With whatever else `example` takes for granted.
    pub fn for_example(example: &str) -> Self {
        let (home, service) = (Home::new(), Service::start());
        service.set_answers(&DEFAULT_ANSWERS.replacen("answers:\n", &format!("answers:\n{REFUND_ANSWER}"), 1)).unwrap();
        let answered = NewThread::waiting("Where is my refund?").with(Role::Human, "I have sent your refund again.");
        service.add_thread(answered).unwrap();
        let thread = add_waiting_thread(&service);
        home.connect("Shop", &service);
        home.json(&["sync"]);
        let desk = Self { home, service, thread };
        FILES.iter().for_each(|(name, text)| desk.write(name, text));
        symlink(repository().join("examples"), desk.home.files().join("examples")).unwrap();
        desk.provide_for(example);
        desk
    }

    fn provide_for(&self, example: &str) {
        let mentions = |words: &str| pattern(words).is_match(example);
        if mentions(r"\b(topics?|similar|means)\b") {
            self.home.use_model();
        }
        if mentions("outbox") {
            self.home.json(&["reply", &self.thread, "One moment", "--queue"]);
        }
        if mentions("is:reviewed") {
            self.home.json(&["score", &self.thread, "met", "met", "met", "met", "met"]);
        }
        if mentions("tracker.yaml") {
            let tracker = json!({ "openapi": "3.1.0", "paths": { "/projects": { "get": { "parameters": [
                { "name": "status", "in": "query", "schema": { "type": "string" } },
            ] } } } });
            self.write("tracker.yaml", &tracker.to_string());
        }
        if mentions("Orders") {
            self.service.add_order(EMAIL, "A tent", "$189.00").unwrap();
            self.write("orders.json", sandbox::ORDERS_OPENAPI);
            let url = self.service.orders_url();
            let add = ["apps", "add", "Orders", "--openapi=orders.json", "--credential-env=ORDERS", "--base-url", &url];
            self.home.json(&add);
        }
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.home.files().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn origin(&self) -> String {
        self.service.base_url.replace(sandbox::API_PATH, "")
    }

    /// A program with `loopdesk` on its path, for which every default address is the sandbox's.
    pub fn command(&self, name: &str, arguments: &[&str]) -> Command {
        let mut path = OsString::from(program("loopdesk").parent().unwrap());
        path.extend([":".into(), std::env::var_os("PATH").unwrap()]);
        let mut command = self.home.command_of(name, arguments);
        command.env("PATH", path).env("LOOPDESK_BASE_URL", &self.service.base_url).env("HF_ENDPOINT", self.origin());
        command.env("KEY", self.service.api_key()).env("ORDERS", self.service.orders_token());
        command.env("AGENT", self.service.agent().to_string());
        command
    }

    fn first_id(&self, arguments: &[&str]) -> String {
        text(&self.home.json(arguments)[0]["id"])
    }

    /// Puts this desk's own in the place of an example's ids, key, ports and addresses.
    pub fn stand_in(&self, example: &str, app_url: &str) -> String {
        let id = format!(r"\b(ID|UUID|{UUID})\b…?");
        let (agent, topic) = (format!("--agent {id}"), format!("(?<before>topic[ :]){id}"));
        let places: [(&str, &dyn Fn() -> String); 10] = [
            (&agent, &|| "--agent $$AGENT".into()),
            (&topic, &|| format!("${{before}}{}", self.first_id(&["topics"]))),
            (&id, &|| self.thread.clone()),
            (r"\bEMAIL_OR_ID\b", &|| EMAIL.into()),
            (r"\bNAME\b", &|| "Shop".into()),
            (r"\b(QUERY|TEXT)\b", &|| "refund".into()),
            (r"\bDAY\b", &|| "2026-11-01".into()),
            (r"\bSHELL\b", &|| "bash".into()),
            ("LOOPDESK_API_KEY=…", &|| format!("LOOPDESK_API_KEY={}", self.service.api_key())),
            (r"(?<before>--port |--http )(\d+|ADDR)", &|| "${before}0".into()),
        ];
        let filled = places.iter().fold(example.to_owned(), |line, (place, value)| match pattern(place) {
            place if place.is_match(&line) => place.replace_all(&line, value()).into_owned(),
            _ => line,
        });
        let own = if example.contains("apps add") { app_url.into() } else { self.origin() };
        pattern(ORIGIN).replace_all(&filled, NoExpand(&own)).into_owned()
    }
}

pub fn add_waiting_thread(service: &Service) -> String {
    let visitor = Visitor { name: Some("Jane Doe".into()), email: Some(EMAIL.into()), ..Visitor::default() };
    service.add_thread(NewThread { visitor, ..NewThread::waiting(QUESTION) }).unwrap().to_string()
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text")).to_owned()
}
