//! The MCP tools `apps` and `app_api`, as server and as client.
//!
//! An [`App`] has a [`Contract`] and answers requests that fit it. It is either a [`Table`] of this program's own
//! handlers or an [`OutsideApp`] behind a base URL. [`server`] offers an [`Account`]'s apps to assistants, and
//! [`client`] uses any server that has the two tools.
//!
//! Invariant: an app only ever sees a [`Request`], which only [`Contract::check`] can make.

pub mod client;
pub mod server;

mod app;
mod contract;
mod failure;
mod outside;
mod route;
mod table;

pub use self::{
    app::{Account, Answer, App, Caller, Workspace, app_id, random_token},
    contract::{Contract, MAX_DOCUMENT_BYTES, Request},
    failure::Failure,
    outside::OutsideApp,
    route::lists,
    table::{Table, TableApp},
};
