//! Search queries.

use model::query::filter_spans;

use super::{
    desk::{Desk, pattern},
    pages::MANUAL,
    try_all,
};

/// The manual's own example of a filter that is read as text.
const MISTYPED: &str = "is:opne";

#[test]
fn every_way_to_type_words_finds_the_thread_that_has_them() {
    let desk = Desk::for_example("");
    try_all(&MANUAL.column("You type"), |query| {
        assert!(desk.home.json(&["search", query]).iter().any(|found| found["id"] == desk.thread));
    });
}

#[test]
fn every_filter_is_read_as_one_wherever_it_is_shown() {
    let desk = Desk::for_example("topics");
    let names: Vec<_> = MANUAL.column("Filter").iter().filter_map(|filter| Some(filter.split_once(':')?.0)).collect();
    let (is_query, filter) = (pattern(&format!(r"^-?({}):\S", names.join("|"))), pattern(r"[a-z]:\S"));
    let days = MANUAL.column("Spelling").into_iter().map(|day| format!("after:{day}"));
    let queries: Vec<_> = MANUAL.spans.iter().filter(|span| is_query.is_match(span)).cloned().chain(days).collect();
    try_all(&queries, |shown| {
        let query = desk.stand_in(shown, "");
        let searched = desk.home.cli(&["search", "--json", &query]).assert().success();
        if query == MISTYPED {
            assert!(String::from_utf8_lossy(&searched.get_output().stderr).contains("open"));
        } else {
            assert_eq!(filter_spans(&query).len(), filter.find_iter(&query).count(), "{query}");
        }
    });
}
