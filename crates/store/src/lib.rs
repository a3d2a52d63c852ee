//! One workspace's SQLite file.
//!
//! Invariants: a write appends what it changed to the change table in the same transaction; and the user's own work
//! is keyed by conversation id, never by a cache row, so that it outlives the cache.

pub mod apps;
pub mod inbox;
pub mod qa;
pub mod review;
pub mod search;
pub mod topics;
pub mod upkeep;

mod alerts;
mod changes;
mod connection;
mod error;
mod fill;
mod marks;
mod outbox;
mod schema;
mod settings;
mod sql;
mod threads;
mod transaction;
mod wishes;

pub use self::{
    alerts::{Audience, Candidate},
    changes::Cursor,
    connection::Store,
    error::{Error, Result},
    outbox::{NewWrite, Pending},
    schema::own_tables,
    threads::{PageFit, Standing, ThreadKey},
    transaction::{Db, Tx},
    wishes::{Answer, Wish, WishId},
};
