//! Topics in a report, earlier answers beside a thread, and the model that both need.
//!
//! Invariant: nothing is downloaded until someone presses a button that names its size.

mod detail;
mod models;
mod similar;
mod table;

pub use self::{
    models::ModelSettings,
    similar::{EarlierAnswers, SimilarThreads},
    table::Topics,
};
