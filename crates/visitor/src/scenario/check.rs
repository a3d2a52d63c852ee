//! One thing that an `expect` checks, judged purely from what its turn has shown so far.

use std::collections::BTreeSet;

use model::{
    Conversation, Message, MessageId, Mode, Role, Status,
    qa::{Closeness, action_of, listed_fields},
};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::pattern::Pattern;

#[derive(Debug)]
pub(crate) enum Check {
    Reply,
    Contains(String),
    AnyOf(Vec<String>),
    NotContains(String),
    Matches(Pattern),
    NotMatches(Pattern),
    Means {
        sentence: String,
        min_score: f32,
    },
    Role(Role),
    /// With this slug, or with any.
    Action(Option<String>),
    NoAction,
    /// Exactly these, in any order.
    Fields(Vec<String>),
    Mode(Mode),
    Status(Status),
    Verified(bool),
    NoReply,
    Error(&'static str),
}

/// How a check is waited for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nature {
    /// Passes as soon as a reply meets it.
    Sought,
    /// Fails as soon as a reply breaks it, and passes only when the turn has ended.
    Forbidden,
    /// Fails on any reply, and passes only when its time is up.
    Silence,
    /// About the conversation's mode or status, which may change at any time.
    State,
    /// Settled before its turn began.
    Fact,
}

pub(crate) struct Seen<'a> {
    pub replies: Vec<&'a Message>,
    pub conversation: &'a Conversation,
    /// Of these replies, to each sentence that they should mean.
    pub closeness: &'a [Closeness],
}

/// How a check is not met.
#[derive(Debug, Default)]
pub(crate) struct Miss {
    pub summary: String,
    /// Where it is not the replies' text.
    pub actual: Option<String>,
    pub marks: Vec<String>,
    pub message: Option<MessageId>,
}

impl Check {
    pub(crate) fn nature(&self) -> Nature {
        match self {
            Self::NotContains(_) | Self::NotMatches(_) | Self::NoAction => Nature::Forbidden,
            Self::NoReply => Nature::Silence,
            Self::Mode(_) | Self::Status(_) => Nature::State,
            Self::Verified(_) | Self::Error(_) => Nature::Fact,
            _ => Nature::Sought,
        }
    }

    /// `None` if it is met. An error is judged by the step that it is about, not here.
    pub(crate) fn miss(&self, seen: &Seen<'_>) -> Option<Miss> {
        let Seen { replies, conversation, closeness } = seen;
        let whole = replies.iter().map(|reply| reply.text()).collect::<Vec<_>>().join("\n");
        let unless = |met: bool, summary: &str, marks: &[String]| {
            let message = replies.last().map(|reply| reply.id);
            (!met).then(|| Miss { summary: summary.into(), actual: None, marks: marks.into(), message })
        };
        let blame = |summary: &str, marks: &[String], guilty: &dyn Fn(&Message) -> bool| {
            let message = replies.iter().find(|reply| guilty(reply)).or(replies.last()).map(|reply| reply.id);
            Miss { summary: summary.into(), actual: None, marks: marks.into(), message }
        };
        let state = |met: bool, summary: &str, actual: Self| {
            (!met).then(|| Miss { summary: summary.into(), actual: actual.clause(), ..Miss::default() })
        };
        let find = |pattern: &Regex| {
            let texts = replies.iter().map(|reply| reply.text()).chain((replies.len() > 1).then_some(&*whole));
            texts.flat_map(readings).find_map(|text| Some(pattern.find(&text)?.as_str().to_owned()))
        };
        const MISSING: &str = "The reply is missing the expected text";
        const UNWANTED: &str = "The reply holds text that it must not";
        match self {
            Self::Reply => unless(!replies.is_empty(), "No reply came", &[]),
            Self::NoReply => unless(replies.is_empty(), "A reply came", &[]),
            Self::Contains(phrase) => unless(says(&whole, phrase), MISSING, std::slice::from_ref(phrase)),
            Self::AnyOf(phrases) => unless(phrases.iter().any(|phrase| says(&whole, phrase)), MISSING, phrases),
            Self::Matches(pattern) => {
                unless(find(&pattern.compile()).is_some(), "The reply does not match the pattern", &[])
            }
            Self::NotContains(phrase) => holds(&whole, phrase)
                .then(|| blame(UNWANTED, std::slice::from_ref(phrase), &|reply| holds(reply.text(), phrase))),
            Self::NotMatches(pattern) => {
                let pattern = pattern.compile();
                find(&pattern).map(|found| {
                    blame(UNWANTED, &[found], &|reply| readings(reply.text()).iter().any(|text| pattern.is_match(text)))
                })
            }
            Self::Means { sentence, min_score } => match closeness.iter().find(|it| it.sentence == *sentence) {
                Some(Closeness { score, .. }) if score < min_score => unless(
                    false,
                    &format!("The reply is not close in meaning (score {score:.2}, needs {min_score:.2})"),
                    &[],
                ),
                Some(Closeness { score, conflict: Some(conflict), .. }) => {
                    unless(false, &format!("The reply is close in meaning (score {score:.2}), but {conflict}"), &[])
                }
                measured => unless(measured.is_some(), "No reply came", &[]),
            },
            Self::Role(role) => unless(
                replies.iter().any(|reply| reply.role == *role),
                &format!("No reply came from {}", who(role)),
                &[],
            ),
            Self::NoAction => replies.iter().find(|reply| reply.action_required).map(|asking| {
                let slug = action_of(asking).and_then(|action| action.slug);
                let summary = format!("The agent asked for {}", slug.as_deref().unwrap_or("an action"));
                blame(&summary, &[], &|reply| reply.action_required)
            }),
            Self::Fields(wanted) => {
                let asking = replies.iter().rfind(|reply| reply.action_required);
                let listed = asking.map(|asking| listed_fields(asking)).unwrap_or_default();
                let summary = match asking {
                    None => "The agent asked for no action".into(),
                    Some(_) if listed.is_empty() => "The API does not list the form's fields".into(),
                    Some(_) => format!("The form asks for {} instead", listed.join(", ")),
                };
                unless(BTreeSet::from_iter(&listed) == BTreeSet::from_iter(wanted), &summary, &[])
            }
            Self::Action(wanted) => {
                let asking = replies.iter().filter(|reply| reply.action_required);
                let slugs: Vec<_> = asking.filter_map(|reply| action_of(reply)).map(|action| action.slug).collect();
                let summary = match slugs.last() {
                    None => "The agent asked for no action".into(),
                    Some(Some(other)) => format!("The agent asked for {other} instead"),
                    Some(None) => "The API does not name the action asked for; expect `action: any`".into(),
                };
                unless(slugs.iter().any(|slug| wanted.is_none() || slug == wanted), &summary, wanted.as_slice())
            }
            Self::Mode(mode) => {
                let summary =
                    if *mode == Mode::Human { "No handoff came" } else { "The conversation is with a person" };
                state(conversation.response_mode == *mode, summary, Self::Mode(conversation.response_mode.clone()))
            }
            Self::Status(status) => {
                let summary = format!("The conversation is not {status}");
                state(conversation.status == *status, &summary, Self::Status(conversation.status.clone()))
            }
            Self::Verified(wanted) => {
                let actual = conversation.chat_user.identity_verified;
                state(actual == *wanted, "The visitor's identity is not as expected", Self::Verified(actual))
            }
            Self::Error(_) => None,
        }
    }

    /// What follows "A reply that", or a sentence of its own for a check that is not about a reply.
    pub(crate) fn clause(&self) -> Option<String> {
        Some(match self {
            Self::Reply | Self::NoReply => return None,
            Self::Contains(_) | Self::AnyOf(_) => format!("contains {}", self.brief()),
            Self::NotContains(phrase) => format!("never says “{phrase}”"),
            Self::Matches(pattern) => format!("matches /{pattern}/"),
            Self::NotMatches(pattern) => format!("never matches /{pattern}/"),
            Self::Means { sentence, .. } => format!("means “{sentence}”"),
            Self::Role(role) => format!("comes from {}", who(role)),
            Self::Action(_) | Self::NoAction | Self::Fields(_) => format!("asks for {}", self.brief()),
            Self::Mode(mode) => format!("The conversation is in {mode} mode"),
            Self::Status(status) => format!("The conversation is {status}"),
            Self::Verified(true) => "The visitor is verified".into(),
            Self::Verified(false) => "The visitor is not verified".into(),
            Self::Error(code) => format!("The API refuses with {code}"),
        })
    }

    /// What follows "Expect".
    pub(crate) fn brief(&self) -> String {
        match self {
            Self::Reply => "a reply".into(),
            Self::NoReply => "no reply".into(),
            Self::Contains(phrase) => format!("“{phrase}”"),
            Self::AnyOf(phrases) => format!("“{}”", phrases.join("” or “")),
            Self::NotContains(phrase) => format!("no “{phrase}”"),
            Self::Matches(pattern) => format!("/{pattern}/"),
            Self::NotMatches(pattern) => format!("no /{pattern}/"),
            Self::Means { sentence, .. } => format!("the meaning “{sentence}”"),
            Self::Role(role) => format!("a reply from {}", who(role)),
            Self::Action(Some(slug)) => format!("the action {slug}"),
            Self::Action(None) => "an action".into(),
            Self::NoAction => "no action".into(),
            Self::Fields(fields) => format!("the fields {}", fields.join(", ")),
            Self::Mode(mode) => format!("{mode} mode"),
            Self::Status(status) => format!("status {status}"),
            Self::Verified(true) => "a verified visitor".into(),
            Self::Verified(false) => "an unverified visitor".into(),
            Self::Error(code) => format!("the error {code}"),
        }
    }
}

fn who(role: &Role) -> &'static str {
    if *role == Role::Human { "a person" } else { "the AI" }
}

fn with_plain_quotes(text: &str) -> String {
    text.replace(['‘', '’'], "'").replace(['“', '”'], "\"").replace('\u{A0}', " ").nfc().collect()
}

/// The text as it was sent, and as a visitor sees it: curly quotes and Markdown emphasis do not count.
fn readings(text: &str) -> [String; 2] {
    [text.into(), with_plain_quotes(&text.replace(['*', '`'], ""))]
}

/// Whether a reader would find the phrase, whatever its letter case and line breaks, at a place that `fits` by what
/// stands before and after it.
fn holds_where(text: &str, phrase: &str, fits: impl Fn(&str, &str) -> bool) -> bool {
    let folded = |text: &str| {
        with_plain_quotes(&text.to_lowercase()).replace('ς', "σ").split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let phrase = folded(phrase);
    readings(text)
        .iter()
        .map(|text| folded(text))
        .any(|text| text.match_indices(&phrase).any(|(start, _)| fits(&text[..start], &text[start + phrase.len()..])))
}

fn holds(text: &str, phrase: &str) -> bool {
    holds_where(text, phrase, |_, _| true)
}

/// The same, but a figure is not found inside a longer one: "130 days" does not say "30 days".
fn says(text: &str, phrase: &str) -> bool {
    fn goes_on(mut beside: impl Iterator<Item = char>) -> bool {
        let next = beside.next();
        if matches!(next, Some('.' | ',')) { beside.next() } else { next }.is_some_and(|c| c.is_ascii_digit())
    }
    let is_digit = |c: char| c.is_ascii_digit();
    holds_where(text, phrase, |before, after| {
        let after = after.strip_prefix(".00").or(after.strip_prefix(",00")).unwrap_or(after);
        !(phrase.trim().starts_with(is_digit) && goes_on(before.chars().rev())
            || phrase.trim().ends_with(is_digit) && goes_on(after.chars()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_found_as_a_reader_would_find_it() {
        assert!(holds("Return it within **30\u{A0}days**.", "WITHIN 30 days"));
        assert!(holds("I can’t\nhelp", "can't help"));
        assert!(holds("Cafe\u{301} hours", "café"));
        assert!(holds("2*3", "2*3"));
        assert!(!holds("23", "2*3"));
    }

    #[test]
    fn a_figure_is_not_found_inside_a_longer_one() {
        for text in ["130 days", "**1**30 hours, 130 days", "1.30 days", "2,30 days"] {
            assert!(holds(text, "30 days") && !says(text, "30 days"), "{text}");
        }
        for (text, is_said) in
            [("$24.", true), ("$24.00", true), ("$240 or $24, then", true), ("$24.99", false), ("$24,000", false)]
        {
            assert_eq!(says(text, "$24"), is_said, "{text}");
        }
    }
}
