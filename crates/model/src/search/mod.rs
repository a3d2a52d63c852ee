//! Listing and counting the threads that match a query.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Loading, ThreadSummary, operations,
    query::Fragment,
    review::{Verdict, words::count},
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    #[default]
    Latest,
    /// Threads that are not waiting come last, the one quiet longest first.
    LongestWait,
}

/// One page of the threads that match a query.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListThreads {
    /// Words, "a phrase", -word, a OR b, and filters such as is:waiting, tag:billing, from:jane or after:7d.
    pub query: String,
    pub order: Order,
    /// The `next` of the page before.
    pub after: Option<String>,
    /// Default 50.
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hit {
    #[serde(flatten)]
    pub thread: ThreadSummary,
    /// Where the query's words are, if it has any and they are in a message or a note.
    pub snippet: Option<Snippet>,
    pub tags: Vec<String>,
    /// Of its worst review, so that a pass never hides a failure.
    pub verdict: Option<Verdict>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Snippet {
    pub fragments: Vec<Fragment>,
    /// The position of its message. `None`: it is from a note.
    pub position: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ThreadPage {
    pub hits: Vec<Hit>,
    pub next: Option<String>,
    /// Says which terms looked like filters but were searched for as text.
    pub hints: Vec<String>,
    /// History is still being fetched, so more may match later.
    pub loading: Option<Loading>,
    /// How many threads' words could not be searched, because their messages are not saved.
    pub unsearched: u32,
}

impl ThreadPage {
    /// Why these results may be incomplete, if they may.
    pub fn caveat(&self) -> Option<String> {
        match (self.loading, self.unsearched) {
            (Some(Loading { done, total, .. }), _) => {
                let (done, total) = (count(done), count(total));
                Some(format!("History is still loading ({done} of {total} conversations), so more may match."))
            }
            (None, 0) => None,
            (None, 1) => Some("The messages of 1 conversation are not saved, so it was not searched.".into()),
            (None, many) => {
                Some(format!("The messages of {} conversations are not saved, so they were not searched.", count(many)))
            }
        }
    }
}

/// How many threads match each query.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CountThreads {
    pub queries: Vec<String>,
}

operations! {
    ListThreads => ThreadPage,
    CountThreads => Vec<u32>,
}
