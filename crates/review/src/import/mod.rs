//! Reads JSON Lines files into a workspace.
//!
//! Invariant: it is one transaction that only adds and brings up to date, so a second import changes nothing.

mod lines;

use std::{
    path::{Path, PathBuf},
    sync::{
        atomic::{AtomicU64, Ordering},
        mpsc,
    },
};

use model::{Conversation, Error, Time, review::Imported};
use store::{Result, Store, Tx, review::WholeThread};

use crate::{OnProgress, Record, merge::merge_work};

/// Threads are indexed this many at a time, so that progress is steady and memory flat.
const INDEX_EVERY: u32 = 2_000;
/// Threads pass from the parser in parcels, since waking another core for each costs more than parsing it.
const PARCEL: usize = 64;
const PARCELS_AHEAD: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    Archive,
    /// Its threads come from its server, so it takes only the local work.
    Synced,
}

pub fn import(
    store: &Store,
    files: &[PathBuf],
    to: Destination,
    now: Time,
    progress: OnProgress<'_>,
) -> Result<Imported> {
    match to {
        Destination::Archive => store.write(|tx| import_threads(tx, files, now, progress)),
        Destination::Synced => import_work(store, files, now, progress),
    }
}

/// Makes a store at `path`, which nothing else may know of yet, and which must be thrown away after an error.
pub fn import_as_new(path: &Path, files: &[PathBuf], now: Time, progress: OnProgress<'_>) -> Result<Imported> {
    Store::fill(path, |tx| import_threads(tx, files, now, progress))
}

fn import_threads(tx: &Tx<'_>, files: &[PathBuf], now: Time, progress: OnProgress<'_>) -> Result<Imported> {
    let mut imported = Imported::default();
    each_record(files, progress, |record| {
        let id = record.conversation.id;
        merge_thread(tx, &record, now, &mut imported)?;
        merge_work(tx, id, record.local, now, &mut imported)?;
        if imported.read.is_multiple_of(INDEX_EVERY) { tx.settle() } else { Ok(()) }
    })?;
    Ok(imported)
}

fn import_work(store: &Store, files: &[PathBuf], now: Time, progress: OnProgress<'_>) -> Result<Imported> {
    // Read first, so that a large file does not keep the sync and the outbox from writing.
    let mut work = Vec::new();
    each_record(files, progress, |record| {
        work.push((record.conversation.id, record.local));
        Ok(())
    })?;
    store.write(|tx| {
        let mut imported = Imported::default();
        for (id, local) in work {
            imported.unknown += u32::from(tx.summary(id)?.is_none());
            merge_work(tx, id, local, now, &mut imported)?;
        }
        if imported.unknown == imported.read {
            let cause = "This workspace's server has sent none of these conversations. Nothing was imported. \
                         To read them, import them under a new name, as an archive.";
            return Err(Error::invalid(cause).into());
        }
        Ok(imported)
    })
}

/// Parses on another thread, while `each` writes on this one.
fn each_record(files: &[PathBuf], progress: OnProgress<'_>, mut each: impl FnMut(Record) -> Result<()>) -> Result<()> {
    let size = |path: &PathBuf| path.metadata().map(|file| file.len()).map_err(|cause| lines::unreadable(path, cause));
    let total = files.iter().map(size).sum::<model::Result<u64>>()?;
    let read = AtomicU64::new(0);
    std::thread::scope(|threads| {
        let (sender, parcels) = mpsc::sync_channel(PARCELS_AHEAD);
        let read = &read;
        threads.spawn(move || {
            let mut parcel = Vec::new();
            let mut add = |record| {
                parcel.push(record);
                parcel.len() < PARCEL || sender.send(Ok(std::mem::take(&mut parcel))).is_ok()
            };
            let all_read = files.iter().try_for_each(|path| lines::read_file(path, read, &mut add));
            _ = sender.send(all_read.map(|()| parcel));
        });
        let mut any = false;
        for parcel in parcels {
            let parcel = parcel?;
            any |= !parcel.is_empty();
            parcel.into_iter().try_for_each(&mut each)?;
            progress(read.load(Ordering::Relaxed).min(total), total)?;
        }
        if any { Ok(()) } else { Err(Error::invalid("There is no conversation to import: the file is empty.").into()) }
    })
}

fn merge_thread(tx: &Tx<'_>, record: &Record, now: Time, imported: &mut Imported) -> Result<()> {
    let id = record.conversation.id;
    let saved = tx.whole_thread(id)?;
    if saved.as_ref().is_some_and(|saved| !supersedes(record, saved)) {
        return Ok(());
    }
    tx.put_thread(&record.conversation, record.messages(), record.messages.as_ref().map(|_| now))?;
    if let Some(saved) = &saved {
        if saved.handed_off && !record.shows_handoff() {
            tx.observe_handoff(id, now)?;
        }
        // What a forgotten visitor wrote is not stored, so the thread may be just as it was.
        let same =
            |now: WholeThread| now.messages == saved.messages && now.summary.conversation == saved.summary.conversation;
        if tx.whole_thread(id)?.is_some_and(same) {
            return Ok(());
        }
    }
    imported.conversations += 1;
    imported.messages +=
        record.messages().len().saturating_sub(saved.map_or(0, |saved| saved.summary.message_count as usize)) as u64;
    Ok(())
}

/// Whether a line holds news of a saved thread. An older copy does not, nor one that has lost its visitor to masking.
fn supersedes(record: &Record, saved: &WholeThread) -> bool {
    let (new, old) = (&record.conversation, &saved.summary.conversation);
    let is_named = |conversation: &Conversation| {
        let visitor = &conversation.chat_user;
        visitor.id.is_some() || visitor.name.is_some() || visitor.email.is_some()
    };
    let is_older = (record.messages.as_ref().map(Vec::len), new.updated_at)
        < (saved.messages.as_ref().map(Vec::len), old.updated_at);
    let is_masked = record.local.masked || is_named(old) && !is_named(new);
    !is_older && !is_masked && (new != old || record.messages != saved.messages)
}
