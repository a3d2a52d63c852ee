//! Work in the window that is not yet saved, such as half of a review. It counts for nothing, but outlasts a restart.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Setting, operations};

/// Each screen's own JSON, by name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unfinished(pub BTreeMap<String, String>);

impl Setting for Unfinished {
    const KEY: &'static str = "unfinished";
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetUnfinished {
    pub name: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SetUnfinished {
    pub name: String,
    pub json: String,
}

operations! {
    GetUnfinished => Option<String>,
    SetUnfinished => (),
}
