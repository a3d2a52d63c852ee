//! Making a new store with all of its threads at once, as a first import does.
//!
//! Invariant: nothing else may know of the file until it is whole. That is what lets it go without a journal.

use std::{
    fs::File,
    path::Path,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use rusqlite::Connection;

use crate::{
    Result, Store, Tx,
    search::IndexWrite,
    upkeep::{FirstBackup, failed_on},
};

/// Enough to keep the index's thread busy while a batch of threads is being stored.
const QUEUED_ENTRIES: usize = 4096;
const FLUSH_EVERY: Duration = Duration::from_millis(250);
/// Where FTS5 keeps the index. None of them refers to a page of the file, so their rows can be moved to another.
const INDEX_TABLES: [&str; 3] = ["search_data", "search_idx", "search_docsize"];

impl Store {
    /// Makes an archive at `path`, and its first backup, from one transaction, which cannot search. After an error the file must be thrown away.
    ///
    /// A file takes one writer, so the index is made in a second one, on another thread, and moved over at the end.
    pub fn fill<T>(path: &Path, write: impl FnOnce(&Tx<'_>) -> Result<T>) -> Result<T> {
        let side = path.with_extension("index");
        let (mut tables, mut index) = (unjournaled(path)?, unjournaled(&side)?);
        let file = File::options().write(true).open(path).map_err(failed_on(path))?;
        let (queue, queued) = mpsc::sync_channel(QUEUED_ENTRIES);
        let value = thread::scope(|threads| -> Result<T> {
            let (working, done) = mpsc::channel::<()>();
            let file = &file;
            // The disk works meanwhile, instead of taking it all at the end.
            let flushing = threads.spawn(move || -> std::io::Result<()> {
                while done.recv_timeout(FLUSH_EVERY) == Err(RecvTimeoutError::Timeout) {
                    file.sync_data()?;
                }
                Ok(())
            });
            let indexing = threads.spawn(move || -> Result<()> {
                let transaction = index.transaction()?;
                queued.into_iter().try_for_each(|write: IndexWrite| write.apply(&transaction))?;
                Ok(transaction.commit()?)
            });
            let stored = Tx::commit(&mut tables, Some(queue), write);
            let backup = stored.is_ok().then(|| FirstBackup::copy(&tables, path)).transpose()?.flatten();
            let backing_up = threads.spawn(|| backup.map_or(Ok(()), FirstBackup::keep));
            // Its error comes first, since it is then the cause of the other.
            finished(indexing)?;
            let (value, _) = stored?;
            take_index(&tables, &side)?;
            finished(backing_up)?;
            drop(working);
            finished(flushing).map_err(failed_on(path))?;
            Ok(value)
        })?;
        tables.pragma_update(None, "journal_mode", "WAL")?;
        tables.close().map_err(|(_, error)| error)?;
        std::fs::remove_file(&side).map_err(failed_on(&side))?;
        file.sync_all().map_err(failed_on(path))?;
        Ok(value)
    }
}

fn finished<T>(work: thread::ScopedJoinHandle<'_, T>) -> T {
    work.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn unjournaled(path: &Path) -> Result<Connection> {
    let mut connection = crate::connection::connect(path)?;
    connection.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -16384")?;
    crate::schema::migrate(&mut connection, None)?;
    Ok(connection)
}

fn take_index(tables: &Connection, from: &Path) -> Result<()> {
    tables.execute("ATTACH CAST(? AS TEXT) AS side", [from.as_os_str().as_encoded_bytes()])?;
    for table in INDEX_TABLES {
        tables
            .execute_batch(&format!("DELETE FROM main.{table}; INSERT INTO main.{table} SELECT * FROM side.{table}"))?;
    }
    Ok(tables.execute_batch("DETACH side")?)
}
