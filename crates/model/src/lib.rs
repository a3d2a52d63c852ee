//! Loopdesk's vocabulary: threads, queries, operations and events, and the pure rules over them.
//!
//! Invariant: no I/O, so that the window, built for wasm, shares these types with the engine.

pub mod apps;
pub mod attention;
pub mod desktop;
pub mod inbox;
pub mod qa;
pub mod query;
pub mod review;
pub mod sandbox;
pub mod search;
pub mod topics;
pub mod upkeep;

mod alert;
mod error;
mod event;
mod office;
mod operation;
mod outbox;
mod settings;
mod sync;
mod thread;
mod triage;
mod workspace;

pub use assistloop::{
    Action, ActionResult, AgentId, ApiError, ApiErrorKind, Budget, ChatUser, Conversation, ConversationId,
    DEFAULT_BASE_URL, MAX_CONTENT_CHARS, Message, MessageId, Mode, Origin, Role, Status, Time, Usage, check_content,
    trim_content,
};

pub use self::{
    alert::*, error::*, event::*, office::*, operation::*, outbox::*, settings::*, sync::*, thread::*, triage::*,
    workspace::*,
};
