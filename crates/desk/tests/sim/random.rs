//! Seeded runs that mix traffic, faults, sleeps and restarts under every switch.
//!
//! `LOOPDESK_SEEDS=7..8` runs other seeds.

use std::collections::BTreeMap;

use fastrand::Rng;
use model::{AlertKind, ConversationId, Decision, OutboxId, OutboxState, Time, WriteKind};
use sandbox::{ActionShape, Endpoint, Fault, FaultKind, ListOrder, Mode, NewThread, Role, Settings, Status};
use store::{Answer, Wish};

use crate::{
    office::Office,
    rig::{pass, simulate},
};

const STEPS: usize = 30;
/// Longer than any delay injected here, as a person would wait before sending again.
const PERSONS_PATIENCE: i64 = 8;

/// What the run knows of a thread, apart from anything that the desk believes.
#[derive(Debug, Default)]
struct Story {
    /// How many times it passed to a human by another hand than this desk's.
    flips: usize,
    alerts: usize,
    /// A handoff that nobody has touched since, so that a poll must see it.
    owed_alert: bool,
    /// Another handoff could not be told from the last one.
    blurred: bool,
    replies: Vec<(OutboxId, String)>,
}

struct Run {
    office: Office,
    rng: Rng,
    stories: BTreeMap<ConversationId, Story>,
    live: Vec<ConversationId>,
    unconfirmed_since: BTreeMap<OutboxId, Time>,
    owed: usize,
}

fn switches(rng: &mut Rng) -> Settings {
    Settings {
        updated_at_moves: rng.bool(),
        list_order: if rng.bool() { ListOrder::CreatedAt } else { ListOrder::UpdatedAt },
        shuffle_ties: rng.bool(),
        rate_headers: rng.bool(),
        action_shape: [ActionShape::Object, ActionShape::JsonText, ActionShape::Slug, ActionShape::Hidden]
            [rng.usize(..4)],
        action_clears: rng.bool(),
        closed_accepts_replies: rng.bool(),
        fractional_seconds: rng.bool(),
        unknown_fields: rng.bool(),
        html_without_accept: rng.bool(),
        clock_skew_seconds: [0, 0, -7200, 90][rng.usize(..4)],
        ..Settings::default()
    }
}

impl Run {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut settings = switches(&mut rng);
        // Now and then, enough threads for every list to have pages.
        let crowd = if seed.is_multiple_of(100) { 220 } else { 0 };
        (settings.limits, settings.rate_headers) = (crowd == 0, settings.rate_headers || crowd > 0);
        let office = Office::new(seed, settings);
        let answered = || NewThread::waiting("Help").with(Role::Human, "colleague");
        office.world.add_old((0..crowd).map(|n| (n / 20 * 60, answered())));
        let live = office.world.add_old((0..3).map(|n| (n * 300, NewThread::asking("Hello"))));
        Self { office, rng, stories: BTreeMap::new(), live, unconfirmed_since: BTreeMap::new(), owed: 0 }
    }

    fn fault(&mut self) -> Fault {
        let kind = match self.rng.u8(..10) {
            0 | 1 => FaultKind::Latency { ms: self.rng.u32(200..3000) },
            2 => FaultKind::RateLimited { retry_after: self.rng.u32(..4) },
            3 | 4 => FaultKind::ServerError { status: 500 },
            5 | 6 => FaultKind::Cut,
            7 => FaultKind::Hang,
            8 => FaultKind::ProxyHtml,
            _ => [FaultKind::RevokedKey, FaultKind::MissingScope][self.rng.usize(..2)].clone(),
        };
        // A refusal means that nothing was done.
        let refusal = matches!(kind, FaultKind::RateLimited { .. } | FaultKind::RevokedKey | FaultKind::MissingScope);
        let endpoints = [
            Endpoint::Reply,
            Endpoint::Reply,
            Endpoint::Reply,
            Endpoint::Update,
            Endpoint::Messages,
            Endpoint::List,
            Endpoint::Get,
        ];
        let fault = Fault::new(kind).on(endpoints[self.rng.usize(..endpoints.len())]).times(self.rng.u32(1..3));
        if !refusal && self.rng.bool() { fault.after_write() } else { fault }
    }

    fn mishap(&mut self) {
        match self.rng.u8(..12) {
            0..=5 => {
                let fault = self.fault();
                self.office.server.inject(fault);
            }
            6 => self.office.set_offline(true),
            7 => self.office.desk.asleep.send_modify(|asleep| *asleep = true),
            8 => self.office.crash(),
            _ => self.office.desk.start(),
        }
    }

    fn recover(&mut self) {
        self.office.set_offline(false);
        self.office.desk.asleep.send_if_modified(std::mem::take);
        if self.office.desk.process.is_none() {
            self.office.desk.start();
        }
    }

    /// A visitor, the AI or a colleague acts.
    fn traffic(&mut self, id: ConversationId) {
        let server = &self.office.server;
        let thread = server.thread(id.0).unwrap();
        let busy = self.office.desk.store.read(|db| db.unsent_on(id)).unwrap().len();
        let story = self.stories.entry(id).or_default();
        let (open, with_ai) = (thread.status == Status::Open, thread.mode == Mode::Ai);
        match self.rng.u8(..10) {
            0..=3 if open && with_ai => {
                self.office.world.hand_off(id);
                story.flips += 1;
                story.owed_alert = !story.blurred && busy == 0;
                story.blurred = true;
                self.owed += usize::from(story.owed_alert);
            }
            0..=5 if open => self.office.say(id, Role::Visitor, "And another thing"),
            _ if story.owed_alert => {}
            6 if open => {
                self.office.say(id, Role::Human, "colleague");
                story.flips += usize::from(with_ai);
                story.blurred = with_ai;
            }
            7 if open => server.set_mode(id.0, Mode::Ai).unwrap(),
            8 => {
                server.set_status(id.0, if open { Status::Closed } else { Status::Open }).unwrap();
                story.flips += usize::from(!open && !with_ai);
            }
            9 if self.live.len() > 2 && self.rng.bool() => {
                server.delete(id.0).unwrap();
                self.live.retain(|&live| live != id);
            }
            _ => self.live.extend(self.office.world.add_old([(0, NewThread::asking("Hello"))])),
        }
    }

    /// The person at this desk acts.
    fn work(&mut self, id: ConversationId) {
        let story = self.stories.entry(id).or_default();
        if story.owed_alert || self.office.desk.store.read(|db| db.standing(id)).unwrap().is_none() {
            return;
        }
        story.blurred = true;
        match self.rng.u8(..8) {
            0 => {
                self.office
                    .write(id, [WriteKind::Close, WriteKind::HandBack, WriteKind::TakeOver][self.rng.usize(..3)]);
            }
            1 => {
                self.office.desk.wish("view", &Wish::View(id));
            }
            _ => {
                // The same words recur, as they do in real replies.
                let text = if self.rng.bool() { "OK".into() } else { format!("reply {}", story.replies.len()) };
                story.replies.push((self.office.reply(id, &text), text));
            }
        }
    }

    /// Reads the alerts, and decides about whatever is stuck. Says whether the outbox is empty.
    fn attend(&mut self) -> bool {
        for (_, threads) in self.office.alerts() {
            for (id, _) in threads.into_iter().filter(|&(_, kind)| kind == AlertKind::Handoff) {
                let story = self.stories.entry(id).or_default();
                (story.alerts, story.owed_alert) = (story.alerts + 1, false);
                assert!(story.alerts <= story.flips, "{id} alerted too often: {story:?}");
            }
        }
        let now = self.office.desk.now();
        let unsent = self.office.desk.store.read(|db| db.unsent()).unwrap();
        for item in unsent.iter().map(|write| &write.item) {
            match item.state {
                OutboxState::Unconfirmed
                    if now < self.unconfirmed_since.entry(item.id).or_insert(now).plus_seconds(PERSONS_PATIENCE) => {}
                OutboxState::Unconfirmed | OutboxState::Held => {
                    self.unconfirmed_since.remove(&item.id);
                    self.office.decide(item.id, Decision::Send);
                }
                OutboxState::Failed => self.give_up(item),
                _ => {}
            }
        }
        unsent.is_empty()
    }

    fn give_up(&mut self, item: &model::OutboxItem) {
        let replies = &mut self.stories.entry(item.conversation).or_default().replies;
        if let Some(at) = replies.iter().position(|(id, _)| *id == item.id) {
            assert_eq!(item.content, Some(replies.remove(at).1), "a failed reply keeps its text");
        }
        self.office.decide(item.id, Decision::Discard);
    }

    async fn play(&mut self) {
        self.office.desk.start();
        for _ in 0..STEPS {
            let id = self.live[self.rng.usize(..self.live.len())];
            match self.rng.u8(..20) {
                0..=7 => self.traffic(id),
                8..=12 => self.work(id),
                13..=16 => self.mishap(),
                _ => self.recover(),
            }
            let away = self.office.desk.process.is_none() || *self.office.desk.asleep.borrow();
            let longest = if away { 40.0 } else { [0.15, 1.5][self.rng.usize(..2)] };
            pass(self.rng.f64() * longest).await;
            self.attend();
        }
    }

    async fn settle(&mut self) {
        self.office.server.clear_faults();
        self.recover();
        self.office.desk.wish("retry", &Wish::Retry);
        let mut by_sync = self.rng.bool();
        for _ in 0..400 {
            let drained = self.attend();
            if drained && std::mem::take(&mut by_sync) {
                assert!(matches!(self.office.sync(false).await, Answer::Done(_)));
                assert_eq!(self.office.difference(), None, "after a one-off sync");
            }
            if drained && self.stories.values().all(|story| !story.owed_alert) && self.office.difference().is_none() {
                break;
            }
            pass(1.0).await;
        }
        pass(1.5).await;
        assert!(self.attend(), "writes are stuck: {:?}", self.office.desk.store.read(|db| db.unsent()));
    }

    fn check(&self) {
        assert_eq!(self.office.difference(), None);
        for (&id, story) in &self.stories {
            assert!(!story.owed_alert, "{id} was handed off without an alert: {story:?} {:?}", self.office.thread(id));
            let mut sent = self.office.replies_on_server(id);
            sent.retain(|text| text != "colleague");
            // A reply in doubt when its thread is deleted can never be confirmed.
            if !self.live.contains(&id) && sent.len() == story.replies.len() + 1 {
                sent.pop();
            }
            assert_eq!(sent, story.replies.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>(), "in {id}");
        }
    }
}

/// Gives how many replies and owed alerts the run covered, or its seed if it failed.
fn run(seed: u64) -> Result<(usize, usize), u64> {
    let checked = async {
        let mut run = Run::new(seed);
        run.play().await;
        run.settle().await;
        run.check();
        (run.stories.values().map(|story| story.replies.len()).sum(), run.owed)
    };
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| simulate(checked))).map_err(|_| seed)
}

#[test]
fn in_a_thousand_runs_the_cache_ends_equal_no_reply_is_doubled_lost_or_reordered_and_each_handoff_alerts_once() {
    let chosen = std::env::var("LOOPDESK_SEEDS").ok();
    let range = chosen.as_deref().unwrap_or("0..1000").split_once("..").unwrap();
    let (first, end): (u64, u64) = (range.0.parse().unwrap(), range.1.parse().unwrap());
    let middle = first.midpoint(end);
    let other_half = std::thread::spawn(move || (middle..end).map(run).collect::<Vec<_>>());
    let runs = [(first..middle).map(run).collect(), other_half.join().unwrap()].concat();
    assert_eq!(runs.iter().filter_map(|run| run.err()).collect::<Vec<_>>(), [0; 0], "these seeds failed");
    let (replies, alerts) = runs.iter().flatten().fold((0, 0), |sum, run| (sum.0 + run.0, sum.1 + run.1));
    println!("{replies} replies and {alerts} handoffs checked");
    assert!(chosen.is_some() || replies > 2000 && alerts > 1000, "the runs must exercise what they check");
}
