//! Runs the examples in README.md and docs/, each on a desk and a sandbox of its own.
//!
//! Invariant: an example is either run or listed in [`NOT_RUN`]. One that is neither fails its test.

mod calls;
mod commands;
mod desk;
mod pages;
mod queries;
mod yaml;

use std::{
    fmt::Debug,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Mutex,
    thread,
};

/// How each begins, and why it cannot run here.
const NOT_RUN: &[(&str, &str)] = &[
    ("scripts/", "it builds the project, and scripts/test is what runs this test"),
    ("cargo ", "it builds the project"),
    ("loopdesk model multilingual", "it downloads 480 MB"),
    ("loopdesk apps connect ", "it waits for a person to sign in, in a browser"),
];

fn is_run(example: &str) -> bool {
    !NOT_RUN.iter().any(|(start, _)| example.starts_with(start))
}

/// Tries every example, so that one run names all that are wrong. Each panic says why.
#[track_caller]
fn try_all<T: Debug + Sync>(examples: &[T], run: impl Fn(&T) + Sync) {
    assert!(!examples.is_empty(), "no example was found: has the manual changed its form?");
    let (left, wrong) = (Mutex::new(examples.iter()), Mutex::new(Vec::new()));
    let next = || left.lock().unwrap().next();
    let work = || {
        for example in std::iter::from_fn(next) {
            if catch_unwind(AssertUnwindSafe(|| run(example))).is_err() {
                wrong.lock().unwrap().push(example);
            }
        }
    };
    thread::scope(|scope| {
        scope.spawn(work);
        work();
    });
    let wrong = wrong.into_inner().unwrap();
    assert!(wrong.is_empty(), "these examples are wrong, or need a stand-in: {wrong:#?}");
}

#[test]
fn every_block_is_of_a_kind_that_is_run() {
    // A diagram is `text`, or has no language and has its box-drawing lines.
    let is_diagram = |block: &pages::Block| block.language == "text" || block.text.contains('─');
    try_all(&pages::MANUAL.blocks, |block| {
        let is_known = ["sh", "yaml", "json"].contains(&block.language.as_str());
        assert!(is_known || is_diagram(block) || !is_run(&block.text));
    });
}
