//! Staying in step with the server: planner, sync, outbox and attention.

pub mod queue;

mod feed;

pub use feed::{Feed, Follower};
