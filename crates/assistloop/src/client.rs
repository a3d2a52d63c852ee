//! Sending calls within the rate budgets.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
    time::Duration,
};

use bytes::Bytes;
use http::{HeaderValue, Request, Response, header};
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use crate::{
    AgentId, ApiError, ApiErrorKind, BaseUrl, Budget, Call, Clock, Endpoint, Ledger, Permit, Priority, Time, Transport,
    http_client, reply,
};

/// How long one request may take, its body included.
pub const TIMEOUT: Duration = Duration::from_secs(15);
/// While waiting for budget, how often to see whether another response has brought better news.
const RECHECK: Duration = Duration::from_millis(250);

#[derive(Debug, Clone)]
pub struct Credentials {
    pub base_url: BaseUrl,
    pub agent: AgentId,
    pub key: SecretString,
}

/// Where a key's [`Ledger`] is kept. Clients that share a limiter share a budget.
pub trait Limiter: Send + Sync {
    /// Runs `change` once, with no other change under way.
    fn with_ledger(&self, change: &mut dyn FnMut(&mut Ledger));
}

/// A budget for this process alone.
#[derive(Default)]
pub struct LocalLimiter(Mutex<Ledger>);

impl Limiter for LocalLimiter {
    fn with_ledger(&self, change: &mut dyn FnMut(&mut Ledger)) {
        change(&mut self.0.lock());
    }
}

/// One request and what came of it. It never holds the key; a create's body may hold an identity token.
pub struct Exchange<'a> {
    pub endpoint: Endpoint,
    pub url: &'a str,
    pub body: Option<&'a Value>,
    pub sent: Time,
    pub took: Duration,
    pub response: Result<&'a Response<Bytes>, &'a ApiError>,
}

impl Exchange<'_> {
    pub fn request_id(&self) -> Option<String> {
        reply::request_id(&serde_json::from_slice(self.response.ok()?.body()).ok()?)
    }
}

type Observer = Arc<dyn Fn(&Exchange<'_>) + Send + Sync>;

/// One agent's conversations. Clones share connections and budget.
#[derive(Clone)]
pub struct Client {
    credentials: Arc<Credentials>,
    transport: Arc<dyn Transport>,
    limiter: Arc<dyn Limiter>,
    clock: Clock,
    observer: Option<Observer>,
    skew_seconds: Arc<AtomicI64>,
}

impl Client {
    pub fn new(credentials: Credentials, limiter: Arc<dyn Limiter>) -> Result<Self, ApiError> {
        let transport = Arc::new(http_client(&credentials.base_url)?);
        Ok(Self::over(transport, Clock::default(), credentials, limiter))
    }

    pub fn over(
        transport: Arc<dyn Transport>,
        clock: Clock,
        credentials: Credentials,
        limiter: Arc<dyn Limiter>,
    ) -> Self {
        Self {
            credentials: Arc::new(credentials),
            transport,
            limiter,
            clock,
            observer: None,
            skew_seconds: Arc::default(),
        }
    }

    /// A clone that shows each of its exchanges to `observer`.
    pub fn observed(&self, observer: impl Fn(&Exchange<'_>) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self.clone() }
    }

    pub fn credentials(&self) -> &Credentials {
        &self.credentials
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// How far the server's clock is ahead of ours, by its latest `Date` header.
    pub fn skew_seconds(&self) -> i64 {
        self.skew_seconds.load(Ordering::Relaxed)
    }

    pub fn ledger(&self) -> Ledger {
        let mut copy = Ledger::default();
        self.limiter.with_ledger(&mut |ledger| copy.clone_from(ledger));
        copy
    }

    /// Takes from the budget now, or says when to ask again.
    pub fn try_reserve(&self, budget: Budget, priority: Priority) -> Result<Permit, Time> {
        let mut taken = Err(Time::default());
        self.limiter.with_ledger(&mut |ledger| taken = ledger.take(budget, priority, self.clock.now()));
        taken
    }

    /// Waits for room in the budget.
    pub async fn reserve(&self, budget: Budget, priority: Priority) -> Permit {
        loop {
            match self.try_reserve(budget, priority) {
                Ok(permit) => return permit,
                Err(later) => tokio::time::sleep(later.since(self.clock.now()).min(RECHECK)).await,
            }
        }
    }

    /// Waits for budget, then sends the call once.
    pub async fn call<T>(&self, call: &Call<T>, priority: Priority) -> Result<T, ApiError> {
        self.send(self.reserve(call.endpoint.budget(), priority).await, call).await
    }

    /// Sends the call once, on budget already reserved.
    pub async fn send<T>(&self, permit: Permit, call: &Call<T>) -> Result<T, ApiError> {
        let url = format!("{}/agents/{}/conversations{}", self.credentials.base_url, self.credentials.agent, call.path);
        let request = self.request(call.endpoint, &url, call.body.as_ref())?;
        let sent = self.clock.now();
        let response = tokio::time::timeout(TIMEOUT, self.transport.send(request))
            .await
            .unwrap_or_else(|_| Err(ApiError::new(ApiErrorKind::NoAnswer, "No answer came within 15 seconds.")));
        let now = self.clock.now();
        if let Ok(response) = &response {
            let headers = reply::rate_headers(response);
            self.limiter.with_ledger(&mut |ledger| ledger.observe(&permit, headers, now));
            self.note_skew(reply::server_time(response), sent, now);
        } else if response.as_ref().is_err_and(|error| error.kind == ApiErrorKind::Unreachable) {
            self.limiter.with_ledger(&mut |ledger| ledger.refund(&permit));
        }
        if let Some(observer) = &self.observer {
            let (endpoint, body, took) = (call.endpoint, call.body.as_ref(), now.since(sent));
            observer(&Exchange { endpoint, url: &url, body, sent, took, response: response.as_ref() });
        }
        reply::outcome(&response?, call.read)
    }

    fn request(&self, endpoint: Endpoint, url: &str, body: Option<&Value>) -> Result<Request<Bytes>, ApiError> {
        let mut bearer = HeaderValue::try_from(format!("Bearer {}", self.credentials.key.expose_secret().trim()))
            .map_err(|_| ApiError::new(ApiErrorKind::Unauthenticated, "The key holds a character that no key has."))?;
        bearer.set_sensitive(true);
        let mut request = Request::builder()
            .method(endpoint.method())
            .uri(url)
            .header(header::AUTHORIZATION, bearer)
            // Without it, errors come as redirects and HTML.
            .header(header::ACCEPT, "application/json");
        if body.is_some() {
            request = request.header(header::CONTENT_TYPE, "application/json");
        }
        request
            .body(body.map(Value::to_string).unwrap_or_default().into())
            .map_err(|error| ApiError::new(ApiErrorKind::Unreachable, format!("The request cannot be made: {error}.")))
    }

    /// `Date` has whole seconds and was set at some point during the exchange, so only a clear gap counts.
    fn note_skew(&self, server_time: Option<Time>, sent: Time, now: Time) {
        if let Some(server_time) = server_time {
            let nearest = server_time.clamp(sent.min(now), now);
            let seconds = server_time.micros().saturating_sub(nearest.micros()) / 1_000_000;
            self.skew_seconds.store(if seconds.abs() > 2 { seconds } else { 0 }, Ordering::Relaxed);
        }
    }
}
