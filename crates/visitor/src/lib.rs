//! A visitor's session with the agent, and scenarios on top of it.
//!
//! Invariant: the preview, the runner and the command line all reach the API through one [`Session`].

pub mod record;
pub mod report;
pub mod run;
pub mod scenario;
pub mod sheet;

mod identity;
mod line;
mod session;
mod timeline;

pub use self::{
    identity::{introduce, secret_needed},
    line::Line,
    session::Session,
    timeline::Timeline,
};

fn milliseconds(duration: std::time::Duration) -> u32 {
    duration.as_millis().try_into().unwrap_or(u32::MAX)
}
