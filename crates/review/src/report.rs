//! Volume, handoffs and reply times, in one pass over a scope.

use std::collections::BTreeMap;

use jiff::civil::Date;
use model::{
    DeskSettings, OfficeHours, Origin,
    query::Calendar,
    review::{Figures, OriginVolume, Percentiles, Period, Report, Volume},
};
use store::{Db, Result, review::Facts, search::Scope};

use crate::coverage::Counted;

pub fn report(db: &Db<'_>, query: &str, calendar: &Calendar) -> Result<Report> {
    let counted = Counted::new(query, calendar)?;
    let office_hours = db.setting::<DeskSettings>()?.office_hours;
    let tally = |scope: &Scope| {
        let mut tally = Tally::default();
        db.each_fact(scope, |facts| tally.add(facts, calendar, office_hours.as_ref())).map(|()| tally)
    };
    let mut now = tally(&counted.scope)?;
    let period = counted.period(now.days.keys().copied());
    let (coverage, before) = counted.against_before(db, period)?;
    let previous = before.as_ref().map(tally).transpose()?.map(|mut tally| tally.figures(office_hours.is_some()));

    let figures = now.figures(office_hours.is_some());
    let day = |(day, [ai_alone, handed_off]): (Date, [u32; 2])| Volume {
        period: Period::starting(day, 1),
        ai_alone,
        handed_off,
    };
    let origin = |(origin, [ai_alone, handed_off]): (Origin, [u32; 2])| OriginVolume { origin, ai_alone, handed_off };
    Ok(Report {
        figures,
        period,
        previous,
        days: now.days.into_iter().map(day).collect(),
        origins: now.origins.into_iter().map(origin).collect(),
        handoffs_by_hour: now.handoffs_by_hour,
        coverage,
        hints: counted.scope.query.hints,
        query: counted.query,
    })
}

#[derive(Default)]
struct Tally {
    /// Those the AI handled alone, then those handed off.
    days: BTreeMap<Date, [u32; 2]>,
    origins: BTreeMap<Origin, [u32; 2]>,
    handoffs_by_hour: [[u32; 24]; 7],
    elapsed: Vec<u64>,
    working: Vec<u64>,
    still_waiting: u32,
}

impl Tally {
    fn add(&mut self, facts: Facts, calendar: &Calendar, office_hours: Option<&OfficeHours>) {
        let kind = usize::from(facts.handed_off);
        self.days.entry(calendar.day_of(facts.created_at)).or_default()[kind] += 1;
        self.origins.entry(facts.origin).or_default()[kind] += 1;
        let Some(began) = facts.handoff_at else { return };
        let (weekday, hour) = calendar.weekday_and_hour(began);
        self.handoffs_by_hour[usize::from(weekday)][usize::from(hour)] += 1;
        match facts.first_human_at {
            Some(replied) => {
                self.elapsed.push(replied.since(began).as_secs());
                self.working
                    .extend(office_hours.map(|hours| hours.working_time(began, replied, &calendar.zone()).as_secs()));
            }
            None => self.still_waiting += u32::from(facts.waiting),
        }
    }

    fn figures(&mut self, has_office_hours: bool) -> Figures {
        let [ai_alone, handed_off] = [0, 1].map(|kind| self.origins.values().map(|counts| counts[kind]).sum());
        let elapsed = percentiles(&mut self.elapsed);
        Figures {
            conversations: ai_alone + handed_off,
            handed_off,
            ai_alone,
            first_human_reply_seconds: if has_office_hours { percentiles(&mut self.working) } else { elapsed },
            first_human_reply_elapsed_seconds: has_office_hours.then_some(elapsed),
            replied: u32::try_from(self.elapsed.len()).unwrap_or(u32::MAX),
            still_waiting: self.still_waiting,
        }
    }
}

/// By nearest rank.
pub fn percentiles(values: &mut [u64]) -> Percentiles {
    values.sort_unstable();
    let at = |percent: usize| Some(values[(values.len() * percent).div_ceil(100).checked_sub(1)?]);
    Percentiles { median: at(50), p90: at(90) }
}
