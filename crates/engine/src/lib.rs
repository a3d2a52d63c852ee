//! Workspaces, keys, locks and budgets, and one handler per operation.
//!
//! Invariant: the window, the command line and MCP reach the product only through a [`Context`], and hold no rule.

pub mod apps;
pub mod desktop;
pub mod inbox;
pub mod qa;
pub mod review;
pub mod sandbox;
pub mod search;
pub mod topics;
pub mod upkeep;

mod budget_file;
mod context;
mod engine;
mod handlers;
mod home;
mod jobs;
mod keeper;
mod keys;
mod state;
mod table;
mod watch;
mod wishing;
mod workspace;

pub use store::Audience;

pub(crate) use self::table::Table;
pub use self::{
    context::{Context, Handle, blocking},
    engine::Engine,
    home::Home,
    jobs::Job,
    keys::{KEY_VARIABLE, Keychain, MAX_KEY_BYTES, key_from_environment},
    watch::Watch,
    workspace::Workspace,
};
