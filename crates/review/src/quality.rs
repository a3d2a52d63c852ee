//! Scores over time and by criterion, the AI's and the humans' apart.
//!
//! Invariant: criteria are matched by name, so a trend survives a change of weight and spans colleagues' scorecards.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use model::{
    query::{Calendar, monday_of, tag_name},
    review::{CriterionScore, Period, Quality, QualityReport, Review, Scores, Subject, WeekScores},
};
use store::{Db, Result, search::Scope};

use crate::coverage::Counted;

pub fn quality(db: &Db<'_>, query: &str, calendar: &Calendar) -> Result<QualityReport> {
    let counted = Counted::new(query, calendar)?;
    let tally = |scope: &Scope| {
        let mut tallies: [Tally; 2] = Default::default();
        let add = |began, review: Review| {
            tallies[usize::from(review.subject == Subject::Human)].add(calendar.day_of(began), &review)
        };
        db.each_review(scope, add).map(|()| tallies)
    };
    let [ai, human] = tally(&counted.scope)?;
    // The period is that of the threads, reviewed or not, as in any report.
    let mut days = BTreeSet::new();
    db.each_fact(&counted.scope, |facts| _ = days.insert(calendar.day_of(facts.created_at)))?;
    let period = counted.period(days.iter().copied());
    let (coverage, before) = counted.against_before(db, period)?;
    let [ai_before, human_before] = before.as_ref().map(tally).transpose()?.unwrap_or_default();
    Ok(QualityReport {
        period,
        subjects: [ai.quality(Subject::Ai, &ai_before), human.quality(Subject::Human, &human_before)],
        coverage,
        hints: counted.scope.query.hints,
        query: counted.query,
    })
}

/// Scores out of 100, and how many of them were good.
#[derive(Debug, Clone, Copy, Default)]
struct Sum {
    count: u32,
    good: u32,
    total: f64,
}

impl Sum {
    fn of(score: f64, good: bool) -> Self {
        Self { count: 1, good: good.into(), total: score }
    }

    fn add(&mut self, other: Self) {
        *self = Self { count: self.count + other.count, good: self.good + other.good, total: self.total + other.total };
    }

    fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| (self.total * 10.0 / f64::from(self.count)).round() / 10.0)
    }

    fn scores(self) -> Scores {
        Scores { reviews: self.count, passed: self.good, mean: self.mean() }
    }
}

#[derive(Default)]
struct Tally {
    all: Sum,
    days: BTreeMap<Date, Sum>,
    /// By folded name, each with its place among the first seen and its name as written.
    criteria: BTreeMap<String, (usize, String, Sum)>,
}

impl Tally {
    fn add(&mut self, day: Date, review: &Review) {
        let score = Sum::of(review.verdict.score, review.verdict.passed);
        self.all.add(score);
        self.days.entry(day).or_default().add(score);
        for (criterion, rating) in review.marks() {
            let fresh = (self.criteria.len(), criterion.name.clone(), Sum::default());
            let (_, _, sum) = self.criteria.entry(tag_name(&criterion.name)).or_insert(fresh);
            sum.add(rating.share().map_or(Sum::default(), |share| Sum::of(share * 100.0, !rating.falls_short())));
        }
    }

    fn quality(self, subject: Subject, before: &Self) -> Quality {
        let mut weeks = BTreeMap::<Date, Sum>::new();
        self.days.into_iter().for_each(|(day, sum)| weeks.entry(monday_of(day)).or_default().add(sum));
        let mut criteria: Vec<_> = self.criteria.into_iter().collect();
        criteria.sort_by_key(|(_, (place, ..))| *place);
        let criteria = criteria.into_iter().map(|(folded, (_, name, sum))| CriterionScore {
            name,
            rated: sum.count,
            fell_short: sum.count - sum.good,
            mean: sum.mean(),
            previous_mean: before.criteria.get(&folded).and_then(|(.., sum)| sum.mean()),
        });
        let weeks = weeks
            .into_iter()
            .map(|(monday, sum)| WeekScores { week: Period::starting(monday, 7), scores: sum.scores() });
        Quality {
            subject,
            scores: self.all.scores(),
            previous: before.all.scores(),
            criteria: criteria.collect(),
            weeks: weeks.collect(),
        }
    }
}
