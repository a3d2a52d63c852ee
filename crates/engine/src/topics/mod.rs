//! Topics, similar threads and the model behind them.
//!
//! Invariant: until a model is chosen and there, none of this reads a thread or loads anything.

mod answers;
mod models;
mod reading;
mod report;
mod scenario;
mod similar;

use model::topics::*;

pub(crate) use self::{models::Model, reading::keep_reading};
use crate::Table;

pub(crate) fn register(table: &mut Table) {
    table.add::<GetModels>().add::<ChooseModel>().add::<FetchModel>().add::<RemoveModels>();
    table.add::<GetTopics>().add::<GetTopic>().add::<ExportAnswers>().add::<MakeTopicScenario>();
    table.add::<ListSimilar>().add::<ReadQuestions>();
}
