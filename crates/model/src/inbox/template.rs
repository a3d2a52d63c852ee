//! Placeholders in a reply: `{{first_name}}`, `{{name|friend}}`, or any other words, which the writer fills in.
//!
//! Invariant: filling leaves no known variable behind, and a visitor's name cannot add a placeholder.

use std::ops::Range;

use crate::{Conversation, one_line};

/// Each variable, and what stands in for it when neither the visitor nor the reply gives anything.
pub const VARIABLES: [(&str, &str); 4] =
    [("first_name", "there"), ("name", "there"), ("email", "your email address"), ("conversation_id", "")];

/// Where the placeholders are. Text between backticks is code, and holds none.
fn placeholders(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + text[at..].find(['`', '{'])?;
            let rest = &text[start..];
            let fence = &rest[..rest.len() - rest.trim_start_matches('`').len()];
            if !fence.is_empty() {
                at = start + fence.len() + rest[fence.len()..].find(fence).map_or(0, |end| end + fence.len());
                continue;
            }
            at = start + 1;
            if let Some(inside) = rest.strip_prefix("{{")
                && let Some(length) = inside.find(['{', '}', '\n']).filter(|&end| inside[end..].starts_with("}}"))
            {
                at = start + length + "{{}}".len();
                return Some(start..at);
            }
        }
    })
}

pub fn first_placeholder(text: &str) -> Option<Range<usize>> {
    placeholders(text).next()
}

/// The placeholders that [`fill`] leaves for the writer.
pub fn blanks(text: &str, conversation: &Conversation) -> impl Iterator<Item = Range<usize>> {
    placeholders(text).filter(|place| value_of(&text[place.start + 2..place.end - 2], conversation).is_none())
}

/// Replaces each variable with the visitor's own value, or else its fallback. Other placeholders stay.
pub fn fill(text: &str, conversation: &Conversation) -> String {
    let (mut filled, mut at) = (String::new(), 0);
    for place in placeholders(text) {
        if let Some(value) = value_of(&text[place.start + 2..place.end - 2], conversation) {
            filled.extend([&text[at..place.start], &value]);
            at = place.end;
        }
    }
    filled + &text[at..]
}

/// It also reads the spellings of other inboxes, such as `contact.first_name | default: "there"`.
fn value_of(placeholder: &str, conversation: &Conversation) -> Option<String> {
    let (name, fallback) = placeholder.split_once('|').map_or((placeholder, None), |(name, rest)| (name, Some(rest)));
    let name = name.trim().to_lowercase().replace([' ', '.', '-'], "_");
    let name = ["visitor_", "contact_", "customer_"].iter().find_map(|owner| name.strip_prefix(owner)).unwrap_or(&name);
    let &(variable, usual) = VARIABLES.iter().find(|(variable, _)| *variable == name)?;
    let plain =
        |given: &Option<String>| one_line(&given.as_deref().unwrap_or_default().replace(['{', '}', '`'], ""), 120);
    let visitor = &conversation.chat_user;
    let value = match variable {
        "first_name" => plain(&visitor.name).split(' ').next().unwrap_or_default().to_owned(),
        "name" => plain(&visitor.name),
        "email" => plain(&visitor.email),
        _ => conversation.id.to_string(),
    };
    Some(if value.is_empty() { fallback.map_or(usual, unwrapped).to_owned() } else { value })
}

fn unwrapped(fallback: &str) -> &str {
    let fallback = fallback.trim();
    let bare = ["fallback:", "default:"].iter().find_map(|word| fallback.strip_prefix(word)).unwrap_or(fallback);
    bare.trim().trim_matches(['"', '\'', '“', '”'])
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::prelude::*;

    use super::*;

    pub fn with_visitor(name: Option<&str>, email: Option<&str>) -> Conversation {
        let conversation = serde_json::json!({
            "id": "497f6eca-6276-4993-bfeb-53cbbbba6f08", "origin": "widget", "status": "open", "response_mode": "human",
            "chat_user": { "name": name, "email": email }, "created_at": "2026-11-02T10:00:00Z",
        });
        serde_json::from_value(conversation).unwrap()
    }

    #[test]
    fn variables_take_the_visitors_values() {
        let jane = with_visitor(Some(" Jane  Doe"), Some("jane@example.com"));
        assert_eq!(fill("{{first_name}}, {{ Name }}, {{email|x}}", &jane), "Jane, Jane Doe, jane@example.com");
        assert_eq!(fill("{{contact.first_name}} {{conversation.id}}", &jane), format!("Jane {}", jane.id));
    }

    #[test]
    fn a_missing_or_blank_value_falls_back() {
        for nameless in [with_visitor(None, None), with_visitor(Some(" \n"), Some(""))] {
            assert_eq!(
                fill("Hi {{first_name}}, we wrote to {{email}}", &nameless),
                "Hi there, we wrote to your email address"
            );
            assert_eq!(fill("{{name|friend}} {{name | fallback: \"you\"}}{{name|}}!", &nameless), "friend you!");
        }
    }

    #[test]
    fn code_and_stray_braces_hold_no_placeholder() {
        for text in ["Use `{{name}}`", "```\n{{name}}\n```", r#"{"a":{"b":1}}"#, "{{ a\nb }}", "{{"] {
            assert_eq!(first_placeholder(text), None, "{text}");
        }
        assert_eq!(first_placeholder("it`s {{{x}}}"), Some(6..11));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(5), ..Default::default() })]

        #[test]
        fn no_name_leaves_or_adds_a_placeholder(name in "[{}`|é a\n]{0,12}") {
            let filled = fill("Hi {{first_name}} and {{name}}", &with_visitor(Some(&name), None));
            prop_assert!(!filled.contains(['{', '}']), "{filled}");
        }

        #[test]
        fn text_without_variables_is_unchanged(text in "[{}`|é x\n]{0,24}") {
            prop_assert_eq!(fill(&text, &with_visitor(None, None)), text);
        }
    }
}
