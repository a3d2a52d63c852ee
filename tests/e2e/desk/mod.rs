//! Sync, outbox and alerts, through real processes.

mod connect;
mod corpus;
mod crashes;
mod folder;
mod together;
mod writes;

use e2e::{Home, Service};
use sandbox::{NewThread, Role};
use serde_json::Value;

/// A connected, synced workspace with one thread waiting.
fn one_waiting() -> (Home, Service, String) {
    let (home, service) = (Home::new(), Service::start());
    let id = service.add_thread(NewThread::waiting("Where is my refund?")).unwrap();
    home.connect("Shop", &service);
    home.json(&["sync"]);
    (home, service, id.to_string())
}

fn replies(service: &Service, id: &str) -> Vec<String> {
    let transcript = service.transcript(id.parse().unwrap()).unwrap();
    transcript.into_iter().filter(|message| message.role == Role::Human).map(|message| message.content).collect()
}

fn is_event(name: &'static str) -> impl Fn(&Value) -> bool {
    move |line| line["event"] == name
}

fn stderr(assert: &assert_cmd::assert::Assert) -> String {
    String::from_utf8_lossy(&assert.get_output().stderr).into()
}
