//! Sentence embeddings, and what is built on them: a thread's question, grouping, and comparing replies.
//!
//! Invariant: no text leaves the machine. The only request made here fetches a model.

pub mod hub;

mod embed;
mod error;
mod group;
mod means;
mod question;
mod text;
mod vector;

pub use self::{
    embed::{Embedder, on_one_core},
    error::{Error, Result},
    group::{Question, group},
    means::{CLOSE_ENOUGH, Likeness},
    question::{Exchange, Speaker, exchange, gist},
    vector::{SIMILAR, Vector},
};
