//! The visitor preview and the QA lab.

mod chat;
mod request;

pub use self::{chat::*, request::*};
