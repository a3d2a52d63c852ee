//! The sandbox as a command and a workspace, and diagnosis, backups, recovery, webhook hints and the log.

mod backups;
mod doctor;
mod formats;
mod hints;
mod panels;
mod serving;

use std::path::{Path, PathBuf};

use e2e::{Home, Service};
use sandbox::NewThread;

/// A synced workspace named Shop, and the id of its one thread.
fn shop() -> (Home, Service, String) {
    let (home, service) = (Home::new(), Service::start());
    let id = service.add_thread(NewThread::waiting("Where is my zeppelin?")).unwrap().to_string();
    home.connect("Shop", &service);
    home.json(&["sync"]);
    (home, service, id)
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// The folder of the only workspace.
fn workspace_folder(home: &Home) -> PathBuf {
    std::fs::read_dir(home.path().join("workspaces")).unwrap().next().unwrap().unwrap().path()
}

fn holds(file: &Path, text: &str) -> bool {
    String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains(text)
}

/// Runs a command that must end with this status, and gives its stderr.
#[track_caller]
fn told(home: &Home, arguments: &[&str], status: i32) -> String {
    String::from_utf8(home.cli(arguments).assert().code(status).get_output().stderr.clone()).unwrap()
}

/// Overwrites the first page of a table, which no command notices until it reads that table.
fn damage(home: &Home, table: &str) {
    let file = workspace_folder(home).join("store.db");
    let store = rusqlite::Connection::open(&file).unwrap();
    let page: u32 =
        store.query_row("SELECT rootpage FROM sqlite_schema WHERE name = ?", [table], |row| row.get(0)).unwrap();
    store.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    drop(store);
    let mut file = std::fs::File::options().write(true).open(file).unwrap();
    std::io::Seek::seek(&mut file, std::io::SeekFrom::Start(u64::from(page - 1) * 4096)).unwrap();
    std::io::Write::write_all(&mut file, &[0xab; 4096]).unwrap();
}
