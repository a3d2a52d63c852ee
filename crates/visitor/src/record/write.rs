//! A recording as the text of a scenario file.

use model::{
    ActionResult, Error, Result,
    qa::{RecordedAct, RecordedTurn, Recording},
};
use serde_json::{Map, Value, json};

pub fn yaml(recording: &Recording) -> Result<String> {
    let mut file = Map::from_iter([("name".to_owned(), recording.name.trim().into())]);
    if let Value::Object(mut visitor) = json!(recording.visitor) {
        visitor.retain(|_, value| !value.is_null() && *value != json!({}));
        file.extend((!visitor.is_empty()).then(|| ("visitor".to_owned(), visitor.into())));
    }
    let (mut steps, mut asked_for) = (Vec::new(), None);
    for turn in &recording.turns {
        steps.push(match &turn.act {
            RecordedAct::Say(text) => json!({ "say": text }),
            RecordedAct::Operator(text) => json!({ "operator": text }),
            RecordedAct::HandBack => json!({ "mode": "ai" }),
            RecordedAct::Answer(result) => answer(result, asked_for),
        });
        asked_for = turn.action.as_deref().or(asked_for);
        steps.extend(expectation(turn).map(|checks| json!({ "expect": checks })));
    }
    file.insert("steps".into(), steps.into());
    let options = serde_saphyr::ser_options! { compact_list_indent: false };
    serde_saphyr::to_string_with_options(&without_variables(file.into()), options).map_err(Error::failed)
}

/// A form's fields where `submit` would send the same; otherwise the whole body.
fn answer(result: &ActionResult, asked_for: Option<&str>) -> Value {
    let fields: Map<_, _> = result.result.iter().flatten().map(|(name, value)| (name.clone(), value.clone())).collect();
    let is_form = fields.len() == result.result.len() && result.result.iter().all(|object| object.len() == 1);
    if is_form && asked_for == Some(&result.action) {
        json!({ "submit": fields })
    } else {
        json!({ "action_result": result })
    }
}

fn expectation(turn: &RecordedTurn) -> Option<Map<String, Value>> {
    let phrases: Vec<_> = turn.phrases.iter().map(|phrase| phrase.trim()).filter(|phrase| !phrase.is_empty()).collect();
    let (answered, by_operator) = (!turn.replies.is_empty(), matches!(turn.act, RecordedAct::Operator(_)));
    let checks: [(&str, Option<Value>); 6] = [
        ("role", answered.then(|| "assistant".into()).or(by_operator.then(|| "human".into()))),
        ("action", turn.action.clone().map(Value::from)),
        ("fields", (!turn.fields.is_empty()).then(|| turn.fields.clone().into())),
        ("mode", turn.hands_off.then(|| "human".into()).or(answered.then(|| "ai".into()))),
        (
            "contains",
            if let [only] = phrases[..] { Some(only.into()) } else { (phrases.len() > 1).then(|| phrases.into()) },
        ),
        ("was", answered.then(|| turn.replies.join("\n").into())),
    ];
    let checks: Map<_, _> = checks.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
    (!checks.is_empty()).then_some(checks)
}

/// What someone typed between double braces is text.
fn without_variables(value: Value) -> Value {
    match value {
        Value::String(text) => text.replace("{{", "\\{{").into(),
        Value::Array(items) => items.into_iter().map(without_variables).collect(),
        Value::Object(entries) => entries.into_iter().map(|(key, value)| (key, without_variables(value))).collect(),
        other => other,
    }
}
