//! Listing and counting the threads that match a query.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ThreadSummary, operations};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    #[default]
    Latest,
    LongestWait,
}

/// One page of the threads that match a query.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListThreads {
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
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ThreadPage {
    pub hits: Vec<Hit>,
    pub next: Option<String>,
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
