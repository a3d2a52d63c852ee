//! A thread as it is read, in the inbox and in Review: its messages, notes, tags and visitor.
//!
//! Invariant: whatever a visitor wrote stays text, and a thread of any length costs only the part that is near the view.

mod entries;
mod feed;
mod markdown;
mod message;
mod note;
mod scroll;
mod tags;
mod transcript;
mod visitor;

pub use feed::ThreadFeed;
pub use markdown::Markdown;
pub use message::action_title;
pub use note::NoteCard;
pub use tags::{TagDialog, TagEditor};
pub use transcript::Transcript;
pub use visitor::{VisitorName, origin};
