use model::{
    ErrorKind,
    review::{Export, Imported, Rating::*, Scorecards, Subject},
};
use review::Destination;
use serde_json::json;

use crate::desk::*;

fn worked_on() -> Desk {
    let mut odd = thread(2, "2026-11-02T10:00:00.123456Z", &["v Olá \u{0}🙂\r\n", "a Form"]);
    odd["messages"][1] = with(
        odd["messages"][1].clone(),
        json!({"content": null, "role": "system", "action_required": true, "action": {"slug": "x"}, "new": 1}),
    );
    let desk = Desk::new(&[
        with(
            thread(1, "2026-11-01T10:00Z", &["v Refund, Jane", "a No"]),
            json!({"chat_user": {"id": "7", "name": "Jane", "tier": 2}}),
        ),
        with(odd, json!({"origin": "whatsapp", "tags": ["theirs"], "session_id": "s", "updated_at": NOW})),
        with(thread(3, "2026-11-03T10:00Z", &[]), json!({"messages": null})),
    ]);
    desk.note(1, "Jane called twice");
    desk.comment(1, 1, "Too curt");
    desk.tag(1, "billing");
    desk.score(1, Subject::Ai, &[Met, Partly, DoesNotApply, Missed, Met]);
    let mut scorecards = Scorecards::default();
    scorecards.0[0].pass_mark = 90;
    desk.store.write(|tx| tx.observe_handoff(id(1), time(NOW)).and(tx.put_setting(&scorecards))).unwrap();
    desk
}

#[test]
fn export_then_import_gives_back_the_same_threads_and_local_work() {
    let (own, copy) = (worked_on(), Desk::new(&[]));
    let file = own.export_to("all.jsonl.gz", Export::default());
    let imported = copy.import_file(&file, Destination::Archive).unwrap();
    assert_eq!(
        imported,
        Imported { read: 3, conversations: 3, messages: 4, notes: 2, tags: 1, reviews: 1, ..Imported::default() }
    );
    assert_eq!(copy.everything(), own.everything());
    assert_eq!((copy.work(1), copy.report(""), copy.search("curt")), (own.work(1), own.report(""), own.search("curt")));
    assert_eq!(copy.store.read(|db| db.setting::<Scorecards>()).unwrap().0[0].pass_mark, 90);
    assert!(own.everything().contains(r#""tags":["theirs"]"#) && own.everything().contains(r#""new":1"#));
    assert_eq!(copy.import_file(&file, Destination::Archive).unwrap(), Imported { read: 3, ..Imported::default() });
}

#[test]
fn a_colleagues_reviews_merge_overwriting_nobodys_and_twice_changes_nothing() {
    let (mut own, colleague) = (worked_on(), Desk::new(&[]));
    colleague.import(own.everything()).unwrap();
    let theirs = colleague.score(1, Subject::Ai, &[Missed; 5]);
    colleague.note(2, "Odd one");
    own.author.now = own.author.now.plus_seconds(60);
    let mine = own.score(1, Subject::Ai, &[Met; 5]);
    assert_eq!(mine.reviewer.name, theirs.reviewer.name);

    let sent_back = colleague.export_to("back.jsonl", Export::default());
    let imported = own.import_file(&sent_back, Destination::Synced).unwrap();
    assert_eq!(imported, Imported { read: 3, notes: 1, reviews: 1, ..Imported::default() });
    assert_eq!(own.work(1).reviews, [theirs, mine]);
    let once = own.everything();
    assert_eq!(own.import_file(&sent_back, Destination::Synced).unwrap(), Imported { read: 3, ..Imported::default() });
    assert_eq!(own.everything(), once);
}

#[test]
fn a_masked_or_older_copy_replaces_nothing() {
    let (own, colleague) = (worked_on(), Desk::new(&[]));
    let before = own.everything();
    colleague.import(own.export(Export { mask: true, ..Export::default() })).unwrap();
    own.import(own.export(Export { mask: true, ..Export::default() })).unwrap();
    own.import(colleague.everything()).unwrap();
    own.import(lines(&[thread(1, "2026-11-01T10:00Z", &["v Refund, Jane"])])).unwrap();
    assert_eq!(own.everything(), before);
}

#[test]
fn a_masked_copy_replaces_nothing_of_an_anonymous_visitor_either() {
    let own = Desk::new(&[with(thread(1, NOW, &["v My name is Bob, call 415 555 0132"]), json!({"chat_user": null}))]);
    own.tag(1, "bob");
    let before = own.everything();
    own.import(own.export(Export { mask: true, ..Export::default() })).unwrap();
    assert_eq!(own.everything(), before);
}

#[test]
fn a_workspace_with_a_server_takes_no_threads() {
    let (own, other) = (Desk::new(&[thread(9, NOW, &["v Hi"])]), worked_on());
    let refusal = own.import_file(&other.export_to("all.jsonl", Export::default()), Destination::Synced).unwrap_err();
    assert!(refusal.message.contains("as an archive"));
    assert_eq!((own.find(""), own.work(1)), (vec![9], Default::default()));
}

#[test]
fn a_bad_line_is_reported_by_number_and_nothing_is_imported() {
    let good = thread(1, NOW, &["v Hi"]);
    let changed = |fields| with(thread(2, NOW, &[]), fields).to_string().into_bytes();
    let mut headless = thread(2, NOW, &[]);
    headless.as_object_mut().unwrap().remove("messages");
    for (bad, cause) in [
        (good.to_string().as_bytes()[..90].to_vec(), "ends in the middle"),
        (format!("{good}\r{good}").into_bytes(), "a line of its own"),
        (b"id,content".to_vec(), "not a JSON object"),
        (b"{'id': 1}".to_vec(), "not valid JSON"),
        (b"{\"id\": \"caf\xE9\"}".to_vec(), "not UTF-8"),
        (headless.to_string().into_bytes(), "missing field `messages`"),
        (changed(json!({"id": "12"})), "`id`"),
        (changed(json!({"created_at": "01/02/2026"})), "01/02/2026"),
        (
            changed(
                json!({"messages": [with(good["messages"][0].clone(), json!({"created_at": "2026-11-01 10:00"}))]}),
            ),
            "2026-11-01 10:00",
        ),
        (changed(json!({"local": {"tags": [" "]}})), "is not a tag"),
    ] {
        let desk = Desk::new(&[]);
        let error = desk.import([format!("{good}\n\n").as_bytes(), &bad].concat()).unwrap_err();
        assert!(
            error.kind == ErrorKind::Invalid && error.message.contains("line 3: ") && error.message.contains(cause),
            "{cause}: {error}"
        );
        assert_eq!(desk.count(""), 0);
    }
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = lines(&[thread(1, NOW, &["v Olá 酒店"]), thread(2, NOW, &["h Hi"])]);
    let read = |bytes: &[u8]| {
        let desk = Desk::new(&[]);
        desk.import(bytes).unwrap();
        desk.everything()
    };
    let utf16: Vec<u8> = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in [
        format!("\u{FEFF}{}", clean.replace('\n', "\r\n\r\n")).as_bytes(),
        clean.trim_end().as_bytes(),
        clean.replace("\"closed\"", "\"Closed\"").replace("\"human\"", "\"HUMAN. \"").as_bytes(),
        clean.replace("T12:00:00.000000Z", " 13:00:00+01:00").as_bytes(),
        &utf16,
    ] {
        assert_eq!(read(variant), read(clean.as_bytes()));
    }
}

#[test]
fn a_gzip_file_cut_short_is_refused() {
    let (own, copy) = (worked_on(), Desk::new(&[]));
    let file = own.export_to("all.jsonl.gz", Export::default());
    let whole = std::fs::read(&file).unwrap();
    std::fs::write(&file, &whole[..whole.len() - 4]).unwrap();
    assert_eq!(copy.import_file(&file, Destination::Archive).unwrap_err().kind, ErrorKind::Invalid);
    assert_eq!(copy.count(""), 0);
}

#[test]
fn what_was_removed_here_stays_removed_unless_it_was_changed_since() {
    let (own, mut colleague) = (worked_on(), Desk::new(&[]));
    let sent = own.everything();
    colleague.import(&sent).unwrap();
    let note = own.work(1).notes[0].id;
    let remove = |tx: &store::Tx| {
        tx.delete_note(note)?;
        tx.delete_review(id(1), &own.author.reviewer, Subject::Ai)?;
        review::set_tags(tx, &[id(1)], &[], &["Billing".into()])
    };
    own.store.write(remove).unwrap();
    let tidy = own.everything();
    assert_eq!(own.import(&sent).unwrap(), Imported { read: 3, removed: 3, ..Imported::default() });
    assert_eq!(own.everything(), tidy);

    own.tag(1, "billing");
    colleague.author.now = colleague.author.now.plus_seconds(60);
    let edit = model::review::EditNote { note, text: "Jane called three times".into() };
    colleague.store.write(|tx| colleague.author.edit_note(tx, &edit)).unwrap();
    let imported = own.import(colleague.everything()).unwrap();
    assert_eq!(imported, Imported { read: 3, notes: 1, removed: 1, ..Imported::default() });
    assert_eq!(own.find("\"three times\" tag:billing -is:reviewed"), [1]);
}
