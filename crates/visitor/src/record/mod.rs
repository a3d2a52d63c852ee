//! Turning a conversation into a scenario that survives rewording.
//!
//! Invariant: it asserts actions, their fields, modes and that a reply came. No wording is required unless the tester picks it.

mod scrub;
mod write;

use std::sync::LazyLock;

use model::{
    Error, Result, Role, one_line,
    qa::{Chat, Identity, RecordedAct, RecordedTurn, Recording, Visitor, action_of, action_result, listed_fields},
    trim_content,
};
use regex::Regex;

use self::scrub::Scrubber;
pub use self::write::yaml;

const MOST_SUGGESTIONS: usize = 5;

/// From the tester's own chat, whose words are kept as they were typed.
pub fn from_own_chat(chat: &Chat, visitor: Visitor) -> Result<Recording> {
    let verified = chat.conversation.chat_user.identity_verified;
    let mut visitor =
        if verified { Visitor { id: None, identity: Some(Identity::Valid), ..visitor } } else { Visitor::default() };
    visitor.claims.shift_remove("sub");
    record(chat, visitor, str::to_owned)
}

/// From a customer's conversation, with fake values for their personal details.
pub fn from_customer(chat: &Chat) -> Result<Recording> {
    let visitor = match chat.conversation.chat_user.identity_verified {
        true => {
            let [name, email] = ["name", "email"].map(|field| Some(scrub::fake_value(field)));
            Visitor { identity: Some(Identity::Valid), name, email, ..Visitor::default() }
        }
        false => Visitor::default(),
    };
    let mut scrubber = Scrubber::of(chat);
    let answered = chat.answered.iter().map(|it| model::qa::Answered { result: None, ..it.clone() }).collect();
    let recording = record(&Chat { answered, ..chat.clone() }, visitor, |text| scrubber.scrub(text))?;
    Ok(Recording { scrubbed: true, ..recording })
}

fn record(chat: &Chat, visitor: Visitor, mut keep: impl FnMut(&str) -> String) -> Result<Recording> {
    let mut turns: Vec<RecordedTurn> = Vec::new();
    let mut with_human = false;
    for (index, message) in chat.messages.iter().enumerate() {
        let (text, next) = (keep(trim_content(message.text())), chat.messages.get(index + 1));
        let next_is_ai = next.is_some_and(|next| next.role == Role::Assistant);
        match message.role {
            Role::Visitor if !text.is_empty() => {
                if next_is_ai && std::mem::take(&mut with_human) {
                    turns.push(turn(RecordedAct::HandBack));
                }
                turns.push(turn(RecordedAct::Say(text)));
            }
            Role::Human if !text.is_empty() => {
                with_human = true;
                turns.push(turn(RecordedAct::Operator(text)));
            }
            // The greeting answers nothing.
            Role::Assistant if turns.last().is_some_and(is_visitors) => {
                let Some(current) = turns.last_mut() else { continue };
                current.suggestions.extend(suggestions(&text));
                current.suggestions.truncate(MOST_SUGGESTIONS);
                current.replies.push(text);
                if let Some(action) = action_of(message) {
                    current.action = Some(action.slug.clone().unwrap_or_else(|| "any".into()));
                    current.fields = listed_fields(message);
                    // Where the result is not known, the agent going on unprompted shows that there was one.
                    let was_answered = chat.answer_to(message.id).is_some() || next_is_ai;
                    let fakes = action.fields.iter().map(|field| (field.clone(), scrub::fake_value(field).into()));
                    let invented =
                        action.slug.clone().filter(|_| was_answered).map(|it| action_result(it, &action, fakes));
                    let sent = chat.answer_to(message.id).and_then(|answered| answered.result.clone());
                    turns.extend(sent.or(invented).map(|result| turn(RecordedAct::Answer(result))));
                }
            }
            _ => {}
        }
        if chat.handoffs.contains(&message.id) && !std::mem::replace(&mut with_human, true) {
            turns.last_mut().into_iter().for_each(|turn| turn.hands_off = true);
        }
    }
    let first = turns.iter().find_map(|turn| if let RecordedAct::Say(text) = &turn.act { Some(text) } else { None });
    let name =
        first.ok_or_else(|| Error::invalid("The visitor has not written anything, so there is nothing to replay."))?;
    Ok(Recording { name: one_line(name, 60), visitor, turns, scrubbed: false })
}

fn turn(act: RecordedAct) -> RecordedTurn {
    let (replies, action, fields, hands_off, suggestions, phrases) = Default::default();
    RecordedTurn { act, replies, action, fields, hands_off, suggestions, phrases }
}

fn is_visitors(turn: &RecordedTurn) -> bool {
    matches!(turn.act, RecordedAct::Say(_) | RecordedAct::Answer(_))
}

/// The facts of a reply: what is in bold, addresses, prices, times, and amounts with their unit.
fn suggestions(reply: &str) -> Vec<String> {
    static FACT: LazyLock<Regex> = LazyLock::new(|| {
        let number = r"(?:\d+(?:[.,]\d+)?|one|two|three|four|five|six|seven|ten)";
        let unit = r"(?:(?:working|business) )?(?:minutes?|hours?|days?|weeks?|months?|years?|items?)";
        let pattern = format!(
            r"(?i)\*\*([^*\n]{{2,40}})\*\*|[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\b[\w-]+(?:\.[\w-]+)+/[\w/-]+|[$€£]\d+(?:[.,]\d+)*|\d+ ?%|\b\d{{1,2}}:\d\d\b|\b{number}(?: to {number})?[ -]{unit}\b"
        );
        Regex::new(&pattern).expect("the pattern is valid")
    });
    let mut facts: Vec<String> = Vec::new();
    for found in FACT.captures_iter(reply).filter_map(|captures| captures.get(1).or(captures.get(0))) {
        if !facts.iter().any(|fact| fact == found.as_str()) {
            facts.push(found.as_str().into());
        }
    }
    facts
}
