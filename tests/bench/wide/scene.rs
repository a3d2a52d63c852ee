//! Desks that are large in one respect.

use std::fs;

use e2e::{Home, Service};
use sandbox::{NewThread, Role};
use serde_json::{Map, Value, json};

use crate::corpus;

/// How many threads a desk has where they are not what grows.
const THREADS: usize = 1000;

pub struct Scene {
    pub home: Home,
    pub service: Service,
    /// The open threads.
    ids: Vec<String>,
    app: String,
}

impl Scene {
    fn serving(threads: impl IntoIterator<Item = NewThread>) -> Self {
        let (home, service) = (Home::new(), Service::start());
        service.add_threads(threads).unwrap();
        home.connect("Shop", &service);
        let open = service.threads().unwrap().into_iter().filter(|thread| thread.status == sandbox::Status::Open);
        Self { ids: open.map(|thread| thread.id.to_string()).collect(), home, service, app: String::new() }
    }

    fn synced(self) -> Self {
        self.home.json(&["sync"]);
        self
    }

    fn write(&self, file: &str, lines: impl IntoIterator<Item = impl ToString>) {
        let text: String = lines.into_iter().map(|line| line.to_string() + "\n").collect();
        let path = self.home.files().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Writes `work.jsonl`, an export with this local work on each thread, the latest thread first.
    fn write_work(&self, local: impl Fn(usize) -> Value) {
        let lines = self.home.json(&["export"]).into_iter().rev().enumerate().map(|(index, mut thread)| {
            thread["local"] = local(index);
            thread
        });
        self.write("work.jsonl", lines);
    }

    pub fn fill(&self, line: &str, turn: usize) -> String {
        let line = line.replace("{turn}", &turn.to_string()).replace("{app}", &self.app);
        let line = line.replace("{url}", &self.service.orders_url());
        line.replace("{ids}", &self.ids.join(" ")).replace("{id}", self.ids.first().map_or("", |id| id))
    }
}

fn of_corpus(threads: usize) -> impl Iterator<Item = NewThread> {
    // A thread has 17 messages on average.
    let latest = corpus::repeated(threads * 20).into_iter().rev().take(threads);
    latest.map(|thread| serde_json::from_value(thread).unwrap())
}

fn sentences() -> impl Iterator<Item = &'static str> {
    corpus::THREADS.iter().flat_map(corpus::messages).map(|message| corpus::text(&message["content"])).cycle()
}

pub fn threads(count: usize) -> Scene {
    Scene::serving(of_corpus(count))
}

/// Halfway through it, the visitor says a word that the corpus lacks.
pub fn long_thread(messages: usize) -> Scene {
    let add = |thread: NewThread, (index, text)| match index {
        _ if index == messages / 2 => thread.with(Role::Visitor, "A zeppelin"),
        _ => thread.with(if index % 2 == 0 { Role::Assistant } else { Role::Visitor }, text),
    };
    Scene::serving([sentences().enumerate().take(messages).skip(1).fold(NewThread::waiting("Hello"), add)])
}

/// Each tag is on twenty threads.
pub fn tags(count: usize) -> Scene {
    let (scene, each) = (threads(THREADS).synced(), count * 20 / THREADS);
    let tag = |number: usize| format!("label{}", number % count);
    scene.write_work(|index| json!({ "tags": Vec::from_iter((index * each..).take(each).map(tag)) }));
    scene
}

pub fn views(count: usize) -> Scene {
    let scene = threads(THREADS).synced();
    let words =
        sentences().flat_map(|text| text.split(' ')).filter(|word| word.chars().all(|it| it.is_ascii_lowercase()));
    let filters = ["", "is:open", "origin:email", "has:handoff", "after:2026-10"].iter().cycle();
    for (index, (word, filter)) in words.filter(|word| word.len() > 3).zip(filters).take(count).enumerate() {
        scene.home.json(&["views", "add", &format!("View {index}"), &format!("{word} {filter}")]);
    }
    scene
}

pub fn replies(count: usize) -> Scene {
    let scene = Scene::serving([NewThread::waiting("Hello")]).synced();
    let text = "Hi {{first_name}}. We have looked into it and will write again within a working day.";
    let rows = (0..count).map(|number| format!("answer{number},{text}"));
    scene.write("replies.csv", std::iter::once("shortcut,text".into()).chain(rows));
    scene
}

/// This many threads have a review and a note. The latest has a note for every tenth of them.
pub fn reviews(count: usize) -> Scene {
    let scene = threads(2 * THREADS).synced();
    let review = scene.home.json(&["score", &scene.ids[0], "met", "partly", "met", "met", "missed"]).remove(0);
    let note = |text| {
        let id = uuid::Uuid::from_u128(fastrand::u128(..));
        json!({ "id": id, "text": format!("Noted: {text}"), "author": "A colleague", "created_at": review["reviewed_at"] })
    };
    scene.write_work(|index| match index {
        0 => json!({ "notes": Vec::from_iter(sentences().take(count / 10).map(note)) }),
        _ if index <= count => json!({ "notes": [note("it went well")], "reviews": [review] }),
        _ => json!({}),
    });
    let latest = scene.home.json(&["search", "--limit", "1"]).remove(0);
    Scene { ids: vec![corpus::text(&latest["id"]).into()], ..scene }
}

/// Once the limits are on, hardly a write leaves, so that the outbox keeps its size.
pub fn open_threads(count: usize) -> Scene {
    let scene = Scene::serving(sentences().take(count).map(NewThread::asking)).synced();
    scene.service.change_settings(|settings| settings.write_limit = 2).unwrap();
    scene
}

/// All but one are archives, since a command with no keychain has one key.
pub fn workspaces(count: usize) -> Scene {
    let scene = threads(THREADS / 10).synced();
    scene.home.json(&["export", "-o", "threads.jsonl"]);
    for number in 1..count {
        scene.home.json(&["import", "threads.jsonl", "--workspace", &format!("Archive {number}")]);
    }
    scene
}

pub fn scenarios(count: usize) -> Scene {
    let scene = Scene::serving([]).synced();
    for number in 0..count {
        let steps = "steps: [say: ping, expect: { contains: pong }]";
        scene.write(&format!("home/scenarios/{number}.yaml"), [&format!("name: Ping {number}"), steps]);
    }
    scene
}

/// The operation that is called is the one of the sandbox's Orders app that needs no token.
pub fn contract(operations: usize) -> Scene {
    let scene = Scene::serving([]).synced();
    let text = json!({ "type": "string" });
    let fields = Map::from_iter((0..10).map(|field| (format!("field{field}"), text.clone())));
    let body = json!({ "content": { "application/json": { "schema": { "type": "object", "properties": fields } } } });
    let parameters = json!([{ "name": "id", "in": "path", "required": true, "schema": text }]);
    let path = |(number, summary)| {
        let operation = json!({ "summary": summary, "parameters": parameters, "requestBody": body });
        (format!("/things{number}/{{id}}"), json!({ "put": operation }))
    };
    let mut paths = Map::from_iter((1..operations).zip(sentences()).map(path));
    paths.insert("/openapi.json".into(), json!({ "get": {} }));
    scene.write("large.json", [json!({ "openapi": "3.1.0", "info": { "title": "Large" }, "paths": paths })]);
    let url = scene.service.orders_url();
    let added = scene.home.json(&["apps", "add", "Large", "--openapi", "large.json", "--base-url", &url]);
    Scene { app: corpus::text(&added[0]["appId"]).into(), ..scene }
}
