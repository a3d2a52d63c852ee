//! Noticing that the store's file is damaged, setting it aside, and building a new one from what can still be read.
//!
//! Invariant: the file is replaced only while no process has it open, and only once a copy of it is safely aside.

use std::{
    collections::HashSet,
    fs::{self, File, TryLockError},
    io::{Read, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use model::{ErrorKind, Time, upkeep::Rebuilt};
use rusqlite::Connection;

use super::{
    Snapshot,
    backups::{changed_at, to_rebuild_from},
    failed_on, folder_of,
    merge::Merge,
    scratch_in, sync_name,
};
use crate::{Db, Error, Result, Store, schema};

/// Long enough for a window to notice the marker and let go.
const WAIT_FOR_OTHERS: Duration = Duration::from_secs(8);
const PAGE_BYTES: usize = 4096;

pub(crate) fn beside(store: &Path, suffix: &str) -> PathBuf {
    let mut path = store.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

fn marker(store: &Path) -> PathBuf {
    store.with_extension("needs-rebuild")
}

fn use_lock(store: &Path) -> std::io::Result<File> {
    File::options().append(true).read(true).create(true).open(store.with_extension("in-use"))
}

/// Every open store holds this, so that a rebuild can tell that it is alone.
pub(crate) fn share(store: &Path) -> Result<File> {
    use_lock(store).and_then(|lock| lock.lock_shared().map(|()| lock)).map_err(failed_on(store))
}

/// Has the next opening rebuild the file, if this error says that it is damaged.
pub(crate) fn note_damage(store: Option<&Path>, error: &Error) {
    if let (Some(store), Error::Damaged) = (store, error) {
        // Failing that, the next error tries again.
        let _ = File::create(marker(store));
    }
}

pub fn is_marked_damaged(store: &Path) -> bool {
    marker(store).exists()
}

impl Store {
    /// Reads every page of the file, compares each index with its table, and sees that no table or column is missing.
    pub fn check(&self) -> Result<()> {
        let expected = Self::in_memory()?.read(columns)?;
        // A connection that has searched keeps the index's old layout, and its check would call the new one corrupt.
        self.read_on(None, |db| {
            // A newer release may have migrated the file since it was opened, and that is no damage.
            schema::is_behind(db.connection)?;
            let is_sound = db.value::<String>("PRAGMA integrity_check(1)", [])? == "ok";
            if is_sound && columns(db)?.is_superset(&expected) { Ok(()) } else { Err(Error::Damaged) }
        })
    }

    /// How much of the disk the file and its log take.
    pub fn bytes(&self) -> u64 {
        let files = self.path().into_iter().flat_map(|path| [path.into(), beside(path, "-wal")]);
        files.filter_map(|file| fs::metadata(file).ok()).map(|file| file.len()).sum()
    }
}

fn columns(db: &Db<'_>) -> Result<HashSet<(String, String)>> {
    let sql = "SELECT t.name, c.name FROM pragma_table_list t, pragma_table_xinfo(t.name) c
        WHERE t.type IN ('table', 'shadow') AND t.name NOT LIKE 'sqlite%'";
    Ok(db.all(sql, [], |row| row.try_into())?.into_iter().collect())
}

/// Opens the store. One that is damaged, or has vanished from beside its backups, is rebuilt first.
pub fn open_or_rebuild(path: &Path, now: Time) -> Result<(Store, Option<Rebuilt>)> {
    if !needs_rebuild(path) {
        match Store::open(path) {
            Err(Error::Damaged) => drop(File::create(marker(path)).map_err(failed_on(path))?),
            opened => return Ok((opened?, None)),
        }
    }
    let rebuilt = match wait_until_alone(path)? {
        Some(_alone) => Some(rebuild(path, now)?),
        None => None,
    };
    Ok((Store::open(path)?, rebuilt))
}

fn needs_rebuild(path: &Path) -> bool {
    let is_empty =
        fs::metadata(path).map_or_else(|error| error.kind() == std::io::ErrorKind::NotFound, |file| file.len() == 0);
    is_marked_damaged(path) || (is_empty && !to_rebuild_from(path).0.is_empty())
}

/// `None` if another process has done the rebuilding meanwhile.
fn wait_until_alone(path: &Path) -> Result<Option<File>> {
    let (lock, began) = (use_lock(path).map_err(failed_on(path))?, Instant::now());
    loop {
        match (lock.try_lock(), needs_rebuild(path)) {
            (_, false) => return Ok(None),
            (Ok(()), true) => return Ok(Some(lock)),
            (Err(TryLockError::Error(error)), true) => return Err(failed_on(path)(error)),
            _ if began.elapsed() < WAIT_FOR_OTHERS => std::thread::sleep(Duration::from_millis(50)),
            _ => {
                let message = "This workspace's file is damaged, and is rebuilt once nothing has it open. \
                               Quit Loopdesk's other windows and commands, and try again.";
                return Err(model::Error::new(ErrorKind::Storage, message).into());
            }
        }
    }
}

fn rebuild(path: &Path, now: Time) -> Result<Rebuilt> {
    let folder = folder_of(path);
    let fresh = Snapshot::empty_in(folder)?;
    fresh.open()?.fold_log()?;
    // Even reading may change a damaged file, so a copy is read.
    let wreck = Snapshot::empty_in(folder)?;
    copy_with_log(path, &wreck.path())?;
    let remains = open_remains(&wreck.path(), &fresh.path())?;
    // Only the release that wrote it knows all that there is to save.
    if let Some(Err(newer @ Error::Newer(_))) = remains.as_ref().map(schema::is_behind) {
        return Err(newer);
    }

    let store = fresh.open()?;
    let (complete, backup_at) = store.write(|tx| salvage(Merge::into(tx), remains.as_ref(), path))?;
    store.fold_log()?;

    let aside = scratch_in(folder)?;
    copy_with_log(path, &aside.path().join("store.db"))?;
    let set_aside = folder.join(format!("damaged-{}", now.timestamp().strftime("%Y-%m-%d-%H%M%S%.3f")));
    fs::rename(aside.path(), &set_aside).map_err(failed_on(&set_aside))?;
    sync_name(&set_aside);
    remove_if_present(&beside(path, "-wal"))?;
    remove_if_present(&beside(path, "-shm"))?;
    fresh.move_to(path)?;
    remove_if_present(&marker(path))?;
    Ok(Rebuilt { at: now, set_aside, complete, backup_at })
}

/// Says whether the damaged file held all of the user's own work, and how old the backup is that filled the gaps.
fn salvage(mut merge: Merge, remains: Option<&Connection>, path: &Path) -> Result<(bool, Option<Time>)> {
    if let Some(remains) = remains {
        merge.own_work(remains)?;
        merge.threads(remains)?;
    }
    let (own_work, threads) = to_rebuild_from(path);
    let complete = merge.has_all_own_work() && (threads.is_empty() || merge.whole.contains("threads"));
    let mut backup_at = None;
    for backup in own_work {
        if !merge.has_all_own_work() && with_backup(&backup, |source| merge.own_work(source))? {
            backup_at = backup_at.or(changed_at(&backup));
        }
    }
    for backup in threads {
        if with_backup(&backup, |source| merge.threads(source))? {
            backup_at = backup_at.or(changed_at(&backup));
        }
    }
    Ok((complete, backup_at))
}

/// False if the backup is damaged too.
fn with_backup(backup: &Path, read: impl FnOnce(&Connection) -> Result<()>) -> Result<bool> {
    let copy = Snapshot::copy_of(backup, folder_of(backup))?;
    match copy.open() {
        Err(Error::Damaged) => Ok(false),
        opened => opened?.read(|source| read(source.connection)).map(|()| true),
    }
}

/// Opens what is left of a file. If its first page is lost, that of a fresh store stands in: it only points to the
/// pages that describe the tables, and those lie at the same places until the file is first compacted.
fn open_remains(wreck: &Path, fresh: &Path) -> Result<Option<Connection>> {
    let open = || {
        let connection = Connection::open(wreck).ok()?;
        // Makes SQLite put up with a file that was cut short.
        connection.execute_batch("PRAGMA writable_schema = ON").ok()?;
        let tables: u32 = connection.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0)).ok()?;
        (tables > 0).then_some(connection)
    };
    if let Some(remains) = open() {
        return Ok(Some(remains));
    }
    let graft = || {
        let mut page = [0; PAGE_BYTES];
        File::open(fresh)?.read_exact(&mut page)?;
        // With no count of pages in the header, SQLite goes by the file's length.
        page[28..32].fill(0);
        File::options().write(true).create(true).truncate(false).open(wreck)?.write_all(&page)
    };
    graft().map_err(failed_on(wreck))?;
    Ok(open())
}

fn copy_with_log(from: &Path, to: &Path) -> Result<()> {
    for (from, to) in ["", "-wal"].map(|suffix| (beside(from, suffix), beside(to, suffix))) {
        if from.exists() {
            let copy = fs::copy(&from, &to).and_then(|_| File::options().write(true).open(&to)?.sync_all());
            copy.map_err(failed_on(&from))?;
        }
    }
    Ok(())
}

fn remove_if_present(file: &Path) -> Result<()> {
    if file.exists() { fs::remove_file(file).map_err(failed_on(file)) } else { Ok(()) }
}
