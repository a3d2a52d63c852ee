//! A query as the command line takes it: in quotation marks, or as loose words among the options.
//!
//! Invariant: a word that begins with a hyphen is an exclusion wherever it stands. `-offer` is never `-o ffer`.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use model::{Error, Result};

pub const QUERY_HELP: &str = "\
A query is words, \"a phrase\", -word, a OR b, and filters:
  is:open|closed|ai|human|waiting|unread|snoozed|mine|reviewed|passed|failed|test|deleted
  has:handoff|action|note|tag|reply   origin:email   from:jane   role:assistant   tag:billing
  after:2026-11-01   before:last-week   idle:>30d   score:<80";

/// Each word is an argument of its own, since a list that takes hyphens would take the options after it too.
const PLACES: [&str; 24] = [
    "QUERY", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15", "16", "17", "18", "19", "20",
    "21", "22", "23", "24",
];
const TOO_MANY: &str = "too-many";
const AFTER_DASHES: &str = "after-dashes";

pub struct QueryWords {
    loose: Vec<String>,
    too_many: bool,
    after_dashes: Vec<String>,
}

impl QueryWords {
    pub fn text(self) -> Result<String> {
        if self.too_many {
            return Err(Error::invalid(format!("Put a query of more than {} words in quotation marks.", PLACES.len())));
        }
        // A mistyped option would otherwise pass for a word to exclude.
        let is_option =
            |word: &&String| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic));
        if let Some(option) = self.loose.iter().find(is_option) {
            return Err(Error::invalid(format!("There is no option {option}. To search for it, put -- before it.")));
        }
        Ok([self.loose, self.after_dashes].concat().join(" "))
    }
}

impl Args for QueryWords {
    fn augment_args(command: Command) -> Command {
        let word = |id| Arg::new(id).allow_hyphen_values(true).hide(true);
        command
            .arg(word(PLACES[0]).hide(false).help("[default: all threads]"))
            .args(PLACES[1..].iter().copied().map(word))
            .arg(word(TOO_MANY).action(ArgAction::Append).num_args(1..))
            .arg(word(AFTER_DASHES).action(ArgAction::Append).num_args(1..).last(true))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for QueryWords {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let words = |id: &str| matches.get_many::<String>(id).into_iter().flatten().cloned();
        Ok(Self {
            loose: PLACES.into_iter().flat_map(words).collect(),
            too_many: matches.contains_id(TOO_MANY),
            after_dashes: words(AFTER_DASHES).collect(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|words| *self = words)
    }
}
