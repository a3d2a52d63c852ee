//! Scenario runs. One may outlast an assistant's time-out, so it goes on in the background and is asked after.

use std::time::Duration;

use ::apps::Caller;
use model::{
    Error, Result,
    qa::{Change, Failure, GetLab, Outcome, PlanRun, Run, RunPlan, RunScenarios, Tally},
};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::{
    Context,
    apps::paging::{Page, page},
};

const PATIENCE: Duration = Duration::from_secs(45);

/// The run last started through this server. It holds `None` until the run ends.
#[derive(Default)]
struct LatestRun(Mutex<Option<watch::Receiver<Option<Result<Run>>>>>);

/// The scenarios in the workspace's folder.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Scenarios {
    /// The `next` of the page before.
    after: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Scenario {
    name: String,
    tags: Vec<String>,
    steps: u32,
    /// What keeps it from running.
    mistakes: Vec<String>,
    /// How its cases did when they were last run.
    last_results: Tally,
}

pub(super) async fn scenarios(context: Context, _: Caller, Scenarios { after }: Scenarios) -> Result<Page<Scenario>> {
    let scenarios = context.call(GetLab).await?.scenarios.into_iter().map(|entry| Scenario {
        mistakes: entry.mistakes.iter().map(ToString::to_string).collect(),
        name: entry.name,
        tags: entry.tags,
        steps: entry.steps,
        last_results: entry.tally,
    });
    page(scenarios.collect(), after.as_deref())
}

/// Runs saved scenarios, each with a fresh test visitor. On a live agent, messages spend credits and submitted leads
/// are real: tell the user what `runs/plan` says first.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Start {
    /// Only cases whose name holds this text.
    name: Option<String>,
    /// Only scenarios with one of these tags.
    tags: Vec<String>,
    /// Only cases that did not pass last time.
    only_failed: bool,
    /// Leaves out the cases that would take the run past this many visitor messages.
    max_messages: Option<u32>,
}

impl From<Start> for RunScenarios {
    fn from(Start { name, tags, only_failed, max_messages }: Start) -> Self {
        Self { name, tags, only_failed, max_messages, ..Self::default() }
    }
}

/// What a run would send. It sends nothing.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Plan {
    #[serde(flatten)]
    run: Start,
}

pub(super) async fn plan(context: Context, _: Caller, Plan { run }: Plan) -> Result<RunPlan> {
    context.call(PlanRun(run.into())).await
}

/// The run last started here, once it has ended or 45 seconds have passed.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Latest {
    /// The `next` of the page before.
    after: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "state", rename_all = "snake_case")]
pub(super) enum Standing {
    /// Ask `runs/latest` for its end.
    Running,
    Ended {
        /// Something passed, and nothing failed or went unproved.
        passed: bool,
        tally: Tally,
        /// Why it ended early.
        halted: Option<String>,
        /// The worst first.
        #[serde(flatten)]
        cases: Page<Case>,
    },
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Case {
    name: String,
    outcome: Outcome,
    flaky: bool,
    change: Option<Change>,
    failure: Option<Failure>,
}

pub(super) async fn start(context: Context, caller: Caller, request: Start) -> Result<Standing> {
    let (ended, ending) = watch::channel(None);
    {
        let state = context.workspace()?.state::<LatestRun>();
        let mut latest = state.0.lock();
        if latest.as_ref().is_some_and(|run| run.borrow().is_none()) {
            return Err(Error::failed("A run is under way. Ask runs/latest for its end."));
        }
        *latest = Some(ending);
    }
    let runner = context.clone();
    tokio::spawn(async move { ended.send(Some(runner.call(RunScenarios::from(request)).await)).is_ok() });
    latest(context, caller, Latest { after: None }).await
}

pub(super) async fn latest(context: Context, _: Caller, Latest { after }: Latest) -> Result<Standing> {
    let ending = context.workspace()?.state::<LatestRun>().0.lock().clone();
    let mut ending = ending.ok_or_else(|| Error::not_found("No run has been started through this server."))?;
    let ended =
        tokio::time::timeout(PATIENCE, async { ending.wait_for(Option::is_some).await.map(|run| run.clone()) }).await;
    let Some(run) = ended.unwrap_or(Ok(None)).map_err(Error::failed)? else { return Ok(Standing::Running) };
    let mut run = run?;
    let passed = run.is_green();
    run.results.sort_by_key(|result| result.outcome);
    let cases = run.results.into_iter().map(|result| Case {
        name: result.name,
        outcome: result.outcome,
        flaky: result.flaky,
        change: result.change,
        failure: result.failure,
    });
    let cases = page(cases.collect(), after.as_deref())?;
    Ok(Standing::Ended { passed, tally: run.tally, halted: run.halted.map(|cause| cause.message), cases })
}
