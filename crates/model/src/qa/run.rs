//! Running scenarios, and the history of runs.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Attempt, CaseResult, Change, Outcome, Tally};
use crate::{
    Error, Time, notices, operations,
    review::words::{counted, duration},
};

/// Which agent is tested. Each has its own history.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Against {
    #[default]
    Workspace,
    /// The agent that the environment names, if it names one; otherwise the workspace's.
    EnvironmentOrWorkspace,
    /// A fresh sandbox, which is thrown away afterwards.
    Sandbox,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct RunId(pub u32);

/// Runs scenarios on the agent, each with a fresh test visitor whose conversation is closed afterwards.
/// On a live agent, messages use credits and submitted leads are real.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RunScenarios {
    /// Scenario files, or folders of them. With none, the workspace's scenario folder.
    pub paths: Vec<PathBuf>,
    /// Only cases whose name holds this text, in any letter case.
    pub name: Option<String>,
    /// Only scenarios with one of these tags.
    pub tags: Vec<String>,
    /// Only cases that did not pass when they were last run.
    pub only_failed: bool,
    /// Run each case this many times.
    pub repeat: Option<u32>,
    /// Leave out the cases that would take the run past this many visitor messages.
    pub max_messages: Option<u32>,
    /// The most conversations open at once.
    pub parallel: Option<u32>,
    /// A CSV file to use in place of each scenario's `rows`.
    #[schemars(skip)]
    pub rows: Option<PathBuf>,
    /// Only the case with this key.
    #[schemars(skip)]
    pub case: Option<String>,
    #[schemars(skip)]
    pub against: Against,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    pub id: RunId,
    pub started: Time,
    pub milliseconds: u32,
    pub tally: Tally,
    /// Why the run ended early.
    #[schemars(with = "Option<serde_json::Value>")]
    pub halted: Option<Error>,
    /// Test conversations that may still be open.
    pub left_open: u32,
    pub results: Vec<CaseResult>,
}

impl Run {
    /// Something passed, and nothing failed or went unproved.
    pub fn is_green(&self) -> bool {
        let outcomes = || self.results.iter().map(|result| result.outcome);
        outcomes().all(|outcome| outcome >= Outcome::Passed) && outcomes().any(|outcome| outcome == Outcome::Passed)
    }
}

/// Sent as each case of a run ends.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseFinished(pub CaseResult);

/// What a run would send. It sends nothing.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct PlanRun(pub RunScenarios);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RunPlan {
    pub cases: u32,
    pub conversations: u32,
    /// The visitors' messages, each of which may use a credit.
    pub messages: u32,
    /// Action results, such as leads.
    pub submissions: u32,
    /// The least time that the key's Write limit allows.
    pub seconds: u32,
    /// Cases left out by the cap on messages, and those that need the sandbox.
    pub over_cap: u32,
    pub skipped: u32,
    pub live: bool,
}

impl RunPlan {
    pub fn sentences(&self) -> Vec<String> {
        let (messages, conversations) =
            (counted(self.messages, "message"), counted(self.conversations, "conversation"));
        let cost = match self.live {
            true => "Each message may use one of the organization’s message credits.",
            false => "The sandbox uses no message credits.",
        };
        let submitted = counted(self.submissions, "form");
        [
            Some(format!("This run sends {messages} in {conversations}. {cost}")),
            (self.submissions > 0).then(|| match self.live {
                true => {
                    format!("It submits {submitted}. Submitted leads are real, and reach your team like any other.")
                }
                false => format!("It submits {submitted}. On a live agent, submitted leads are real."),
            }),
            (self.seconds >= 5)
                .then(|| format!("The rate limit makes it take about {}.", duration(self.seconds.into()))),
            (self.over_cap > 0).then(|| format!("The cap on messages leaves out {}.", counted(self.over_cap, "case"))),
            (self.skipped > 0).then(|| format!("It skips {} made for the sandbox.", counted(self.skipped, "case"))),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

/// Closes the open conversations of test visitors, whichever run or computer left them, and says how many.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct CleanUpTests {
    pub against: Against,
    /// Only count them.
    pub dry_run: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunFormat {
    Junit,
    Html,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ExportRun {
    pub run: RunId,
    pub format: RunFormat,
    pub path: PathBuf,
    pub against: Against,
}

/// The latest runs, the newest first.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListRuns;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunSummary {
    pub id: RunId,
    pub started: Time,
    pub milliseconds: u32,
    pub tally: Tally,
    pub halted: Option<Error>,
    pub left_open: u32,
    /// The cases that differ from their last run, the worst first; the first few of them, and how many in all.
    pub changes: Vec<(Change, String)>,
    pub changed: u32,
}

/// The transcripts and requests of a case in a run. Those of old runs are no longer kept.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListAttempts {
    pub run: RunId,
    pub key: String,
}

notices!(CaseFinished);
operations! {
    RunScenarios => Run,
    PlanRun => RunPlan,
    CleanUpTests => u32,
    ExportRun => (),
    ListRuns => Vec<RunSummary>,
    ListAttempts => Vec<Attempt>,
}
