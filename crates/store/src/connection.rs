//! Connections to the file: one writer, and a reader for each read under way.
//!
//! Invariant: a read never waits for a write, nor a write for a read.

use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
    time::Duration,
};

use parking_lot::Mutex;
use rusqlite::{Connection, config::DbConfig};

use crate::{Db, Result, Tx, schema, upkeep};

const BUSY_TIMEOUT: Duration = Duration::from_secs(10);
const IDLE_READERS: usize = 3;
const BRIEF_READ_PAGES: u32 = 48;

/// A handle on one workspace's file. Clones share its connections.
#[derive(Clone)]
pub struct Store(Arc<Connections>);

struct Connections {
    /// `None` in memory, where the writer serves reads too.
    path: Option<PathBuf>,
    /// Before the writer, which folds the log into the file only if it is the last to close.
    readers: Mutex<Vec<Connection>>,
    /// Opened on the first write, since each connection reads the whole schema.
    writer: Mutex<Option<Connection>>,
    on_change: OnceLock<Box<dyn Fn() + Send + Sync>>,
    /// Last, so that it is let go only once the connections are closed.
    _in_use: Option<File>,
}

impl Store {
    /// Opens the file, making or migrating it if need be.
    pub fn open(path: &Path) -> Result<Self> {
        let in_use = upkeep::share(path)?;
        let mut first = connect(path)?;
        if schema::is_behind(&first)? {
            // Two processes may meet a new file together, and SQLite does not wait to switch it to WAL.
            let guard = path.with_extension("migration-lock");
            let _turn = File::create(&guard)
                .and_then(|file| file.lock().map(|()| file))
                .map_err(|error| model::Error::file(&guard, error))?;
            first.pragma_update(None, "journal_mode", "WAL")?;
            if schema::is_behind(&first)? {
                schema::migrate(&mut first, Some(path))?;
            }
            return Ok(Self::with(Some(first), Some(path.into()), Some(in_use)));
        }
        // Removing an empty log and its index, for the next command to make again, is a good part of a search.
        let nothing_to_fold = upkeep::beside(path, "-wal").metadata().is_ok_and(|log| log.len() == 0);
        first.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, nothing_to_fold)?;
        let store = Self::with(None, Some(path.into()), Some(in_use));
        store.0.readers.lock().push(first);
        Ok(store)
    }

    pub fn in_memory() -> Result<Self> {
        let mut writer = configure(Connection::open_in_memory()?)?;
        schema::migrate(&mut writer, None)?;
        Ok(Self::with(Some(writer), None, None))
    }

    fn with(writer: Option<Connection>, path: Option<PathBuf>, in_use: Option<File>) -> Self {
        Self(Arc::new(Connections {
            path,
            writer: writer.into(),
            readers: Mutex::default(),
            on_change: OnceLock::new(),
            _in_use: in_use,
        }))
    }

    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// Has `listener` called after each commit of this process that changed something. Only the first is kept.
    pub fn on_change(&self, listener: impl Fn() + Send + Sync + 'static) {
        self.0.on_change.get_or_init(|| Box::new(listener));
    }

    /// Reads from one unchanging view of the file.
    pub fn read<T>(&self, read: impl FnOnce(&Db<'_>) -> Result<T>) -> Result<T> {
        let idle = self.0.readers.lock().pop();
        self.read_on(idle, read)
    }

    /// For a process's one brief read. Fresh memory costs more than reading a page twice, so it keeps few.
    pub fn read_briefly<T>(&self, read: impl FnOnce(&Db<'_>) -> Result<T>) -> Result<T> {
        self.read(|db| {
            db.connection.pragma_update(None, "cache_size", BRIEF_READ_PAGES)?;
            read(db)
        })
    }

    /// Reads on a connection that has been used before, or with none on a new one.
    pub(crate) fn read_on<T>(&self, idle: Option<Connection>, read: impl FnOnce(&Db<'_>) -> Result<T>) -> Result<T> {
        let Some(path) = &self.0.path else {
            return self.maintain(|writer| read(&Db::new(writer)));
        };
        let note_damage = |error: &_| upkeep::note_damage(Some(path), error);
        let mut reader = idle.map_or_else(|| connect(path), Ok).inspect_err(note_damage)?;
        let result = read(&Db::new(&*reader.transaction()?)).inspect_err(note_damage);
        let mut readers = self.0.readers.lock();
        if readers.len() < IDLE_READERS {
            readers.push(reader);
        }
        result
    }

    /// Writes all or nothing, and is on the disk when it returns.
    pub fn write<T>(&self, write: impl FnOnce(&Tx<'_>) -> Result<T>) -> Result<T> {
        self.transact("FULL", write)
    }

    /// Writes all or nothing without waiting for the disk. A power cut may undo it, so it is only for the cache.
    pub fn write_cache<T>(&self, write: impl FnOnce(&Tx<'_>) -> Result<T>) -> Result<T> {
        self.transact("NORMAL", write)
    }

    /// Lends the writing connection outside any transaction, as `VACUUM`, `ATTACH` and checkpoints need.
    pub(crate) fn maintain<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let mut slot = self.0.writer.lock();
        let open = || self.path().map_or_else(|| Ok(Connection::open_in_memory()?), connect);
        let writer = slot.take().map_or_else(open, Ok);
        writer.and_then(|writer| work(slot.insert(writer))).inspect_err(|error| upkeep::note_damage(self.path(), error))
    }

    fn transact<T>(&self, synchronous: &str, write: impl FnOnce(&Tx<'_>) -> Result<T>) -> Result<T> {
        let (value, changed) = self.maintain(|writer| {
            writer.pragma_update(None, "synchronous", synchronous)?;
            Tx::commit(writer, None, write)
        })?;
        if changed && let Some(listener) = self.0.on_change.get() {
            listener();
        }
        Ok(value)
    }
}

pub(crate) fn connect(path: &Path) -> Result<Connection> {
    configure(Connection::open(path)?)
}

fn configure(connection: Connection) -> Result<Connection> {
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(96);
    // Otherwise SQLite plans many statements anew for each set of values.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    // Erased text is overwritten, and the log does not stay as large as the largest import.
    connection.execute_batch("PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 16777216")?;
    // A plain fsync there leaves the data in the drive's cache.
    #[cfg(target_os = "macos")]
    connection.pragma_update(None, "fullfsync", true)?;
    Ok(connection)
}
