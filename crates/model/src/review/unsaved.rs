//! Ratings that are not yet a review. They count in no figure, and are kept so that a restart loses none.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Rating, Subject};
use crate::{ConversationId, Setting, operations};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct UnsavedReviews {
    /// The name of the scorecard last chosen.
    pub card: String,
    pub drafts: HashMap<ConversationId, ReviewDraft>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReviewDraft {
    pub subject: Option<Subject>,
    /// By criterion's name, so that they outlast an edit of the scorecard.
    pub ratings: HashMap<String, Rating>,
}

impl Setting for UnsavedReviews {
    const KEY: &'static str = "unsaved_reviews";
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetUnsavedReviews;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SetUnsavedReviews(pub UnsavedReviews);

operations! {
    GetUnsavedReviews => UnsavedReviews,
    SetUnsavedReviews => (),
}
