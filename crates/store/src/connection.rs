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
use rusqlite::{Connection, TransactionBehavior};

use crate::{Db, Result, Tx, schema, upkeep};

const BUSY_TIMEOUT: Duration = Duration::from_secs(10);
const IDLE_READERS: usize = 3;

/// A handle on one workspace's file. Clones share its connections.
#[derive(Clone)]
pub struct Store(Arc<Connections>);

struct Connections {
    /// `None` in memory, where the writer serves reads too.
    path: Option<PathBuf>,
    writer: Mutex<Connection>,
    readers: Mutex<Vec<Connection>>,
    on_change: OnceLock<Box<dyn Fn() + Send + Sync>>,
    /// Last, so that it is let go only once the connections are closed.
    _in_use: Option<File>,
}

impl Store {
    /// Opens the file, making or migrating it if need be.
    pub fn open(path: &Path) -> Result<Self> {
        let in_use = upkeep::share(path)?;
        let mut writer = connect(path)?;
        if schema::is_behind(&writer)? {
            // Two processes may meet a new file together, and SQLite does not wait to switch it to WAL.
            let guard = path.with_extension("migration-lock");
            let _turn = File::create(&guard)
                .and_then(|file| file.lock().map(|()| file))
                .map_err(|error| model::Error::file(&guard, error))?;
            writer.pragma_update(None, "journal_mode", "WAL")?;
            if schema::is_behind(&writer)? {
                schema::migrate(&mut writer, Some(path))?;
            }
        }
        Ok(Self::with(writer, Some(path.into()), Some(in_use)))
    }

    pub fn in_memory() -> Result<Self> {
        let mut writer = configure(Connection::open_in_memory()?)?;
        schema::migrate(&mut writer, None)?;
        Ok(Self::with(writer, None, None))
    }

    fn with(writer: Connection, path: Option<PathBuf>, in_use: Option<File>) -> Self {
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

    /// Reads on a connection that has been used before, or with none on a new one.
    pub(crate) fn read_on<T>(&self, idle: Option<Connection>, read: impl FnOnce(&Db<'_>) -> Result<T>) -> Result<T> {
        let Some(path) = &self.0.path else {
            return read(&Db::new(&self.0.writer.lock()));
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
        work(&mut self.0.writer.lock()).inspect_err(|error| upkeep::note_damage(self.path(), error))
    }

    fn transact<T>(&self, synchronous: &str, write: impl FnOnce(&Tx<'_>) -> Result<T>) -> Result<T> {
        let (value, changed) = self.maintain(|writer| {
            writer.pragma_update(None, "synchronous", synchronous)?;
            let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let tx = Tx::new(&transaction);
            let value = write(&tx)?;
            let changed = tx.finish()?;
            transaction.commit()?;
            Ok((value, changed))
        })?;
        if changed && let Some(listener) = self.0.on_change.get() {
            listener();
        }
        Ok(value)
    }
}

fn connect(path: &Path) -> Result<Connection> {
    configure(Connection::open(path)?)
}

fn configure(connection: Connection) -> Result<Connection> {
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(96);
    // Erased text is overwritten, and the log does not stay as large as the largest import.
    connection.execute_batch("PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 16777216")?;
    Ok(connection)
}
