//! The one file that holds all of the user's own work: an SQLite file of named documents and snapshots.
//!
//! Invariant: it is written beside its final place and then renamed, and snapshots pass through memory a part at a time.

use std::{
    fs::File,
    io::{Read, Write},
    path::{Path, PathBuf},
};

use rusqlite::{Connection, OpenFlags, params};
use tempfile::TempPath;

use super::{Snapshot, failed_on, folder_of, sync_name};
use crate::{Error, Result};

/// "Loop", in the file's header.
const APPLICATION_ID: i32 = 0x4c6f_6f70;
const FORMAT: u32 = 1;
const PART_BYTES: u64 = 1 << 20;
const DAMAGED: &str = "this backup is damaged or cut short";
const NEWER: &str = "a newer Loopdesk made this backup; update Loopdesk to restore it";

pub struct BundleWriter {
    connection: Connection,
    draft: TempPath,
    path: PathBuf,
}

impl BundleWriter {
    /// It may replace an earlier backup, and nothing else.
    pub fn create(path: &Path) -> Result<Self> {
        if !folder_of(path).is_dir() {
            return Err(refuse(folder_of(path), "there is no such folder"));
        }
        if path.metadata().is_ok_and(|there| there.is_dir() || there.len() > 0) && Bundle::open(path).is_err() {
            return Err(refuse(path, "this exists and is not a Loopdesk backup; choose another name"));
        }
        let draft =
            tempfile::NamedTempFile::new_in(folder_of(path)).map_err(failed_on(folder_of(path)))?.into_temp_path();
        let connection = Connection::open(&draft)?;
        connection.execute_batch(&format!(
            "PRAGMA journal_mode = OFF; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};
             BEGIN;
             CREATE TABLE documents (name TEXT PRIMARY KEY, bytes BLOB NOT NULL) STRICT;
             CREATE TABLE parts (snapshot TEXT NOT NULL, bytes BLOB NOT NULL) STRICT"
        ))?;
        Ok(Self { connection, draft, path: path.into() })
    }

    /// Where to make its snapshots: the store's own disk may be the full one that a backup is to escape.
    pub fn folder(&self) -> &Path {
        folder_of(&self.path)
    }

    pub fn add_document(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.connection.execute("INSERT INTO documents VALUES (?, ?)", params![name, bytes])?;
        Ok(())
    }

    pub fn add_snapshot(&self, name: &str, snapshot: &Snapshot) -> Result<()> {
        let path = snapshot.path();
        let file = File::open(&path).map_err(failed_on(&path))?;
        let mut part = Vec::new();
        while (&file).take(PART_BYTES).read_to_end(&mut part).map_err(failed_on(&path))? > 0 {
            self.connection.execute("INSERT INTO parts VALUES (?, ?)", params![name, part])?;
            part.clear();
        }
        Ok(())
    }

    /// Puts the file in its place, and gives its size.
    pub fn finish(self) -> Result<u64> {
        self.connection.execute_batch("COMMIT")?;
        drop(self.connection);
        self.draft.persist(&self.path).map_err(|failure| failed_on(&self.path)(failure.error))?;
        sync_name(&self.path);
        Ok(self.path.metadata().map_err(failed_on(&self.path))?.len())
    }
}

pub struct Bundle {
    connection: Connection,
    path: PathBuf,
}

impl Bundle {
    pub fn open(path: &Path) -> Result<Self> {
        path.metadata().map_err(|error| refuse(path, error))?;
        let open = || {
            let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            let sql = "SELECT application_id, user_version FROM pragma_application_id, pragma_user_version";
            let header: (i32, u32) = connection.query_row(sql, [], |row| row.try_into())?;
            Ok::<_, rusqlite::Error>((connection, header))
        };
        match open() {
            Ok((connection, (APPLICATION_ID, ..=FORMAT))) => Ok(Self { connection, path: path.into() }),
            Ok((_, (APPLICATION_ID, _))) => Err(refuse(path, NEWER)),
            Err(error) if error.sqlite_error_code() == Some(rusqlite::ErrorCode::DatabaseCorrupt) => {
                Err(refuse(path, DAMAGED))
            }
            _ => Err(refuse(path, "this is not a Loopdesk backup")),
        }
    }

    /// Names and contents, in the order they were added.
    pub fn documents(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let read = || {
            let mut select = self.connection.prepare("SELECT name, bytes FROM documents ORDER BY rowid")?;
            Ok(select.query_map([], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?)
        };
        read().map_err(|error| self.blame(error))
    }

    /// Unpacks a snapshot into a scratch folder inside `folder`, and checks it.
    pub fn snapshot(&self, name: &str, folder: &Path) -> Result<Snapshot> {
        let unpack = || {
            let snapshot = Snapshot::empty_in(folder)?;
            let path = snapshot.path();
            let mut file = File::create(&path).map_err(failed_on(&path))?;
            let mut select = self.connection.prepare("SELECT bytes FROM parts WHERE snapshot = ? ORDER BY rowid")?;
            for part in select.query_map([name], |row| row.get::<_, Vec<u8>>(0))? {
                file.write_all(&part?).map_err(failed_on(&path))?;
            }
            drop(file);
            snapshot.check().map(|()| snapshot)
        };
        unpack().map_err(|error| self.blame(error))
    }

    /// The store's own errors speak of the workspace's file.
    fn blame(&self, error: Error) -> Error {
        match error {
            Error::Damaged | Error::Altered(_) | Error::Sqlite(_) => refuse(&self.path, DAMAGED),
            Error::Newer(_) => refuse(&self.path, NEWER),
            other => other,
        }
    }
}

fn refuse(path: &Path, problem: impl std::fmt::Display) -> Error {
    model::Error::invalid(format!("{}: {problem}.", path.display())).into()
}
