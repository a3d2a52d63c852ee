//! Random samples of a query.
//!
//! Invariant: a sample is its stored ids, so neither new threads nor new reviews can change it.

use model::{
    Error,
    query::Calendar,
    review::{Draw, DrawSample, MAX_SAMPLE, Reviewer, Sample},
};
use store::{Db, Result, Store};

use crate::coverage::Counted;

fn key(query: &str) -> String {
    query.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn sample(db: &Db<'_>, query: &str, reviewer: &Reviewer) -> Result<Option<Sample>> {
    db.sample(&key(query), reviewer)
}

pub fn draw_sample(store: &Store, request: &DrawSample, reviewer: &Reviewer, calendar: &Calendar) -> Result<Sample> {
    if !(1..=MAX_SAMPLE).contains(&request.size) {
        return Err(Error::invalid("A sample takes 1 to 1,000 conversations.").into());
    }
    let scope = Counted::new(&request.query, calendar)?.scope;
    let (mut ids, lacking) = store.read(|db| Ok((db.ids_in(&scope)?, db.lacking(&scope)?)))?;
    let nothing = || {
        let cause = "No saved conversation with a visitor's message matches, so there is nothing to sample.";
        Error::not_found([&[cause.to_owned()], &scope.query.hints[..]].concat().join(" "))
    };
    if ids.is_empty() {
        return Err(nothing().into());
    }
    let population = u32::try_from(ids.len()).unwrap_or(u32::MAX);
    // Left in random order, so that a sample only partly scored is still a fair one.
    fastrand::shuffle(&mut ids);
    ids.truncate(request.size as usize);
    let draw = Draw { query: key(&request.query), drawn_at: calendar.now, population, lacking };
    store.write(|tx| {
        tx.put_sample(&draw, &ids)?;
        Ok(tx.sample(&draw.query, reviewer)?.ok_or_else(nothing)?)
    })
}
