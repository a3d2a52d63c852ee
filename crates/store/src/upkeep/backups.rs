//! Snapshots of the user's own work, and the automatic ones in the `backups` folder beside the store.
//!
//! A snapshot is itself a store, with an empty cache, so an old one is brought up to date by the same migrations.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::Duration,
};

use model::{Time, upkeep::Merged};
use rusqlite::{
    Connection,
    backup::{Backup, StepResult},
};
use tempfile::TempDir;

use super::{
    SCRATCH_PREFIX, failed_on, folder_of,
    merge::{Merge, kept_tables},
    scratch_in, sync_name,
};
use crate::{Db, Error, Result, Store, schema};

const DAYS_KEPT: usize = 7;
const DAILY: &str = "daily-";
/// An archive's threads are large and rarely change, so there is one copy of them, named after what it holds.
const ARCHIVE: &str = "threads-";
const DAY: Duration = Duration::from_secs(24 * 3600);

/// Whether a store's threads are the user's own work, as an archive's are, or can be fetched again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Threads {
    Own,
    Cached,
}

/// A store's file in a scratch folder, removed with it.
pub struct Snapshot(TempDir);

impl Snapshot {
    pub(super) fn empty_in(folder: &Path) -> Result<Self> {
        scratch_in(folder).map(Self)
    }

    pub(super) fn copy_of(file: &Path, folder: &Path) -> Result<Self> {
        let copy = Self::empty_in(folder)?;
        fs::copy(file, copy.path()).map_err(failed_on(file))?;
        Ok(copy)
    }

    pub(super) fn path(&self) -> PathBuf {
        self.0.path().join("store.db")
    }

    /// Migrates it if it is old, and refuses it if it is newer than this release or damaged.
    pub(super) fn open(&self) -> Result<Store> {
        Store::open(&self.path())
    }

    pub fn check(&self) -> Result<()> {
        self.open()?.check()
    }

    pub(super) fn move_to(self, path: &Path) -> Result<()> {
        File::options().write(true).open(self.path()).and_then(|file| file.sync_all()).map_err(failed_on(path))?;
        fs::rename(self.path(), path).map_err(failed_on(path))?;
        sync_name(path);
        Ok(())
    }
}

impl Store {
    /// The user's own work as it stands, made in a scratch folder inside `folder`.
    pub fn snapshot(&self, threads: Threads, folder: &Path) -> Result<Snapshot> {
        let snapshot = Snapshot::empty_in(folder)?;
        let copy = snapshot.open()?;
        self.read(|source| {
            copy.write(|tx| {
                let mut merge = Merge::into(tx);
                merge.for_backup = true;
                merge.own_work(source.connection)?;
                if threads == Threads::Own {
                    merge.threads(source.connection)?;
                }
                merge.finish()
            })
        })?;
        copy.fold_log()?;
        Ok(snapshot)
    }

    /// Moves all that is in the write-ahead log into the file. Closing does so too, but keeps a failure to itself.
    pub(super) fn fold_log(self) -> Result<()> {
        // A checkpoint that a reader blocks says so in its row, and is no error.
        let blocked =
            self.maintain(|writer| Ok(writer.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?))?;
        if blocked { Err(Error::Locked) } else { Ok(()) }
    }

    /// Adds a snapshot's work to this store: all of it, or none.
    pub fn restore(&self, snapshot: &Snapshot, replace: bool) -> Result<Merged> {
        snapshot.open()?.read(|source| {
            self.write(|tx| {
                let mut merge = Merge::into(tx);
                merge.replace = replace;
                merge.own_work(source.connection)?;
                merge.threads(source.connection)?;
                merge.finish()
            })
        })
    }

    /// When the latest daily backup was made.
    pub fn backed_up_at(&self) -> Option<Time> {
        changed_at(backups_named(self.path()?, DAILY).first()?)
    }

    /// Makes or renews today's backup, and drops those beyond a week's worth. An empty store makes none.
    pub fn back_up(&self, threads: Threads, now: Time) -> Result<()> {
        let Some(path) = self.path() else { return Ok(()) };
        let (has_work, archive) = self.read(|db| {
            Ok((db.has_own_work()?, if threads == Threads::Own { db.threads_signature()? } else { None }))
        })?;
        if !has_work && archive.is_none() {
            return Ok(());
        }
        let folder = make_backup_folder(path)?;
        if let Some(file) = archive.map(|signature| archive_backup(&folder, &signature))
            && !file.exists()
        {
            let older = backups_named(path, ARCHIVE);
            if !older.is_empty() {
                // Pages are copied unread, so damage would otherwise pass into the only copy.
                self.check()?;
            }
            self.read(|db| copy_whole(db.connection, &file))?;
            remove_all(older.into_iter().filter(|other| *other != file))?;
        }
        let today = folder.join(format!("{DAILY}{}.db", now.timestamp().strftime("%Y-%m-%d")));
        self.snapshot(Threads::Cached, &folder)?.move_to(&today)?;
        remove_all(backups_named(path, DAILY).into_iter().skip(DAYS_KEPT))?;
        let abandoned = |scratch: &PathBuf| changed_at(scratch).is_some_and(|at| now.since(at) > DAY);
        remove_all(backups_named(path, SCRATCH_PREFIX).into_iter().filter(abandoned))
    }

    /// Leaves one fresh backup in place of all the earlier ones, which may hold text that was just erased.
    pub fn replace_backups(&self, threads: Threads, now: Time) -> Result<()> {
        remove_all(self.path().map(|path| backups_named(path, "")).unwrap_or_default())?;
        self.back_up(threads, now)
    }
}

impl Db<'_> {
    fn has_own_work(&self) -> Result<bool> {
        let tests: Vec<_> = kept_tables().map(|table| format!("EXISTS (SELECT 1 FROM {table})")).collect();
        self.value(&format!("SELECT {}", tests.join(" OR ")), [])
    }

    /// Changes whenever a thread is imported. `None` with no threads.
    fn threads_signature(&self) -> Result<Option<String>> {
        self.value("SELECT count(*) || '-' || sum(message_count) || '-' || sum(revision) FROM threads", [])
    }
}

/// The first backup of an archive that is being filled. Its file holds no index yet, and a backup needs none.
pub(crate) struct FirstBackup(Snapshot, PathBuf);

impl FirstBackup {
    /// All that was written must be in the file itself. `None` with no threads.
    pub(crate) fn copy(connection: &Connection, path: &Path) -> Result<Option<Self>> {
        let Some(signature) = Db::new(connection).threads_signature()? else { return Ok(None) };
        let folder = make_backup_folder(path)?;
        Ok(Some(Self(Snapshot::copy_of(path, &folder)?, archive_backup(&folder, &signature))))
    }

    pub(crate) fn keep(self) -> Result<()> {
        self.0.move_to(&self.1)
    }
}

fn archive_backup(folder: &Path, signature: &str) -> PathBuf {
    folder.join(format!("{ARCHIVE}{signature}.db"))
}

/// Called with a file of an older format, before it is migrated. The whole file is copied, since this release does
/// not know which of that format's tables are the user's.
pub(crate) fn before_migration(connection: &Connection, path: &Path) -> Result<()> {
    copy_whole(connection, &make_backup_folder(path)?.join(format!("format-{}.db", schema::format(connection)?)))
}

fn copy_whole(connection: &Connection, to: &Path) -> Result<()> {
    let copy = Snapshot::empty_in(folder_of(to))?;
    // In one step: between steps, any write by another connection would start the copy over.
    let outcome = Backup::new(connection, &mut Connection::open(copy.path())?)?.step(-1)?;
    if outcome == StepResult::Done { copy.move_to(to) } else { Err(Error::Locked) }
}

/// The backups to rebuild from, the best first.
pub(super) fn to_rebuild_from(store: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
    ([backups_named(store, DAILY), backups_named(store, "format-")].concat(), backups_named(store, ARCHIVE))
}

pub(super) fn changed_at(file: &Path) -> Option<Time> {
    let at = jiff::Timestamp::try_from(fs::metadata(file).ok()?.modified().ok()?).ok()?;
    Some(Time::from_micros(at.as_microsecond()))
}

fn make_backup_folder(store: &Path) -> Result<PathBuf> {
    let folder = folder_of(store).join("backups");
    fs::create_dir_all(&folder).map_err(failed_on(&folder))?;
    Ok(folder)
}

/// The latest first.
fn backups_named(store: &Path, prefix: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder_of(store).join("backups")).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path())
        .collect();
    files.sort_by(|a, b| b.cmp(a));
    files
}

fn remove_all(paths: impl IntoIterator<Item = PathBuf>) -> Result<()> {
    paths.into_iter().try_for_each(|path| {
        let removed = if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
        // Another process may have been tidying too.
        removed.or_else(|error| if path.exists() { Err(failed_on(&path)(error)) } else { Ok(()) })
    })
}
