//! Reading scenario and CSV files: mistakes, and files as people really save them.

use std::{fs, path::Path};

use model::qa::Mistake;
use proptest::prelude::*;
use serde_json::Value;
use visitor::scenario::{EXPECTATION_KEYS, SCENARIO_KEYS, STEP_KEYS, ScenarioFile, find_files};

fn mistakes(text: &str) -> Vec<Mistake> {
    ScenarioFile::parse(Path::new("a.yaml"), text, None).mistakes
}

fn with_rows(csv: &[u8], steps: &str) -> ScenarioFile {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("rows.csv"), csv).unwrap();
    ScenarioFile::parse(&folder.path().join("a.yaml"), &format!("name: A\nrows: rows.csv\nsteps: [{steps}]"), None)
}

#[test]
fn a_mistake_has_its_line_and_a_suggestion() {
    for (step, suggestion) in [
        ("- sya: Hi", "Did you mean `say`?"),
        ("- expect: { contians: a }", "Did you mean `contains`?"),
        ("- expect: { mode: humna }", "Did you mean `human`?"),
        ("- expect: { error: closed_conversation }", "conversation_closed"),
        ("- expect: { within: 10 }", "`10s` or `10ms`"),
        ("- expect: { contains: Hello, world }", "a comma ends a text"),
        ("- expect: { contains:hello }", "space after the colon"),
        ("- expect: { contains: '' }", "Give it some text"),
        ("- expect: { contains: a, Contains: b }", "Keep one"),
        ("- expect: { matches: '(' }", "use `contains`"),
        ("- expect: { matches: \"\\bword\" }", "single quotation marks"),
        ("- expect: { no_reply: true, contains: a }", "Keep one"),
        ("- expect: thank", "expect: { contains: thank }"),
        ("- say: Where is order #12?", "quotation marks"),
        ("- say: !important hello", "quotation marks"),
        ("- say: Note: hello", "holds a colon"),
        ("- say: {{question}}", "quotation marks"),
        ("- say: '{{question}}'", "rows: questions.csv"),
        ("- say: ' '", "validation_failed"),
        ("- submit: { name: Doe, Jane }", "quotation marks"),
        ("- close: false", "- close"),
        ("- clse", "Did you mean `close`?"),
        ("  expect: { contains: a }", "with a dash"),
    ] {
        let found = mistakes(&format!("name: A\nsteps:\n  - say: Hi\n  {step}\n"));
        let [mistake] = &found[..] else { panic!("{step}: {found:?}") };
        assert!(mistake.line == 4 && mistake.suggestion.contains(suggestion), "{step}: {mistake}");
    }
}

#[test]
fn what_could_never_pass_or_could_reach_a_customer_is_a_mistake() {
    for (text, message) in [
        ("steps: [expect: {contains: hello}]", "Nothing has been said"),
        ("steps: [say: a, expect: {mode: ai}, expect: {error: validation_failed}]", "just before it"),
        ("pass: 6/5\nsteps: [say: a]", "how many visitors"),
        ("visitor: {identity: valid, claims: {sub: customer-1}}\nsteps: [say: a]", "real customers"),
        ("visitor: {name: Jo}\nsteps: [say: a]", "only in a token"),
        ("steps: [say: a]\n---\nsteps: [say: b]", "second document"),
        ("name: A", "list of steps"),
        ("", "empty"),
        ("```yaml\nsteps: [say: a]\n```", "code fence"),
    ] {
        assert!(mistakes(text).iter().any(|mistake| mistake.message.contains(message)), "{text}: {:?}", mistakes(text));
    }
    assert_eq!(
        mistakes("steps:\n- sya: a\n- say: b\n- expcet: {}").iter().map(|it| it.line).collect::<Vec<_>>(),
        [2, 4]
    );
}

#[test]
fn deep_nesting_and_alias_bombs_are_refused() {
    assert!(mistakes(&format!("steps: {}{}", "[".repeat(100), "]".repeat(100)))[0].message.contains("nested"));
    let levels = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(",")));
    assert!(mistakes(&format!("a0: &a0 [x]\n{}", levels.collect::<String>()))[0].message.contains("too large"));
}

#[test]
fn what_would_swell_in_memory_is_refused_in_few_words() {
    let listed = |count, item: fn(usize) -> String| (0..count).map(item).collect::<Vec<_>>().join(", ");
    let variables = format!("steps: [say: '{}']", listed(101, |n| format!("{{{{a{n}}}}}")));
    assert!(mistakes(&variables)[0].message.contains("100 variables"));
    assert!(mistakes(&format!("{}: a", "x".repeat(1000)))[0].message.len() < 500);

    let refusal = |csv: String, steps: &str| with_rows(csv.as_bytes(), steps).mistakes[0].message.clone();
    let many_uses = format!("say: '{}'", "{{q}}".repeat(2000));
    assert!(refusal(format!("q\n{}", "a".repeat(100_000)), &many_uses).contains("128 MB"));
    assert!(refusal(format!("q,r\n{}", "a,".repeat(20_000)), "say: '{{q}}'").contains("spreadsheet has columns"));
    let wide = format!("q,r\n{}", format!("a{}b\n", ",".repeat(9_999)).repeat(201));
    assert_eq!(with_rows(wide.replace('b', "").as_bytes(), "say: '{{q}}'").cases.len(), 201);
    assert!(refusal(wide, "say: '{{q}}'").contains("2000000 cells"));
}

#[test]
fn a_large_expression_counts_once_however_many_rows_use_it() {
    let csv = format!("q\n{}", (0..101).map(|n| format!("{n}\n")).collect::<String>());
    let rows =
        |pattern: &str| with_rows(csv.as_bytes(), &format!("say: '{{{{q}}}}', expect: {{matches: '{pattern}'}}"));
    assert_eq!(rows("[ab]{12000}").cases.len(), 101);
    assert!(rows("[ab]{12000}{{q}}").mistakes[0].message.contains("100 large regular expressions"));
}

#[test]
fn a_scalar_is_the_text_that_was_typed() {
    let file =
        ScenarioFile::parse(Path::new("a.yaml"), "Steps:\u{A0}[Say: no, say: 007, expect: {Not Contains: 1.50}]", None);
    let read = format!("{:?}", file.cases[0].scenario);
    assert!(
        [r#"Say("no")"#, r#"Say("007")"#, r#"NotContains("1.50")"#].iter().all(|part| read.contains(part)),
        "{read}"
    );
}

#[test]
fn rows_read_the_same_however_they_were_saved() {
    let clean = "question,answer\n\"Olá, \"\"you\"\"\",a: b\n#2?,[c]\n";
    let utf16: Vec<u8> = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for csv in [
        clean.as_bytes(),
        &utf16,
        format!("```csv\n{}```\n", clean.replace(' ', "\u{A0}")).as_bytes(),
        "\u{FEFF}sep=;\r\nOur questions;;\r\n;;\r\n Question ;ANSWER;\r\n\"Olá, \"\"you\"\"\";a: b;\r\n;;\r\n#2?;[c];"
            .as_bytes(),
        "id\tanswer\tquestion\r1\ta: b\tOlá, \"you\"\r\r2\t[c]\t#2?".as_bytes(),
    ] {
        let file = with_rows(csv, "say: '{{question}}', expect: {matches: 'x{{ answer }}'}");
        assert_eq!(
            file.cases.iter().map(|case| &*case.name).collect::<Vec<_>>(),
            ["A: Olá, \"you\"", "A: #2?"],
            "{file:?}"
        );
        assert!(format!("{:?}", file.cases[1].scenario).contains(r"x\\[c\\]"));
    }
    let one_column = with_rows(b"question\nHi, there; you\n\"A, b\"\n", "say: '{{question}}'");
    assert_eq!(one_column.cases.iter().map(|case| &*case.name).collect::<Vec<_>>(), ["A: Hi, there; you", "A: A, b"]);
}

#[test]
fn a_row_that_may_be_misread_is_a_mistake() {
    for (csv, said) in [
        (&b"question,answer\r\n\r\nHi, there,a"[..], "rows.csv:3: It has more cells"),
        (b"question,answer\n\"Hi,a\nBye,b\n", "rows.csv:2: A quotation mark"),
        (b"question,answer\nHi,a\nBye,\n", "(With line 3 of"),
        (b"questoin,answer\nHi,a", "Did you mean `questoin`?"),
        (b"question,answer,Question\nHi,a,b", "Two columns"),
        (b"question,answer\n", "0 rows"),
        (b"", "The file is empty"),
        (b"question,answer\nOl\xE1,a", "not UTF-8"),
    ] {
        let file = with_rows(csv, "say: '{{question}}', expect: {contains: '{{answer}}'}");
        assert!(file.cases.is_empty() && file.mistakes[0].to_string().contains(said), "{said}: {:?}", file.mistakes);
    }
}

#[test]
fn the_published_schema_has_the_readers_keys_and_accepts_the_examples() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let schema: Value = serde_json::from_slice(&fs::read(root.join("docs/scenario.schema.json")).unwrap()).unwrap();
    let keys = |of: &Value| of["properties"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(keys(&schema), SCENARIO_KEYS);
    assert_eq!(keys(&schema["$defs"]["step"]), STEP_KEYS);
    assert_eq!(keys(&schema["$defs"]["expect"]), EXPECTATION_KEYS);
    let validator = jsonschema::validator_for(&schema).unwrap();
    let yaml = |text: &str| serde_saphyr::from_str::<Value>(text).unwrap();
    for path in find_files(&[root.join("examples/scenarios")]).unwrap() {
        assert!(validator.is_valid(&yaml(&fs::read_to_string(&path).unwrap())), "{}", path.display());
    }
    assert!(!validator.is_valid(&yaml("steps: [expect: {contians: a}]")));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_cases_or_mistakes(tail in r#"(say|expect|submit|contains|[ :,#&*!|>'"\[\]{}é\t-]|\n|\n  - |a){0,30}"#) {
        let file = ScenarioFile::parse(Path::new("a.yaml"), &format!("steps:\n  - {tail}"), None);
        prop_assert_ne!(file.cases.is_empty(), file.mistakes.is_empty());
    }
}
