//! Something a person asked for: whether it is still running, how far it has come, and why it failed.

use leptos::{prelude::*, task::spawn_local};
use model::{CancelJob, Error, ErrorKind, Operation, Progress, Result};

use super::{call, listen, set_if_changed};

#[derive(Clone, Copy)]
pub struct Task {
    pub busy: Signal<bool>,
    /// For `<Problem error=task.error />`. Each run clears it, and a cancelled run sets none.
    pub error: RwSignal<Option<Error>>,
    /// The running operation's latest report, if it makes any.
    pub progress: RwSignal<Option<Progress>>,
    running: RwSignal<u32>,
    job: StoredValue<&'static str>,
}

impl Default for Task {
    fn default() -> Self {
        Self::new()
    }
}

impl Task {
    pub fn new() -> Self {
        let (running, progress, job) = (RwSignal::new(0), RwSignal::new(None), StoredValue::new(""));
        listen(move |report: Progress| {
            if running.get() > 0 && report.job == job.get_value() {
                progress.set(Some(report));
            }
        });
        Self { busy: Signal::derive(move || running.get() > 0), error: RwSignal::new(None), progress, running, job }
    }

    /// Runs an operation, and calls `then` if it succeeds while the component is still mounted.
    pub fn run<O: Operation>(self, operation: O, then: impl FnOnce(O::Output) + 'static) {
        self.job.try_set_value(O::NAME);
        self.spawn(call(operation), then);
    }

    /// Like [`Task::run`], for work of several steps.
    pub fn spawn<T>(self, work: impl Future<Output = Result<T>> + 'static, then: impl FnOnce(T) + 'static) {
        self.running.try_update(|running| *running += 1);
        set_if_changed(self.error, None);
        spawn_local(async move {
            let outcome = work.await;
            if self.running.try_update(|running| *running -= 1).is_none() {
                return;
            }
            set_if_changed(self.progress, None);
            match outcome {
                Ok(output) => untrack(|| then(output)),
                Err(error) if error.kind == ErrorKind::Cancelled => {}
                Err(error) => self.error.set(Some(error)),
            }
        });
    }

    /// Stops the operation that [`Task::run`] last started.
    pub fn cancel(self) {
        drop(call(CancelJob { job: self.job.get_value().to_owned() }));
    }
}
