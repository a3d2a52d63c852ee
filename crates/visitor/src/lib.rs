//! A visitor's session with the agent, and scenarios on top of it.
//!
//! Invariant: the preview, the runner and the command line all reach the API through one [`Session`].

#![allow(dead_code)]

mod identity;
mod line;
mod session;
mod timeline;

pub use self::{identity::introduce, line::Line, session::Session, timeline::Timeline};
