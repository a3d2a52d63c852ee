//! Staying in step with the server: planner, sync, outbox and attention.
//!
//! `planner` chooses each request without any I/O, `desk` applies each answer to the store, and `run` joins the two
//! to a client and a clock.

pub mod queue;

mod attention;
mod desk;
mod feed;
mod landing;
mod planner;
mod report;
mod run;
mod sending;

pub use self::{
    feed::{Feed, Follower},
    run::run,
};
