use std::{fs, path::PathBuf};

use model::{ConversationId, Message, OutboxState, Time, WriteKind, qa::RunSummary, upkeep::Merged};
use proptest::prelude::*;
use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::{NewWrite, Store, sql::Sql};

const NOW: Time = Time::from_micros(1_800_000_000_000_000);
const PAGE: usize = 4096;

struct Desk {
    folder: TempDir,
    store: Store,
}

fn id(n: u32) -> ConversationId {
    uuid::Uuid::from_u128(u128::from(n) + 1).to_string().parse().unwrap()
}

impl Desk {
    fn with_threads(threads: u32) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let desk = Self { store: Store::open(&folder.path().join("store.db")).unwrap(), folder };
        let put = |tx: &crate::Tx<'_>, n| {
            let thread = json!({
                "id": id(n), "origin": "widget", "status": "open", "response_mode": "human",
                "chat_user": { "id": format!("visitor-{n}") }, "created_at": "2026-09-05T10:15:30Z",
            });
            let text = format!("zeppelin {}", "and so on ".repeat(20));
            let said = json!({ "id": id(n), "role": "visitor", "content": text, "created_at": "2026-09-05T10:15:30Z" });
            let said: Message = serde_json::from_value(said).unwrap();
            tx.put_thread(&serde_json::from_value(thread).unwrap(), &[said], Some(NOW))
        };
        desk.store.write(|tx| (0..threads).try_for_each(|n| put(tx, n))).unwrap();
        desk
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("store.db")
    }

    fn sql(&self, sql: &str) {
        self.store.maintain(|writer| Ok(writer.execute_batch(sql)?)).unwrap();
    }

    fn note(&self, thread: u32, text: &str) -> Result<()> {
        let sql = "REPLACE INTO notes (id, conversation, text, author, created_at) VALUES (?1, ?1, ?2, 'me', 1)";
        self.store.write(|tx| tx.run(sql, (Sql(id(thread)), text)).and_then(|_| tx.touch(id(thread), true)))
    }

    fn notes(&self) -> Vec<String> {
        self.store.read(|db| db.all("SELECT text FROM notes ORDER BY id", [], |row| row.get(0))).unwrap()
    }

    fn found(&self, query: &str) -> usize {
        self.store.read(|db| db.matching_ids(query, NOW)).unwrap().len()
    }

    fn reply(&self, text: &str, at: Time) {
        let write =
            NewWrite { conversation: id(0), kind: WriteKind::Reply, content: Some(text), seen: None, bulk: false };
        self.store.write(|tx| tx.queue(&write, at)).unwrap();
    }

    /// A run with one result, whose key is the second at which it started.
    fn run_at(&self, second: i64) {
        let add = |tx: &crate::Tx<'_>| {
            let id = tx.begin_run()?;
            tx.run("INSERT INTO run_results VALUES (?, 0, ?, '', '', NULL)", (id.0, second.to_string()))?;
            let (tally, halted, changes) = Default::default();
            let started = NOW.plus_seconds(second);
            tx.end_run(&RunSummary { id, started, milliseconds: 1, tally, halted, left_open: 0, changes, changed: 0 })
        };
        self.store.write(add).unwrap();
    }

    /// The key of each run's result, the latest run first.
    fn runs(&self) -> Vec<String> {
        let key =
            |db: &crate::Db<'_>, run: &RunSummary| db.value("SELECT key FROM run_results WHERE run = ?", [run.id.0]);
        self.store.read(|db| db.runs(100)?.iter().map(|run| key(db, run)).collect()).unwrap()
    }

    fn snapshot(&self, threads: Threads) -> Snapshot {
        self.store.snapshot(threads, self.folder.path()).unwrap()
    }

    fn backups(&self) -> usize {
        fs::read_dir(self.folder.path().join("backups")).unwrap().count()
    }

    fn page_of(&self, table: &str) -> std::ops::Range<usize> {
        let sql = "SELECT rootpage FROM sqlite_schema WHERE name = ?";
        let root = self.store.read(|db| db.value::<u32>(sql, [table])).unwrap() as usize;
        (root - 1) * PAGE..root * PAGE
    }

    /// Closes the store, harms its file, and opens it as the engine does, again if a check then finds damage.
    fn harm(self, harm: impl FnOnce(&mut Vec<u8>)) -> (Self, Option<model::upkeep::Rebuilt>) {
        let (path, Self { folder, store }) = (self.path(), self);
        drop(store);
        let mut bytes = fs::read(&path).unwrap();
        harm(&mut bytes);
        fs::write(&path, &bytes).unwrap();
        let (mut store, mut rebuilt) = open_or_rebuild(&path, NOW).unwrap();
        if store.check().is_err() {
            drop(store);
            (store, rebuilt) = open_or_rebuild(&path, NOW).unwrap();
        }
        store.check().unwrap();
        if let Some(rebuilt) = &rebuilt {
            assert!(
                fs::read(rebuilt.set_aside.join("store.db")).unwrap() == bytes,
                "the damaged file is kept as it was"
            );
        }
        (Self { folder, store }, rebuilt)
    }
}

#[test]
fn a_restore_brings_back_searchable_work_and_twice_changes_nothing() {
    let (old, new) = (Desk::with_threads(3), Desk::with_threads(3));
    old.note(0, "aubergine").unwrap();
    old.note(1, "theirs").unwrap();
    old.store.write(|tx| tx.snooze(id(2), Some(NOW.plus_seconds(60)))).unwrap();
    new.note(1, "mine").unwrap();
    new.store.write(|tx| tx.observe_handoff(id(2), NOW)).unwrap();
    let snapshot = old.snapshot(Threads::Cached);

    assert_eq!(new.store.restore(&snapshot, false).unwrap(), Merged { items: 1, kept: 1, ..Merged::default() });
    assert_eq!(new.notes(), ["aubergine", "mine"]);
    assert_eq!((new.found("aubergine"), new.found("is:snoozed")), (1, 1));
    assert_eq!(new.store.restore(&snapshot, false).unwrap(), Merged { kept: 1, ..Merged::default() });
    new.store.restore(&snapshot, true).unwrap();
    assert_eq!(new.notes(), ["aubergine", "theirs"]);
}

#[test]
fn rows_that_only_share_a_number_are_both_kept() {
    let (old, new) = (Desk::with_threads(0), Desk::with_threads(0));
    old.sql("INSERT INTO saved_views (id, name, query) VALUES (1, 'Refunds', 'refund')");
    new.sql("INSERT INTO saved_views (id, name, query) VALUES (1, 'Leads', 'has:action')");
    for _ in 0..2 {
        new.store.restore(&old.snapshot(Threads::Cached), false).unwrap();
        assert_eq!(new.store.read(|db| db.value::<u32>("SELECT count(*) FROM saved_views", [])).unwrap(), 2);
    }
}

#[test]
fn a_restored_reply_waits_for_a_person_and_one_sent_since_stays_sent() {
    let (old, new) = (Desk::with_threads(1), Desk::with_threads(1));
    old.reply("first", NOW);
    old.reply("second", NOW.plus_seconds(1));
    let snapshot = old.snapshot(Threads::Cached);
    assert_eq!(new.store.restore(&snapshot, false).unwrap().held, 2);
    let unsent = new.store.read(|db| db.unsent()).unwrap();
    let unsent: Vec<_> =
        unsent.iter().map(|write| (write.item.content.as_deref().unwrap(), write.item.state)).collect();
    assert_eq!(unsent, [("first", OutboxState::Held), ("second", OutboxState::Held)]);

    old.sql("UPDATE outbox SET state = 'sent'");
    old.store.restore(&snapshot, true).unwrap();
    assert_eq!(old.store.read(|db| db.unsent()).unwrap(), []);
}

#[test]
fn a_forgotten_visitor_stays_forgotten_whichever_file_forgot_them() {
    let (remembering, forgetting) = (Desk::with_threads(2), Desk::with_threads(2));
    remembering.note(0, "aubergine").unwrap();
    let before = remembering.snapshot(Threads::Own);
    forgetting.store.write(|tx| tx.forget_with_notes(id(0), NOW)).unwrap();
    forgetting.store.restore(&before, true).unwrap();
    remembering.store.restore(&forgetting.snapshot(Threads::Cached), false).unwrap();
    for desk in [remembering, forgetting] {
        assert_eq!((desk.found("zeppelin"), desk.notes().len()), (1, 0));
    }
}

#[test]
fn a_week_of_daily_backups_is_kept_with_one_copy_of_an_archive() {
    let desk = Desk::with_threads(2);
    desk.store.back_up(Threads::Cached, NOW).unwrap();
    assert_eq!(desk.store.backed_up_at(), None, "there is nothing of the user's yet");
    desk.note(0, "aubergine").unwrap();
    for day in 0..9 {
        desk.sql("UPDATE threads SET revision = revision + 1");
        desk.store.back_up(Threads::Own, NOW.plus_seconds(day * 86_400)).unwrap();
    }
    assert_eq!(desk.backups(), 7 + 1);
    desk.store.replace_backups(Threads::Cached, NOW).unwrap();
    assert_eq!(desk.backups(), 1);
}

#[test]
fn the_copy_made_before_a_migration_can_rebuild_the_store() {
    let desk = Desk::with_threads(1);
    desk.note(0, "aubergine").unwrap();
    desk.store.maintain(|writer| before_migration(writer, &desk.path())).unwrap();
    assert_eq!(desk.harm(Vec::clear).0.notes(), ["aubergine"]);
}

#[test]
fn damage_to_the_cache_or_the_header_loses_no_work_and_revives_none() {
    for table in [Some("messages"), Some("threads"), Some("search_data"), None] {
        let desk = Desk::with_threads(50);
        desk.note(0, "deleted since").unwrap();
        desk.store.back_up(Threads::Cached, NOW).unwrap();
        desk.sql("DELETE FROM notes");
        desk.note(1, "written since").unwrap();
        let page = table.map_or(0..PAGE, |table| desk.page_of(table));
        let (desk, rebuilt) = desk.harm(|bytes| bytes[page].fill(0xab));
        assert!(rebuilt.unwrap().complete, "{table:?}");
        assert_eq!(desk.notes(), ["written since"]);
        assert_eq!(desk.found("zeppelin"), if matches!(table, Some("messages" | "threads")) { 0 } else { 50 });
    }
}

#[test]
fn an_archive_that_is_wholly_lost_comes_back_from_its_backups() {
    let harms: [fn(&mut Vec<u8>); 3] = [Vec::clear, |bytes| bytes.fill(0x5a), |bytes| bytes.truncate(PAGE + 100)];
    for harm in harms {
        let desk = Desk::with_threads(20);
        desk.note(0, "aubergine").unwrap();
        desk.store.back_up(Threads::Own, NOW).unwrap();
        let (desk, rebuilt) = desk.harm(harm);
        assert!(rebuilt.is_some_and(|rebuilt| !rebuilt.complete && rebuilt.backup_at.is_some()));
        assert_eq!((desk.found("zeppelin"), desk.found("aubergine")), (20, 1));
    }
}

#[test]
fn a_full_disk_refuses_the_write_and_keeps_the_rest() {
    let desk = Desk::with_threads(2);
    desk.note(0, "aubergine").unwrap();
    desk.sql("PRAGMA max_page_count = 1");
    assert!(matches!(desk.note(1, &"long ".repeat(100_000)), Err(Error::Full)));
    desk.sql("PRAGMA max_page_count = 100000");
    desk.note(1, "after").unwrap();
    assert_eq!(desk.notes(), ["aubergine", "after"]);
    assert!(!is_marked_damaged(&desk.path()));
}

#[test]
fn a_locked_file_refuses_a_write_but_can_be_read() {
    let desk = Desk::with_threads(1);
    desk.sql("PRAGMA busy_timeout = 1");
    let other = rusqlite::Connection::open(desk.path()).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert!(matches!(desk.note(0, "aubergine"), Err(Error::Locked)));
    assert_eq!(desk.found("zeppelin"), 1);
    drop(other);
    desk.note(0, "aubergine").unwrap();
}

#[test]
fn a_file_from_a_newer_release_is_refused_and_left_as_it_is() {
    let desk = Desk::with_threads(1);
    desk.sql("PRAGMA user_version = 99");
    let path = desk.path();
    drop(desk.store);
    let before = fs::read(&path).unwrap();
    assert!(matches!(open_or_rebuild(&path, NOW), Err(Error::Newer(99))));
    assert!(fs::read(&path).unwrap() == before && !is_marked_damaged(&path));

    note_damage(Some(&path), &Error::Damaged);
    assert!(matches!(open_or_rebuild(&path, NOW), Err(Error::Newer(99))), "not even to rebuild it");
    assert!(fs::read(&path).unwrap() == before);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(3), ..Default::default() })]

    #[test]
    fn whichever_pages_are_lost_an_archive_ends_with_all_that_was_backed_up(pages in prop::collection::vec(any::<prop::sample::Index>(), 1..6)) {
        let desk = Desk::with_threads(40);
        (0..5).for_each(|n| desk.note(n, "aubergine").unwrap());
        desk.store.back_up(Threads::Own, NOW).unwrap();
        let (desk, _) = desk.harm(|bytes| {
            for page in pages {
                let start = page.index(bytes.len() / PAGE) * PAGE;
                bytes[start..start + PAGE].fill(0);
            }
        });
        prop_assert_eq!((desk.found("zeppelin"), desk.found("aubergine")), (40, 5));
    }
}

#[test]
fn a_file_whose_index_was_merged_after_a_search_is_not_taken_for_damaged() {
    let desk = Desk::with_threads(50);
    desk.store.write(|tx| tx.touch(id(3), true)).unwrap();
    assert_eq!(desk.store.read(|db| db.matching_ids("zeppelin", NOW)).unwrap().len(), 50);
    desk.sql("INSERT INTO search (search) VALUES ('optimize')");
    desk.store.check().unwrap();
    assert!(!is_marked_damaged(&desk.path()));
}

#[test]
fn restored_runs_take_their_place_in_time_among_those_here() {
    let (old, new) = (Desk::with_threads(0), Desk::with_threads(0));
    [1, 3].into_iter().for_each(|second| old.run_at(second));
    [2, 4].into_iter().for_each(|second| new.run_at(second));
    let snapshot = old.snapshot(Threads::Cached);
    for added in [2, 0] {
        assert_eq!(new.store.restore(&snapshot, false).unwrap().items, added);
        assert_eq!(new.runs(), ["4", "3", "2", "1"]);
    }
    new.run_at(5);
    assert_eq!(new.runs()[0], "5");
}

#[test]
fn runs_outlast_a_rebuild_from_the_file_or_else_from_its_backup() {
    for (table, kept) in [("threads", &["2", "1"][..]), ("run_results", &["1"]), ("runs", &["1"])] {
        let desk = Desk::with_threads(1);
        desk.run_at(1);
        desk.store.back_up(Threads::Cached, NOW).unwrap();
        desk.run_at(2);
        let page = desk.page_of(table);
        let (desk, rebuilt) = desk.harm(|bytes| bytes[page].fill(0xab));
        assert_eq!(desk.runs(), kept, "{table}");
        assert_eq!(rebuilt.unwrap().complete, kept.len() == 2, "{table}");
    }
}

#[test]
fn a_table_that_another_program_changed_is_named_without_sql_and_rebuilt_by_a_check() {
    for change in ["DROP TABLE saved_views", "ALTER TABLE saved_views RENAME COLUMN query TO question"] {
        let desk = Desk::with_threads(1);
        desk.note(0, "aubergine").unwrap();
        desk.sql(change);
        let said = desk.store.read(|db| db.saved_views()).unwrap_err().to_string();
        assert!(said.contains("loopdesk doctor") && !said.contains("saved_views"), "{said}");
        let (desk, rebuilt) = desk.harm(|_| {});
        assert!(rebuilt.is_some() && desk.store.read(|db| db.saved_views()).is_ok());
        assert_eq!(desk.notes(), ["aubergine"]);
    }
}

#[test]
fn a_file_that_a_newer_release_migrates_while_it_is_open_is_not_taken_for_damaged() {
    let desk = Desk::with_threads(1);
    desk.sql("DROP TABLE saved_views; PRAGMA user_version = 99");
    assert!(matches!(desk.store.check(), Err(Error::Newer(99))) && !is_marked_damaged(&desk.path()));
}

#[test]
fn an_index_that_has_lost_step_with_its_table_is_damage() {
    let desk = Desk::with_threads(1);
    desk.sql(&format!("INSERT INTO tags VALUES ('{}', 'billing')", id(0)));
    let page = desk.page_of("tags_by_name");
    let (desk, rebuilt) = desk.harm(|bytes| {
        let at = bytes[page.clone()].windows(7).position(|text| text == b"billing").unwrap();
        bytes[page.start + at] = b'f';
    });
    assert_eq!((rebuilt.is_some(), desk.found("tag:billing")), (true, 1));
}

#[test]
fn undoing_a_snooze_or_a_dismissal_brings_back_each_threads_own_earlier_mark() {
    let desk = Desk::with_threads(3);
    desk.store.write(|tx| tx.snooze(id(0), Some(NOW.plus_seconds(60))).and_then(|_| tx.dismiss(id(1)))).unwrap();
    let summaries = || [0, 1, 2].map(|n| desk.store.read(|db| db.summary(id(n))).unwrap());
    let before = summaries();
    let mark = |tx: &crate::Tx<'_>, n| Ok([tx.snooze(id(n), Some(NOW.plus_seconds(900)))?, tx.dismiss(id(n))?]);
    let earlier = desk.store.write(|tx| (0..3).map(|n| mark(tx, n)).collect::<Result<Vec<_>>>()).unwrap();
    assert_ne!(summaries(), before);
    desk.store.write(|tx| earlier.concat().into_iter().try_for_each(|mark| tx.restore_mark(mark))).unwrap();
    assert_eq!(summaries(), before);
}
