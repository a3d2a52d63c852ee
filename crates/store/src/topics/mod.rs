//! Questions, their vectors, and the topics that they were grouped into.
//!
//! Invariant: a question is never stored, nor left, once the text that it came from is gone.

mod groupings;
mod questions;

pub use self::{
    groupings::{Asked, Member},
    questions::{Question, Transcript},
};
