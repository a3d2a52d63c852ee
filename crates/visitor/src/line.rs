//! How a visitor's requests reach the server: at what priority, in what order, and what is tried again.
//!
//! Invariant: a request that may have been carried out is repeated only if repeating it changes nothing.

use std::{sync::Arc, time::Duration};

use assistloop::{ApiError, ApiErrorKind, Budget, Call, Client, Endpoint, Permit, Priority};
use tokio::{
    sync::{Mutex, Notify},
    time::{Instant, sleep},
};

use crate::Timeline;

const MOST_REFUSALS: u32 = 20;
/// The pauses before a request is tried again after a failure that may pass.
const PAUSES: [Duration; 3] = [Duration::from_millis(200), Duration::from_millis(600), Duration::from_millis(1800)];

/// One run's turn-taking: its visitors get each budget in the order in which they asked for it.
#[derive(Default)]
pub(crate) struct Queue {
    waiting: [Mutex<()>; 3],
    /// An answer's headers may have raised a limit.
    answered: Notify,
}

pub struct Line {
    client: Client,
    timeline: Timeline,
    /// A run waits its turn and rides out passing failures. A person is told at once.
    queue: Option<Arc<Queue>>,
    pub(crate) priority: Priority,
    held: Option<(Budget, Permit)>,
    /// When the latest request left, after any wait for budget.
    pub(crate) sent: Instant,
}

impl Line {
    /// For a person at the preview.
    pub fn attended(client: &Client) -> Self {
        let timeline = Timeline::default();
        let client = timeline.watch(client);
        Self { client, timeline, queue: None, priority: Priority::Urgent, held: None, sent: Instant::now() }
    }

    pub(crate) fn in_run(client: &Client, queue: Arc<Queue>, timeline: Timeline) -> Self {
        let (client, priority) = (timeline.watch(client), Priority::Background);
        Self { client, timeline, queue: Some(queue), priority, held: None, sent: Instant::now() }
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Goes on with another client, as after a change of key.
    pub fn switch_to(&mut self, client: &Client) {
        self.client = self.timeline.watch(client);
    }

    /// Waits for budget now, so that the next request on it leaves at once.
    pub(crate) async fn hold(&mut self, budget: Budget) {
        self.held = Some((budget, self.reserve(budget).await));
    }

    async fn reserve(&mut self, budget: Budget) -> Permit {
        if let Some((_, permit)) = self.held.take_if(|(held, _)| *held == budget) {
            return permit;
        }
        let Some(queue) = &self.queue else { return self.client.reserve(budget, self.priority).await };
        let _first_in_line =
            if self.priority > Priority::Background { None } else { Some(queue.waiting[budget as usize].lock().await) };
        loop {
            let answered = queue.answered.notified();
            tokio::select! {
                permit = self.client.reserve(budget, self.priority) => return permit,
                () = answered => {}
            }
        }
    }

    pub(crate) async fn call<T>(&mut self, call: &Call<T>) -> Result<T, ApiError> {
        let repeatable =
            !matches!(call.endpoint, Endpoint::Send | Endpoint::Reply | Endpoint::ActionResult | Endpoint::Delete);
        let (mut refusals, mut pauses) = (0, PAUSES.into_iter());
        loop {
            let permit = self.reserve(call.endpoint.budget()).await;
            self.sent = Instant::now();
            let outcome = self.client.send(permit, call).await;
            let Some(queue) = &self.queue else { return outcome };
            queue.answered.notify_waiters();
            match &outcome {
                // The budget now holds the server's pause.
                Err(ApiError { kind: ApiErrorKind::RateLimited { .. }, .. }) if refusals < MOST_REFUSALS => {
                    refusals += 1
                }
                // A run's visitor ids are its own, so a repeated create is refused rather than doubled.
                Err(error) if error.is_passing() && (repeatable || !error.may_have_arrived()) => match pauses.next() {
                    Some(pause) => sleep(pause).await,
                    None => return outcome,
                },
                _ => return outcome,
            }
        }
    }
}
