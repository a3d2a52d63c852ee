//! A run as JUnit XML, and as one HTML page.

mod html;
mod junit;

use model::qa::{Attempt, Run};

pub use self::{html::html, junit::junit};

/// A run with each result's attempts, in the same order.
pub struct FullRun {
    pub run: Run,
    pub attempts: Vec<Vec<Attempt>>,
}

fn speaker(role: &model::Role) -> &str {
    match role {
        model::Role::Visitor => "Visitor",
        model::Role::Assistant => "AI",
        model::Role::Human => "Human",
        model::Role::Other(role) => role,
    }
}
