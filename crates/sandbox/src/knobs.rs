//! Every setting described once, so that the flags and the window's panel are both made from this table.
//!
//! Invariant: the table names exactly the fields of [`Settings`].

use KnobGroup::{Agent, Limits, OpenPoints, Traffic};
use KnobKind::{Choice, Number, OptionalNumber, OptionalText, SignedNumber, Toggle};
use serde_json::Value;

use crate::{Error, Result, Settings};

#[derive(Debug, Clone, Copy)]
pub struct Knob {
    pub name: &'static str,
    pub group: KnobGroup,
    pub kind: KnobKind,
    pub label: &'static str,
    pub help: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KnobGroup {
    Traffic,
    Agent,
    Limits,
    OpenPoints,
}

impl KnobGroup {
    pub fn title(self) -> &'static str {
        match self {
            Traffic => "Traffic",
            Agent => "Agent",
            Limits => "Rate limits",
            OpenPoints => "What the API leaves open",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KnobKind {
    Toggle,
    Number,
    SignedNumber,
    OptionalNumber,
    OptionalText,
    Choice(&'static [&'static str]),
}

impl Knob {
    /// Its value as [`Knob::read`] takes it.
    pub fn text_in(&self, settings: &Settings) -> String {
        match &settings.values()[self.name] {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            value => value.to_string(),
        }
    }

    /// Reads a value as a person typed it. Blank clears an optional one.
    pub fn read(&self, text: &str) -> Result<Value> {
        let text = text.trim();
        let word = text.to_lowercase().replace('-', "_");
        let (value, expected) = match self.kind {
            OptionalNumber | OptionalText if text.is_empty() => return Ok(Value::Null),
            OptionalText => return Ok(text.into()),
            Toggle => (word.parse::<bool>().ok().map(Value::from), "true or false".into()),
            Number | OptionalNumber => (text.parse::<u32>().ok().map(Value::from), "a whole number, 0 or more".into()),
            SignedNumber => (text.parse::<i32>().ok().map(Value::from), "a whole number".into()),
            Choice(words) => (words.contains(&word.as_str()).then(|| word.into()), words.join(" or ")),
        };
        value.ok_or_else(|| Error::Invalid(format!("{} takes {expected}, not “{text}”.", self.label)))
    }
}

const fn knob(group: KnobGroup, name: &'static str, kind: KnobKind, label: &'static str, help: &'static str) -> Knob {
    Knob { name, group, kind, label, help }
}

#[rustfmt::skip]
pub const KNOBS: &[Knob] = &[
    knob(Traffic, "visitors_per_minute", Number, "Simulated visitors",
        "New chats a minute; 0 is off. Some ask for a person, and they answer your replies"),
    knob(Traffic, "webhook_url", OptionalText, "Webhook address",
        "A loopback URL that is told of replies and handoffs on public API threads"),

    knob(Agent, "reply_delay_ms", Number, "Reply delay", "Milliseconds before each of the agent's messages"),
    knob(Agent, "human_only", Toggle, "Human-only", "New chats start with a human, and the AI never answers"),
    knob(Agent, "agent_disabled", Toggle, "Disabled", "Every write but a delete is refused with agent_unavailable"),
    knob(Agent, "identity_required", Toggle, "Identity required", "A new chat needs a signed identity token"),
    knob(Agent, "credit_cap", OptionalNumber, "Credit cap", "How many visitor messages may still reach the AI"),
    knob(Agent, "own_key", Toggle, "Brings its own model key", "The credit cap does not apply"),

    knob(Limits, "limits", Toggle, "Enforce the limits", "Answer 429 once a minute's budget is spent"),
    knob(Limits, "read_limit", Number, "Read", "Lists and single threads a minute"),
    knob(Limits, "polling_limit", Number, "Polling", "Pages of messages a minute"),
    knob(Limits, "write_limit", Number, "Write", "Writes a minute"),
    knob(Limits, "keys_share_limits", Toggle, "Keys share the limits", "One budget for the organization, not one for each key"),
    knob(Limits, "rate_headers", Toggle, "Rate-limit headers", "Send X-RateLimit-Limit, X-RateLimit-Remaining and Retry-After"),

    knob(OpenPoints, "updated_at_moves", Toggle, "A message moves updated_at", "Otherwise only a change of mode or status does"),
    knob(OpenPoints, "list_order", Choice(&["created_at", "updated_at"]), "Newest first by", "The field that orders the list of threads"),
    knob(OpenPoints, "shuffle_ties", Toggle, "Ties change places", "Threads of the same second come in either order"),
    knob(OpenPoints, "action_shape", Choice(&["object", "json_text", "slug", "hidden"]), "Shape of an action",
        "How a message spells the action it asks for"),
    knob(OpenPoints, "action_clears", Toggle, "An answered action clears", "action_required turns false once its result arrives"),
    knob(OpenPoints, "closed_accepts_replies", Toggle, "Closed threads accept replies", "Otherwise a human reply gets conversation_closed"),
    knob(OpenPoints, "fractional_seconds", Toggle, "Times end in .000000", "Otherwise they have no fraction"),
    knob(OpenPoints, "unknown_fields", Toggle, "Unknown fields", "Threads and messages carry a field that the reference lacks"),
    knob(OpenPoints, "html_without_accept", Toggle, "HTML errors", "Without Accept: application/json, errors are redirects and pages"),
    knob(OpenPoints, "clock_skew_seconds", SignedNumber, "Clock skew", "Seconds that the server's clock is ahead; negative for behind"),
];

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::{Map, json};

    use super::*;

    #[test]
    fn the_table_names_every_setting_with_a_kind_that_it_accepts() {
        let names: BTreeSet<_> = KNOBS.iter().map(|knob| knob.name.to_owned()).collect();
        assert_eq!(names, Settings::default().values().keys().cloned().collect());
        for knob in KNOBS {
            let values = match knob.kind {
                Toggle => vec![json!(true), json!(false)],
                Number => vec![json!(7)],
                SignedNumber => vec![json!(-7)],
                OptionalNumber => vec![json!(7), json!(null)],
                OptionalText => vec![json!("http://127.0.0.1:9/hook"), json!(null)],
                Choice(words) => words.iter().map(|word| json!(word)).collect(),
            };
            for value in values {
                let patched = Settings::default().patched(Map::from_iter([(knob.name.to_owned(), value.clone())]));
                assert_eq!(knob.read(&knob.text_in(&patched.unwrap())).unwrap(), value);
            }
        }
    }
}
