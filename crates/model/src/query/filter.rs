//! The `name:value` terms of a query.

use std::time::Duration;

use super::{Day, Phrase, QueryError, dates::parse_duration};
use crate::{ConversationId, Origin, Role, review::Subject, topics::TopicId};

pub const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

#[derive(Debug, Clone, PartialEq)]
pub enum Filter {
    Is(State),
    Has(Part),
    Origin(Origin),
    /// Words of the visitor's name, email or id, in order.
    From(Phrase),
    /// The start of the visitor's email address.
    FromAddress(Phrase),
    /// Has a message in this role. On its own in a clause, it also confines the query's words to such messages.
    Role(Role),
    Tag(String),
    Id(ConversationId),
    /// Was grouped into this topic.
    Topic(TopicId),
    Score(Comparison, f64),
    Reviewed(Subject),
    /// A review found this criterion, spelled as a tag is, less than met.
    Missed(String),
    Idle(Comparison, Duration),
    After(Day),
    Before(Day),
    /// Monday is 0.
    HandoffDay(u8),
    HandoffHour(u8),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Open,
    Closed,
    Ai,
    Human,
    Waiting,
    Unread,
    Snoozed,
    Mine,
    Test,
    Deleted,
    Reviewed,
    Passed,
    Failed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Handoff,
    Action,
    Note,
    Tag,
    /// A message from the visitor.
    Question,
    /// A message from a human.
    Reply,
    /// Its messages are cached.
    Messages,
    Draft,
    /// A write that is still in the outbox.
    Unsent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    AtLeast,
    More,
}

const STATES: [(&str, State); 13] = [
    ("open", State::Open),
    ("closed", State::Closed),
    ("ai", State::Ai),
    ("human", State::Human),
    ("waiting", State::Waiting),
    ("unread", State::Unread),
    ("snoozed", State::Snoozed),
    ("mine", State::Mine),
    ("test", State::Test),
    ("deleted", State::Deleted),
    ("reviewed", State::Reviewed),
    ("passed", State::Passed),
    ("failed", State::Failed),
];

const PARTS: [(&str, Part); 9] = [
    ("handoff", Part::Handoff),
    ("action", Part::Action),
    ("note", Part::Note),
    ("tag", Part::Tag),
    ("question", Part::Question),
    ("reply", Part::Reply),
    ("messages", Part::Messages),
    ("draft", Part::Draft),
    ("unsent", Part::Unsent),
];

const ROLES: [(&str, Role); 4] =
    [("visitor", Role::Visitor), ("assistant", Role::Assistant), ("ai", Role::Assistant), ("human", Role::Human)];

/// What `name:value` turned out to be.
pub(super) enum Reading {
    Filter(Filter),
    /// A filter's name with a value that it does not take. Holds what it does take.
    Mistyped(String),
    Text,
}

pub(super) fn read(name: &str, typed: &str) -> Result<Reading, QueryError> {
    let (name, value) = (name.to_lowercase(), typed.trim().to_lowercase());
    let day = || Day::parse(&value).ok_or_else(|| QueryError::Date { filter: name.clone(), value: typed.to_owned() });
    let given = Some(value.as_str()).filter(|value| !value.is_empty());
    let or =
        |filter: Option<Filter>, takes: &str| filter.map_or_else(|| Reading::Mistyped(takes.into()), Reading::Filter);
    Ok(match name.as_str() {
        "is" | "status" => one_of(&STATES, &value, Filter::Is),
        "has" => one_of(&PARTS, &value, Filter::Has),
        "role" => one_of(&ROLES, &value, Filter::Role),
        "origin" => or(given.map(origin), "widget, email or public_api"),
        "from" => or(given.and_then(sender), "a name, an email address or a visitor's id"),
        "tag" => or(given.map(|tag| Filter::Tag(tag_name(tag))), "a tag"),
        "id" => or(value.parse().ok().map(Filter::Id), "a conversation's id"),
        "topic" => or(value.parse().ok().map(Filter::Topic), "a topic's id"),
        "score" => or(score(&value), "a number, as in score:<80"),
        "reviewed" => one_of(&[("ai", Subject::Ai), ("human", Subject::Human)], &value, Filter::Reviewed),
        "missed" => {
            or(given.map(|name| Filter::Missed(tag_name(name))), "a criterion, as in missed:\"Facts are correct\"")
        }
        "idle" => or(idle(&value), "a length of time, as in idle:>30d"),
        "after" => Reading::Filter(Filter::After(day()?)),
        "before" => Reading::Filter(Filter::Before(day()?)),
        "handoff-day" => or(weekday(&value), "a weekday, as in handoff-day:mon"),
        "handoff-hour" => or(value.parse().ok().filter(|hour| *hour < 24).map(Filter::HandoffHour), "0 to 23"),
        _ => Reading::Text,
    })
}

/// A tag as it is stored: lower case, with no leading `#`, no quotation marks and single spaces.
pub fn tag_name(typed: &str) -> String {
    let plain = typed.to_lowercase().replace(super::parse::is_quote, "");
    let words = plain.trim_start_matches(|c: char| c == '#' || c.is_whitespace()).split_whitespace();
    words.collect::<Vec<_>>().join(" ")
}

fn one_of<T: Clone>(table: &[(&str, T)], value: &str, filter: fn(T) -> Filter) -> Reading {
    match table.iter().find(|(name, _)| *name == value) {
        Some((_, found)) => Reading::Filter(filter(found.clone())),
        None => Reading::Mistyped(table.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")),
    }
}

fn origin(value: &str) -> Filter {
    // A quotation mark that is never closed is no part of it, nor is the `#` that `narrowed` puts in its place.
    let value = value.trim_start_matches(|c| c == '#' || super::parse::is_quote(c));
    Filter::Origin(if matches!(value, "api" | "public-api") { Origin::PublicApi } else { value.into() })
}

fn sender(value: &str) -> Option<Filter> {
    let is_address = value.find('@').is_some_and(|at| at > 0);
    Phrase::of(value, true).map(if is_address { Filter::FromAddress } else { Filter::From })
}

fn comparison(value: &str) -> (Option<Comparison>, &str) {
    use Comparison::*;
    [("<=", AtMost), (">=", AtLeast), ("<", Less), (">", More), ("=", Equal)]
        .into_iter()
        .find_map(|(sign, comparison)| Some((Some(comparison), value.strip_prefix(sign)?)))
        .unwrap_or((None, value))
}

fn score(value: &str) -> Option<Filter> {
    let (comparison, number) = comparison(value);
    let score = number.trim_end_matches('%').parse().ok().filter(|score: &f64| score.is_finite())?;
    Some(Filter::Score(comparison.unwrap_or(Comparison::Equal), score))
}

fn idle(value: &str) -> Option<Filter> {
    let (comparison, length) = comparison(value);
    Some(Filter::Idle(comparison.unwrap_or(Comparison::AtLeast), parse_duration(length)?))
}

fn weekday(value: &str) -> Option<Filter> {
    let (day, _) = (0..).zip(WEEKDAYS).find(|(_, name)| value.len() >= 3 && name.to_lowercase().starts_with(value))?;
    Some(Filter::HandoffDay(day))
}
