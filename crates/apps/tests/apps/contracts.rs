//! Reading contracts, checking calls against them, and making forms of them.

use apps::Contract;
use model::apps::Method;
use serde_json::{Value, json};

use crate::support::{Desk, Mock, app_id, call, document};

/// The cause of a 400, or "ok".
fn verdict(contract: &Contract, line: &str, body: Option<Value>) -> String {
    contract.check(&call(line, body)).map_or_else(|failure| failure.hint.unwrap_or(failure.message), |_| "ok".into())
}

fn posting(schema: Value, schemas: Value) -> String {
    let body = json!({ "required": true, "content": { "application/json": { "schema": schema } } });
    document(json!({ "/things": { "post": { "requestBody": body } } }), schemas)
}

#[test]
fn the_query_is_checked_by_name_type_and_style() {
    let numbers = json!({ "type": "array", "items": { "type": "integer" } });
    let parameters = json!([
        { "name": "limit", "in": "query", "required": true, "schema": { "type": "integer", "maximum": 100 } },
        { "name": "zip", "in": "query", "schema": { "type": "string" } },
        { "name": "ids", "in": "query", "schema": numbers },
        { "name": "csv", "in": "query", "explode": false, "schema": numbers },
        { "name": "where", "in": "query", "style": "deepObject", "schema": { "properties": { "old": { "type": "boolean" } } } },
    ]);
    let contract =
        Contract::read(&document(json!({ "/pets": { "get": { "parameters": parameters } } }), json!({}))).unwrap();
    for (query, expected) in [
        ("limit=5&zip=01234&ids=1&ids=2&csv=3,4&where%5Bold%5D=true", "ok"),
        ("?limit=5&ids[]=1", "ok"),
        ("zip=1", "The query parameter limit is required."),
        ("limit=101", "limit: value is greater than the maximum of 100."),
        ("limit=five", "limit: value is not of type \"integer\"."),
        ("limit=1&limit=999", "The query parameter limit is given more than once."),
        ("limit=1&csv=3,x", "csv/1: value is not of type \"integer\"."),
        ("limit=1&where[old]=maybe", "where/old: value is not of type \"boolean\"."),
        (
            "limit=1&_method=DELETE",
            "There is no query parameter _method. This operation takes: limit, zip, ids, csv, where.",
        ),
    ] {
        assert_eq!(verdict(&contract, &format!("GET pets?{query}"), None), expected, "{query}");
    }
    assert_eq!(verdict(&contract, "GET pets?limit=1", Some(json!({ "a": 1 }))), "This operation takes no body.");
}

#[test]
fn a_body_is_checked_by_the_rules_of_openapi_3_0() {
    let properties = json!({
        "id": { "type": "integer", "readOnly": true },
        "name": { "type": "string", "required": true, "pattern": "(unclosed" },
        "tag": { "type": "string", "enum": ["a"], "nullable": true },
        "age": { "type": "number", "minimum": 0, "exclusiveMinimum": true },
    });
    let contract = Contract::read(&posting(
        json!({ "required": ["id", "name"], "type": "object", "properties": properties }),
        json!({}),
    ))
    .unwrap();
    let verdict = |body| verdict(&contract, "POST things", body);
    assert_eq!(verdict(Some(json!({ "name": "Rex", "tag": null, "age": 1 }))), "ok");
    assert_eq!(verdict(Some(json!(r#"{"name":"quoted by an assistant"}"#))), "ok");
    assert_eq!(verdict(Some(json!({}))), "body: \"name\" is a required property.");
    assert!(verdict(Some(json!({ "name": "Rex", "age": 0 }))).starts_with("body/age:"));
    assert!(verdict(Some(json!({ "name": "Rex", "tag": "b" }))).starts_with("body/tag:"));
    assert_eq!(verdict(None), "This operation needs a body.");
}

#[tokio::test]
async fn a_schema_that_refers_to_itself_is_described_finitely_and_stays_callable() {
    let comment = json!({ "$ref": "#/components/schemas/Comment" });
    let properties = json!({ "text": { "type": "string" }, "replies": { "type": "array", "items": comment } });
    let description = posting(comment.clone(), json!({ "Comment": { "type": "object", "properties": properties } }));
    let mock = Mock::start().await;
    let desk = Desk::with(mock.app(&description));

    assert_eq!(desk.client().retrieve(&app_id(), None).await.unwrap().operations.len(), 1);
    assert_eq!(desk.client().contract(&app_id(), None, None).await.unwrap().unwrap().to_string(), description);
    assert_eq!(Contract::read(&description).unwrap().form(Method::Post, "/things").unwrap().fields.len(), 2);
    assert!(desk.send("POST things", Some(json!({ "replies": [{ "replies": [{ "text": "hi" }] }] }))).await.ok);
    let refusal = desk.send("POST things", Some(json!({ "replies": [{ "replies": [{ "text": 1 }] }] }))).await.text;
    assert!(refusal.contains("body/replies/0/replies/0/text"), "{refusal}");
}

#[test]
fn references_that_only_go_round_in_a_circle_end() {
    let to = |name: &str| json!({ "$ref": format!("#/components/schemas/{name}") });
    let contract =
        Contract::read(&posting(to("A"), json!({ "A": { "allOf": [to("B"), { "type": "object" }] }, "B": to("A") })))
            .unwrap();
    assert!(contract.form(Method::Post, "/things").is_some());
    assert_ne!(verdict(&contract, "POST things", Some(json!(1))), "ok");
}

#[test]
fn a_fixed_segment_wins_over_a_placeholder_in_any_order() {
    let by_id = json!({ "get": { "parameters": [{ "name": "id", "in": "path", "schema": { "type": "integer" } }] } });
    for paths in [
        json!({ "/pets/{id}": by_id, "/pets/mine": { "get": {} } }),
        json!({ "/pets/mine": { "get": {} }, "/pets/{id}": by_id }),
    ] {
        let contract = Contract::read(&document(paths, json!({}))).unwrap();
        assert_eq!(verdict(&contract, "GET pets/mine", None), "ok");
        assert_eq!(verdict(&contract, "GET pets/yours", None), "id: value is not of type \"integer\".");
    }
}

#[tokio::test]
async fn a_form_body_is_sent_as_a_form() {
    let body = json!({ "content": { "multipart/form-data": {}, "application/x-www-form-urlencoded": {} } });
    let mock = Mock::start().await;
    let desk = Desk::with(mock.app(&document(json!({ "/login": { "post": { "requestBody": body } } }), json!({}))));
    desk.send("POST login", Some(json!({ "user": "a&b", "ids": [1, 2] }))).await;
    assert_eq!(mock.take()[0].body, "user=a%26b&ids=1&ids=2");
}

#[tokio::test]
async fn a_body_is_written_as_its_media_type_or_refused_before_any_request() {
    let mock = Mock::start().await;
    let send = async |media_type: &str, body| {
        let content = json!({ "required": true, "content": { media_type: {} } });
        let description = document(json!({ "/a": { "post": { "requestBody": content } } }), json!({}));
        Desk::with(mock.app(&description)).send("POST a", body).await.text
    };
    for (declared, sent_as, sent) in [
        ("application/x-ndjson", "application/x-ndjson", "a\nb"),
        ("text/*", "text/plain", "a\nb"),
        ("*/*", "application/json", r#""a\nb""#),
        ("Application/Problem+JSON; charset=utf-8", "Application/Problem+JSON; charset=utf-8", r#""a\nb""#),
    ] {
        send(declared, Some("a\nb".into())).await;
        let request = mock.take().remove(0);
        assert_eq!((request.headers["content-type"].to_str().unwrap(), &*request.body), (sent_as, sent));
    }
    for (declared, body) in
        [("multipart/form-data", None), ("multipart/form-data", Some(json!({}))), ("image/*", Some("a".into()))]
    {
        let text = send(declared, body).await;
        assert!(text.starts_with("HTTP 400") && text.contains("cannot upload"), "{text}");
    }
    assert!(mock.take().is_empty());
}

#[test]
fn a_small_description_that_its_references_would_swell_is_refused() {
    let body = json!({ "content": { "application/json": { "schema": { "description": "x".repeat(1 << 20) } } } });
    let shared = json!({ "post": { "requestBody": { "$ref": "#/components/schemas/Body" } } });
    let paths = (0..33).map(|number| (format!("/{number}"), shared.clone())).collect();
    let refusal = Contract::read(&document(Value::Object(paths), json!({ "Body": body }))).err().unwrap();
    assert!(refusal.message.contains("more than 32 MB"), "{refusal}");
}

#[test]
fn yaml_is_read_as_1_2_with_its_numeric_keys() {
    let yaml = "openapi: 3.0\npaths:\n  /a:\n    get:\n      parameters: [{name: on, in: query, schema: {enum: [yes, no]}}]\n      responses: {200: {description: ok}}\n";
    assert_eq!(verdict(&Contract::read(yaml).unwrap(), "GET a?on=no", None), "ok");
}

#[test]
fn a_description_that_cannot_be_used_is_refused_with_its_cause() {
    for (text, cause) in [
        ("", "has no GET"),
        (r#"{"swagger": "2.0"}"#, "Swagger 2"),
        (r#"{"openapi": "4.0.0"}"#, "OpenAPI 4.0.0 is not supported"),
        (r#"{"openapi": "3.1.0", "paths": {"#, "not valid JSON"),
        ("openapi: 3.1.0\npaths: {}", "has no GET"),
        ("GET /a\r\nGET /b\rFETCH /c", "line 3"),
        ("// Pets\n{\"openapi\": \"3.1.0\"}", "comment"),
        ("- GET /a\n- {method: GET}", "Operation 2: missing field `path`"),
        ("GET http://127.0.0.1/a", "more than a path"),
        (&posting(json!({ "$ref": "#/nothing" }), json!({})), "points at nothing"),
        (&"[".repeat(100_000), "not valid JSON"),
    ] {
        let message = Contract::read(text).err().unwrap().message;
        assert!(message.contains(cause), "{text:.40}: {message}");
    }
}

#[test]
fn input_fields_in_any_shape_make_the_same_form_and_checks() {
    for input in [
        json!([{ "name": "project", "type": "string", "required": true }, { "key": "minutes", "type": "number" }]),
        json!({ "project": { "type": "string", "required": true }, "minutes": "number" }),
        json!({ "properties": { "project": { "type": "string" }, "minutes": { "type": "number" } }, "required": ["project"] }),
    ] {
        let listed =
            json!([{ "method": "post", "path": "teams/{team}/timers", "operationId": "start", "input": input }]);
        let contract = Contract::read(&Contract::read(&listed.to_string()).unwrap().to_json()).unwrap();
        assert_eq!((contract.hash(), contract.operations()[0].input.as_ref()), ("", Some(&input)));

        let form = contract.form(Method::Post, "/teams/{team}/timers").unwrap();
        let fill = |typed: [&str; 3]| form.call(app_id(), &typed.map(String::from));
        assert_eq!(
            fill(["a b", "Acme", "2.5"]).unwrap(),
            call("POST teams/a%20b/timers", Some(json!({ "project": "Acme", "minutes": 2.5 })))
        );
        assert_eq!(fill(["a", " ", ""]).unwrap_err().message, "Fill in project.");
        assert_eq!(fill(["a", "Acme", "2,5"]).unwrap_err().message, "minutes must be a number, such as 12 or 3.5.");
        assert!(verdict(&contract, "POST teams/1/timers", Some(json!({ "minutes": 1 }))).contains("required"));
    }
}
