use jiff::tz::TimeZone;
use model::{
    Loading, SyncState,
    review::{EditNote, Rating::*, Subject},
    search::{ListThreads, Order},
};
use serde_json::json;

use crate::desk::*;

const NOTHING: [u32; 0] = [];

fn waiting(number: u32, began: &str) -> serde_json::Value {
    with(thread(number, began, &["v Help"]), json!({"status": "open", "response_mode": "human"}))
}

#[test]
fn accents_are_ignored_and_the_snippet_keeps_them() {
    let desk = Desk::new(&[thread(1, NOW, &["a Hello", "v Olá, e a devolução?"])]);
    for (query, marked) in [("ola", "Olá"), ("DEVOLUCAO", "devolução")] {
        let snippet = desk.search(query).hits.remove(0).snippet.unwrap();
        assert_eq!(snippet.position, Some(1));
        assert_eq!(snippet.fragments.iter().find(|piece| piece.marked).unwrap().text, marked);
    }
}

#[test]
fn text_that_looks_like_syntax_finds_itself() {
    let texts =
        ["order #12-B", "a@example.com", "it's", "https://example.org/a?b=c", "5\" nails", "สวัสดีครับ", "返品したい"];
    let threads: Vec<_> =
        (1..).zip(texts).map(|(number, text)| thread(number, NOW, &[&format!("v Re: {text}.")])).collect();
    let desk = Desk::new(&threads);
    for (number, query) in (1..).zip(texts).chain([(6, "ดีค"), (7, "品し")]) {
        assert_eq!(desk.find(query), [number], "{query}");
    }
}

#[test]
fn a_visitor_is_found_by_name_address_or_id_and_a_thread_by_its_own() {
    let visitor = |name, email| json!({"chat_user": {"id": format!("crm-{email:.4}"), "name": name, "email": email}});
    let desk = Desk::new(&[
        with(thread(1, NOW, &["v Hi"]), visitor("Jane Doe", "jane@example.com")),
        with(thread(2, NOW, &["v Hi"]), visitor("Mary", "mary.jane@example.com")),
        thread(3, NOW, &["v Jane sent me"]),
    ]);
    assert_eq!(desk.find("jane"), [3, 2, 1]);
    assert_eq!(desk.find("from:jane"), [2, 1]);
    assert_eq!(desk.find("from:Jane@Example.com"), [1]);
    assert_eq!(desk.find("from:\"jane doe\""), [1]);
    assert_eq!(desk.find("from:crm-mary"), [2]);
    assert_eq!(desk.find(&id(3).to_string()), [3]);
}

#[test]
fn the_index_follows_notes_and_new_messages() {
    let desk =
        Desk::new(&[thread(1, "2026-11-01T10:00Z", &["v parcel"]), thread(2, "2026-11-01T10:00:30Z", &["v parcel"])]);
    let note = desk.note(1, "Promised a voucher");
    assert_eq!(desk.search("voucher").hits[0].snippet.as_ref().unwrap().position, None);
    desk.store
        .write(|tx| desk.author.edit_note(tx, &EditNote { note: note.id, text: "Promised a refund".into() }))
        .unwrap();
    assert_eq!((desk.find("voucher"), desk.find("refund has:note")), (vec![], vec![1]));
    desk.store.write(|tx| tx.delete_note(note.id)).unwrap();
    assert_eq!(desk.find("refund"), NOTHING);

    assert_eq!(desk.find("parcel"), [2, 1]);
    desk.import(lines(&[thread(1, "2026-11-01T10:00Z", &["v parcel", "a Sent"])])).unwrap();
    assert_eq!(desk.find("parcel"), [1, 2]);
}

#[test]
fn the_queue_is_longest_wait_first_and_leaves_out_snoozed_test_and_deleted_threads() {
    let test = json!({"chat_user": {"id": format!("{}1", model::TEST_VISITOR_PREFIX)}});
    let mut threads: Vec<_> =
        (1..=5).map(|number| waiting(number, &format!("2026-11-0{}T10:00Z", 9 - number))).collect();
    threads.extend([with(waiting(6, NOW), test), thread(7, NOW, &["v Hi"])]);
    let desk = Desk::new(&threads);
    desk.store
        .write(|tx| tx.snooze(id(2), Some(time(NOW).plus_seconds(60))).and(tx.mark_deleted(id(4), time(NOW))))
        .unwrap();

    let mut request =
        ListThreads { query: "is:waiting -is:snoozed".into(), order: Order::LongestWait, limit: Some(2), after: None };
    let first = desk.page(&request).unwrap();
    request.after = first.next.clone();
    assert_eq!([numbers(&first), numbers(&desk.page(&request).unwrap())], [vec![5, 3], vec![1]]);
    for (query, expected) in
        [("is:snoozed", 2), ("help is:deleted", 4), ("is:waiting is:test", 6), ("-is:waiting -is:test", 7)]
    {
        assert_eq!(desk.find(query), [expected], "{query}");
    }
    assert_eq!(desk.count(""), 6);
}

#[test]
fn days_are_local_and_relative_ones_roll_forward() {
    let mut desk =
        Desk::new(&[thread(1, "2026-11-08T22:59:59Z", &["v a"]), thread(2, "2026-11-08T23:00:00Z", &["v a"])]);
    desk.calendar = model::query::Calendar::in_zone(desk.calendar.now, TimeZone::posix(BERLIN).unwrap());
    assert_eq!((desk.find("after:2026-11-09"), desk.find("before:2026-11-09")), (vec![2], vec![1]));
    assert_eq!(desk.find("after:last-week"), [2]);
    assert_eq!((desk.find("idle:>9d"), desk.find("idle:<9d")), (vec![2, 1], vec![]));
    desk.calendar.now = desk.calendar.now.plus_seconds(7 * 86_400);
    assert_eq!(desk.find("after:last-week"), NOTHING);
}

#[test]
fn reviews_and_tags_are_filters() {
    let desk = Desk::new(&[1, 2, 3].map(|number| thread(number, NOW, &["v a"])));
    desk.score(1, Subject::Ai, &[Met, Met, Missed, Met, Met]);
    desk.score(2, Subject::Human, &[Met, Missed, Met, Met, Met]);
    desk.tag(3, "#Big  Deal");
    for (query, expected) in [
        ("score:<80", 2),
        ("score:>=80", 1),
        ("is:failed", 2),
        ("reviewed:ai", 1),
        ("missed:\"handed off in time\"", 1),
        ("-is:reviewed", 3),
        ("tag:\"big deal\"", 3),
    ] {
        assert_eq!(desk.find(query), [expected], "{query}");
    }
}

#[test]
fn an_old_word_is_found_and_search_says_while_history_is_loading() {
    let desk = Desk::new(&[
        thread(1, "2025-09-18T10:00Z", &["v A zeppelin"]),
        with(thread(2, NOW, &[]), json!({"messages": null})),
    ]);
    assert_eq!(desk.find("zeppelin"), [1]);
    assert!(desk.search("zeppelin").caveat().unwrap().contains("1 conversation are not saved"));
    let loading = Some(Loading { done: 1, total: 2, seconds_left: 1 });
    desk.store.write(|tx| tx.put_sync_state(&SyncState { loading, ..SyncState::default() })).unwrap();
    assert!(desk.search("zeppelin").caveat().unwrap().contains("still loading"));
}

#[test]
fn a_write_does_not_wait_for_a_search() {
    let desk = Desk::new(&[thread(1, NOW, &["v the"])]);
    let request = ListThreads { query: "the".into(), ..Default::default() };
    let during = |db: &store::Db| {
        let before = db.list_threads(&request, &desk.calendar)?;
        desk.store.write(|tx| tx.mark_deleted(id(1), time(NOW)))?;
        Ok((before, db.list_threads(&request, &desk.calendar)?))
    };
    let (before, after) = desk.store.read(during).unwrap();
    assert_eq!((numbers(&before), numbers(&after), desk.find("the")), (vec![1], vec![1], vec![]));
}

#[test]
fn the_most_filters_that_a_query_takes_are_within_sqlites_limits() {
    let desk = Desk::new(&[thread(1, NOW, &["v Hi"])]);
    desk.tag(1, "a");
    for filter in ["tag:a ", "tag:a OR ", "-missed:a ", "h OR tag:a OR "] {
        let most = format!("hi {}tag:a", filter.repeat(249 / filter.matches(['h', ':']).count()));
        assert_eq!(desk.find(&most), [1], "{filter}");
    }
    let request = model::search::ListThreads { query: "tag:a ".repeat(251), ..Default::default() };
    assert_eq!(desk.page(&request).unwrap_err().message, "A search takes 250 filters at most.");
}

#[test]
fn a_beginning_finds_its_words_however_many_there_are() {
    let texts: Vec<_> = (1..=12).map(|length| format!("v 𐐨 żółw{} zolv zolx", "é".repeat(length))).collect();
    let threads: Vec<_> =
        (1..).zip(&texts).map(|(number, text)| thread(number, "2026-11-01T10:00Z", &[text])).collect();
    let desk = Desk::new(&threads);
    for length in 0..=13 {
        let beginning = format!("zolw{}", "e".repeat(length));
        let found = 13 - length.max(1) as u32;
        assert_eq!([desk.count(&beginning), desk.count(&format!("-{beginning}"))], [found, 12 - found], "{beginning}");
        assert_eq!(desk.count(&format!("{beginning} role:visitor")), found, "{beginning}");
    }
    assert_eq!(desk.count("𐐩𐐩𐐩𐐩"), 0);
}

#[test]
fn only_threads_that_the_filters_admit_count_as_unsearched() {
    let desk = Desk::new(&[with(thread(1, "2026-10-01T10:00Z", &[]), json!({"messages": null}))]);
    let unsearched =
        ["refund", "refund after:7d", "refund before:7d has:reply"].map(|query| desk.search(query).unsearched);
    assert_eq!(unsearched, [1, 0, 1]);
}
