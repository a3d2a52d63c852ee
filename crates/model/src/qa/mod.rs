//! The visitor preview and the QA lab.

mod chat;
mod lab;
mod recording;
mod request;
mod result;
mod run;

pub use self::{chat::*, lab::*, recording::*, request::*, result::*, run::*};
