//! A new archive's index is made apart from its tables, and must be the one that an ordinary import makes.

use std::fs;

use store::Store;

use crate::desk::*;

const WORDS: [&str; 6] = ["refund", "parcel", "Łukasz", "酒店", "invoice", "late"];

#[test]
fn a_first_import_gives_the_same_store_as_one_into_an_empty_archive() {
    let mut random = fastrand::Rng::with_seed(9);
    // More lines than one batch, and many threads that a later line replaces.
    let mut threads = Vec::new();
    for line in 0..2_600 {
        let mut say = || format!("v {} {}", random.choice(WORDS).unwrap(), random.choice(WORDS).unwrap());
        let texts: Vec<_> = (0..=line / 1_300).map(|_| say()).collect();
        let at = format!("2026-11-{:02}T10:{:02}Z", random.u8(1..29), random.u8(0..60));
        threads.push(thread(random.u32(1..2_000), &at, &texts.iter().map(String::as_str).collect::<Vec<_>>()));
    }
    let (plain, mut first) = (Desk::new(&[]), Desk::new(&[]));
    let imported = plain.import(lines(&threads)).unwrap();
    fs::create_dir(first.path("new")).unwrap();
    let path = first.path("new/store.db");
    let filled = review::import_as_new(&path, &[plain.path("in.jsonl")], plain.calendar.now, &mut |_, _| Ok(()));
    assert_eq!(filled.unwrap(), imported);
    first.store = Store::open(&path).unwrap();

    let (number, as_imported) = (plain.find("refund")[0], (plain.find("lukasz"), plain.count("")));
    for desk in [&plain, &first] {
        desk.note(number, "zeppelin");
        assert_eq!(desk.find("zep"), [number]);
        desk.import(lines(&threads[..300])).unwrap();
        desk.store.check().unwrap();
    }
    for query in ["", "r", "lu", "酒店 -late", "\"refund parcel\"", "invoice OR zeppelin"] {
        assert_eq!((first.find(query), first.count(query)), (plain.find(query), plain.count(query)), "{query}");
        assert!(first.count(query) > 0);
    }

    // The first backup has no index, and must give back a whole archive all the same.
    first.store = Store::in_memory().unwrap();
    fs::write(&path, "not a database at all").unwrap();
    first.store = store::upkeep::open_or_rebuild(&path, first.calendar.now).unwrap().0;
    assert_eq!((first.find("lukasz"), first.count("")), as_imported);
}
