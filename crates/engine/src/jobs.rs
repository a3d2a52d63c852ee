//! Progress and cancellation of long operations.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use model::{CancelJob, Error, Progress, Result};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::{Context, Handle};

const REPORT_EVERY: Duration = Duration::from_millis(100);

#[derive(Default)]
struct Running(Mutex<HashMap<String, CancellationToken>>);

/// One run of a long operation. It may be cloned into blocking work.
#[derive(Clone)]
pub struct Job {
    context: Context,
    name: &'static str,
    token: CancellationToken,
    started: Instant,
    reported: Arc<Mutex<Option<Instant>>>,
}

impl Job {
    pub(crate) fn start(context: Context, name: &'static str) -> Self {
        let token = context.engine().state::<Running>().0.lock().entry(name.into()).or_default().child_token();
        Self { context, name, token, started: Instant::now(), reported: Arc::default() }
    }

    /// Reports progress, with the time left at the rate so far. Cheap enough to call for every row.
    pub fn progress(&self, done: u64, total: Option<u64>) {
        let elapsed = self.started.elapsed().as_secs_f64();
        let left = total.filter(|_| done > 0).map(|total| elapsed * total.saturating_sub(done) as f64 / done as f64);
        self.progress_with_estimate(done, total, left.map(|seconds| seconds.ceil() as u64));
    }

    pub fn progress_with_estimate(&self, done: u64, total: Option<u64>, seconds_left: Option<u64>) {
        let mut reported = self.reported.lock();
        if reported.is_none_or(|at| at.elapsed() >= REPORT_EVERY) || total == Some(done) {
            *reported = Some(Instant::now());
            self.context.emit(&Progress { job: self.name.into(), done, total, seconds_left });
        }
    }

    /// Fails once the job has been cancelled.
    pub fn check(&self) -> Result<()> {
        if self.token.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    pub fn token(&self) -> &CancellationToken {
        &self.token
    }
}

impl Handle for CancelJob {
    async fn handle(self, context: &Context) -> Result<()> {
        if let Some(token) = context.engine().state::<Running>().0.lock().remove(&self.job) {
            token.cancel();
        }
        Ok(())
    }
}
