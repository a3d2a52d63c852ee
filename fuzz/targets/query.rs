//! The first line is a query, and the rest a text to look for it in.

#![no_main]

use model::{
    Time,
    query::{Calendar, Filter, Highlighter, Query, QueryError, filter_spans, narrowed, tag_name, tokenize},
    review::Period,
};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (typed, text) = input.split_once('\n').unwrap_or((input, input));
    folding_gives_tokens_that_need_no_escaping(text);
    assert_eq!(tag_name(&tag_name(typed)), tag_name(typed));
    assert!(filter_spans(typed).into_iter().all(|span| typed.get(span).is_some()));
    let Ok(query) = Query::parse(typed) else { return };
    narrowing_only_adds_a_clause(typed, &query);
    marking_keeps_the_text(&query, text);
    every_day_has_a_period(&query);
});

fn folding_gives_tokens_that_need_no_escaping(text: &str) {
    let mut start = 0;
    tokenize(text, |token| {
        assert!(!token.text.is_empty() && token.text.chars().all(|c| !c.is_ascii() || c.is_ascii_alphanumeric()));
        assert!(token.source.start >= start && text.get(token.source.clone()).is_some());
        start = token.source.start;
    });
}

fn narrowing_only_adds_a_clause(typed: &str, query: &Query) {
    match Query::parse(&narrowed(typed, "tag:\"a b\"")) {
        Ok(narrow) => assert_eq!(narrow.clauses, query.clone().and(Filter::Tag("a b".into())).clauses),
        Err(error) => assert!(matches!(error, QueryError::TooLong | QueryError::TooManyFilters)),
    }
}

fn marking_keeps_the_text(query: &Query, text: &str) {
    let highlighter = Highlighter::new(query);
    assert_eq!(highlighter.fragments(text, None).into_iter().map(|piece| piece.text).collect::<String>(), text);
    assert!(highlighter.snippet(text, None).iter().map(|piece| piece.text.chars().count()).sum::<usize>() <= 200);
}

fn every_day_has_a_period(query: &Query) {
    let calendar = Calendar::local(Time::from_micros(1_800_000_000_000_000));
    for filter in query.required() {
        if let Filter::After(day) | Filter::Before(day) = filter {
            let day = day.date(calendar.today());
            let period = Period { first: day.min(calendar.today()), last: day.max(calendar.today()) };
            assert!(calendar.start_of(period.first) <= calendar.start_of(period.last));
            assert!(period.days() >= 1 && !period.against(true).is_empty());
        }
    }
}
