//! The corpus beside the checkout, repeated with fresh ids and dates to any size.

use std::{
    fs::File,
    io::{BufRead, BufReader, BufWriter, Write},
    path::PathBuf,
    sync::LazyLock,
};

use e2e::{Home, Service};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

const BETWEEN_COPIES: SignedDuration = SignedDuration::from_hours(36 * 24);

pub fn files() -> [PathBuf; 2] {
    ["corpus/star.jsonl.gz", "corpus/crosswoz.jsonl.gz"]
        .map(|name| e2e::shared_file(name).expect("the benchmarks need the corpus"))
}

/// Shuffled, so that any number of them has both languages.
pub static THREADS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let lines =
        files().map(|path| BufReader::new(flate2::read::MultiGzDecoder::new(File::open(path).unwrap())).lines());
    let mut threads: Vec<Value> =
        lines.into_iter().flatten().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    fastrand::shuffle(&mut threads);
    threads
});

pub fn messages(thread: &Value) -> &[Value] {
    thread["messages"].as_array().unwrap()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Threads that hold this many messages in all, oldest first, as an export has them.
pub fn repeated(mut wanted: usize) -> Vec<Value> {
    let mut threads = Vec::new();
    for (index, original) in THREADS.iter().cycle().enumerate() {
        if wanted == 0 {
            break;
        }
        let earlier = BETWEEN_COPIES * i32::try_from(index / THREADS.len()).unwrap()
            + SignedDuration::from_secs(fastrand::i64(0..3600));
        let mut thread = original.clone();
        refresh(&mut thread, earlier);
        let messages = thread["messages"].as_array_mut().unwrap();
        messages.truncate(wanted);
        wanted -= messages.len();
        messages.iter_mut().for_each(|message| refresh(message, earlier));
        threads.push(thread);
    }
    threads.sort_by_cached_key(|thread| text(&thread["created_at"]).to_owned());
    threads
}

/// Writes threads to a JSON Lines file, and waits for the disk, so that no timing does.
pub fn write(threads: &[Value], home: &Home) -> PathBuf {
    let path = home.files().join("threads.jsonl");
    let mut file = BufWriter::new(File::create(&path).unwrap());
    threads.iter().for_each(|thread| writeln!(file, "{thread}").unwrap());
    file.into_inner().unwrap().sync_all().unwrap();
    path
}

/// A workspace whose server holds the corpus, none of it fetched yet.
pub fn connected() -> (Home, Service) {
    let (home, service) = (Home::new(), Service::start());
    files().iter().for_each(|path| _ = service.load(path).unwrap());
    home.connect("Corpus", &service);
    (home, service)
}

/// The same with all of it saved, and the documented limits on.
pub fn synced() -> (Home, Service) {
    let (home, service) = connected();
    home.json(&["sync"]);
    service.change_settings(|settings| settings.limits = true).unwrap();
    (home, service)
}

fn refresh(object: &mut Value, earlier: SignedDuration) {
    let at: Timestamp = text(&object["created_at"]).parse().unwrap();
    object["created_at"] = format!("{:.6}", at.checked_sub(earlier).unwrap()).into();
    object["id"] = uuid::Builder::from_random_bytes(fastrand::u128(..).to_le_bytes()).into_uuid().to_string().into();
}
