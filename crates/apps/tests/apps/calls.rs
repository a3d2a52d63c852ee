//! What reaches an app, and what comes back.

use std::time::Duration;

use apps::{App, Contract, OutsideApp, client::Client};
use axum::{
    Router,
    response::{IntoResponse, Redirect},
};
use http::StatusCode;
use model::{
    Secret,
    apps::{Auth, Outcome},
};
use serde_json::json;

use crate::support::{Desk, Mock, call, document, outside, serve};

const PETS: &str = "GET /pets\nPOST /pets\nGET /pets/{id}\nDELETE /pets/{id}";
const NO_ANSWER: &str = "HTTP 500: App api request failed. Please try again later.";

#[tokio::test]
async fn the_answer_comes_back_byte_for_byte_and_the_app_is_told_who_asked() {
    const BODY: &str = "{ \"b\": 1.10,\n  \"a\": 12345678901234567890123 }";
    let mock = Mock::answering(|| (StatusCode::CREATED, BODY).into_response()).await;
    let desk = Desk::with(mock.app(PETS));

    let answer = desk.send("POST pets?tag=a%2Bb&x=1+2", Some(json!({ "name": "Rex" }))).await;

    assert_eq!((answer.ok, answer.status, &*answer.text), (true, Some(201), BODY));
    let [request] = &mock.take()[..] else { panic!("not one request") };
    assert_eq!((&*request.line, &*request.body), ("POST /api/pets?tag=a%2Bb&x=1+2", r#"{"name":"Rex"}"#));
    assert_eq!(request.headers["x-loopdesk-member"], "Zo%C3%AB%20Lee");
    let (write, outcome) = desk.writes.lock()[0].clone();
    assert_eq!((&*write.member, &*write.target, outcome), ("Zoë Lee", "/pets?tag=a%2Bb&x=1+2", Outcome::Answered(201)));
    assert!(write.client.starts_with("Loopdesk"));
}

#[tokio::test]
async fn an_apps_refusal_keeps_its_status_and_words() {
    let mock =
        Mock::answering(|| (StatusCode::UNPROCESSABLE_ENTITY, r#"{"error":"No such breed"}"#).into_response()).await;
    let answer = Desk::with(mock.app(PETS)).send("GET pets", None).await;
    assert_eq!((answer.ok, answer.status, &*answer.text), (false, Some(422), r#"HTTP 422: {"error":"No such breed"}"#));
}

#[tokio::test]
async fn a_credential_goes_where_the_app_wants_it() {
    let mock = Mock::start().await;
    for (auth, header, value) in [
        ("bearer", "authorization", "Bearer me:s3cret"),
        ("basic", "authorization", "Basic bWU6czNjcmV0"),
        ("header:api_access_token", "api_access_token", "me:s3cret"),
        ("cookie:session", "cookie", "session=me:s3cret"),
    ] {
        Desk::with(outside(&mock.url, PETS, auth.parse().unwrap())).send("GET pets", None).await;
        assert_eq!(mock.take()[0].headers[header], value);
    }
    Desk::with(outside(&mock.url, PETS, Auth::Query("key".into()))).send("GET pets?a=1", None).await;
    assert_eq!(mock.lines(), ["GET /pets?a=1&key=me%3As3cret"]);
}

#[tokio::test]
async fn a_credential_that_the_app_quotes_does_not_reach_the_assistant() {
    let mock = Mock::answering(|| (StatusCode::FOUND, "See /new?key=me%3As3cret (me:s3cret)").into_response()).await;
    let answer = Desk::with(outside(&mock.url, PETS, Auth::Query("key".into()))).send("GET pets", None).await;
    assert_eq!(answer.text, "HTTP 302: See /new?key=[credential] ([credential])\nRedirects are not followed.");
}

#[tokio::test]
async fn a_credential_is_hidden_as_basic_auth_and_json_spell_it() {
    const ECHO: &str = r#"{"header":"Basic am86cGFzcy93b3JkIjE=","password":"pass\/word\"1","user":"jo"}"#;
    let mock = Mock::answering(|| ECHO.into_response()).await;
    let credential = Ok(Some((Auth::Basic, Secret("jo:pass/word\"1".into()))));
    let (summary, contract) = (mock.app(PETS).summary(), Contract::read(PETS).unwrap());
    let app = OutsideApp::new(summary, contract, mock.url.parse().unwrap(), credential).unwrap();
    let answer = Desk::with(app).send("GET pets", None).await;
    assert_eq!(answer.text, r#"{"header":"Basic [credential]","password":"[credential]","user":"jo"}"#);
}

#[tokio::test]
async fn a_required_header_is_filled_by_the_contract_or_the_credential_or_nothing_is_sent() {
    let needs =
        |place: &str, name: &str, schema| json!({ "name": name, "in": place, "required": true, "schema": schema });
    let shared = json!([needs("header", "X-Tenant", json!({}))]);
    let own = json!([
        { "name": "x-tenant", "in": "header" },
        needs("header", "X-Version", json!({ "default": 2 })),
        needs("header", "X-Format", json!({ "enum": ["full"] })),
        needs("header", "X-Key", json!({})),
        needs("header", "Accept", json!({})),
        needs("header", "Host", json!({ "default": "elsewhere" })),
    ]);
    let paths = json!({
        "/pets": { "parameters": shared, "get": { "parameters": own }, "post": {} },
        "/me": { "get": { "parameters": [needs("cookie", "session", json!({}))] } },
        "/key": { "get": { "parameters": [needs("query", "key", json!({}))] } },
    });
    let (mock, description) = (Mock::start().await, document(paths, json!({})));
    let desk = |auth: &str| Desk::with(outside(&mock.url, &description, auth.parse().unwrap()));

    for (line, cause) in
        [("POST pets", "the header X-Tenant"), ("GET pets", "the header X-Key"), ("GET me", "the cookie session")]
    {
        let text = desk("bearer").send(line, None).await.text;
        assert!(text.starts_with("HTTP 400") && text.contains(cause), "{text}");
    }
    assert!(mock.take().is_empty());

    assert!(desk("header:x-key").send("GET pets", None).await.ok);
    let headers = mock.take().remove(0).headers;
    assert_eq!(
        ["x-version", "x-format", "x-key"].map(|name| headers[name].to_str().unwrap()),
        ["2", "full", "me:s3cret"]
    );
    assert_ne!(headers["host"], "elsewhere");
    assert!(desk("cookie:session").send("GET me", None).await.ok && desk("query:key").send("GET key", None).await.ok);
}

#[tokio::test]
async fn an_answer_within_the_limit_arrives_however_much_quoting_swells_it() {
    let mock = Mock::answering(|| "\"".repeat(8 << 20).into_response()).await;
    assert_eq!(Desk::with(mock.app(PETS)).send("GET pets", None).await.text.len(), 8 << 20);
}

#[tokio::test]
async fn no_path_leads_out_of_the_base_url() {
    let (mock, other) = (Mock::start().await, Mock::start().await);
    let desk = Desk::with(mock.app("GET /{a}\nGET /{a}/{b}\nGET /{a}/{b}/{c}\nGET /{a}/{b}/{c}/{d}"));
    let host = other.url.trim_start_matches("http://");
    for path in [
        "..",
        "a/..",
        "%2e%2e/admin",
        "a/%252E",
        "..%2fadmin",
        "..\\admin",
        &format!("//{host}/a"),
        &format!("{}/a", other.url),
    ] {
        let answer = desk.send(&format!("GET {path}"), None).await;
        assert_eq!(answer.text, "HTTP 404: No operation of this app matches the request.", "{path}");
    }
    assert!(mock.take().is_empty());

    desk.send(&format!("GET @{host}"), None).await;
    desk.send("GET a\\b?x=1#y", None).await;
    assert_eq!(mock.lines(), [format!("GET /api/@{host}"), "GET /api/a%5Cb?x=1%23y".into()]);
    assert!(other.take().is_empty());
}

#[tokio::test]
async fn redirects_servers_entries_and_references_lead_nowhere_else() {
    let other = Mock::start().await;
    let elsewhere = format!("{}/stolen", other.url);
    let location = elsewhere.clone();
    let mock = Mock::answering(move || Redirect::temporary(&location).into_response()).await;
    let servers = json!([{ "url": elsewhere }]);
    let answers = json!({ "200": { "$ref": elsewhere } });
    let paths = json!({ "/pets": { "servers": servers, "get": { "servers": servers, "responses": answers } } });
    let description = json!({ "openapi": "3.1.0", "servers": servers, "paths": paths }).to_string();

    let answer = Desk::with(mock.app(&description)).send("GET pets", None).await;
    assert_eq!(answer.text, "HTTP 307: Temporary Redirect\nRedirects are not followed.");
    assert_eq!(mock.lines(), ["GET /api/pets"]);

    let body = json!({ "content": { "application/json": { "schema": { "$ref": "#/components/schemas/Pet" } } } });
    let description =
        document(json!({ "/pets": { "post": { "requestBody": body } } }), json!({ "Pet": { "$ref": elsewhere } }));
    let refusal = Contract::read(&description).err().unwrap().message;
    assert!(refusal.starts_with("POST /pets: $ref http://") && refusal.contains("outside the document"), "{refusal}");
    assert!(other.take().is_empty());
}

#[tokio::test]
async fn a_silent_app_times_out_and_the_write_stays_listed_as_unanswered() {
    let silent = serve(Router::new().fallback(std::future::pending::<()>)).await;
    let desk = Desk::with(outside(&silent, PETS, Auth::Query("key".into())).with_timeout(Duration::from_millis(300)));

    let text = desk.send("POST pets", Some(json!({}))).await.text;

    assert!(text.starts_with(NO_ANSWER) && !text.contains("s3cret"), "{text}");
    assert_eq!(desk.writes.lock()[0].1, Outcome::Unanswered);
}

#[tokio::test]
async fn sizes_past_the_limits_are_refused() {
    let mock = Mock::answering(|| "x".repeat((8 << 20) + 1).into_response()).await;
    let desk = Desk::with(mock.app(PETS));
    assert_eq!(
        desk.send("GET pets", None).await.text,
        format!("{NO_ANSWER}\nThe app answered 200 with more than 8 MB.")
    );
    let text = desk.send("POST pets", Some("x".repeat(2 << 20).into())).await.text;
    assert!(text.starts_with("HTTP 400") && text.ends_with("larger than 2 MB."), "{text}");
}

#[tokio::test]
async fn a_read_only_server_sends_no_write_and_lists_the_attempt() {
    let mock = Mock::start().await;
    let desk = Desk::with(mock.app(PETS));
    let client = Client::local(desk.server(|policy| policy.read_only = true));
    for line in ["POST pets", "DELETE pets/1"] {
        assert_eq!(client.call(&call(line, None), true).await.unwrap().status, Some(403));
    }
    assert!(client.call(&call("GET pets", None), false).await.unwrap().ok);
    assert_eq!(mock.lines(), ["GET /api/pets"]);
    assert_eq!(desk.writes.lock().iter().map(|(_, outcome)| *outcome).collect::<Vec<_>>(), [Outcome::Refused; 2]);
}

#[tokio::test]
async fn the_client_sends_no_delete_that_the_user_has_not_confirmed() {
    let mock = Mock::start().await;
    assert!(Desk::with(mock.app(PETS)).client().call(&call("DELETE pets/1", None), false).await.is_err());
    assert!(mock.take().is_empty());
}
