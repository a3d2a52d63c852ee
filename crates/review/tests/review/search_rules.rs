//! Search against a brute-force reading of its rules, which shares no code with it.

use model::{ErrorKind, search::ListThreads};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use serde_json::{Value, json};

use crate::desk::*;

/// Each word as it may be written, and as it is compared.
const WORDS: [(&str, &str); 16] = [
    ("refund", "refund"),
    ("Refunded", "refunded"),
    ("REF", "ref"),
    ("r", "r"),
    ("order", "order"),
    ("or", "or"),
    ("NOT", "not"),
    ("NEAR", "near"),
    ("Łukasz", "lukasz"),
    ("lukas", "lukas"),
    ("devolução", "devolucao"),
    ("12b", "12b"),
    ("酒店", "酒店"),
    ("北京酒店", "北京酒店"),
    ("店北", "店北"),
    ("京", "京"),
];
const ROLES: [&str; 3] = ["visitor", "assistant", "human"];

type Text = Vec<(&'static str, &'static str)>;

#[derive(Debug, Clone)]
struct Thread {
    day: u8,
    open: bool,
    tagged: bool,
    name: Text,
    note: Text,
    messages: Vec<(&'static str, Text)>,
}

#[derive(Debug, Clone)]
enum Term {
    Bare(Text),
    Quoted(Text),
    Open,
    Tagged,
    After(u8),
    Before(u8),
    Role(&'static str),
}

fn text(lengths: std::ops::Range<usize>) -> impl Strategy<Value = Text> {
    vec(select(&WORDS[..]), lengths)
}

fn any_thread() -> impl Strategy<Value = Thread> {
    let messages = vec((select(&ROLES[..]), text(0..5)), 0..5);
    (1..9u8, any::<bool>(), any::<bool>(), text(0..2), text(0..3), messages)
        .prop_map(|(day, open, tagged, name, note, messages)| Thread { day, open, tagged, name, note, messages })
}

fn any_query() -> impl Strategy<Value = Vec<Vec<(bool, Term)>>> {
    let term = prop_oneof![
        4 => text(1..3).prop_map(Term::Bare),
        3 => text(1..3).prop_map(Term::Quoted),
        1 => prop_oneof![Just(Term::Open), Just(Term::Tagged)],
        1 => prop_oneof![(1..9u8).prop_map(Term::After), (1..9u8).prop_map(Term::Before)],
        1 => select(&ROLES[..]).prop_map(Term::Role),
    ];
    vec(vec((prop::bool::weighted(0.25), term), 1..3), 0..4)
}

fn written(text: &Text, between: &str) -> String {
    text.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(between)
}

fn typed(query: &[Vec<(bool, Term)>]) -> String {
    let term = |(negated, term): &(bool, Term)| {
        let text = match term {
            Term::Bare(words) => written(words, "/"),
            Term::Quoted(words) => format!("\"{}\"", written(words, " ")),
            Term::Open => "is:open".into(),
            Term::Tagged => "tag:vip".into(),
            Term::After(day) => format!("after:2026-11-0{day}"),
            Term::Before(day) => format!("before:2026-11-0{day}"),
            Term::Role(role) => format!("role:{role}"),
        };
        format!("{}{text}", if *negated { "-" } else { "" })
    };
    query.iter().map(|clause| clause.iter().map(term).collect::<Vec<_>>().join(" OR ")).collect::<Vec<_>>().join(" ")
}

fn folded(text: &Text) -> String {
    text.iter().map(|(_, word)| *word).collect::<Vec<_>>().join(" ")
}

/// A Latin word must begin at a space, and end at one if it is `whole`. Chinese may begin and end anywhere.
fn holds(text: &Text, wanted: &str, whole: bool) -> bool {
    let edge = |c: Option<char>| if c.is_some_and(|c| c.is_ascii()) { " " } else { "" };
    let end = if whole { edge(wanted.chars().last()) } else { "" };
    format!(" {} ", folded(text)).contains(&format!("{}{wanted}{end}", edge(wanted.chars().next())))
}

fn matches(thread: &Thread, query: &[Vec<(bool, Term)>]) -> bool {
    let role = |term: &(bool, Term)| if let (false, Term::Role(role)) = term { Some(*role) } else { None };
    let roles: Vec<_> =
        query.iter().filter(|clause| clause.iter().all(|it| role(it).is_some())).flatten().filter_map(role).collect();
    let mut texts: Vec<&Text> = thread
        .messages
        .iter()
        .filter(|(role, _)| roles.is_empty() || roles.contains(role))
        .map(|(_, text)| text)
        .collect();
    if roles.is_empty() {
        texts.extend([&thread.name, &thread.note]);
    }
    let is_true = |term: &Term| match term {
        Term::Bare(words) => words.iter().all(|(_, word)| texts.iter().any(|text| holds(text, word, false))),
        Term::Quoted(words) => texts.iter().any(|text| holds(text, &folded(words), true)),
        Term::Open => thread.open,
        Term::Tagged => thread.tagged,
        Term::After(day) => thread.day >= *day,
        Term::Before(day) => thread.day < *day,
        Term::Role(wanted) => thread.messages.iter().any(|(role, _)| role == wanted),
    };
    query.iter().all(|clause| clause.iter().any(|(negated, term)| is_true(term) != *negated))
}

fn line(number: u32, it: &Thread) -> Value {
    let messages: Vec<String> =
        it.messages.iter().map(|(role, text)| format!("{} {}", &role[..1], written(text, ", "))).collect();
    let began = format!("2026-11-0{}T00:00:00Z", it.day);
    let fields =
        json!({"status": if it.open { "open" } else { "closed" }, "chat_user": {"name": written(&it.name, " ")}});
    with(thread(number, &began, &messages.iter().map(String::as_str).collect::<Vec<_>>()), fields)
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn search_equals_a_brute_force_reading_of_the_rules(threads in vec(any_thread(), 1..25), queries in vec(any_query(), 60)) {
        let numbered = || (1..).zip(&threads);
        let desk = Desk::new(&numbered().map(|(number, it)| line(number, it)).collect::<Vec<_>>());
        desk.store.write(|tx| numbered().try_for_each(|(number, it)| {
            tx.set_tag(id(number), "vip", it.tagged)?;
            let note = model::review::AddNote::plain(id(number), written(&it.note, " "));
            if it.note.is_empty() { Ok(()) } else { desk.author.add_note(tx, &note).map(drop) }
        })).unwrap();

        for query in &queries {
            let mut expected: Vec<_> = numbered().filter(|(_, it)| matches(it, query)).collect();
            expected.sort_by_key(|(number, it)| std::cmp::Reverse((it.day, it.messages.len().max(1), *number)));
            let expected: Vec<u32> = expected.into_iter().map(|(number, _)| number).collect();

            let (mut found, mut request) = (Vec::new(), ListThreads { query: typed(query), limit: Some(7), ..Default::default() });
            loop {
                let page = desk.page(&request).unwrap();
                found.extend(numbers(&page));
                request.after = page.next;
                if request.after.is_none() {
                    break;
                }
            }
            prop_assert_eq!(&found, &expected, "{}", request.query);
            prop_assert_eq!(desk.count(&request.query) as usize, expected.len());
        }
    }
}

#[test]
fn no_typed_text_makes_search_fail() {
    let desk = Desk::new(&[thread(1, NOW, &["v Where is order #12-B? 酒店 ǅ ﷺ", "a It's late"])]);
    let syntax = vec![
        "\"",
        "“",
        "-",
        " OR ",
        " AND ",
        "NOT ",
        "NEAR(",
        "*",
        "^",
        "(",
        ")",
        "{",
        "}",
        ":",
        "'",
        "%",
        "\\",
        "\0",
        "¶",
        "∀",
        "·",
        " ",
        "is:",
        "has:",
        "tag:",
        "from:",
        "from:a@",
        "role:human",
        "origin:",
        "id:",
        "score:",
        "idle:",
        "missed:",
        "after:",
        "before:9999-12-31",
        "after:0000",
        "after:99999999y",
        "idle:99999999w",
        "score:1e999",
        "handoff-hour:",
        "<",
        "9",
        "d",
        "order",
    ];
    let typing = vec(prop_oneof![3 => select(syntax).prop_map(String::from), 1 => ".{0,4}"], 0..8)
        .prop_map(|parts| parts.concat());
    proptest!(config(3_000), |(query in typing)| {
        if let Err(error) = desk.page(&ListThreads { query: query.clone(), ..Default::default() }) {
            prop_assert!(error.kind == ErrorKind::Invalid && error.message.contains("is not a date"), "{query:?}: {error}");
        }
    });
    for term in ["a ", "-a ", "a/", "a OR ", "-a OR ", "酒"] {
        let longest = term.repeat(4_000 / term.chars().count());
        desk.page(&ListThreads { query: longest, ..Default::default() })
            .unwrap_or_else(|error| panic!("{term}: {error}"));
    }
}
