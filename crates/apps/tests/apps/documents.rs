//! Published OpenAPI documents, from `../shared/openapi` beside the checkout. Skipped where that is absent.

use std::path::Path;

use apps::Contract;
use axum::response::IntoResponse;
use http::StatusCode;
use model::apps::{FieldKind, FormField, plain_text};

use crate::support::{Desk, Mock, app_id};

fn shared(name: &str) -> Option<String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/openapi").join(name);
    std::fs::read_to_string(&path).inspect_err(|_| eprintln!("skipped: {} is absent", path.display())).ok()
}

/// What a person might type in a required field. Its JSON depends on the contract, so there is a choice of those.
fn typed(field: &FormField, json: &str) -> String {
    match &field.kind {
        _ if !field.required => String::new(),
        FieldKind::Choice(choices) => plain_text(&choices[0]),
        FieldKind::Json => json.into(),
        FieldKind::Text | FieldKind::Number | FieldKind::List { .. } => "1".into(),
    }
}

#[tokio::test]
async fn every_operation_of_every_document_is_listed_and_can_be_called_from_its_form() {
    let documents = [
        ("petstore.yaml", 3),
        ("petstore-expanded.yaml", 4),
        ("swagger-petstore.yaml", 19),
        ("tictactoe.yaml", 3),
        ("chatwoot.json", 144),
    ];
    for (name, count) in documents {
        let Some(text) = shared(name) else { return };
        let (mock, contract) = (Mock::start().await, Contract::read(&text).unwrap());
        let client = Desk::with(mock.app(&text)).client();
        let operations = client.retrieve(&app_id(), None).await.unwrap().operations;
        assert_eq!(operations.len(), count, "{name}");

        for operation in operations {
            let form = contract.form(operation.method, &operation.path).unwrap();
            let calls = ["{}", "[]"].map(|json| {
                form.call(app_id(), &form.fields.iter().map(|field| typed(field, json)).collect::<Vec<_>>()).unwrap()
            });
            let call = calls.iter().find(|call| contract.check(call).is_ok()).unwrap_or(&calls[0]);
            let answer = client.call(call, true).await.unwrap();
            assert!(answer.ok, "{name} {call:?}: {}", answer.text);
            assert_eq!(mock.lines(), [format!("{} /api{}", call.action, call.target())]);
        }
    }
}

#[tokio::test]
async fn a_delete_answered_with_204_and_no_body_is_a_success() {
    let Some(text) = shared("petstore-expanded.yaml") else { return };
    let mock = Mock::answering(|| StatusCode::NO_CONTENT.into_response()).await;
    let answer = Desk::with(mock.app(&text)).send("DELETE pets/1", None).await;
    assert_eq!((answer.ok, answer.status, &*answer.text), (true, Some(204), r#"{"status":204}"#));
    assert_eq!(mock.lines(), ["DELETE /api/pets/1"]);
}
