//! The Apps screen, and look-ups beside a thread.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use axum::{
    Json, Router,
    extract::{Query, Request},
    http::{HeaderMap, StatusCode},
    middleware::{Next, from_fn},
    response::{IntoResponse, Redirect},
    routing::{get, post},
};
use e2e::{Home, Service, Window};
use serde_json::{Value, json};

use super::{orders_app, shop, waiting_customer};

pub async fn add_orders(window: &Window, home: &Home, service: &Service) {
    let (url, file) = orders_app(home, service);
    window.click_button("Apps").await;
    window.click_button("Add an app").await;
    for (label, text) in
        [("Name", "Orders"), ("Base URL", &url), ("File", &file), ("Credential", &service.orders_token())]
    {
        window.fill(label, text).await;
    }
    window.click_button("Add app").await;
    window.wait_for_text(".app-operations", "/orders/{id}").await;
}

#[tokio::test]
async fn a_write_is_shown_before_it_is_sent_and_a_delete_is_confirmed() {
    let (home, service) = shop();
    let order = service.add_order("jo@example.com", "Rain jacket", "$189.00").unwrap().id.to_string();
    let window = Window::open(&home).await;
    add_orders(&window, &home, &service).await;

    window.click_text(".app-operation", "PATCH").await;
    window.fill("note", "Leave at the door").await;
    window.click_button("Check and send").await;
    window.wait_for_text(".problem", "Fill in id.").await;
    window.fill("id", &order).await;
    window.click_button("Check and send").await;
    window.wait_for_text("dialog", &format!("PATCH /orders/{order}")).await;
    assert!(home.json(&["apps", "activity"]).is_empty());
    window.assert_accessible("dialog[open]").await;
    window.click_text("dialog button", "Send").await;
    window.wait_for_text(".app-answer", "\"note\": \"Leave at the door\"").await;

    window.click_text(".app-operation", "DELETE").await;
    window.wait_for_count(".app-fields label", 1).await;
    window.fill("id", &order).await;
    window.click_button("Check and send").await;
    window.click_text("dialog button", "Cancel").await;
    window.click_button("Check and send").await;
    window.click_text("dialog button", "Delete").await;
    window.wait_for_text(".app-answer", "204").await;

    window.click_button("Settings").await;
    window.click_button("Assistants").await;
    window.wait_for_count(".app-write", 2).await;
    window.wait_for_text(".app-code", "--workspace=Shop").await;
}

#[tokio::test]
async fn the_pinned_orders_look_up_shows_beside_a_thread_and_offline() {
    let (home, mut service) = shop();
    service.add_order("jo+shop@example.com", "Rain jacket", "$189.00").unwrap();
    service.add_order("sam@example.com", "Trail boots", "$140.00").unwrap();
    let customers =
        [("Jo", Some("jo+shop@example.com"), false), ("Sam", Some("sam@example.com"), true), ("Kim", None, false)];
    service.add_threads(customers.map(|(name, email, verified)| waiting_customer(name, email, verified))).unwrap();
    let mut window = Window::open(&home).await;
    add_orders(&window, &home, &service).await;
    window.click_button("Pin beside threads").await;
    window.click_text("dialog button", "Pin").await;
    window.wait_for_text(".app-pin", "Orders").await;
    assert_eq!(window.call("ListPins", json!(null)).await[0]["target"], "orders?email={visitor.email}");

    window.press("Mod+1").await;
    window.click_text(".thread-row", "Jo").await;
    window.wait_for_text(".app-lookup", "Rain jacket").await;
    window.wait_for_text(".app-lookup", "Visitor not verified").await;
    window.click_text(".thread-row", "Sam").await;
    window.wait_for_text(".app-lookup", "Trail boots").await;
    let shown = window.texts(".app-lookup").await.concat();
    assert!(!shown.contains("Rain jacket") && !shown.contains("not verified"), "{shown}");
    window.click_text(".thread-row", "Kim").await;
    window.wait_for_text(".app-lookup", "This visitor has given no email.").await;

    service.stop();
    window.restart().await;
    window.click_text(".thread-row", "Jo").await;
    window.click_button("Look up again").await;
    window.wait_for_text(".app-lookup", "This is the saved copy").await;
    window.wait_for_text(".app-lookup", "Rain jacket").await;
}

/// A server in the manner of Assembly's, with one app. It gathers the arguments of the calls it gets.
fn platform(calls: Arc<Mutex<Vec<Value>>>) -> Router {
    let answer = async move |Json(request): Json<Value>| {
        let tools = ["apps", "app_api"].map(|name| json!({ "name": name, "inputSchema": { "type": "object" } }));
        let mut app = json!({ "appId": "9f1c", "name": "Time Tracker", "contractHash": "3b1f" });
        let arguments = &request["params"]["arguments"];
        let reply = match arguments["action"].as_str() {
            Some("list") => json!({ "data": [app] }),
            Some("retrieve") => {
                app["operations"] = json!([
                    { "method": "GET", "path": "/timers", "operationId": "listTimers" },
                    { "method": "POST", "path": "/timers", "operationId": "start", "input": [{ "name": "project" }] },
                ]);
                app
            }
            Some("retrieve_contract") => {
                json!({ "openapi": "3.1.0", "paths": { "/timers": { "get": { "parameters": [{ "name": "day", "in": "query" }] } } } })
            }
            _ => json!({ "running": 2 }),
        };
        calls.lock().unwrap().push(arguments.clone());
        let about = json!({ "name": "platform", "version": "1" });
        let result = match request["method"].as_str().unwrap() {
            _ if request["id"].is_null() => return StatusCode::ACCEPTED.into_response(),
            "initialize" => {
                json!({ "protocolVersion": "2025-11-25", "capabilities": { "tools": {} }, "serverInfo": about })
            }
            "tools/list" => json!({ "tools": tools }),
            "tools/call" => json!({ "content": [{ "type": "text", "text": reply.to_string() }] }),
            _ => json!({}),
        };
        Json(json!({ "jsonrpc": "2.0", "id": request["id"], "result": result })).into_response()
    };
    Router::new().route("/", post(answer))
}

async fn serve(router: Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, router).into_future());
    url
}

async fn connect(window: &Window, url: &str) {
    for button in ["Apps", "Server", "Connect a server"] {
        window.click_button(button).await;
    }
    window.fill("Name", "Platform").await;
    window.fill("URL", url).await;
    window.press("Enter").await;
}

#[tokio::test]
async fn another_servers_apps_get_forms_and_its_contract_is_fetched_once() {
    let ((home, _service), calls) = (shop(), Arc::<Mutex<Vec<Value>>>::default());
    let url = serve(platform(calls.clone())).await;
    let mut window = Window::open(&home).await;
    connect(&window, &url).await;
    window.wait_for_text(".app-fields", "day").await;

    window.restart().await;
    for button in ["Apps", "Server", "Platform"] {
        window.click_button(button).await;
    }
    window.wait_for_text(".app-fields", "day").await;
    window.click_text(".app-operation", "POST").await;
    window.wait_for_text(".app-fields", "project").await;
    window.fill("Workspace", "ws_2").await;
    window.press("Enter").await;
    window.wait_for_text(".app-fields", "day").await;
    window.fill("day", "2 Jan").await;
    window.press("Enter").await;
    window.wait_for_text(".app-answer", "\"running\": 2").await;

    let calls = calls.lock().unwrap();
    assert_eq!(calls.iter().filter(|call| call["action"] == "retrieve_contract").count(), 1);
    let sent =
        json!({ "action": "GET", "appId": "9f1c", "path": "timers", "query": "day=2%20Jan", "workspaceId": "ws_2" });
    assert_eq!(calls.last(), Some(&sent));
}

/// Puts a server behind OAuth, with an authorization server at the same address that grants whatever is asked.
fn behind_oauth(server: Router) -> Router {
    let guard = async |request: Request, next: Next| match request.headers().get("authorization") {
        Some(given) if given == "Bearer granted" => next.run(request).await,
        _ => (StatusCode::UNAUTHORIZED, [("www-authenticate", "Bearer")]).into_response(),
    };
    let origin = |headers: &HeaderMap| format!("http://{}", headers["host"].to_str().unwrap());
    let resource = async move |headers: HeaderMap| {
        Json(json!({ "resource": origin(&headers), "authorization_servers": [origin(&headers)] }))
    };
    let metadata = async move |headers: HeaderMap| {
        let at = |path: &str| format!("{}{path}", origin(&headers));
        Json(json!({
            "issuer": at(""), "authorization_endpoint": at("/authorize"), "token_endpoint": at("/token"),
            "registration_endpoint": at("/register"), "code_challenge_methods_supported": ["S256"],
        }))
    };
    let register =
        async |Json(asked): Json<Value>| Json(json!({ "client_id": "id", "redirect_uris": asked["redirect_uris"] }));
    let authorize = async |Query(asked): Query<HashMap<String, String>>| {
        Redirect::to(&format!("{}?code=1&state={}", asked["redirect_uri"], asked["state"]))
    };
    server
        .route_layer(from_fn(guard))
        .route("/.well-known/oauth-protected-resource", get(resource))
        .route("/.well-known/oauth-authorization-server", get(metadata))
        .route("/register", post(register))
        .route("/authorize", get(authorize))
        .route("/token", post(async || Json(json!({ "access_token": "granted", "token_type": "Bearer" }))))
}

#[tokio::test]
async fn a_sign_in_opens_the_browser_can_be_stopped_and_outlasts_a_restart() {
    let (home, _service) = shop();
    let url = serve(behind_oauth(platform(Arc::default()))).await;
    let mut window = Window::open(&home).await;
    connect(&window, &url).await;
    window.wait_for_text("dialog", "Finish signing in").await;
    window.click_button("Stop").await;
    window.click_button("Connect").await;
    let page =
        e2e::eventually("the second sign-in page", async || window.desktop.opened_links().into_iter().nth(1)).await;
    assert!(page.starts_with(&format!("{url}/authorize?")), "{page}");
    reqwest::Client::builder().no_proxy().build().unwrap().get(page).send().await.unwrap();
    window.wait_for_text(".app-fields", "day").await;

    window.restart().await;
    for button in ["Apps", "Server", "Platform"] {
        window.click_button(button).await;
    }
    window.wait_for_text(".app-fields", "day").await;
    assert_eq!(window.desktop.opened_links().len(), 2);
}
