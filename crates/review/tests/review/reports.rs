use std::{collections::BTreeMap, io::BufRead, path::Path};

use jiff::{Timestamp, tz::TimeZone};
use model::{
    DeskSettings, OfficeHours,
    review::{Percentiles, Report, Slice},
};
use review::Destination;
use serde_json::{Value, json};

use crate::desk::*;

fn assert_every_figure_opens_its_threads(desk: &Desk, report: &Report) {
    let figures = &report.figures;
    let mut slices = vec![
        (Slice::All, figures.conversations),
        (Slice::AiAlone, figures.ai_alone),
        (Slice::HandedOff, figures.handed_off),
        (Slice::Replied, figures.replied),
        (Slice::StillWaiting, figures.still_waiting),
    ];
    slices.extend(report.bars(40).iter().map(|bar| (Slice::During(bar.period), bar.ai_alone + bar.handed_off)));
    slices.extend(report.origins.iter().map(|it| (Slice::Origin(it.origin.clone()), it.ai_alone + it.handed_off)));
    let cells = report.handoffs_by_hour.as_flattened().iter().enumerate();
    slices.extend(cells.map(|(at, count)| (Slice::HandoffsAt { weekday: at / 24, hour: at % 24 }, *count)));
    for (slice, count) in slices {
        assert_eq!(desk.count(&slice.query(&report.query)), count, "{slice:?}");
    }
}

#[test]
fn reports_equal_an_independent_count_on_the_corpus() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    if !corpus.exists() {
        return eprintln!("skipped: {} is not there", corpus.display());
    }
    let mut desk = Desk::new(&[]);
    desk.calendar = model::query::Calendar::in_zone(desk.calendar.now, TimeZone::posix(BERLIN).unwrap());
    let mut threads: Vec<Value> = Vec::new();
    for file in ["star.jsonl.gz", "crosswoz.jsonl.gz"].map(|name| corpus.join(name)) {
        desk.import_file(&file, Destination::Archive).unwrap();
        let text = std::io::BufReader::new(flate2::read::GzDecoder::new(std::fs::File::open(file).unwrap()));
        threads.extend(text.lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap()));
    }
    let at = |it: &Value| it["created_at"].as_str().unwrap().parse::<Timestamp>().unwrap();
    let day = |it: &Value| desk.calendar.zone().to_datetime(at(it)).date().to_string();

    for (query, from, to) in [("", "0", "9"), ("after:2026-10-12 before:2026-11-09", "2026-10-12", "2026-11-09")] {
        let (mut days, mut handed_off, mut waits) = (BTreeMap::<String, u32>::new(), 0, Vec::new());
        for thread in threads.iter().filter(|thread| (from..to).contains(&day(thread).as_str())) {
            let messages = thread["messages"].as_array().unwrap();
            let Some(question) = messages.iter().find(|it| it["role"] == "visitor") else { continue };
            let reply = messages.iter().position(|it| it["role"] == "human");
            *days.entry(day(thread)).or_default() += 1;
            handed_off += u32::from(reply.is_some() || thread["response_mode"] == "human");
            if let Some(reply) = reply {
                let began = messages[..reply].iter().rfind(|it| it["role"] == "assistant").unwrap_or(question);
                waits.push((at(&messages[reply]).as_second() - at(began).as_second()).max(0) as u64);
            }
        }
        waits.sort_unstable();
        let rank = |share: f64| Some(waits[(share * waits.len() as f64).ceil() as usize - 1]);

        let report = desk.report(query);
        let total: u32 = days.values().sum();
        assert!(total > 500);
        assert_eq!(
            (report.figures.conversations, report.figures.handed_off, report.figures.ai_alone),
            (total, handed_off, total - handed_off)
        );
        assert_eq!(report.figures.first_human_reply_seconds, Percentiles { median: rank(0.5), p90: rank(0.9) });
        assert_eq!(
            report
                .days
                .iter()
                .map(|it| (it.period.first.to_string(), it.ai_alone + it.handed_off))
                .collect::<BTreeMap<_, _>>(),
            days
        );
        assert_eq!(report.handoffs_by_hour.as_flattened().iter().sum::<u32>(), handed_off);
        assert_every_figure_opens_its_threads(&desk, &report);
    }
}

#[test]
fn figures_follow_their_definitions() {
    let desk = Desk::new(&[
        thread(1, "2026-11-10T10:00Z", &["v Hi", "a Hello"]),
        thread(2, "2026-11-10T10:00Z", &["v Hi", "a Hello", "v A person", "h Here"]),
        thread(3, "2026-11-11T10:00Z", &["v Hi", "v Hello?", "v Anyone?", "h Here"]),
        with(
            thread(4, "2026-11-12T10:00Z", &["v Hi"]),
            json!({"status": "open", "response_mode": "human", "origin": "email"}),
        ),
        with(thread(5, "2026-11-12T10:00Z", &["v Hi"]), json!({"local": {"seen_with_human": true}})),
        thread(6, "2026-11-12T10:00Z", &["a A greeting alone"]),
        with(thread(7, "2026-11-12T10:00Z", &["v Hi"]), json!({"chat_user": {"id": model::TEST_VISITOR_PREFIX}})),
        with(thread(8, "2026-11-12T10:00Z", &[]), json!({"messages": null})),
        thread(9, "2026-11-02T00:00Z", &["v The week before"]),
        thread(10, "2026-11-01T23:59Z", &["v Earlier still"]),
    ]);
    let report = desk.report("after:2026-11-09 before:2026-11-16");
    let figures = &report.figures;
    assert_eq!(
        [figures.conversations, figures.handed_off, figures.ai_alone, figures.replied, figures.still_waiting],
        [5, 4, 1, 2, 1]
    );
    assert_eq!(figures.first_human_reply_seconds, Percentiles { median: Some(120), p90: Some(180) });
    assert_eq!(report.period.against(true), "9 – 15 Nov 2026, against 2 – 8 Nov 2026");
    assert_eq!(report.previous.as_ref().unwrap().conversations, 1);
    assert_eq!((report.coverage.known, report.coverage.lacking), (7, 1));
    assert_eq!(desk.report("origin:email").coverage.lacking, 0);
    assert_every_figure_opens_its_threads(&desk, &report);
    assert_eq!(desk.report("nothing").figures.first_human_reply_seconds, Percentiles::default());
}

#[test]
fn the_day_the_clocks_go_back_has_twenty_five_hours() {
    let began = [
        "2026-10-24T21:59Z",
        "2026-10-24T22:00Z",
        "2026-10-25T00:30Z",
        "2026-10-25T01:30Z",
        "2026-10-25T22:59Z",
        "2026-10-25T23:00Z",
    ];
    let mut desk =
        Desk::new(&(1..).zip(began).map(|(number, at)| thread(number, at, &["v Hi", "h Here"])).collect::<Vec<_>>());
    desk.calendar = model::query::Calendar::in_zone(desk.calendar.now, TimeZone::posix(BERLIN).unwrap());
    let report = desk.report("after:2026-10-24 before:2026-10-27");
    assert_eq!(report.bars(9).iter().map(|day| day.handed_off).collect::<Vec<_>>(), [1, 4, 1]);
    assert_eq!(report.handoffs_by_hour[6][2], 2, "02:30 came twice that Sunday");
    assert_every_figure_opens_its_threads(&desk, &report);
}

#[test]
fn office_hours_give_working_time_with_elapsed_time_beside_it() {
    let mut friday = thread(1, "2026-11-06T16:50Z", &["v Hi", "h Here"]);
    friday["messages"][1]["created_at"] = "2026-11-09T09:05:00Z".into();
    let desk = Desk::new(&[friday]);
    let settings = DeskSettings { office_hours: Some(OfficeHours::default()), ..DeskSettings::default() };
    desk.store.write(|tx| tx.put_setting(&settings)).unwrap();
    let figures = desk.report("").figures;
    assert_eq!(figures.first_human_reply_seconds.median, Some(15 * 60));
    assert_eq!(figures.first_human_reply_elapsed_seconds.unwrap().median, Some((64 * 60 + 15) * 60));
}

#[test]
fn the_widest_range_is_drawn_in_few_bars_and_a_backward_one_is_refused() {
    let desk = Desk::new(&[thread(1, NOW, &["v Hi"])]);
    let bars = desk.report("after:0000-01-01 before:9999-12-31").bars(90);
    assert!(bars.len() <= 90);
    assert_eq!(bars.iter().map(|bar| bar.ai_alone).sum::<u32>(), 1);
    let backward = desk.store.read(|db| review::report(db, "after:2026-11-02 before:2026-11-02", &desk.calendar));
    assert!(backward.unwrap_err().to_string().contains("holds no day"));
}

#[test]
fn no_change_is_shown_against_a_period_that_is_not_saved() {
    let week = "after:2026-11-09 before:2026-11-16";
    let desk = Desk::new(&[thread(1, "2026-11-10T10:00Z", &["v Hi"])]);
    let compared = || {
        let report = desk.report(week);
        assert_eq!(report.coverage.sentence().contains("No change is shown"), report.previous.is_none());
        report.previous.map(|figures| figures.conversations)
    };
    assert_eq!(compared(), None);
    desk.import(lines(&[thread(2, "2026-11-03T10:00Z", &["v Hi"])])).unwrap();
    assert_eq!(compared(), Some(1));
    desk.import(lines(&[with(thread(3, "2026-11-04T10:00Z", &[]), json!({"messages": null}))])).unwrap();
    assert_eq!(compared(), None);
    desk.import(lines(&Vec::from_iter((4..60).map(|number| thread(number, "2026-11-05T10:00Z", &["v Hi"]))))).unwrap();
    assert_eq!(compared(), Some(57));
}
