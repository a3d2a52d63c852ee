//! How soon the desk sees things at the documented limits, on polling alone.
//!
//! The real desk and the real sandbox run in simulated time over a network with round trips of 40 to 120 ms, so the
//! figures depend on the planner and not on the machine. Threads and moments are drawn afresh on each run.

#[expect(dead_code, reason = "the tests use more of the rig")]
#[path = "../tests/sim/rig.rs"]
mod rig;

use std::{collections::HashMap, sync::Arc};

use assistloop::{Call, Ledger, Paging, Priority};
use model::{ConversationId, GetThread, Time};
use rig::{Desk, World, pass, simulate, within};
use sandbox::{Endpoint, Mode, NewThread, Role, Settings, Status};
use store::Wish;

const MINUTES: u32 = 15;
const WITH_A_CLOSE: &str = "The same, each handoff in the same instant as a close";

#[derive(Clone, Copy)]
struct Account {
    with_human: i64,
    with_ai: i64,
    closed: i64,
    desks: usize,
    headers: bool,
}

const FIRST_SYNC: Account = Account { with_human: 40, with_ai: 360, closed: 4600, desks: 1, headers: true };

struct Scene {
    world: Arc<World>,
    desks: Vec<Desk>,
    with_human: Vec<ConversationId>,
    with_ai: Vec<ConversationId>,
}

impl Scene {
    async fn start(account: Account) -> Self {
        let world = World::new(fastrand::u64(..), Settings { rate_headers: account.headers, ..Settings::default() });
        let add = |count, status: Status, mode: Mode, last| {
            let thread = NewThread { status, mode, ..NewThread::asking("Hello").with(last, "Hi") };
            world.add_old((0..count).map(|_| (fastrand::i64(600..90 * 24 * 3600), thread.clone())))
        };
        let with_human = add(account.with_human, Status::Open, Mode::Human, Role::Human);
        let with_ai = add(account.with_ai, Status::Open, Mode::Ai, Role::Assistant);
        add(account.closed, Status::Closed, Mode::Ai, Role::Assistant);
        let mut desks: Vec<_> = (0..account.desks).map(|_| Desk::new(&world)).collect();
        for desk in &mut desks {
            desk.start();
            pass(fastrand::f64()).await;
        }
        within(600.0, || desks.iter().all(|desk| desk.store.read(|db| db.sync_state()).unwrap().ready)).await.unwrap();
        Self { world, desks, with_human, with_ai }
    }

    /// Hands off a thread of any age three times a minute. Colleagues close as many, so the queue keeps its size.
    async fn handoff_delays(&mut self, together: bool) -> Vec<f64> {
        let mut handed_off = HashMap::new();
        let mut delays = Vec::new();
        for _ in 0..MINUTES * 3 {
            let id = self.with_ai.swap_remove(fastrand::usize(..self.with_ai.len()));
            self.world.hand_off(id);
            handed_off.insert(id, self.world.clock.now());
            let gap = if together { 0.0 } else { fastrand::f64() * 20.0 };
            if gap > 0.0 {
                pass(gap).await;
            }
            let done = self.with_human.remove(0);
            self.with_human.push(id);
            self.world.sandbox.set_status(done.0, Status::Closed).unwrap();
            pass(20.0 - gap + fastrand::f64()).await;
            self.collect(&handed_off, &mut delays);
        }
        for _ in 0..10 {
            pass(20.0).await;
            self.collect(&handed_off, &mut delays);
        }
        delays.resize(handed_off.len() * self.desks.len(), f64::INFINITY);
        delays
    }

    fn collect(&mut self, handed_off: &HashMap<ConversationId, Time>, delays: &mut Vec<f64>) {
        for alert in self.desks.iter_mut().flat_map(Desk::alerts) {
            let handoffs = alert.threads.iter().filter(|thread| thread.kind == model::AlertKind::Handoff);
            delays.extend(
                handoffs
                    .filter_map(|thread| Some(alert.at.since(*handed_off.get(&thread.conversation)?).as_secs_f64())),
            );
        }
    }

    async fn message_delays(&self, threads: &[ConversationId]) -> Vec<f64> {
        let mut delays = Vec::new();
        for _ in 0..100 {
            let id = threads[fastrand::usize(..threads.len())];
            let message = self.world.sandbox.add_message(id.0, Role::Visitor, "Hello?").unwrap();
            let last = GetThread { limit: Some(1), ..GetThread::whole(id) };
            let cached = || {
                self.desks[0]
                    .store
                    .read(|db| db.thread(&last))
                    .unwrap()
                    .messages
                    .iter()
                    .any(|row| row.message.id.0 == message)
            };
            delays.push(within(600.0, cached).await.unwrap_or(f64::INFINITY));
            pass(fastrand::f64() * 15.0).await;
        }
        delays
    }

    fn refusals(&self) -> u64 {
        self.world.sandbox.answered_with(429)
    }
}

fn row(measure: &str, target: f64, mut delays: Vec<f64>, scene: &Scene) {
    delays.sort_by(f64::total_cmp);
    let rank = |percent: usize| delays[(delays.len() * percent).div_ceil(100) - 1];
    let (median, p95, worst) = (rank(50), rank(95), rank(100));
    println!("| {measure} | {target} s | {median:.1} s | {p95:.1} s | {worst:.1} s | {} |", scene.refusals());
}

async fn handoffs(measure: &str, target: f64, account: Account, together: bool) {
    let mut scene = Scene::start(account).await;
    let delays = scene.handoff_delays(together).await;
    row(measure, target, delays, &scene);
}

async fn messages(measure: &str, target: f64, on_screen: bool) {
    let scene = Scene::start(Account { with_human: 30, ..FIRST_SYNC }).await;
    let threads = if on_screen { &scene.with_human[..1] } else { &scene.with_human[..] };
    if on_screen {
        scene.desks[0].wish("view", &Wish::View(threads[0]));
    }
    pass(30.0).await;
    row(measure, target, scene.message_delays(threads).await, &scene);
}

async fn polling_share(headers: bool) {
    let scene = Scene::start(Account { headers, ..FIRST_SYNC }).await;
    scene.world.sandbox.reset_tallies();
    pass(f64::from(MINUTES * 60)).await;
    let share = scene.world.sandbox.requests_to(Endpoint::Messages) as f64 / f64::from(MINUTES * 200) * 100.0;
    println!(
        "First sync, {} rate headers: {share:.1}% of the Polling limit, {} refusals",
        if headers { "with" } else { "without" },
        scene.refusals()
    );
}

/// The website pays no heed to the budget.
async fn website() {
    let scene = Scene::start(FIRST_SYNC).await;
    let site = scene.world.client(&scene.world.sandbox.api_key(), Arc::default());
    let mut polls = tokio::task::JoinSet::new();
    for _ in 0..MINUTES * 100 {
        let (site, call) = (site.clone(), Call::messages(scene.with_ai[0], Paging::FIRST));
        let permit = Ledger::default().take(call.endpoint.budget(), Priority::Urgent, site.clock().now()).unwrap();
        polls.spawn(async move { site.send(permit, &call).await.is_err() });
        pass(0.6).await;
    }
    let refused = polls.join_all().await.into_iter().filter(|&refused| refused).count();
    println!("A website using half of the Polling budget during a first sync: {refused} of {} refused", MINUTES * 100);
}

fn main() {
    let chosen = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let crowded = Account { with_human: 300, closed: 4340, ..FIRST_SYNC };
    let vast = Account { with_human: 2000, with_ai: 18_000, closed: 0, ..FIRST_SYNC };
    println!("| Measure | Target | Median | p95 | Worst | 429s |\n| --- | --- | --- | --- | --- | --- |");
    for (measure, target, account) in [
        ("Handoff to alert, during a first sync of 5,000 threads", 1.5, FIRST_SYNC),
        ("The same with no rate headers", 1.5, Account { headers: false, ..FIRST_SYNC }),
        ("The same with 300 threads with a human", 5.0, crowded),
        ("The same with four desks on one key", 5.0, Account { desks: 4, ..FIRST_SYNC }),
        ("Both: 300 threads and four desks", 10.0, Account { desks: 4, ..crowded }),
        ("Among 20,000 open threads, 2,000 with a human", 5.0, vast),
        (WITH_A_CLOSE, 10.0, vast),
    ] {
        if measure.contains(&chosen) {
            simulate(handoffs(measure, target, account, measure == WITH_A_CLOSE));
        }
    }
    for (measure, target, on_screen) in [
        ("New message in the thread on screen", 1.5, true),
        ("New message in any of 30 threads with a human", 15.0, false),
    ] {
        if measure.contains(&chosen) {
            simulate(messages(measure, target, on_screen));
        }
    }
    if "Budget".contains(&chosen) {
        simulate(polling_share(true));
        simulate(polling_share(false));
        simulate(website());
    }
}
