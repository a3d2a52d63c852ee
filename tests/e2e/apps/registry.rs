//! The user's own apps and their pins, from the command line.

use serde_json::{Value, json};

use super::{orders_app, shop, waiting_customer};

#[test]
fn a_credential_never_follows_an_app_to_another_base_url() {
    let (home, service) = shop();
    let (url, file) = orders_app(&home, &service);
    let add = |url: &str, more: &[&str]| {
        home.json(&[&["apps", "add", "Orders", "--base-url", url, "--openapi", &file], more].concat()).remove(0)
    };
    let status = || {
        let mut call = home.cli(&["--json", "apps", "call", "orders", "GET", "orders?email=a"]);
        serde_json::from_slice::<Value>(&call.env("ORDERS_KEY", service.orders_token()).output().unwrap().stdout)
            .unwrap()["status"]
            .take()
    };

    let first = add(&url, &["--credential-env", "ORDERS_KEY"]);
    assert_eq!((add(&url, &[])["appId"].take(), status()), (first["appId"].clone(), json!(200)));
    add(&url.replace("127.0.0.1", "localhost"), &[]);
    assert_eq!(status(), 401);
}

#[test]
fn a_look_up_is_saved_for_its_thread_until_the_visitor_is_forgotten() {
    let (home, mut service) = shop();
    let (url, file) = orders_app(&home, &service);
    service.add_order("jo+shop@example.com", "Rain jacket", "$189.00").unwrap();
    let id = service.add_thread(waiting_customer("Jo", Some("jo+shop@example.com"), false)).unwrap().to_string();
    home.json(&["sync"]);
    home.json(&["apps", "add", "Orders", "--base-url", &url, "--openapi", &file, "--credential-env", "ORDERS_KEY"]);
    home.cli(&["apps", "pin", "Orders", "invoices?email={visitor.email}"]).assert().code(2);
    home.json(&["apps", "pin", "Orders", "orders?email={visitor.email}"]);
    home.cli(&["apps", "pins", &id]).env("ORDERS_KEY", service.orders_token()).assert().success();
    service.stop();

    let saved = home.json(&["apps", "pins", &id]).remove(0);
    assert!(saved["unverified"] == true && saved["answer"].to_string().contains("Rain jacket"), "{saved}");

    home.json(&["forget", "jo+shop@example.com", "--yes"]);
    let holders = std::process::Command::new("grep").args(["-rlF", "Rain jacket"]).arg(home.path()).output().unwrap();
    assert_eq!((holders.status.code(), String::from_utf8_lossy(&holders.stdout)), (Some(1), "".into()));
}
