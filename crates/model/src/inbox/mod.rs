//! What a manager keeps beside the queue: drafts, saved replies and saved views.
//!
//! Invariant: all of it stays on this desk. Only a reply that a person sends reaches the server.

mod composer;
mod replies;
mod snooze;
mod template;
mod unsent;
mod views;

pub use self::{composer::*, replies::*, snooze::*, template::*, unsent::*, views::*};
