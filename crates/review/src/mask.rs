//! Hides who a visitor is: their names, and any email address or phone number.
//!
//! Invariant: in doubt it hides. An order number of seven digits is taken for a phone number.

use std::sync::LazyLock;

use model::{
    ChatUser,
    query::{Highlighter, Query},
};
use regex::{Captures, Regex};
use serde_json::Value;

use crate::Record;

const MIN_PHONE_DIGITS: usize = 7;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant")
}

/// First without the scripts that use no spaces, or an address would take its whole sentence with it; then with them.
static EMAILS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [r"[\w&&[^\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]", r"\w"]
        .map(|letter| pattern(&format!(r"[{letter}.%+'-]+[@＠][{letter}-]+(?:\.[{letter}-]+)+")))
});

/// Dates and ids come first, so that they are passed over.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) (?<kept> (?-u:\b) (?: (?:19|20)[0-9]{2}-[01][0-9]-[0-3][0-9]
                                   | [0-3]?[0-9][./][0-3]?[0-9][./](?:19|20)[0-9]{2}
                                   | [0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12} ) (?-u:\b) )
             | [+(]{0,2} \d (?: [\p{Zs}\p{Pd}\p{Cf}\t()./]{0,3} \d )+",
    )
});

static INTRODUCTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i:my name(?: is|['’]s)|name"?:)\s*"?(\p{L}[\p{L}'’-]+(?: \p{Lu}[\p{L}'’-]+){0,3})"#));

/// Masks the email addresses and phone numbers in `text`.
pub fn mask_contacts(text: &str) -> String {
    let number = |found: &Captures| {
        let is_phone = found[0].chars().filter(|c| c.is_numeric()).count() >= MIN_PHONE_DIGITS;
        if is_phone && found.name("kept").is_none() { "[phone]".to_owned() } else { found[0].to_owned() }
    };
    let text = EMAILS[0].replace_all(text, "[email]");
    NUMBER.replace_all(&EMAILS[1].replace_all(&text, "[email]"), number).into_owned()
}

/// Whether masking has replaced part of this text.
pub(crate) fn has_blanks(text: &str) -> bool {
    ["[name]", "[email]", "[phone]"].iter().any(|blank| text.contains(blank))
}

pub fn mask(record: &mut Record) {
    let masker = Masker::of(record);
    let conversation = &mut record.conversation;
    let visitor = &conversation.chat_user;
    conversation.chat_user = ChatUser {
        // Test threads must stay out of the reader's reports too.
        id: model::is_test_visitor(visitor).then(|| model::TEST_VISITOR_PREFIX.to_owned()),
        identity_verified: visitor.identity_verified,
        ..ChatUser::default()
    };
    conversation.session_id = None;
    conversation.extra.clear();
    for message in record.messages.iter_mut().flatten() {
        message.content.iter_mut().for_each(|text| masker.text(text));
        message.action.iter_mut().for_each(|action| masker.value(action));
        message.extra.clear();
    }
    record.local.notes.iter_mut().for_each(|note| masker.text(&mut note.text));
    record.local.tags.iter_mut().for_each(|tag| masker.text(tag));
    record.local.masked = true;
}

/// Knows one thread's names: the visitor's own, and those given as "my name is…" or in a form.
struct Masker(Highlighter);

impl Masker {
    fn of(record: &Record) -> Self {
        let actions: Vec<_> =
            record.messages().iter().filter_map(|message| Some(message.action.as_ref()?.to_string())).collect();
        let texts = record
            .messages()
            .iter()
            .map(|message| message.text())
            .chain(actions.iter().filter_map(|action| Some(action.split_once("\"result\"")?.1)));
        let introductions = texts.flat_map(|text| INTRODUCTION.captures_iter(text));
        let introduced = introductions.filter_map(|found| Some(found.get(1)?.as_str()));
        let names = record.conversation.chat_user.name.as_deref().into_iter().chain(introduced);
        // One letter is an initial, but one Chinese character can be a whole name.
        let parts = names
            .flat_map(|name| name.split(|c: char| c.is_whitespace() || "-,.".contains(c)))
            .filter(|part| part.len() > 1);
        let id = record.conversation.chat_user.id.as_deref().filter(|id| id.len() > 3);
        Self(Highlighter::new(&Query::any_of(parts.chain(id))))
    }

    fn text(&self, text: &mut String) {
        *text = mask_contacts(text);
        for found in self.0.marks(text, None).into_iter().rev() {
            text.replace_range(found, "[name]");
        }
    }

    fn value(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.text(text),
            Value::Number(number) => {
                let masked = mask_contacts(&number.to_string());
                if masked != number.to_string() {
                    *value = masked.into();
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.value(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.value(field)),
            Value::Null | Value::Bool(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn phone_numbers_are_masked_however_they_are_written() {
        for phone in [
            "+44 20 7946 0958",
            "(415) 555-0132",
            "415.555.0132",
            "030/1234567",
            "010-84273030",
            "５５５１２３４",
            "415\t555\u{200B}0132",
        ] {
            assert_eq!(mask_contacts(&format!("电话{phone}, ok")), "电话[phone], ok");
        }
    }

    #[test]
    fn an_address_in_a_chinese_sentence_takes_no_words_with_it() {
        assert_eq!(mask_contacts("请发邮件到wang@example.com谢谢"), "请发邮件到[email]谢谢");
        assert_eq!(mask_contacts("邮箱 张三@例子.中国"), "邮箱 [email]");
    }

    #[test]
    fn dates_prices_and_short_numbers_stay() {
        let text = "Order 47105 of 2026-11-01 10:15 (or 1.11.2026) cost $1,189.00, 100-200元";
        assert_eq!(mask_contacts(text), text);
    }

    #[test]
    fn a_visitor_leaves_no_trace() {
        let message = |content: &str| {
            json!({"id": "afb04646-bfb8-5b56-9376-4376b7c41ddb", "role": "visitor", "content": content,
                   "action": {"result": [{"name": "Jane Zorblat"}, {"email": "l.n@example.org"}, 48601234567u64]}, "created_at": "2026-07-05T09:20:03Z"})
        };
        let mut record: Record = serde_json::from_value(json!({
            "id": "8aa55ffa-4487-5ae8-816c-36d87b0218fb", "origin": "email", "status": "open", "response_mode": "ai",
            "chat_user": {"id": "cust-81", "name": "Łukasz\u{A0}Nowak", "email": "l.n@example.org", "city": "Łódź"},
            "created_at": "2026-07-05T09:20:03Z",
            "messages": [message("LUKASZ here (cust-81), l.n@example.org. Nowak's order"), message("My name is Alina. Ask alina.")],
        }))
        .unwrap();
        mask(&mut record);
        assert_eq!(record.messages()[0].text(), "[name] here ([name]), [email]. [name]'s order");
        assert_eq!(record.messages()[1].text(), "My name is [name]. Ask [name].");
        let line = serde_json::to_string(&record).unwrap();
        for trace in ["Nowak", "Zorblat", "example.org", "cust-81", "Łódź", "48601234567"] {
            assert!(!line.contains(trace), "{trace} in {line}");
        }
    }
}
