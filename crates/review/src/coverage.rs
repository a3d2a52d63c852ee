//! Which threads and days a report or a sample is about, and how many of them the cache lacks.

use jiff::civil::Date;
use model::{
    Error,
    query::{Calendar, Clause, Day, Filter, Query, State, add_days, narrowed},
    review::{Coverage, Period},
};
use store::{Db, Result, search::Scope};

/// A period that lacks more of its threads than this would show a change that never happened.
const MAX_LACKING_PERCENT: u64 = 2;

/// The threads that figures count: those of a query that have a visitor message and are not tests.
pub struct Counted {
    /// Lists them.
    pub query: String,
    pub scope: Scope,
    first: Option<Date>,
    last: Option<Date>,
}

impl Counted {
    pub fn new(typed: &str, calendar: &Calendar) -> model::Result<Self> {
        let wants_tests = Query::parse(typed)?.asks_for(State::Test);
        let query = narrowed(typed, if wants_tests { "has:question" } else { "has:question -is:test" });
        let scope = Scope::new(&query, calendar.clone())?;
        let (mut starts, mut ends) = (Vec::new(), Vec::new());
        for filter in scope.query.required() {
            match filter {
                Filter::After(day) => starts.push(day.date(calendar.today())),
                Filter::Before(day) => ends.push(add_days(day.date(calendar.today()), -1)),
                _ => {}
            }
        }
        let (first, last) = (starts.into_iter().max(), ends.into_iter().min());
        if first.zip(last).is_some_and(|(first, last)| last < first) {
            return Err(Error::invalid(
                "The range holds no day: before: must name a later day than after:, and is not included.",
            ));
        }
        Ok(Self { query, scope, first, last })
    }

    /// An end that the query leaves open is the first of `days`, or the later of today and their last.
    pub fn period(&self, mut days: impl DoubleEndedIterator<Item = Date> + Clone) -> Period {
        let today = self.scope.calendar.today();
        let last =
            self.last.unwrap_or_else(|| days.clone().next_back().max(self.first).map_or(today, |last| last.max(today)));
        Period { first: self.first.or(days.next()).unwrap_or(last), last }
    }

    /// How much of it is saved; and the same query over the period before, if there is enough of that to compare with.
    pub fn against_before(&self, db: &Db<'_>, period: Period) -> Result<(Coverage, Option<Scope>)> {
        let known = |scope: &Scope| db.count(&with_query(scope, scope.query.clone().candidates()));
        let mut coverage = Coverage {
            known: known(&self.scope)?,
            lacking: db.lacking(&self.scope)?,
            loading: db.sync_state()?.loading.is_some(),
            ..Coverage::default()
        };
        let Some(first) = self.first else { return Ok((coverage, None)) };
        let before = self.over(period.previous());
        coverage.lacking_before = db.lacking(&before)?;
        // An archive of one week has nothing of the week before, which is not to say that nothing happened in it.
        let earlier = with_query(&self.scope, Query::default().and(Filter::Before(Day::On(first))));
        coverage.incomparable = u64::from(coverage.lacking_before) * 100
            > u64::from(known(&before)?) * MAX_LACKING_PERCENT
            || db.count(&earlier)? == 0;
        Ok((coverage, Some(before).filter(|_| !coverage.incomparable)))
    }

    /// The same query over another period.
    fn over(&self, period: Period) -> Scope {
        let mut query = self.scope.query.clone();
        query.clauses.retain(|Clause(terms)| {
            !matches!(terms.as_slice(), [only] if matches!(only.filter(), Some(Filter::After(_) | Filter::Before(_))))
        });
        let query = query.and(Filter::After(Day::On(period.first)));
        with_query(&self.scope, query.and(Filter::Before(Day::On(add_days(period.last, 1)))))
    }
}

fn with_query(scope: &Scope, query: Query) -> Scope {
    Scope { query, calendar: scope.calendar.clone() }
}
