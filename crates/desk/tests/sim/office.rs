//! One desk in one world, with what a person would do at it and read from it.

use std::sync::{Arc, atomic::Ordering};

use desk::queue;
use model::{
    AlertKind, ConversationId, Decision, GetThread, OutboxId, OutboxItem, OutboxState, QueueReply, QueueWrite,
    ResolveWrite, SyncAll, SyncState, Thread, WriteKind,
};
use sandbox::{NewThread, Role, Sandbox, Settings};
use store::{Answer, Wish};

use crate::rig::{Desk, World, pass, within};

pub struct Office {
    pub world: Arc<World>,
    pub server: Sandbox,
    pub desk: Desk,
}

impl Office {
    pub fn new(seed: u64, settings: Settings) -> Self {
        let world = World::new(seed, settings);
        Self { desk: Desk::new(&world), server: world.sandbox.clone(), world }
    }

    /// A desk that has caught up with these threads, a minute old, and has had any alerts for them.
    pub async fn with<const N: usize>(threads: [NewThread; N]) -> (Self, [ConversationId; N]) {
        let mut office = Self::new(1, Settings::default());
        let ids = office.world.add_old(threads.map(|thread| (60, thread)));
        office.desk.start();
        office.catch_up().await;
        pass(2.0).await;
        office.desk.alerts();
        (office, ids.try_into().unwrap())
    }

    pub async fn catch_up(&self) {
        within(600.0, || self.difference().is_none()).await;
        assert_eq!(self.difference(), None);
    }

    pub fn crash(&mut self) {
        self.desk.process.take().inspect(|process| process.abort());
    }

    pub fn set_offline(&self, offline: bool) {
        self.desk.offline.store(offline, Ordering::Relaxed);
    }

    pub fn say(&self, id: ConversationId, role: Role, text: &str) {
        self.server.add_message(id.0, role, text).unwrap();
    }

    pub fn reply(&self, id: ConversationId, text: &str) -> OutboxId {
        self.desk.store.write(|tx| queue::reply(tx, &QueueReply::new(id, text), self.desk.now())).unwrap().id
    }

    pub fn write(&self, id: ConversationId, kind: WriteKind) -> OutboxId {
        self.desk.store.write(|tx| queue::write(tx, &QueueWrite { id, kind, seen: None }, self.desk.now())).unwrap().id
    }

    pub fn decide(&self, item: OutboxId, decision: Decision) {
        self.desk.store.write(|tx| queue::resolve(tx, &ResolveWrite { item, decision }, self.desk.now())).unwrap();
    }

    pub async fn sync(&self, full: bool) -> Answer {
        let wish = self.desk.wish("sync", &Wish::Sync(SyncAll { full }));
        let answer = || {
            self.desk.store.read(|db| db.answer(wish)).unwrap().filter(|answer| !matches!(answer, Answer::Working(_)))
        };
        within(3600.0, || answer().is_some()).await;
        answer().expect("the sync ends")
    }

    pub fn item(&self, id: OutboxId) -> OutboxItem {
        self.desk.store.read(|db| db.write(id)).unwrap().unwrap().item
    }

    pub async fn expect_state(&self, id: OutboxId, state: OutboxState) -> OutboxItem {
        within(120.0, || self.item(id).state == state).await;
        assert_eq!(self.item(id).state, state, "{:?}", self.item(id));
        self.item(id)
    }

    pub fn status(&self) -> SyncState {
        self.desk.store.read(|db| db.sync_state()).unwrap()
    }

    pub fn thread(&self, id: ConversationId) -> Thread {
        self.desk.store.read(|db| db.thread(&GetThread::whole(id))).unwrap()
    }

    /// A thread as its bubbles read, unsent ones included.
    pub fn bubbles(&self, id: ConversationId) -> Vec<String> {
        let thread = self.thread(id);
        let sent = thread.messages.iter().map(|row| row.message.text().to_owned());
        sent.chain(thread.outbox.iter().filter_map(|item| item.content.clone())).collect()
    }

    pub fn replies_on_server(&self, id: ConversationId) -> Vec<String> {
        self.server
            .transcript(id.0)
            .unwrap()
            .into_iter()
            .filter(|message| message.role == Role::Human)
            .map(|message| message.content)
            .collect()
    }

    /// Each notification since the last call: whether it is a summary, and what it is about.
    pub fn alerts(&mut self) -> Vec<(bool, Vec<(ConversationId, AlertKind)>)> {
        let about =
            |alert: &model::Alert| alert.threads.iter().map(|thread| (thread.conversation, thread.kind)).collect();
        self.desk.alerts().iter().map(|alert| (alert.summary, about(alert))).collect()
    }

    /// The first way in which the cache is not the server.
    pub fn difference(&self) -> Option<String> {
        let threads = self.server.threads().unwrap();
        let cached = self.desk.store.read(|db| db.standings()).unwrap();
        if cached.len() != threads.len() {
            return Some(format!("{} threads are cached, of {}", cached.len(), threads.len()));
        }
        if let Some(unread) = cached.iter().find(|thread| thread.fetched_at.is_none()) {
            return Some(format!("{} was never read", unread.id));
        }
        threads.iter().find_map(|thread| {
            let Ok(cached) = self.desk.store.read(|db| db.thread(&GetThread::whole(ConversationId(thread.id)))) else {
                return Some(format!("{} is not cached", thread.id));
            };
            let fields = &cached.summary.conversation;
            let ours = (fields.status.as_str(), fields.response_mode.as_str(), cached.summary.deleted_at.is_some());
            let ours =
                (ours, cached.messages.iter().map(|row| (row.message.id.0, row.message.text())).collect::<Vec<_>>());
            let transcript = self.server.transcript(thread.id).unwrap();
            let theirs = (thread.status.as_str(), thread.mode.as_str(), false);
            let theirs =
                (theirs, transcript.iter().map(|message| (message.id, message.content.as_str())).collect::<Vec<_>>());
            (ours != theirs).then(|| format!("{}: cached {ours:?}, served {theirs:?}", thread.id))
        })
    }
}
