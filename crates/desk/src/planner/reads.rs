//! Sharing the Read budget between the three lists and single threads.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use assistloop::Priority;
use model::{ConversationId, Time};

use super::{
    Backoff, Job, Planner, Tick, Want,
    census::Census,
    health::HOPELESS,
    scan::{List, Part, Scan},
};

const MOST_GETS: usize = 8;
const VIEWED_FIELDS_EVERY: Duration = Duration::from_secs(3);
/// After this long without a turn, the work below the handoff poll goes ahead of it once.
const STARVED: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(crate) struct Reads {
    scans: [Scan; 3],
    pub census: Census,
    /// Threads whose fields somebody is waiting for, each with the moment that the read must come after.
    pub asked: BTreeMap<ConversationId, Tick>,
    under_way: BTreeSet<ConversationId>,
    backoff: BTreeMap<ConversationId, Backoff>,
    /// Threads whose own GET said 404, and when. That means "deleted" only if a list answers afterwards.
    pub missing: BTreeMap<ConversationId, Tick>,
    lower_sent_at: Time,
    lower_turn: usize,
}

impl Default for Reads {
    fn default() -> Self {
        let (asked, under_way, backoff, missing, lower_sent_at, lower_turn) = Default::default();
        Self {
            scans: [List::Human, List::Open, List::All].map(Scan::new),
            census: Census::default(),
            asked,
            under_way,
            backoff,
            missing,
            lower_sent_at,
            lower_turn,
        }
    }
}

/// The kinds of work below the handoff poll, which take turns.
const LOWER_KINDS: usize = 6;

fn lower_kind(job: Job) -> Option<usize> {
    match job {
        Job::List(List::Human, Part::Head, _) => None,
        Job::List(List::Human | List::HumanMode, ..) => Some(0),
        Job::List(List::All, Part::Head, _) => Some(2),
        Job::List(List::All, ..) => Some(3),
        Job::List(List::Open, Part::Head, _) => Some(4),
        Job::List(List::Open, ..) => Some(5),
        _ => Some(1),
    }
}

impl Reads {
    pub fn scan(&self, list: List) -> &Scan {
        &self.scans[list as usize]
    }

    pub fn scan_mut(&mut self, list: List) -> &mut Scan {
        &mut self.scans[list as usize]
    }

    pub fn begin(&mut self, want: &Want, arrivals: u64, now: Time) {
        if let Job::List(_, Part::Comb, _) = want.job {
            self.census.begin_comb();
        }
        match want.job {
            Job::List(List::HumanMode, ..) => self.census.begin_count(arrivals, now),
            Job::List(list, part, _) => self.scan_mut(list).begin(part, now),
            Job::Get(id) => self.under_way.extend([id]),
            _ => {}
        }
        if let Some(kind) = lower_kind(want.job)
            .filter(|&kind| want.priority < Priority::Urgent && (kind > 0 || want.priority == Priority::Spare))
        {
            (self.lower_sent_at, self.lower_turn) = (now, kind + 1);
        }
    }

    pub fn land_get(&mut self, id: ConversationId, failed: bool, now: Time) {
        self.under_way.remove(&id);
        if failed {
            self.backoff.entry(id).or_default().fail(now);
        } else {
            self.backoff.remove(&id);
        }
    }

    pub fn has_given_up_on(&self, id: ConversationId) -> bool {
        self.backoff.get(&id).is_some_and(|backoff| backoff.failures >= HOPELESS)
    }

    pub fn retry(&mut self) {
        self.backoff.clear();
    }

    pub fn may_get(&self, id: ConversationId) -> bool {
        self.under_way.len() < MOST_GETS && !self.under_way.contains(&id) && !self.missing.contains_key(&id)
    }

    pub fn get(&self, id: ConversationId, priority: Priority, due: Time) -> Want {
        Want { job: Job::Get(id), priority, due: self.backoff.get(&id).map_or(due, |backoff| backoff.until.max(due)) }
    }
}

impl Planner {
    pub(super) fn read_wants(&self, now: Time) -> impl Iterator<Item = Want> {
        let reads = &self.reads;
        let (human, open, all) = (reads.scan(List::Human), reads.scan(List::Open), reads.scan(List::All));
        let watching = self.session.is_some();
        let mut first: Vec<Want> = reads.asked.keys().map(|&id| reads.get(id, Priority::Urgent, now)).collect();
        let mut lower = Vec::new();

        // Until the threads with a human are known, a person is looking at an inbox that cannot be trusted.
        let handoffs = if human.is_demanded() { Priority::Attended } else { Priority::Background };
        let starved = now.since(reads.lower_sent_at) > STARVED;
        let spare = if watching && !starved { Priority::Spare } else { Priority::Background };
        if watching {
            match human.page(spare).filter(|_| human.is_pressing()) {
                Some(page @ Want { job: Job::List(_, Part::Hunt, _), .. }) => {
                    first.push(Want { priority: Priority::Urgent, ..page })
                }
                Some(page) if human.is_demanded() => first.push(Want { priority: handoffs, ..page }),
                page => lower.extend(page),
            }
            first.extend(reads.census.comb(human, self.roster.arrivals, now));
            lower.extend([open.head(spare)].into_iter().chain(open.page(spare)));
        }
        let starting = if all.total.is_none() || all.is_demanded() { Priority::Attended } else { spare };
        if !reads.missing.is_empty() && !watching {
            lower.push(Want {
                due: all.head(starting).due.min(reads.lower_sent_at + Duration::from_millis(200)),
                ..all.head(starting)
            });
        } else if watching || all.is_demanded() && all.needs_head() {
            lower.push(all.head(if all.needs_head() { starting } else { spare }));
        }
        if watching || all.is_demanded() {
            lower.extend(all.page(spare));
        }
        let viewed = self.viewed.iter().filter_map(|&id| self.roster.get(id));
        lower.extend(viewed.map(|thread| reads.get(thread.standing.id, spare, thread.seen.at + VIEWED_FIELDS_EVERY)));
        // A round under way may yet show a doubted thread, a hundred to a request.
        if !all.is_demanded() {
            let doubted =
                self.roster.doubted.iter().filter(|&&id| reads.may_get(id)).map(|&id| reads.get(id, spare, now));
            lower.extend(doubted.take(MOST_GETS * 4));
        }
        lower
            .sort_by_key(|want| lower_kind(want.job).map(|kind| (kind + LOWER_KINDS - reads.lower_turn) % LOWER_KINDS));

        let head = watching.then(|| reads.census.in_turn_with(human.pulse(handoffs), human, now));
        let ahead = head.filter(|_| !starved || human.is_demanded());
        first.into_iter().chain(ahead).chain(lower).chain(head)
    }
}
