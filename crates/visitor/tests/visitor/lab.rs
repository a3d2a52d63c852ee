//! A sandbox behind a network of fixed latency, on Tokio's paused clock, so that minutes take milliseconds.

use std::{path::Path, sync::Arc, time::Duration};

use assistloop::{AgentId, ApiError, ApiErrorKind, Client, Clock, Credentials, LocalLimiter, Time, Transport};
use bytes::Bytes;
use futures_util::future::BoxFuture;
use model::{
    Error,
    qa::{CaseResult, Outcome},
};
use sandbox::{Options, Sandbox, Settings, Status};
use tokio::{sync::mpsc, time::Instant};
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;
use visitor::{
    run::{Ended, Ending, Plan, Runner, Stage, USUAL_PARALLEL},
    scenario::{Case, ScenarioFile},
};

const ONE_WAY: Duration = Duration::from_millis(5);

struct Network(axum::Router);

impl Transport for Network {
    fn send(&self, request: http::Request<Bytes>) -> BoxFuture<'_, Result<http::Response<Bytes>, ApiError>> {
        Box::pin(async {
            tokio::time::sleep(ONE_WAY).await;
            let (head, body) = self.0.clone().oneshot(request.map(axum::body::Body::from)).await.unwrap().into_parts();
            let body = axum::body::to_bytes(body, usize::MAX).await;
            tokio::time::sleep(ONE_WAY).await;
            body.map(|body| http::Response::from_parts(head, body))
                .map_err(|_| ApiError::new(ApiErrorKind::NoAnswer, "Cut."))
        })
    }
}

pub struct Lab {
    pub sandbox: Sandbox,
    pub client: Client,
    pub stop: CancellationToken,
}

impl Lab {
    /// With the limits off, and replies after 300 ms.
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(change: impl FnOnce(&mut Settings)) -> Self {
        let (began, epoch) = (Instant::now(), "2030-01-01T09:00:00Z".parse::<Time>().unwrap());
        let now = move || epoch + began.elapsed();
        let mut settings = Settings { limits: false, reply_delay_ms: 300, ..Settings::default() };
        change(&mut settings);
        let options =
            Options { settings, clock: Arc::new(move || now().timestamp()), seed: Some(1), ..Options::default() };
        let sandbox = Sandbox::new(options).unwrap();
        let credentials = Credentials {
            base_url: format!("http://127.0.0.1{}", sandbox::API_PATH).parse().unwrap(),
            agent: AgentId(sandbox.agent()),
            key: sandbox.api_key().into(),
        };
        let (network, limiter) = (Arc::new(Network(sandbox.router())), Arc::new(LocalLimiter::default()));
        Self {
            client: Client::over(network, Clock::new(now), credentials, limiter),
            sandbox,
            stop: CancellationToken::new(),
        }
    }

    pub fn stage(&self) -> Stage {
        Stage::new(self.client.clone(), Some(self.sandbox.identity_secret().into()))
    }

    pub async fn run_plan(&self, plan: Plan) -> (Vec<Ended>, Ending) {
        let sandboxes = |_: &_| Err(Error::failed("No private sandbox here."));
        let runner = Runner {
            stage: self.stage(),
            sandboxes,
            embedder: None,
            parallel: USUAL_PARALLEL,
            stop: self.stop.clone(),
        };
        let (sender, mut receiver) = mpsc::unbounded_channel();
        let ending = runner.run(&plan, sender).await;
        let mut ended: Vec<_> = std::iter::from_fn(|| receiver.try_recv().ok()).collect();
        ended.sort_by_key(|ended| ended.position);
        assert_eq!(ended.len(), plan.case_count());
        (ended, ending)
    }

    pub async fn run_many(&self, count: usize, steps: &str) -> (Vec<Outcome>, Ending) {
        let (ended, ending) = self.run_plan(Plan::new(vec![case(steps); count], 1, None, true)).await;
        (ended.into_iter().map(|ended| ended.result.outcome).collect(), ending)
    }

    pub async fn run_file(&self, text: &str) -> Ended {
        self.run_plan(Plan::new(cases(text), 1, None, true)).await.0.remove(0)
    }

    /// `steps` is a YAML list without its brackets.
    pub async fn run(&self, steps: &str) -> CaseResult {
        self.run_file(&format!("steps: [{steps}]")).await.result
    }

    pub fn open_threads(&self) -> usize {
        self.sandbox.threads().unwrap().iter().filter(|thread| thread.status == Status::Open).count()
    }

    pub fn requests(&self) -> u64 {
        sandbox::Endpoint::ALL.into_iter().map(|endpoint| self.sandbox.requests_to(endpoint)).sum()
    }
}

pub fn cases(text: &str) -> Vec<Case> {
    let file = ScenarioFile::parse(Path::new("test.yaml"), text, None);
    assert_eq!(file.mistakes, [], "{text}");
    file.cases
}

pub fn case(steps: &str) -> Case {
    cases(&format!("steps: [{steps}]")).remove(0)
}

/// "Passed", or the outcome with its failure's summary.
pub fn verdict(result: &CaseResult) -> String {
    match &result.failure {
        Some(failure) => format!("{:?}: {}", result.outcome, failure.summary),
        None => format!("{:?}", result.outcome),
    }
}
