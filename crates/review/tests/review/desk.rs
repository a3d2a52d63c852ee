//! A workspace for a test, and threads to put in it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use jiff::tz::TimeZone;
use model::{
    ConversationId, Result, Time,
    query::Calendar,
    review::{AddNote, Export, Imported, Note, Rating, Report, Review, Reviewer, SaveReview, Scorecards, Subject},
    search::{ListThreads, ThreadPage},
};
use review::{Author, Destination};
use serde_json::{Value, json};
use store::{Store, search::Scope};
use tempfile::TempDir;
use uuid::Uuid;

pub const NOW: &str = "2026-11-18T12:00:00Z";
pub const BERLIN: &str = "CET-1CEST,M3.5.0,M10.5.0/3";

pub fn time(text: &str) -> Time {
    text.parse().unwrap()
}

pub fn id(number: u32) -> ConversationId {
    ConversationId(Uuid::from_u128(number.into()))
}

/// A closed widget thread. Each message is `v`, `a` or `h`, a space and its text; they come a minute apart.
pub fn thread(number: u32, began: &str, messages: &[&str]) -> Value {
    let message = |(minute, text): (u32, &&str)| {
        let role = match &text[..1] {
            "v" => "visitor",
            "a" => "assistant",
            _ => "human",
        };
        let (id, at) =
            (Uuid::from_u64_pair(number.into(), minute.into()), time(began).plus_seconds(60 * i64::from(minute)));
        json!({"id": id, "role": role, "content": text[2..], "created_at": at})
    };
    json!({
        "id": id(number), "origin": "widget", "status": "closed", "response_mode": "ai",
        "chat_user": {"id": format!("u{number}"), "name": null, "email": null, "identity_verified": false},
        "created_at": time(began), "messages": (0..).zip(messages).map(message).collect::<Vec<_>>(),
    })
}

pub fn with(mut thread: Value, fields: Value) -> Value {
    thread.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    thread
}

pub fn lines(threads: &[Value]) -> String {
    threads.iter().map(|thread| format!("{thread}\n")).collect()
}

pub struct Desk {
    pub store: Store,
    pub calendar: Calendar,
    pub author: Author,
    pub folder: TempDir,
}

impl Desk {
    pub fn new(threads: &[Value]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let desk = Self {
            store: Store::open(&folder.path().join("store.db")).unwrap(),
            calendar: Calendar::in_zone(time(NOW), TimeZone::UTC),
            author: Author { reviewer: Reviewer { id: Uuid::new_v4(), name: "Reviewer".into() }, now: time(NOW) },
            folder,
        };
        if !threads.is_empty() {
            desk.import(lines(threads)).unwrap();
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn import(&self, bytes: impl AsRef<[u8]>) -> Result<Imported> {
        fs::write(self.path("in.jsonl"), bytes).unwrap();
        self.import_file(&self.path("in.jsonl"), Destination::Archive)
    }

    pub fn import_file(&self, path: &Path, to: Destination) -> Result<Imported> {
        Ok(review::import(&self.store, &[path.into()], to, self.calendar.now, &mut |_, _| Ok(()))?)
    }

    pub fn export_to(&self, name: &str, request: Export) -> PathBuf {
        let request = Export { path: Some(self.path(name)), ..request };
        self.store.read(|db| review::export(db, &request, &self.calendar, &mut |_, _| Ok(()))).unwrap();
        self.path(name)
    }

    pub fn export(&self, request: Export) -> String {
        fs::read_to_string(self.export_to("out", request)).unwrap()
    }

    pub fn everything(&self) -> String {
        self.export(Export::default())
    }

    pub fn page(&self, request: &ListThreads) -> Result<ThreadPage> {
        Ok(self.store.read(|db| db.list_threads(request, &self.calendar))?)
    }

    pub fn search(&self, query: &str) -> ThreadPage {
        self.page(&ListThreads { query: query.into(), ..Default::default() }).unwrap()
    }

    /// The numbers of the threads that match, in order.
    pub fn find(&self, query: &str) -> Vec<u32> {
        numbers(&self.search(query))
    }

    pub fn count(&self, query: &str) -> u32 {
        self.store.read(|db| db.count(&Scope::new(query, self.calendar.clone())?)).unwrap()
    }

    pub fn report(&self, query: &str) -> Report {
        self.store.read(|db| review::report(db, query, &self.calendar)).unwrap()
    }

    pub fn note(&self, number: u32, text: &str) -> Note {
        self.store.write(|tx| self.author.add_note(tx, &AddNote::plain(id(number), text.into()))).unwrap()
    }

    pub fn comment(&self, number: u32, position: u64, text: &str) {
        let message = Some(model::MessageId(Uuid::from_u64_pair(number.into(), position)));
        let comment =
            AddNote { id: id(number), text: text.into(), message, criterion: Some("Facts are correct".into()) };
        self.store.write(|tx| self.author.add_note(tx, &comment)).unwrap();
    }

    pub fn tag(&self, number: u32, tag: &str) {
        self.store.write(|tx| review::set_tags(tx, &[id(number)], &[tag.into()], &[])).unwrap();
    }

    pub fn score(&self, number: u32, subject: Subject, ratings: &[Rating]) -> Review {
        let save = |tx: &store::Tx| {
            let scorecard = tx.setting::<Scorecards>()?.0.remove(0);
            self.author.save_review(tx, SaveReview { id: id(number), subject, scorecard, ratings: ratings.into() })
        };
        self.store.write(save).unwrap()
    }

    pub fn work(&self, number: u32) -> model::review::LocalWork {
        self.store.read(|db| db.local_work(id(number))).unwrap()
    }
}

pub fn numbers(page: &ThreadPage) -> Vec<u32> {
    page.hits.iter().map(|hit| hit.thread.conversation.id.0.as_u128().try_into().unwrap()).collect()
}
