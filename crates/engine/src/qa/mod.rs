//! The visitor preview and the QA lab.

mod chats;
mod examples;
mod history;
mod lab;
mod listing;
mod recording;
mod runs;
mod secret;
mod subject;

use model::qa::*;

use crate::Table;

pub(crate) fn register(table: &mut Table) {
    table.add::<StartChat>().add::<ResumeChat>().add::<IsOwnChat>().add::<SendVisitorMessage>().add::<PollChat>();
    table.add::<AnswerAction>().add::<ListChatRequests>().add::<SetIdentitySecret>();
    table.add::<GetLab>().add::<ListCases>().add::<SetScenarioFolder>().add::<AddExamples>();
    table.add::<ReadScenario>().add::<CheckScenario>().add::<SaveScenario>();
    table.add::<RecordChat>().add::<RecordThread>().add::<SaveRecording>();
    table.add::<PlanRun>().add::<RunScenarios>().add::<CleanUpTests>();
    table.add::<ListRuns>().add::<ListAttempts>().add::<ExportRun>();
}
