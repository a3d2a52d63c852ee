//! Which threads and days a report or a sample is about, and how many of them the cache lacks.

use jiff::civil::Date;
use model::{
    Error,
    query::{Calendar, Clause, Day, Filter, Literal, Part, Query, State, Term, add_days, narrowed},
    review::{Coverage, Period},
};
use store::{Db, Result, search::Scope};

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

    /// The same query over the period before, unless this one has no start.
    pub fn before(&self, period: Period) -> Option<Scope> {
        self.first?;
        let mut query = self.scope.query.clone();
        query.clauses.retain(|Clause(terms)| {
            !matches!(terms.as_slice(), [only] if matches!(only.filter(), Some(Filter::After(_) | Filter::Before(_))))
        });
        let query =
            query.and(Filter::After(Day::On(period.previous().first))).and(Filter::Before(Day::On(period.first)));
        Some(Scope { query, calendar: self.scope.calendar.clone() })
    }
}

pub fn coverage(db: &Db<'_>, scope: &Scope, before: Option<&Scope>) -> Result<Coverage> {
    Ok(Coverage {
        known: db.count(&candidates(scope))?,
        lacking: lacking(db, scope)?,
        lacking_before: before.map_or(Ok(0), |before| lacking(db, before))?,
        loading: db.sync_state()?.loading.is_some(),
    })
}

/// How many threads might be in the scope if their messages were saved.
pub fn lacking(db: &Db<'_>, scope: &Scope) -> Result<u32> {
    let mut scope = candidates(scope);
    scope.query.clauses.push(Clause(vec![Literal { negated: true, term: Term::Filter(Filter::Has(Part::Messages)) }]));
    db.count(&scope)
}

/// The scope without the clauses that only a thread's messages can settle.
fn candidates(scope: &Scope) -> Scope {
    let needs_messages = |literal: &Literal| {
        use {Filter::*, Part::*, State::*};
        match &literal.term {
            Term::Text(_) => true,
            Term::Filter(filter) => matches!(
                filter,
                Is(Waiting | Unread)
                    | Has(Handoff | Action | Question | Reply)
                    | Filter::Role(_)
                    | Idle(..)
                    | HandoffDay(_)
                    | HandoffHour(_)
            ),
        }
    };
    let mut scope = scope.clone();
    scope.query.clauses.retain(|clause| !clause.0.iter().any(needs_messages));
    scope
}
