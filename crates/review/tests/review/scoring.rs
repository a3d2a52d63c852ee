use model::review::{Content, DrawSample, Export, Format, Rating::*, Sample, Scorecards, Slice, Subject};
use serde_json::json;

use crate::desk::*;

fn ids(sample: &Sample) -> Vec<model::ConversationId> {
    sample.hits.iter().map(|hit| hit.thread.conversation.id).collect()
}

#[test]
fn a_sample_stays_the_same_until_another_is_drawn() {
    let mut threads: Vec<_> =
        (1..=60).map(|number| thread(number, NOW, &[if number % 2 == 0 { "v refund" } else { "v other" }])).collect();
    threads.push(with(thread(61, NOW, &[]), json!({"messages": null})));
    let desk = Desk::new(&threads);
    let (me, request) = (&desk.author.reviewer, DrawSample { query: "refund -is:reviewed".into(), size: 20 });
    let drawn = review::draw_sample(&desk.store, &request, me, &desk.calendar).unwrap();
    assert_eq!((drawn.hits.len(), drawn.draw.population, drawn.draw.lacking), (20, 30, 1));
    assert!(drawn.hits.iter().all(|hit| hit.thread.preview == "refund"));

    let first = ids(&drawn)[0];
    desk.score(first.0.as_u128() as u32, Subject::Ai, &[Met; 5]);
    desk.import(lines(&[thread(62, NOW, &["v refund"])])).unwrap();
    let reopened = desk.store.read(|db| review::sample(db, " refund  -is:reviewed", me)).unwrap().unwrap();
    assert_eq!((ids(&reopened), reopened.scored), (ids(&drawn), vec![first]));
    assert_ne!(ids(&review::draw_sample(&desk.store, &request, me, &desk.calendar).unwrap()), ids(&drawn));
}

#[test]
fn editing_a_scorecard_leaves_past_reviews_as_they_were() {
    let desk = Desk::new(&[thread(1, NOW, &["v Hi"]), thread(2, NOW, &["v Hi"])]);
    let past = desk.score(1, Subject::Ai, &[Met, Met, Missed, Met, Met]);
    let mut edited = Scorecards::default();
    edited.0[0].criteria[2].critical = true;
    desk.store.write(|tx| tx.put_setting(&edited)).unwrap();
    assert_eq!(desk.score(2, Subject::Ai, &past.ratings).verdict.label(), "0 · Fail");
    assert_eq!((past.verdict.label(), desk.work(1).reviews), ("80 · Pass".into(), vec![past]));
}

#[test]
fn scoring_again_replaces_the_review_even_if_the_clock_went_back() {
    let mut desk = Desk::new(&[thread(1, NOW, &["v Hi"])]);
    desk.score(1, Subject::Ai, &[Met; 5]);
    desk.author.now = desk.author.now.plus_seconds(-3_600);
    let second = desk.score(1, Subject::Ai, &[Missed; 5]);
    assert_eq!(desk.work(1).reviews, [second]);
}

#[test]
fn the_weekly_report_sets_each_criterion_against_last_week_and_lists_what_failed() {
    let (last_week, this_week) = ("2026-11-08T23:00Z", "2026-11-09T10:00Z");
    let began = [last_week, this_week, this_week, this_week, this_week];
    let desk = Desk::new(
        &(1..)
            .zip(began)
            .map(|(number, at)| thread(number, at, &[&format!("v Question {number}"), "a <b>Wrong</b>", "a Bye"]))
            .collect::<Vec<_>>(),
    );
    desk.score(1, Subject::Ai, &[Met; 5]);
    desk.score(2, Subject::Ai, &[Met, Partly, DoesNotApply, Met, Met]);
    desk.score(3, Subject::Ai, &[Missed, Met, Met, Met, Met]);
    desk.score(4, Subject::Human, &[Met; 5]);
    desk.comment(3, 1, "The price is out of date");

    let query = "after:last-week before:this-week";
    let report = desk.store.read(|db| review::quality(db, query, &desk.calendar)).unwrap();
    let [ai, human] = &report.subjects;
    assert_eq!((ai.scores.reviews, ai.scores.pass_percent(), ai.scores.mean), (2, Some(50.0), Some(42.2)));
    assert_eq!((ai.previous.mean, human.scores.mean, human.previous.mean), (Some(100.0), Some(100.0), None));
    let criteria: Vec<_> =
        ai.criteria.iter().map(|it| (it.rated, it.mean.unwrap(), it.previous_mean.unwrap())).collect();
    assert_eq!(criteria[..3], [(2, 50.0, 100.0), (2, 75.0, 100.0), (1, 100.0, 100.0)]);
    assert_eq!(desk.find(&Slice::Missed(Subject::Ai, "Solved the problem".into()).query(&report.query)), [2]);

    let page = desk.export(Export {
        query: query.into(),
        content: Content::Quality,
        format: Format::Html,
        ..Export::default()
    });
    for text in [
        "Weekly quality report",
        "3 of 4 conversations reviewed",
        "↓ 25 points",
        "Question 3",
        "&lt;b&gt;Wrong",
        "The price is out of date",
    ] {
        assert!(page.contains(text), "{text} is missing from {page}");
    }
    assert!(!page.contains("Question 2") && !page.contains("Bye"));
}

#[test]
fn a_file_of_scorecards_reads_the_same_however_it_was_saved_and_a_mistyped_field_is_refused() {
    let (desk, standard) = (Desk::new(&[]), Scorecards::default());
    let read = |bytes: &[u8]| {
        std::fs::write(desk.path("cards"), bytes).unwrap();
        review::read_scorecards(&desk.path("cards")).map_err(|error| error.message)
    };
    let (line, list) = (serde_json::to_string(&standard.0[0]).unwrap(), serde_json::to_vec_pretty(&standard).unwrap());
    // As Windows PowerShell's `>` writes it.
    let utf16: Vec<u8> = format!("\u{FEFF}{line}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [line.as_bytes(), &list, &utf16] {
        assert_eq!(read(file), Ok(standard.clone()));
    }
    let mistyped = read(format!("{line}\n{}", line.replace("critical", "critcal")).as_bytes()).unwrap_err();
    assert!(mistyped.contains("scorecard 2: there is no field `critcal`"), "{mistyped}");
    assert!(read(&vec![b' '; (1 << 20) + 1]).unwrap_err().contains("larger than 1 MB"));
}

#[test]
fn a_later_pass_does_not_hide_a_failed_review() {
    let mut desk = Desk::new(&[thread(1, NOW, &["v Hi", "a No", "h Yes"])]);
    desk.score(1, Subject::Ai, &[Missed; 5]);
    desk.author.now = desk.author.now.plus_seconds(60);
    desk.score(1, Subject::Human, &[Met; 5]);
    assert_eq!(desk.search("").hits[0].verdict.unwrap().label(), "0 · Fail");
}

#[test]
fn a_quality_figure_opens_only_the_threads_whose_review_of_that_subject_it_counts() {
    let desk = Desk::new(&[1, 2].map(|number| thread(number, NOW, &["v Hi", "a No", "h Yes"])));
    desk.score(1, Subject::Ai, &[Missed; 5]);
    desk.score(1, Subject::Human, &[Met; 5]);
    desk.score(2, Subject::Human, &[Missed; 5]);
    for slice in [Slice::Failed(Subject::Human), Slice::Missed(Subject::Human, "Facts are correct".into())] {
        assert_eq!(desk.find(&slice.query("")), [2], "{slice:?}");
    }
    assert_eq!(desk.find("reviewed:human score:<50"), [2]);
    assert_eq!(desk.find("reviewed:human reviewed:ai is:failed is:passed"), [1]);
}
