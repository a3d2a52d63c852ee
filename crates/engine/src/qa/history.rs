//! Past runs, and their reports.

use model::{
    Error, Result,
    qa::{Attempt, Change, ExportRun, ListAttempts, ListRuns, Run, RunFormat, RunSummary},
};
use visitor::report::{self, FullRun};

use super::subject::Subject;
use crate::{Context, Handle, blocking};

const LISTED_RUNS: u32 = 50;
const LISTED_CHANGES: usize = 12;

pub(super) fn summary(run: &Run) -> RunSummary {
    let changes = run.results.iter().filter_map(|result| Some((result.change?, result.name.clone())));
    let mut changes: Vec<_> = changes.filter(|(change, _)| *change != Change::New).collect();
    changes.sort_by_key(|(change, _)| *change);
    let changed = changes.len() as u32;
    changes.truncate(LISTED_CHANGES);
    let Run { id, started, milliseconds, tally, left_open, .. } = *run;
    RunSummary { id, started, milliseconds, tally, halted: run.halted.clone(), left_open, changes, changed }
}

impl Handle for ListRuns {
    async fn handle(self, context: &Context) -> Result<Vec<RunSummary>> {
        context.read(|db| db.runs(LISTED_RUNS)).await
    }
}

impl Handle for ListAttempts {
    async fn handle(self, context: &Context) -> Result<Vec<Attempt>> {
        context.read(move |db| db.attempts(self.run, &self.key)).await
    }
}

impl Handle for ExportRun {
    async fn handle(self, context: &Context) -> Result<()> {
        let history = Subject::find(context, self.against)?.history(context).await?;
        blocking(move || {
            let (summary, cases) = history.read(|db| Ok((db.run_summary(self.run)?, db.run_results(self.run)?)))?;
            let RunSummary { id, started, milliseconds, tally, halted, left_open, .. } =
                summary.ok_or_else(|| Error::not_found("That run is no longer kept."))?;
            let (results, attempts) = cases.into_iter().unzip();
            let full = FullRun { run: Run { id, started, milliseconds, tally, halted, left_open, results }, attempts };
            let text = match self.format {
                RunFormat::Junit => report::junit(&full)?,
                RunFormat::Html => report::html(&full),
            };
            std::fs::write(&self.path, text).map_err(|cause| Error::file(&self.path, cause))
        })
        .await
    }
}
