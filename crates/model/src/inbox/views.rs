//! Saved views: a query with a name.

use serde::{Deserialize, Serialize};

use crate::{Error, one_line, operations, query::Query};

const MAX_NAME_CHARS: usize = 60;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SavedView {
    pub name: String,
    pub query: String,
}

impl SavedView {
    /// The view as it is stored.
    pub fn new(name: &str, query: &str) -> Result<Self, Error> {
        let name = one_line(name, MAX_NAME_CHARS);
        if name.is_empty() || name.chars().count() > MAX_NAME_CHARS {
            return Err(Error::invalid("A view's name takes 1 to 60 characters."));
        }
        if query.trim().is_empty() {
            return Err(Error::invalid("A view needs a query, such as tag:billing is:open."));
        }
        Query::parse(query)?;
        Ok(Self { name, query: query.trim().into() })
    }
}

/// Every saved view, the oldest first.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListSavedViews;

/// Adds a view, or changes the one named `replaces`. Another view's name is refused.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PutSavedView {
    pub view: SavedView,
    pub replaces: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DeleteSavedView {
    pub name: String,
}

operations! {
    ListSavedViews => Vec<SavedView>,
    PutSavedView => SavedView,
    DeleteSavedView => (),
}
