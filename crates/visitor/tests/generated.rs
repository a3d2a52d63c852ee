//! Scenario files made up from the format's own words, then damaged. `scripts/fuzz scenario` runs many more.

use std::{fs, sync::LazyLock};

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use visitor::scenario::{EXPECTATION_KEYS, SCENARIO_KEYS, STEP_KEYS, ScenarioFile};

/// Values that some key takes, or nearly does. Bars part them.
const VALUES: &str = "hi|ai|human|assistant|open|true|no|any|none|valid|unauthenticated|2s|0s|-1s|1h|1e99s|P1Y|99999999999999999999m|\
    4/5|0/0|5/4|4294967296/1|0.7|NaN|-0|~|''|' '|'(['|'a{99999}{99999}'|'(?i)\\pL+'|'{{a}}'|'x {{ b }}'|'\\{{a}}'|'{{'|\
    rows.csv|'酒\u{301}İ'|\"\\0\\e\\uFEFF\"|&a x|&a [*a]|*a|!!binary x|!x y|'GET /a?b'|'cut,on=send'";
const OTHER_KEYS: [&str; 12] =
    ["id", "identity", "name", "email", "claims", "app", "path", "method", "body", "result", "action", "fault"];
const DAMAGE: &str = "\n|\n  |\t|\r|- |: |? |#| #a|'|\"|\\|[|]|{|}|,|&a |*a|<<: |---\n|...\n|%YAML 1.2\n|>-\n|>9\n|é|\u{A0}|\u{85}|\u{2028}|\u{FEFF}|\0";

fn one_of(list: &'static str) -> impl Strategy<Value = String> + Clone {
    select(list.split('|').collect::<Vec<_>>()).prop_map(String::from)
}

fn entry(keys: &[&'static str], value: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (select(keys.to_vec()), value).prop_map(|(key, value)| format!("{key}: {value}"))
}

fn map(entry: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    vec(entry, 1..3).prop_map(|entries| format!("{{ {} }}", entries.join(", ")))
}

fn value() -> BoxedStrategy<String> {
    let nest = |inner: BoxedStrategy<String>| {
        let list = vec(inner.clone(), 0..3).prop_map(|items| format!("[{}]", items.join(", ")));
        prop_oneof![list, map(entry(&OTHER_KEYS, inner))]
    };
    prop_oneof![3 => one_of(VALUES), 1 => one_of(VALUES).prop_recursive(3, 8, 2, nest)].boxed()
}

fn scenario() -> impl Strategy<Value = String> {
    let step = prop_oneof![
        select(&["say: hi", "say: '{{a}}'", "start", "close", "delete", "expect: { contains: a }"][..])
            .prop_map(String::from),
        entry(&STEP_KEYS, value()),
        entry(&["expect"], map(entry(&EXPECTATION_KEYS, value()))),
    ];
    let damage = prop_oneof![Just(Vec::new()), vec((any::<Index>(), 0..4usize, one_of(DAMAGE)), 1..4)];
    (vec(entry(&SCENARIO_KEYS, value()), 0..2), vec(step, 0..4), damage).prop_map(|(heading, steps, damage)| {
        let steps: String = steps.iter().map(|step| format!("  - {step}\n")).collect();
        let mut text: Vec<char> = format!("{}\nsteps:\n  - say: hi\n{steps}", heading.join("\n")).chars().collect();
        for (at, cut, piece) in damage {
            let at = at.index(text.len() + 1);
            text.splice(at..text.len().min(at + cut), piece.chars());
        }
        text.into_iter().collect()
    })
}

fn config() -> ProptestConfig {
    // The default has PROPTEST_CASES and PROPTEST_RNG_SEED, where they are set.
    let given = ProptestConfig::default();
    let rng_seed = if given.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { given.rng_seed };
    ProptestConfig { rng_seed, failure_persistence: None, ..given }
}

/// Beside the test's own program, so that nothing is left in the temporary folder.
static ROWS: LazyLock<std::path::PathBuf> = LazyLock::new(|| {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("rows.csv");
    fs::write(&path, "a,b\nhi,([\n2s,{{a}}\n").unwrap();
    path
});

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_file_gives_cases_or_else_mistakes_on_lines_that_it_has(text in scenario()) {
        let file = ScenarioFile::parse(&ROWS.with_file_name("scenario.yaml"), &text, Some(&ROWS));
        prop_assert_ne!(file.cases.is_empty(), file.mistakes.is_empty());
        let lines = text.split(['\n', '\r']).count() + 1;
        for mistake in &file.mistakes {
            prop_assert!(mistake.line as usize <= lines && !mistake.message.is_empty(), "{mistake:?}");
        }
    }
}
