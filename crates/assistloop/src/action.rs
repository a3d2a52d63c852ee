//! Actions: what the agent asks a visitor's client to do, and the answer to it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// What could be read from a message's `action`, whose shape is unpublished. Any part may be missing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Action {
    pub slug: Option<String>,
    pub uuid: Option<String>,
    pub fields: Vec<String>,
}

impl Action {
    pub fn read(raw: &Value) -> Self {
        match raw {
            Value::String(text) => match serde_json::from_str(text) {
                Ok(object @ Value::Object(_)) => Self::read(&object),
                _ => Self { slug: Some(text.clone()).filter(|slug| !slug.is_empty()), ..Self::default() },
            },
            Value::Object(_) => Self {
                slug: first_text(raw, &["slug", "action_slug", "action", "action_name", "name"]),
                uuid: first_text(raw, &["agent_action_uuid", "uuid", "id"]),
                fields: ["fields", "inputs", "parameters"]
                    .iter()
                    .find_map(|key| field_names(&raw[key]))
                    .unwrap_or_default(),
            },
            _ => Self::default(),
        }
    }
}

fn first_text(object: &Value, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| object[key].as_str()).map(str::to_owned)
}

fn field_names(fields: &Value) -> Option<Vec<String>> {
    let name =
        |field: &Value| field.as_str().map(str::to_owned).or_else(|| first_text(field, &["name", "key", "field"]));
    match fields {
        Value::Array(list) => Some(list.iter().filter_map(name).collect()),
        Value::Object(map) => field_names(&fields["properties"]).or_else(|| Some(map.keys().cloned().collect())),
        _ => None,
    }
}

/// The body of an action result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ActionResult {
    /// The action's slug, such as `collect_lead`.
    pub action: String,
    /// One object per field.
    pub result: Vec<Map<String, Value>>,
    /// Needed only where two actions share a slug.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent_action_uuid: Option<String>,
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_string_is_a_slug() {
        assert_eq!(Action::read(&json!("collect_lead")).slug.as_deref(), Some("collect_lead"));
    }

    #[test]
    fn an_object_gives_slug_uuid_and_fields_however_they_are_listed() {
        for fields in
            [json!(["name", "email"]), json!([{"name": "name"}, {"key": "email"}]), json!({"name": {}, "email": {}})]
        {
            let raw = json!({"name": "Lead form", "slug": "collect_lead", "uuid": "u-1", "fields": fields});
            let expected = Action {
                slug: Some("collect_lead".into()),
                uuid: Some("u-1".into()),
                fields: vec!["name".into(), "email".into()],
            };
            assert_eq!(Action::read(&raw), expected);
            assert_eq!(Action::read(&json!(raw.to_string())), expected);
        }
    }

    #[test]
    fn any_other_shape_gives_nothing() {
        for raw in [json!(null), json!(7), json!([1]), json!({"tool": {"x": 1}}), json!("")] {
            assert_eq!(Action::read(&raw), Action::default());
        }
    }
}
