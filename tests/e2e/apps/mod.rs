//! Apps over MCP: the official clients and conformance suite, the built-in apps, and the window.

mod actions;
mod built_in;
mod official;
mod registry;
mod window;

use e2e::{Home, Service};
use sandbox::{NewThread, ORDERS_OPENAPI, ORDERS_PATH, Visitor};
use serde_json::Value;

fn shop() -> (Home, Service) {
    let (home, service) = (Home::new(), Service::start());
    home.connect("Shop", &service);
    (home, service)
}

/// The sandbox's Orders app as an outside one: its base URL, and a file with its document.
fn orders_app(home: &Home, service: &Service) -> (String, String) {
    let file = home.files().join("orders.json");
    std::fs::write(&file, ORDERS_OPENAPI).unwrap();
    (service.base_url.replace(sandbox::API_PATH, ORDERS_PATH), file.display().to_string())
}

fn waiting_customer(name: &str, email: Option<&str>, identity_verified: bool) -> NewThread {
    let visitor =
        Visitor { name: Some(name.into()), email: email.map(Into::into), identity_verified, ..Visitor::default() };
    NewThread { visitor, ..NewThread::waiting("Where is my order?") }
}

/// `line` is such as `GET handoffs`. The call must succeed; this gives its answer.
#[track_caller]
fn call(home: &Home, app: &str, line: &str, body: Option<Value>) -> Value {
    let (method, path) = line.split_once(' ').unwrap();
    let body = body.map(|body| format!("--body={body}"));
    let arguments: Vec<_> = ["apps", "call", app, method, path, "--yes"].into_iter().chain(body.as_deref()).collect();
    home.json(&arguments).remove(0)["data"].take()
}
