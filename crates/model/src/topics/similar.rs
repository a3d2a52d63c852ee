//! How a human answered a question before.

use serde::{Deserialize, Serialize};

use crate::{ChatUser, ConversationId, Time, notices, operations};

/// Answered threads whose question is like this thread's, the closest first. None without the model.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListSimilar {
    pub id: ConversationId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Similar {
    pub id: ConversationId,
    pub created_at: Time,
    pub question: String,
    /// Addressed to the visitor of the thread that was asked about.
    pub answer: String,
    pub score: f32,
}

/// Reads every thread's question now. An open window does so by itself, in the background.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ReadQuestions {}

/// The background has read more questions, so lists of similar threads may differ.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct QuestionsRead {}

notices!(QuestionsRead);
operations! {
    ListSimilar => Vec<Similar>,
    ReadQuestions => (),
}

/// A text about the visitor `from`, with their name and address changed to those of `to`, or else left out or
/// marked.
pub fn readdressed(text: &str, from: &ChatUser, to: &ChatUser) -> String {
    let given =
        |detail: &Option<String>| detail.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(String::from);
    let mut text = text.to_owned();
    if let Some(email) = given(&from.email) {
        text = replace_word(&text, &email, &given(&to.email).unwrap_or("[email]".into()), |_| true);
    }
    let Some(name) = given(&from.name).or_else(|| addressee(&text).map(String::from)) else { return text };
    let new_name = given(&to.name).unwrap_or("[name]".into());
    let new_parts: Vec<_> = new_name.split_whitespace().collect();
    // Marks stand in until the end, so that a new name is not taken for a part of the old one.
    let (whole, first, last) = ("\u{E000}", "\u{E001}", "\u{E002}");
    if name.contains(' ') {
        text = replace_word(&text, &name, whole, |_| true);
    }
    for (index, part) in name.split_whitespace().enumerate().filter(|(_, part)| part.chars().count() > 1) {
        // "Will" is a name, and "will" is not.
        text = replace_word(&text, part, if index == 0 { first } else { last }, |found| {
            !found.starts_with(char::is_lowercase)
        });
    }
    if given(&to.name).is_none() {
        text = [whole, first].into_iter().fold(text, without_vocative);
    }
    text.replace(whole, &new_name).replace(first, new_parts[0]).replace(last, new_parts[new_parts.len() - 1])
}

/// The name in "Hi Ann," or "Sorry for the wait, Ann.", where a visitor gave theirs only in the chat.
fn addressee(text: &str) -> Option<&str> {
    const GREETINGS: [&str; 5] = ["hi", "hello", "hey", "dear", "thanks"];
    const COURTESIES: [&str; 7] = ["thanks", "thank", "sorry", "right", "course", "welcome", "problem"];
    let words: Vec<_> = text.split_whitespace().take(8).collect();
    let is_among =
        |word: &str, list: &[&str]| list.iter().any(|listed| word.trim_end_matches(',').eq_ignore_ascii_case(listed));
    (1..words.len()).find_map(|at| {
        let (before, name) = (words[at - 1], words[at].strip_suffix([',', '.', '!'])?);
        let is_name = name.starts_with(char::is_uppercase) && name.chars().nth(1).is_some_and(char::is_lowercase);
        let mut clause = words[..at].iter().rev().skip(1).take_while(|word| !word.ends_with([',', '.', '!', '?']));
        let ends_courtesy =
            before.ends_with(',') && (is_among(before, &COURTESIES) || clause.any(|word| is_among(word, &COURTESIES)));
        (is_name && (is_among(before, &GREETINGS) || ends_courtesy)).then_some(name)
    })
}

/// Drops a name that only addresses someone, so that no placeholder is sent in its place.
fn without_vocative(mut text: String, name: &str) -> String {
    for end in [",", ".", "!", "?"] {
        text = text.replace(&format!(", {name}{end}"), end);
    }
    for greeting in ["Hi", "Hello", "Hey", "Thanks"] {
        text = text.replace(&format!("{greeting} {name}"), greeting);
    }
    let Some(mut rest) = text.strip_prefix(&format!("{name}, ")).map(str::chars) else { return text };
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}

/// Replaces `word`, in either case of its ASCII letters, where it stands alone and `is_meant`.
fn replace_word(text: &str, word: &str, with: &str, is_meant: impl Fn(&str) -> bool) -> String {
    let joins = |c: char| c.is_lowercase() || c.is_uppercase() || c.is_ascii_digit();
    let (mut replaced, mut from) = (String::new(), 0);
    for (at, _) in text.to_ascii_lowercase().match_indices(&word.to_ascii_lowercase()) {
        let end = at + word.len();
        if !text[..at].ends_with(joins) && !text[end..].starts_with(joins) && is_meant(&text[at..end]) {
            replaced.extend([&text[from..at], with]);
            from = end;
        }
    }
    replaced + &text[from..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn visitor(name: &str, email: &str) -> ChatUser {
        ChatUser { name: Some(name.into()), email: Some(email.into()), ..ChatUser::default() }
    }

    #[test]
    fn an_answer_never_keeps_the_earlier_visitors_name() {
        let text = "Hi Will, we will write to Will Lee at WILL@example.com. Willing, Mr Lee?";
        let from = visitor("will Lee", "will@example.com");
        assert_eq!(
            readdressed(text, &from, &visitor("Lee Ann Roy", "roy@example.com")),
            "Hi Lee, we will write to Lee Ann Roy at roy@example.com. Willing, Mr Roy?"
        );
        assert_eq!(
            readdressed(text, &from, &ChatUser::default()),
            "Hi, we will write to [name] at [email]. Willing, Mr [name]?"
        );
        assert_eq!(readdressed("王芳您好", &visitor("王芳", ""), &visitor("李明", "")), "李明您好");
    }

    #[test]
    fn a_name_that_only_the_text_gives_is_changed_too() {
        let (nobody, ann) = (ChatUser::default(), visitor("Ann Lee", ""));
        let cases = [
            ("You're right, Diego, it was ours.", "You're right, Ann, it was ours.", "You're right, it was ours."),
            ("Sorry for the wait, Diego. Done.", "Sorry for the wait, Ann. Done.", "Sorry for the wait. Done."),
            ("Hi Diego! Done.", "Hi Ann! Done.", "Hi! Done."),
        ];
        for (text, to_ann, to_nobody) in cases {
            assert_eq!([readdressed(text, &nobody, &ann), readdressed(text, &nobody, &nobody)], [to_ann, to_nobody]);
        }
        let places = "Sorry. We ship to Norway, Canada, and Peru.";
        assert_eq!(readdressed(places, &nobody, &ann), places);
    }
}
