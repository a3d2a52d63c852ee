use model::review::{ForgetVisitor, Forgotten, Imported, Rating::*, Subject};
use serde_json::json;

use crate::desk::*;

#[test]
fn forgetting_leaves_no_byte_of_a_visitor_and_an_import_brings_none_back() {
    let zofia = |id| json!({"chat_user": {"id": id, "name": "Zofia Quillfeather", "email": "ZQ@example.org"}});
    let mut threads = vec![
        with(thread(1, "2026-11-01T10:00Z", &["v My xylophone broke", "a Sorry"]), zofia("crm-5521")),
        with(thread(2, "2026-11-02T10:00Z", &[&format!("v {}", "xylophone ".repeat(900))]), zofia("crm-9917")),
    ];
    threads.extend((3..40).map(|number| thread(number, NOW, &["v My parcel is late"])));
    let desk = Desk::new(&threads);
    desk.note(1, "Lives in Wolverhampton");
    desk.score(1, Subject::Ai, &[Met; 5]);
    let earlier = desk.everything();
    for name in ["in.jsonl", "out"] {
        std::fs::remove_file(desk.path(name)).unwrap();
    }
    let traces = || {
        let files = std::fs::read_dir(desk.folder.path())
            .unwrap()
            .flat_map(|file| std::fs::read(file.unwrap().path()).unwrap());
        let bytes = String::from_utf8_lossy(&files.collect::<Vec<_>>()).to_lowercase();
        ["ylophone", "uillfeather", "zq@example", "crm-5521", "olverhampton"]
            .into_iter()
            .filter(|trace| bytes.contains(trace))
            .count()
    };

    let forget = |dry_run| {
        review::forget(&desk.store, &ForgetVisitor { visitor: "zq@example.org".into(), dry_run }, time(NOW)).unwrap()
    };
    assert_eq!((forget(true), traces()), (Forgotten { conversations: 2, messages: 3, notes: 1 }, 5));
    forget(false);
    assert_eq!((traces(), desk.count("xylophone OR zofia"), desk.count("parcel")), (0, 0, 37));
    assert_eq!((desk.report("").figures.conversations, desk.work(1).reviews.len()), (39, 1));

    assert_eq!(desk.import(earlier).unwrap(), Imported { read: 39, ..Imported::default() });
    assert_eq!(desk.count("xylophone OR zofia OR wolverhampton"), 0);
    desk.note(1, "Erased on request");
    assert_eq!(desk.find("erased"), [1]);
}
