//! An `expect` step: its checks, how long it waits, and how it is put into words.

use std::time::Duration;

use jiff::SignedDuration;
use model::qa::seconds;

use super::{
    Check, Nature, Waits,
    pattern::Patterns,
    tree::{Node, Read, Value},
};
use crate::milliseconds;

pub const EXPECTATION_KEYS: [&str; 18] = [
    "contains",
    "any_of",
    "not_contains",
    "matches",
    "not_matches",
    "means",
    "min_score",
    "role",
    "action",
    "fields",
    "mode",
    "status",
    "verified",
    "no_reply",
    "error",
    "within",
    "settle",
    "was",
];
const ERROR_CODES: [&str; 8] = [
    "unauthenticated",
    "insufficient_scope",
    "resource_not_found",
    "conversation_conflict",
    "validation_failed",
    "conversation_closed",
    "agent_unavailable",
    "subscription_limit_exceeded",
];
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

#[derive(Debug)]
pub(crate) struct Expectation {
    pub checks: Vec<Check>,
    pub waits: Waits,
    /// An earlier answer, which is shown beside the new one and not checked.
    pub was: Option<String>,
}

impl Default for Waits {
    fn default() -> Self {
        Self { within: Duration::from_secs(30), settle: None }
    }
}

impl Waits {
    /// The silence that ends a turn.
    pub(crate) fn silence(self) -> Duration {
        self.settle.unwrap_or(Duration::from_secs(2))
    }
}

impl Expectation {
    pub(crate) fn of(check: Check, waits: Waits) -> Self {
        Self { checks: vec![check], waits, was: None }
    }

    pub(super) fn read(node: &Node, waits: Waits, patterns: &mut Patterns) -> Read<Self> {
        if !matches!(&node.value, Value::Map(entries) if !entries.is_empty()) {
            return Err(node.slip("`expect` takes checks.", "Write, for example, `expect: { contains: thank }`."));
        }
        let mut expectation = Self { checks: Vec::new(), waits, was: None };
        let mut least = None;
        for (key, node) in node.entries("`expect`", &EXPECTATION_KEYS)? {
            match key {
                "within" => expectation.waits.within = duration(node, key)?,
                "settle" => expectation.waits.settle = Some(duration(node, key)?),
                "was" => expectation.was = Some(node.text(key)?.into()),
                "min_score" => least = Some(score(node, key)?),
                _ => expectation.checks.extend(checks(key, node, patterns)?),
            }
        }
        if least.is_some() && expectation.meanings().next().is_none() {
            return Err(node.slip("`min_score` is for `means`.", "Add the sentence that the reply should mean."));
        }
        for check in &mut expectation.checks {
            if let Check::Means { min_score, .. } = check {
                *min_score = least.unwrap_or(*min_score);
            }
        }
        if expectation.checks.is_empty() {
            expectation.checks.push(Check::Reply);
        }
        if expectation.error().is_some() && expectation.checks.len() > 1 {
            return Err(node.slip("`error` stands alone.", "Put the other checks in an `expect` of their own."));
        }
        if expectation.wants_silence() && expectation.wants_reply() {
            return Err(node.slip("`no_reply` contradicts a check on the reply.", "Keep one of them."));
        }
        Ok(expectation)
    }

    pub(crate) fn error(&self) -> Option<&'static str> {
        self.checks.iter().find_map(|check| if let Check::Error(code) = check { Some(*code) } else { None })
    }

    /// The sentences that the reply should mean.
    pub(crate) fn meanings(&self) -> impl Iterator<Item = &String> {
        self.checks
            .iter()
            .filter_map(|check| if let Check::Means { sentence, .. } = check { Some(sentence) } else { None })
    }

    pub(crate) fn has(&self, nature: Nature) -> bool {
        self.checks.iter().any(|check| check.nature() == nature)
    }

    pub(crate) fn wants_reply(&self) -> bool {
        self.has(Nature::Sought) || self.has(Nature::Forbidden)
    }

    pub(crate) fn wants_silence(&self) -> bool {
        self.has(Nature::Silence)
    }

    pub(crate) fn reads_messages(&self) -> bool {
        self.wants_reply() || self.wants_silence()
    }

    /// Whether anything that the agent does can bear on it.
    pub(crate) fn reads_the_agent(&self) -> bool {
        self.reads_messages() || self.has(Nature::State)
    }

    pub(crate) fn label(&self) -> String {
        let briefs: Vec<_> = self.checks.iter().map(Check::brief).collect();
        format!("Expect {}", model::one_line(&briefs.join(", "), 120))
    }

    /// What one of its checks asks for, as a sentence.
    pub(crate) fn sentence(&self, check: &Check) -> String {
        let within = seconds(milliseconds(self.waits.within));
        match (check.nature(), check.clause()) {
            (Nature::Sought | Nature::Forbidden, None) => format!("A reply within {within}"),
            (Nature::Sought | Nature::Forbidden, Some(clause)) => format!("A reply within {within} that {clause}"),
            (Nature::Silence, _) => format!("No reply for {within}"),
            (_, clause) => clause.unwrap_or_default(),
        }
    }
}

fn checks(key: &str, node: &Node, known: &mut Patterns) -> Read<Vec<Check>> {
    let phrases = || Ok(node.texts(key)?.into_iter().map(String::from));
    let mut patterns = || node.texts(key)?.into_iter().map(|text| known.read(node, text)).collect::<Read<Vec<_>>>();
    Ok(match key {
        "contains" => phrases()?.map(Check::Contains).collect(),
        "not_contains" => phrases()?.map(Check::NotContains).collect(),
        "any_of" => vec![Check::AnyOf(phrases()?.collect())],
        "matches" => patterns()?.into_iter().map(Check::Matches).collect(),
        "not_matches" => patterns()?.into_iter().map(Check::NotMatches).collect(),
        "means" => phrases()?.map(|sentence| Check::Means { sentence, min_score: meaning::CLOSE_ENOUGH }).collect(),
        "role" => vec![Check::Role(match node.word(key, &["assistant", "ai", "human"])? {
            "ai" => model::Role::Assistant,
            role => role.into(),
        })],
        "action" => phrases()?
            .map(|slug| match slug.to_lowercase().as_str() {
                "any" | "true" => Check::Action(None),
                "none" | "false" => Check::NoAction,
                _ => Check::Action(Some(slug)),
            })
            .collect(),
        "fields" => vec![Check::Fields(phrases()?.collect())],
        "mode" => vec![Check::Mode(node.word(key, &["ai", "human"])?.into())],
        "status" => vec![Check::Status(node.word(key, &["open", "closed"])?.into())],
        "verified" => vec![Check::Verified(node.flag(key)?)],
        "no_reply" => vec![if node.flag(key)? { Check::NoReply } else { Check::Reply }],
        _ => vec![Check::Error(node.word(key, &ERROR_CODES)?)],
    })
}

fn score(node: &Node, key: &str) -> Read<f32> {
    let score = node.text(key)?.trim().replace(',', ".").parse().ok().filter(|score| (0.0..=1.0).contains(score));
    score.ok_or_else(|| node.slip(format!("`{key}` takes a number from 0 to 1."), "Write, for example, `0.75`."))
}

pub(super) fn duration(node: &Node, key: &str) -> Read<Duration> {
    let text = node.text(key)?.trim().to_lowercase();
    let duration = text.parse::<SignedDuration>().ok().and_then(|duration| Duration::try_from(duration).ok());
    duration.filter(|duration| !duration.is_zero() && *duration <= LONGEST_WAIT).ok_or_else(|| {
        let suggestion = match text.parse::<u32>() {
            Ok(number @ 1..) => format!("Give it a unit: `{number}s` or `{number}ms`."),
            _ => "Write, for example, `500ms`, `10s` or `2m`.".into(),
        };
        node.slip(format!("`{key}` takes a time of up to an hour, not `{text}`."), suggestion)
    })
}
