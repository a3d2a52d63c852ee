//! The runner: many visitors at once, within the rate budget.
//!
//! Invariant: only one new visitor waits for the Write budget at a time, behind those already chatting. So the budget
//! is always in use, yet few conversations are open, results come steadily, and a stop has little to close.

mod attempt;
mod cleanup;
mod halt;
mod haste;
mod means;
mod plan;
mod step;
mod tempo;
mod turn;

use std::{any::Any, collections::HashMap, sync::Arc};

use assistloop::{Budget, Client};
use futures_util::future::BoxFuture;
use meaning::Embedder;
use model::{
    Error, ErrorKind, Result,
    apps::FetchActionResult,
    qa::{Attempt, CaseResult},
};
use secrecy::SecretString;
use serde_json::{Map, Value};
use tokio::{sync::mpsc, task::JoinSet};
use tokio_util::sync::CancellationToken;

use self::{
    attempt::{Finished, Walk},
    haste::Habits,
    tempo::Tempo,
};
pub use self::{
    cleanup::{close_test_thread, open_test_threads},
    plan::Plan,
};
use crate::{Line, Timeline, line::Queue, scenario::SandboxSetup};

pub const USUAL_PARALLEL: u32 = 64;
/// After this many visitors in a row have met an outage, the rest are not tried.
const OUTAGES_TO_HALT: u32 = 5;

/// Calls an app for a `submit_from` step.
pub type Apps = Arc<dyn Fn(FetchActionResult) -> BoxFuture<'static, Result<Vec<Map<String, Value>>>> + Send + Sync>;

/// An agent to test.
pub struct Stage {
    client: Client,
    secret: Option<SecretString>,
    queue: Arc<Queue>,
    tempo: Tempo,
    habits: Habits,
    apps: Option<Apps>,
    /// It goes when its scenario ends, so nothing on it needs closing and its faults are not the run's.
    is_disposable: bool,
    _server: Option<Box<dyn Any + Send + Sync>>,
}

impl Stage {
    pub fn new(client: Client, secret: Option<SecretString>) -> Self {
        let (queue, tempo, habits) = Default::default();
        Self { client, secret, queue, tempo, habits, apps: None, is_disposable: false, _server: None }
    }

    pub fn with_apps(self, apps: Apps) -> Self {
        Self { apps: Some(apps), ..self }
    }

    /// Keeps `server` for as long as the stage is in use.
    pub fn served_by(self, server: impl Any + Send + Sync) -> Self {
        Self { _server: Some(Box::new(server)), ..self }
    }

    fn line(&self) -> Line {
        Line::in_run(&self.client, self.queue.clone(), Timeline::default())
    }
}

/// Makes a private sandbox for a scenario that asks for one.
pub type Sandboxes = fn(&SandboxSetup) -> Result<Stage>;

pub struct Runner {
    pub stage: Stage,
    pub sandboxes: Sandboxes,
    /// For `means`, which never passes without it.
    pub embedder: Option<Arc<Embedder>>,
    pub parallel: u32,
    pub stop: CancellationToken,
}

/// A case that has ended, and its place in the plan.
pub struct Ended {
    pub position: u32,
    pub result: CaseResult,
    pub attempts: Vec<Attempt>,
}

#[derive(Debug, Default)]
pub struct Ending {
    pub halted: Option<Error>,
    pub left_open: u32,
}

struct Books<'a> {
    plan: &'a Plan,
    attempts: HashMap<usize, Vec<Attempt>>,
    reported: Vec<bool>,
    ended: mpsc::UnboundedSender<Ended>,
    outages: u32,
    ending: Ending,
    stop: CancellationToken,
}

impl Runner {
    /// Sends every case of the plan to `ended` exactly once, also those that never ran.
    pub async fn run(self, plan: &Plan, ended: mpsc::UnboundedSender<Ended>) -> Ending {
        let (stage, stop) = (Arc::new(self.stage), self.stop.child_token());
        let (attempts, outages, ending) = Default::default();
        let reported = vec![false; plan.cases.len()];
        let mut books = Books { plan, attempts, reported, ended, outages, ending, stop: stop.clone() };
        let (mut walks, may_hurry) = (JoinSet::new(), plan.may_hurry());
        'cases: for (position, planned) in plan.cases.iter().enumerate().filter(|(_, it)| it.left_out.is_none()) {
            for _ in 0..planned.share.of {
                let scenario = planned.case.scenario.clone();
                let stage = match scenario.sandbox.as_ref().map(self.sandboxes) {
                    None => stage.clone(),
                    Some(Ok(own)) => Arc::new(Stage { is_disposable: true, apps: stage.apps.clone(), ..own }),
                    Some(Err(error)) => {
                        books.halt(error);
                        break 'cases;
                    }
                };
                let mut line = stage.line();
                {
                    let mut admission = std::pin::pin!(line.hold(Budget::Write));
                    loop {
                        tokio::select! {
                            biased;
                            () = stop.cancelled() => break 'cases,
                            Some(finished) = walks.join_next() => books.enter(finished),
                            () = &mut admission, if walks.len() < self.parallel as usize => break,
                        }
                    }
                }
                let (stop, embedder) = (stop.clone(), self.embedder.clone());
                walks.spawn(async move {
                    let walk =
                        |line, may_hurry| Walk::new(&stage, &scenario, line, &stop, embedder.clone(), may_hurry).run();
                    let mut finished = walk(line, may_hurry && scenario.is_plain_dialogue()).await;
                    if finished.is_in_doubt {
                        let left_open = finished.left_open;
                        finished = walk(stage.line(), false).await;
                        finished.left_open += left_open;
                    }
                    finished.outage.take_if(|_| stage.is_disposable);
                    (position, finished)
                });
            }
        }
        while let Some(finished) = walks.join_next().await {
            books.enter(finished);
        }
        if self.stop.is_cancelled() {
            books.halt(Error::cancelled());
        }
        (0..plan.cases.len()).for_each(|position| books.report(position));
        books.ending
    }
}

impl Books<'_> {
    fn enter(&mut self, finished: Result<(usize, Finished), tokio::task::JoinError>) {
        let (position, Finished { attempt, outage, left_open, .. }) = match finished {
            Ok(finished) => finished,
            Err(error) => return self.halt(Error::failed(error)),
        };
        self.ending.left_open += left_open;
        self.outages = if outage.is_some() { self.outages + 1 } else { 0 };
        // A refused key, a disabled agent and a spent credit cap are the same for every visitor.
        if let Some(error) = outage.filter(|it| it.kind != ErrorKind::Unavailable || self.outages >= OUTAGES_TO_HALT) {
            self.halt(error);
        }
        let attempts = self.attempts.entry(position).or_default();
        attempts.push(attempt);
        if attempts.len() == self.plan.cases[position].share.of as usize {
            self.report(position);
        }
    }

    fn halt(&mut self, error: Error) {
        self.ending.halted.get_or_insert(error);
        self.stop.cancel();
    }

    fn report(&mut self, position: usize) {
        if !std::mem::replace(&mut self.reported[position], true) {
            let mut attempts = self.attempts.remove(&position).unwrap_or_default();
            attempts.sort_by_key(|attempt| attempt.outcome);
            let result = self.plan.cases[position].result(&attempts);
            // Whoever has stopped listening still wants the conversations closed.
            let _ = self.ended.send(Ended { position: position as u32, result, attempts });
        }
    }
}
