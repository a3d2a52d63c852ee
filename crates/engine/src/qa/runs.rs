//! Planning a run, running it, and cleaning up after one that was killed.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use model::{
    Budget, CancelJob, Error, Operation, Result, Time,
    qa::{CaseFinished, CaseResult, CleanUpTests, Outcome, PlanRun, Run, RunId, RunPlan, RunScenarios, Tally},
    review::words::counted,
};
use store::Store;
use tokio::sync::mpsc;
use tokio_util::task::TaskTracker;
use visitor::{
    run::{self, Ended, Ending, Plan, Runner, USUAL_PARALLEL},
    scenario::{Case, find_files},
};

use super::{
    history::summary,
    lab,
    subject::{Subject, private_sandbox},
};
use crate::{Context, Engine, Handle, Job, blocking, topics::Model};

const MOST_REPEATS: u32 = 1000;
const MOST_PARALLEL: u32 = 500;
const MOST_MISTAKES_SHOWN: usize = 20;
/// The share of the Write limit that a run takes at most.
const PACE: f64 = 0.9;
/// How long a quit waits for a server that is slow to close the test conversations.
const TIME_TO_CLOSE: Duration = Duration::from_secs(10);

/// This process's runs.
#[derive(Default)]
struct Running(TaskTracker);

impl Engine {
    /// Stops every run, and waits until its test conversations are closed and its results saved.
    pub async fn end_test_runs(&self) {
        let running = self.state::<Running>();
        if running.0.is_empty() {
            return;
        }
        let _ = self.context(None).call(CancelJob { job: RunScenarios::NAME.into() }).await;
        running.0.close();
        if tokio::time::timeout(TIME_TO_CLOSE, running.0.wait()).await.is_err() {
            tracing::warn!("test conversations may be left open");
        }
    }
}

/// Reads and checks every file. One mistake anywhere, and nothing is sent.
async fn plan(context: &Context, subject: &Subject, request: &RunScenarios) -> Result<Plan> {
    let repeat = request.repeat.unwrap_or(1);
    if !(1..=MOST_REPEATS).contains(&repeat) {
        return Err(Error::invalid(format!("A run repeats each case 1 to {MOST_REPEATS} times.")));
    }
    let paths = match subject {
        _ if !request.paths.is_empty() => request.paths.clone(),
        Subject::Workspace(workspace) => vec![lab::folder(workspace).await?],
        _ => return Err(Error::invalid("Name a scenario file, or a folder of them.")),
    };
    let history = if request.only_failed { Some(subject.history(context).await?) } else { None };
    let (request, live) = (request.clone(), subject.is_live());
    blocking(move || {
        let files: Vec<_> = find_files(&paths)?.iter().map(|path| lab::load(path, request.rows.as_deref())).collect();
        let mistakes: Vec<_> = files.iter().flat_map(|file| &file.mistakes).map(ToString::to_string).collect();
        if !mistakes.is_empty() {
            let (count, shown) = (counted(mistakes.len() as u64, "mistake"), mistakes.len().min(MOST_MISTAKES_SHOWN));
            return Err(Error::invalid(format!("Nothing was sent: {count}.\n{}", mistakes[..shown].join("\n"))));
        }
        if files.is_empty() {
            return Err(Error::invalid(format!("There is no .yaml scenario in {}.", paths[0].display())));
        }
        let mut cases: Vec<_> = files.into_iter().flat_map(|file| file.cases).collect();
        if let Some(unknown) = request.tags.iter().find(|tag| !cases.iter().any(|case| has_tag(case, tag))) {
            return Err(Error::invalid(format!("Nothing was sent: no scenario has the tag “{unknown}”.")));
        }
        cases.retain(|case| is_wanted(case, &request));
        if cases.is_empty() {
            return Err(Error::invalid("No scenario has that name or tag."));
        }
        if let Some(history) = history {
            cases = not_passed(&history, cases)?;
        }
        Ok(Plan::new(cases, repeat, request.max_messages, live))
    })
    .await
}

fn has_tag(case: &Case, tag: &str) -> bool {
    case.scenario.tags.contains(&tag.trim().to_lowercase())
}

fn is_wanted(case: &Case, request: &RunScenarios) -> bool {
    request.name.as_ref().is_none_or(|name| case.name.to_lowercase().contains(&name.trim().to_lowercase()))
        && (request.tags.is_empty() || request.tags.iter().any(|tag| has_tag(case, tag)))
        && request.case.as_ref().is_none_or(|key| *key == case.key)
}

fn not_passed(history: &Store, cases: Vec<Case>) -> Result<Vec<Case>> {
    let ran = [Outcome::Passed, Outcome::Failed, Outcome::Error, Outcome::Stopped];
    let latest: Vec<_> = history.read(|db| cases.iter().map(|case| db.latest_result(&case.key, &ran)).collect())?;
    let failed = cases
        .into_iter()
        .zip(latest)
        .filter(|(_, it)| it.as_ref().is_some_and(|it| it.result.outcome != Outcome::Passed));
    let failed: Vec<_> = failed.map(|(case, _)| case).collect();
    match failed.is_empty() {
        true => Err(Error::invalid("None of these scenarios failed when it was last run on this agent.")),
        false => Ok(failed),
    }
}

impl Handle for PlanRun {
    async fn handle(self, context: &Context) -> Result<RunPlan> {
        let subject = Subject::find(context, self.0.against)?;
        let plan = plan(context, &subject, &self.0).await?;
        let known = if let Subject::Workspace(workspace) = &subject { workspace.known_client() } else { None };
        let limit = match known {
            Some(client) => client.ledger().usage(Budget::Write, Time::now()).limit,
            None if subject.is_live() => Budget::Write.documented_limit(),
            None => u32::MAX,
        };
        Ok(RunPlan { seconds: (f64::from(plan.writes) * 60.0 / (f64::from(limit) * PACE)) as u32, ..plan.figures })
    }
}

impl Handle for RunScenarios {
    async fn handle(self, context: &Context) -> Result<Run> {
        let (job, started, began) = (context.job::<Self>(), Time::now(), Instant::now());
        let parallel = self.parallel.unwrap_or(USUAL_PARALLEL);
        if !(1..=MOST_PARALLEL).contains(&parallel) {
            return Err(Error::invalid(format!("A run keeps 1 to {MOST_PARALLEL} conversations open at once.")));
        }
        let subject = Subject::find(context, self.against)?;
        let plan = plan(context, &subject, &self).await?;
        let mut stage = subject.stage(context, plan.needs_identity_secret()).await?;
        if plan.calls_apps() {
            let no_apps =
                |_| Error::invalid("A `submit_from` step calls a workspace's apps, and there is no workspace.");
            context.workspace().map_err(no_apps)?;
            let context = context.clone();
            stage = stage.with_apps(Arc::new(move |fetch| {
                let context = context.clone();
                Box::pin(async move { context.call(fetch).await })
            }));
        }
        let model = plan.needs_model().then(|| Model::required(context.engine())).transpose()?;
        let embedder = blocking(move || model.map(|model| model.embedder()).transpose()).await?;
        let stop = job.token().child_token();
        let runner = Runner { stage, sandboxes: private_sandbox, embedder, parallel, stop: stop.clone() };
        let (ended, results) = mpsc::unbounded_channel();
        let total = plan.case_count();
        job.progress(0, Some(total as u64));
        // On its own task, so that its conversations are closed even if the caller goes away.
        let tracker = context.engine().state::<Running>();
        let _until_saved = tracker.0.token();
        let running = tracker.0.spawn(async move { runner.run(&plan, ended).await });
        let stop_when_dropped = stop.drop_guard();
        let kept = keep_results(context, &subject, &job, results, total).await;
        drop(stop_when_dropped);
        let Ending { halted, left_open } = running.await.map_err(Error::failed)?;
        let (history, id, results) = kept?;
        let milliseconds = began.elapsed().as_millis().try_into().unwrap_or(u32::MAX);
        let run = Run { id, started, milliseconds, tally: Tally::of(&results), halted, left_open, results };
        let summary = summary(&run);
        blocking(move || Ok(history.write_cache(|tx| tx.end_run(&summary))?)).await?;
        Ok(run)
    }
}

/// Compares each result with the last, saves it and announces it, until the runner has sent them all.
async fn keep_results(
    context: &Context,
    subject: &Subject,
    job: &Job,
    mut ended: mpsc::UnboundedReceiver<Ended>,
    total: usize,
) -> Result<(Store, RunId, Vec<CaseResult>)> {
    let history = subject.history(context).await?;
    let store = history.clone();
    let id = blocking(move || Ok(store.write_cache(|tx| tx.begin_run())?)).await?;
    let mut results = Vec::with_capacity(total);
    loop {
        let mut batch = Vec::new();
        if ended.recv_many(&mut batch, 256).await == 0 {
            results.sort_by_key(|(position, _)| *position);
            return Ok((history, id, results.into_iter().map(|(_, result)| result).collect()));
        }
        let store = history.clone();
        let save = move |tx: &store::Tx<'_>| {
            let save_one = |Ended { position, mut result, attempts }| {
                let previous = tx.latest_result(&result.key, &[Outcome::Passed, Outcome::Failed])?;
                result.compare_with(previous.as_ref().map(|previous| &previous.result));
                tx.add_result(id, position, &result, &attempts).map(|()| (position, result))
            };
            batch.into_iter().map(save_one).collect::<store::Result<Vec<_>>>()
        };
        for (position, result) in blocking(move || Ok(store.write_cache(save)?)).await? {
            context.emit(&CaseFinished(result.clone()));
            results.push((position, result));
        }
        job.progress(results.len() as u64, Some(total as u64));
    }
}

impl Handle for CleanUpTests {
    async fn handle(self, context: &Context) -> Result<u32> {
        let job = context.job::<Self>();
        let stage = Subject::find(context, self.against)?.stage(context, false).await?;
        let listing = run::open_test_threads(&stage, |page, pages| job.progress(page.into(), Some(pages.into())));
        let open = job.token().run_until_cancelled(listing).await.ok_or_else(Error::cancelled)??;
        for (done, &id) in (0..).zip(&open).filter(|_| !self.dry_run) {
            job.progress(done, Some(open.len() as u64));
            job.token()
                .run_until_cancelled(run::close_test_thread(&stage, id))
                .await
                .ok_or_else(Error::cancelled)??;
        }
        Ok(open.len() as u32)
    }
}
