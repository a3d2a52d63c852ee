//! Hides who a visitor is, and whom they speak of: names, addresses and phone numbers.
//!
//! Invariant: in doubt it hides. An order number of seven digits is taken for a phone number.

mod contacts;
mod names;

use model::ChatUser;
use regex::Regex;
use serde_json::Value;

use self::{contacts::mask_contacts, names::Names};
use crate::Record;

const NAME: &str = "[name]";
const EMAIL: &str = "[email]";
const PHONE: &str = "[phone]";
const ADDRESS: &str = "[address]";
const ENTERED: &str = "[hidden]";
const BLANKS: [&str; 5] = [NAME, EMAIL, PHONE, ADDRESS, ENTERED];

/// A shorter id, such as `7`, is as likely to be any other number.
const MIN_ID_BYTES: usize = 4;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant")
}

/// Masks the addresses and phone numbers in a text, and the names that it gives away itself.
pub fn mask_text(text: &str) -> String {
    let mut names = Names::default();
    names.learn_from(text);
    names.hide_in(&mask_contacts(text))
}

/// Whether masking has replaced part of this text.
pub(crate) fn has_blanks(text: &str) -> bool {
    BLANKS.iter().any(|blank| text.contains(blank))
}

pub(crate) fn mask(record: &mut Record) {
    let mut names = names_in(record);
    for action in record.messages.iter_mut().flatten().filter_map(|message| message.action.as_mut()) {
        hide_results(action, None, &mut names);
    }
    let hide = |text: &mut String| *text = names.hide_in(&mask_contacts(text));
    for message in record.messages.iter_mut().flatten() {
        message.content.iter_mut().for_each(hide);
        message.action.iter_mut().for_each(|action| each_text(action, &hide));
        message.extra.clear();
    }
    record.local.notes.iter_mut().for_each(|note| hide(&mut note.text));
    record.local.tags.iter_mut().for_each(hide);
    record.local.masked = true;

    let conversation = &mut record.conversation;
    conversation.chat_user = ChatUser {
        // Test threads must stay out of the reader's reports too.
        id: model::is_test_visitor(&conversation.chat_user).then(|| model::TEST_VISITOR_PREFIX.to_owned()),
        identity_verified: conversation.chat_user.identity_verified,
        ..ChatUser::default()
    };
    conversation.session_id = None;
    conversation.extra.clear();
}

fn names_in(record: &Record) -> Names {
    let (mut names, visitor) = (Names::default(), &record.conversation.chat_user);
    visitor.name.iter().for_each(|name| names.add(name));
    let handles = visitor.id.iter().chain(&visitor.email);
    handles.filter(|handle| handle.len() >= MIN_ID_BYTES).for_each(|handle| names.add_whole(handle));
    record.messages().iter().for_each(|message| names.learn_from(message.text()));
    record.local.notes.iter().for_each(|note| names.learn_from(&note.text));
    names
}

/// Blanks all that was entered in an action's `result`, whatever the form asked, and learns the names among it.
/// `field` is the key that a value stands under, once inside a result.
fn hide_results(value: &mut Value, field: Option<&str>, names: &mut Names) {
    match (&mut *value, field) {
        (Value::Array(items), _) => items.iter_mut().for_each(|item| hide_results(item, field, names)),
        (Value::Object(fields), _) => {
            for (key, value) in fields {
                hide_results(value, (field.is_some() || key == "result").then_some(key), names);
            }
        }
        // A server may spell an action as JSON inside a string.
        (Value::String(text), None) => {
            if let Ok(mut spelled @ Value::Object(_)) = serde_json::from_str(text) {
                hide_results(&mut spelled, None, names);
                *text = spelled.to_string();
            }
        }
        (Value::String(_) | Value::Number(_), Some(field)) => {
            value
                .as_str()
                .filter(|_| field.to_lowercase().contains("name"))
                .into_iter()
                .for_each(|name| names.add(name));
            *value = ENTERED.into();
        }
        _ => {}
    }
}

/// A number counts as text if that changes it.
fn each_text(value: &mut Value, change: &impl Fn(&mut String)) {
    match value {
        Value::String(text) => change(text),
        Value::Number(number) => {
            let mut text = number.to_string();
            change(&mut text);
            if text != number.to_string() {
                *value = text.into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, change)),
        Value::Object(fields) => fields.values_mut().for_each(|field| each_text(field, change)),
        Value::Null | Value::Bool(_) => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_visitor_leaves_no_trace() {
        let message = |content: &str, action: Value| {
            json!({"id": "afb04646-bfb8-5b56-9376-4376b7c41ddb", "role": "visitor", "content": content,
                   "action": action, "created_at": "2026-07-05T09:20:03Z"})
        };
        let form = |name: &str| {
            json!({"slug": "collect_lead", "callback": 48601234567u64,
                   "result": [{"last_name": name}, {"born": "1980-02-03"}, {"town": "Tczew"}]})
        };
        let mut record: Record = serde_json::from_value(json!({
            "id": "8aa55ffa-4487-5ae8-816c-36d87b0218fb", "origin": "email", "status": "open", "response_mode": "ai",
            "chat_user": {"id": "cust-81", "name": "Łukasz\u{A0}Nowak 王芳", "email": "l.n@example.org", "city": "Łódź"},
            "created_at": "2026-07-05T09:20:03Z",
            "messages": [
                message("LUKASZ here (cust-81), l.n@example.org. Nowak's order", form("Zorblat")),
                message("My name is Alina. Ask alina, Zorblat or Quill. 我是王芳。", form("Quill").to_string().into()),
            ],
        }))
        .unwrap();
        mask(&mut record);
        assert_eq!(record.messages()[0].text(), "[name] here ([name]), [email]. [name]'s order");
        assert_eq!(record.messages()[1].text(), "My name is [name]. Ask [name], [name] or [name]. 我是[name]。");
        let line = serde_json::to_string(&record).unwrap();
        for trace in ["Nowak", "Zorblat", "Quill", "example.org", "cust-81", "Łódź", "48601234567", "1980", "Tczew"]
        {
            assert!(!line.contains(trace), "{trace} in {line}");
        }
        assert_eq!(line.matches("collect_lead").count(), 2);
    }
}
