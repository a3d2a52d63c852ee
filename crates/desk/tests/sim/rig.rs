//! A sandbox, a network that can be slow or down, and desks that can sleep and crash.

use std::{
    pin::pin,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use assistloop::{ApiError, ApiErrorKind, Client, Clock, Credentials, LocalLimiter, Transport};
use bytes::Bytes;
use desk::Feed;
use futures_util::future::BoxFuture;
use http_body_util::BodyExt;
use model::{AgentId, Alert, ConversationId, Time};
use sandbox::{NewThread, Options, Sandbox, Settings};
use store::{Audience, Store, Wish, WishId};
use tokio::{sync::watch, task::JoinHandle, time::Instant};
use tower::ServiceExt;

const START: Time = Time::from_micros(1_798_000_000_000_000);

pub fn simulate<T>(run: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap().block_on(run)
}

pub async fn pass(seconds: f64) {
    tokio::time::sleep(Duration::from_secs_f64(seconds)).await;
}

/// Waits for a condition, and gives how long that took.
pub async fn within(seconds: f64, mut met: impl FnMut() -> bool) -> Option<f64> {
    let started = Instant::now();
    while !met() {
        let waited = started.elapsed().as_secs_f64();
        if waited > seconds {
            return None;
        }
        pass((waited / 50.0).max(0.02)).await;
    }
    Some(started.elapsed().as_secs_f64())
}

/// Makes the server odd in ways that the sandbox has no switch for.
#[derive(Clone, Default)]
pub struct Oddity {
    pub page_size: Option<u32>,
    /// Given each request's path and query, and its answer to change.
    pub edit: Option<Arc<Edit>>,
}

pub type Edit = dyn Fn(&str, &mut http::StatusCode, &mut serde_json::Value) + Send + Sync;

pub struct World {
    pub sandbox: Sandbox,
    pub clock: Clock,
    pub oddity: Mutex<Oddity>,
    router: axum::Router,
    rng: Mutex<fastrand::Rng>,
}

impl World {
    pub fn new(seed: u64, settings: Settings) -> Arc<Self> {
        let started = Instant::now();
        let clock = Clock::new(move || START + started.elapsed());
        let server_clock = clock.clone();
        let options = Options {
            clock: Arc::new(move || server_clock.now().timestamp()),
            seed: Some(seed),
            settings,
            ..Options::default()
        };
        let sandbox = Sandbox::new(options).unwrap();
        Arc::new(Self {
            router: sandbox.router(),
            sandbox,
            clock,
            oddity: Mutex::default(),
            rng: fastrand::Rng::with_seed(seed).into(),
        })
    }

    /// Adds threads that began, and last changed, so many seconds ago.
    pub fn add_old(&self, threads: impl IntoIterator<Item = (i64, NewThread)>) -> Vec<ConversationId> {
        let now = Time::from(self.sandbox.now());
        let dated = threads.into_iter().map(|(age, mut thread)| {
            let at = Some(now.plus_seconds(-age).timestamp());
            (thread.created_at, thread.updated_at) = (at, at);
            thread.messages.iter_mut().for_each(|message| message.created_at = at);
            thread
        });
        self.sandbox.add_threads(dated).unwrap().into_iter().map(ConversationId).collect()
    }

    pub fn hand_off(&self, id: ConversationId) {
        self.sandbox.add_message(id.0, sandbox::Role::Visitor, "A person, please").unwrap();
        self.sandbox.add_message(id.0, sandbox::Role::Assistant, "One moment").unwrap();
        self.sandbox.set_mode(id.0, sandbox::Mode::Human).unwrap();
    }

    /// A client with a budget of its own, as on another computer.
    pub fn client(self: &Arc<Self>, key: &str, offline: Arc<AtomicBool>) -> Client {
        self.client_for(AgentId(self.sandbox.agent()), key, offline)
    }

    pub fn client_for(self: &Arc<Self>, agent: AgentId, key: &str, offline: Arc<AtomicBool>) -> Client {
        let base_url = format!("http://127.0.0.1{}", sandbox::API_PATH).parse().unwrap();
        let credentials = Credentials { base_url, agent, key: key.into() };
        Client::over(
            Arc::new(Network { world: self.clone(), offline }),
            self.clock.clone(),
            credentials,
            Arc::new(LocalLimiter::default()),
        )
    }
}

/// Takes 20 to 60 ms each way, so requests sent together are served and answered in any order.
struct Network {
    world: Arc<World>,
    offline: Arc<AtomicBool>,
}

impl Transport for Network {
    fn send(&self, mut request: http::Request<Bytes>) -> BoxFuture<'_, Result<http::Response<Bytes>, ApiError>> {
        if self.offline.load(Ordering::Relaxed) {
            return Box::pin(async { Err(ApiError::new(ApiErrorKind::Unreachable, "The network is down.")) });
        }
        let [there, back] = [(); 2].map(|()| Duration::from_millis(self.world.rng.lock().unwrap().u64(20..60)));
        let (router, oddity) = (self.world.router.clone(), self.world.oddity.lock().unwrap().clone());
        let address = request.uri().to_string();
        if let Some(size) = oddity.page_size {
            *request.uri_mut() = address.replace("per_page=100", &format!("per_page={size}")).parse().unwrap();
        }
        // A task of its own: the server carries on whatever becomes of the caller.
        let served = tokio::spawn(async move {
            tokio::time::sleep(there).await;
            let (mut head, body) = router.oneshot(request.map(axum::body::Body::from)).await.unwrap().into_parts();
            let body =
                body.collect().await.map_err(|_| ApiError::new(ApiErrorKind::NoAnswer, "The connection was cut."))?;
            tokio::time::sleep(back).await;
            let mut body = body.to_bytes();
            if let Some((edit, mut json)) = oddity.edit.zip(serde_json::from_slice(&body).ok()) {
                edit(&address, &mut head.status, &mut json);
                body = json.to_string().into();
            }
            Ok(http::Response::from_parts(head, body))
        });
        Box::pin(async { served.await.unwrap() })
    }
}

pub struct Desk {
    pub store: Store,
    pub offline: Arc<AtomicBool>,
    pub asleep: watch::Sender<bool>,
    /// What the keychain holds.
    pub client: Arc<Mutex<Client>>,
    pub process: Option<JoinHandle<()>>,
    clock: Clock,
    feed: Feed,
    claimed: i64,
}

impl Desk {
    /// Watching, and not yet started.
    pub fn new(world: &Arc<World>) -> Self {
        let (store, offline) = (Store::in_memory().unwrap(), Arc::default());
        let client = Arc::new(world.client(&world.sandbox.api_key(), Arc::clone(&offline)).into());
        let (feed, asleep, clock) = (Feed::new(store.clone()), watch::Sender::new(false), world.clock.clone());
        let desk = Self { store, offline, asleep, client, process: None, clock, feed, claimed: 0 };
        desk.wish("watch", &Wish::Watch);
        desk
    }

    pub fn now(&self) -> Time {
        self.clock.now()
    }

    pub fn wish(&self, slot: &str, wish: &Wish) -> WishId {
        self.store.write(|tx| tx.wish(slot, wish, self.now().plus_seconds(1_000_000))).unwrap()
    }

    /// Starts the process, in place of any that is running, which dies where it stands.
    pub fn start(&mut self) {
        let (feed, keychain, mut asleep) = (self.feed.clone(), self.client.clone(), self.asleep.subscribe());
        self.process.take().inspect(JoinHandle::abort);
        self.process = Some(tokio::spawn(async move {
            let client = || keychain.lock().unwrap().clone();
            let mut running = pin!(desk::run(&feed, client(), || async { Ok(client()) }, std::future::pending()));
            while asleep.wait_for(|asleep| !asleep).await.is_ok() {
                tokio::select! {
                    biased;
                    _ = asleep.changed() => {}
                    stopped = &mut running => panic!("the desk stopped: {stopped:?}"),
                }
            }
        }));
    }

    /// The alerts since the last call.
    pub fn alerts(&mut self) -> Vec<Alert> {
        assert!(!self.process.as_ref().is_some_and(JoinHandle::is_finished), "the desk has died");
        self.store.write(|tx| tx.claim_alerts(Audience::Window, &mut self.claimed, self.clock.now())).unwrap()
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        self.process.take().inspect(JoinHandle::abort);
    }
}
