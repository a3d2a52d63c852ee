//! Keeping up with one list of conversations.
//!
//! Page 1 is read often and the others in turn. When `total` disagrees with the threads known to be on the list, the
//! page that differs is found by halving. Invariant: pages shift and repeat, so absence from one only raises a doubt.

use std::{ops::RangeInclusive, time::Duration};

use assistloop::{ListFilter, MAX_PER_PAGE, Page, Paging, Priority};
use model::{Conversation, Mode, Status, Time};
use store::Standing;

use super::{Job, Roster, Stamp, Tick, Want, roster::Tracked};

/// A server with no tie-break can hide the same thread at the same page boundary every time. Other sizes move it.
const PAGE_SIZES: [u32; 6] = [MAX_PER_PAGE, 89, 97, 71, 83, 61];
/// With more threads than this unaccounted for, reading every page is quicker than searching for each.
const MOST_TO_HUNT: i64 = 8;
/// Page 1 is asked for again after this long even if its last request has no answer yet.
const OVERLAP_AFTER: Duration = Duration::from_secs(3);
/// How many pages of a round may stand in for page 1 in a row.
const PAGES_PER_HEAD: u8 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum List {
    Human,
    Open,
    All,
    /// In `human` mode, open or closed. It is only counted, never scanned.
    HumanMode,
}

impl List {
    pub fn filter(self) -> ListFilter {
        ListFilter {
            status: matches!(self, Self::Human | Self::Open).then_some(Status::Open),
            mode: matches!(self, Self::Human | Self::HumanMode).then_some(Mode::Human),
        }
    }

    fn members(self, roster: &Roster) -> impl Iterator<Item = &Tracked> {
        roster.among(self == Self::All).filter(move |thread| self != Self::Human || thread.standing.with_human)
    }

    /// Between reads of page 1, and between the other pages of an unhurried round.
    fn intervals(self) -> (Duration, Duration) {
        let (head, round) = match self {
            Self::Human | Self::HumanMode => (1, 1),
            Self::Open => (15, 15),
            Self::All => (4, 30),
        };
        (Duration::from_secs(head), Duration::from_secs(round))
    }
}

/// Why a page is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Head,
    Round,
    Hunt,
    /// To find a handoff that `total` does not show.
    Comb,
}

#[derive(Debug, Clone, Copy)]
struct Round {
    began: Tick,
    next: Paging,
    unreadable: u32,
}

#[derive(Debug, Clone)]
struct Hunt {
    pages: RangeInclusive<u32>,
}

impl Hunt {
    /// Page 1 first, if it is in question: most changes are to new threads.
    fn next(&self) -> Paging {
        let (low, high) = (*self.pages.start(), *self.pages.end());
        Paging { page: if low == 1 { 1 } else { low.midpoint(high) }, ..Paging::FIRST }
    }

    /// What is left to search after reading a page that is, or is not, where the cache expects it.
    fn narrowed(&self, page: u32, in_step: Option<bool>) -> Option<Self> {
        let (low, high) = (*self.pages.start(), *self.pages.end());
        let pages = if page == 1 || in_step? { page + 1..=high } else { low..=page - 1 };
        (!pages.is_empty()).then_some(Self { pages })
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Scan {
    list: List,
    pub total: Option<u32>,
    pub last_page: u32,
    head_sent_at: Time,
    heads_under_way: u8,
    page_sent_at: Time,
    page_under_way: bool,
    pages_since_head: u8,
    round: Option<Round>,
    hunt: Option<Hunt>,
    /// `total` less the threads known to be on the list, when that was last acted on.
    surplus: i64,
    /// The round is read without pause until the numbers agree.
    hurried: bool,
    /// This round has already searched for a shift that `total` does not show.
    drift_sought: bool,
    /// Rounds in a row that ended with threads unaccounted for.
    short_rounds: usize,
    unreadable: u32,
    /// When the latest whole round began, and the latest that accounted for every thread or was the last try.
    pub read_since: Tick,
    pub trusted_since: Tick,
    /// Somebody is waiting for a trusted round that begins after this.
    demanded: Option<Tick>,
}

impl Scan {
    pub fn new(list: List) -> Self {
        Self {
            list,
            total: None,
            last_page: 1,
            head_sent_at: Time::default(),
            heads_under_way: 0,
            page_sent_at: Time::default(),
            page_under_way: false,
            pages_since_head: 0,
            round: None,
            hunt: None,
            surplus: 0,
            hurried: false,
            drift_sought: false,
            short_rounds: 0,
            unreadable: 0,
            read_since: Tick::default(),
            trusted_since: Tick::default(),
            demanded: None,
        }
    }

    /// Starts the list afresh, and reads every page without pause.
    pub fn demand(&mut self, now: Tick) {
        (self.demanded, self.round, self.hunt, self.short_rounds, self.head_sent_at) =
            (Some(now), None, None, 0, Time::default());
    }

    pub fn is_demanded(&self) -> bool {
        self.demanded.is_some()
    }

    pub fn head(&self, priority: Priority) -> Want {
        let wait = match (self.heads_under_way, self.demanded, self.round) {
            (1.., ..) => OVERLAP_AFTER.max(self.list.intervals().0),
            (0, Some(_), None) => Duration::ZERO,
            _ => self.list.intervals().0,
        };
        Want { job: Job::List(self.list, Part::Head, Paging::FIRST), priority, due: self.head_sent_at + wait }
    }

    /// The poll for a change of `total`. Every page gives that, so the round's pages take most of page 1's turns.
    pub fn pulse(&self, priority: Priority) -> Want {
        let (head, every) = (self.head(priority), self.list.intervals().0);
        let due = self.head_sent_at.max(self.page_sent_at) + every;
        match self.round {
            _ if self.is_demanded() => head,
            Some(round) if self.is_at_rest() && self.pages_since_head < PAGES_PER_HEAD => {
                Want { job: Job::List(self.list, Part::Round, round.next), priority, due }
            }
            _ => Want { due: head.due.max(due.min(self.head_sent_at + OVERLAP_AFTER)), ..head },
        }
    }

    /// No page but the first is under way, and none is being searched for.
    pub fn is_at_rest(&self) -> bool {
        !self.page_under_way && self.hunt.is_none()
    }

    /// Whether its pages are to be read without pause.
    pub fn is_pressing(&self) -> bool {
        self.hunt.is_some() || self.hurried || self.is_demanded()
    }

    pub fn needs_head(&self) -> bool {
        self.round.is_none()
    }

    /// The next page of a search or of the round.
    pub fn page(&self, priority: Priority) -> Option<Want> {
        let at_once = Time::default();
        let (part, paging, due) = match (&self.hunt, self.round) {
            _ if self.page_under_way => return None,
            (Some(hunt), _) => (Part::Hunt, hunt.next(), at_once),
            (None, Some(round)) if self.is_pressing() => (Part::Round, round.next, at_once),
            (None, Some(round)) => (Part::Round, round.next, self.page_sent_at + self.list.intervals().1),
            (None, None) => return None,
        };
        Some(Want { job: Job::List(self.list, part, paging), priority, due })
    }

    pub fn begin(&mut self, part: Part, now: Time) {
        match part {
            Part::Head => (self.head_sent_at, self.heads_under_way) = (now, self.heads_under_way + 1),
            _ => (self.page_sent_at, self.page_under_way) = (now, true),
        }
        self.pages_since_head = if part == Part::Head { 0 } else { self.pages_since_head.saturating_add(1) };
    }

    /// Takes in an answer whose rows are already in the roster. `None`: the request failed.
    pub fn land(
        &mut self,
        part: Part,
        asked: Paging,
        sent: Stamp,
        page: Option<&Page<Conversation>>,
        roster: &mut Roster,
    ) {
        match part {
            Part::Head => self.heads_under_way = self.heads_under_way.saturating_sub(1),
            _ => self.page_under_way = false,
        }
        let Some(page) = page else {
            // A search that cannot get answers gives way to the round, which backs off.
            self.hurried |= self.hunt.take_if(|_| part == Part::Hunt).is_some();
            return;
        };
        (self.total, self.last_page) = (Some(page.total), page.last_page);
        self.drift_sought &= (part, asked.page) != (Part::Comb, 1);
        let (members, in_step) = self.compare(page, sent.tick, roster);
        self.search(part, asked, i64::from(page.total) - members - i64::from(self.unreadable), in_step);
        self.advance_round(part, asked, sent.tick, page, roster);
    }

    /// Doubts the threads that belong between this page's ends and are not on it. Gives how many threads are known to
    /// be on the list and, where its order can be told, whether as many come before this page as the server has there.
    fn compare(&self, page: &Page<Conversation>, sent: Tick, roster: &mut Roster) -> (i64, Option<bool>) {
        let order = Order::of(page);
        let ends =
            order.and_then(|order| Some((order.key(page.readable().next()?), order.key(page.readable().next_back()?))));
        let (mut members, mut before, mut tied, mut absent) = (0, 0, 0, Vec::new());
        for thread in self.list.members(roster).filter(|thread| !roster.doubted.contains(&thread.standing.id)) {
            members += 1;
            let Some((order, (first, last))) = order.zip(ends) else { continue };
            let key = order.cached_key(&thread.standing);
            let within = (key < first || page.paging.page == 1) && (key > last || page.next().is_none());
            if within && thread.seen.tick < sent {
                absent.push(thread.standing.id);
            }
            before += u32::from(key > first);
            tied += u32::from(key == first);
        }
        members -= absent.len() as i64;
        roster.doubted.extend(absent);
        (members, ends.map(|_| (before..before + tied.max(1)).contains(&page.paging.offset())))
    }

    fn advance_round(&mut self, part: Part, asked: Paging, sent: Tick, page: &Page<Conversation>, roster: &mut Roster) {
        let mut round = match (part, self.round) {
            _ if self.demanded.is_some_and(|demanded| sent < demanded) => return,
            (Part::Head, round) if round.is_none() || page.next().is_none() => {
                Round { began: sent, next: asked, unreadable: 0 }
            }
            (Part::Round, Some(round)) if round.next == asked => round,
            _ => return,
        };
        round.unreadable += (page.rows.len() - page.readable().count()) as u32;
        if page.next().is_some() {
            self.round = Some(Round { next: Paging { page: asked.page + 1, ..asked }, ..round });
        } else {
            self.end_round(round, sent, page, roster);
        }
    }

    fn end_round(&mut self, round: Round, sent: Tick, last: &Page<Conversation>, roster: &mut Roster) {
        // Any close during a long round shifts a thread past it. While `total` agrees, the next round is soon enough.
        let adds_up = self.list == List::Human && last.paging.page > 1 && self.surplus == 0 && !self.is_demanded();
        let (seen, unseen): (Vec<_>, Vec<_>) =
            self.list.members(roster).partition(|thread| adds_up || thread.seen.tick >= round.began);
        let short = seen.len() as u32 + round.unreadable < last.total && last.paging.page > 1 && self.hunt.is_none();
        let unseen: Vec<_> = unseen.iter().map(|thread| thread.standing.id).collect();
        roster.doubted.extend(unseen);
        // Two requests for page 1 may be answered in either order.
        self.read_since = self.read_since.max(round.began);
        (self.unreadable, self.drift_sought) = (round.unreadable, false);
        self.short_rounds = if short { self.short_rounds + 1 } else { 0 };
        self.hurried = short && self.short_rounds < PAGE_SIZES.len();
        // The next try adds to this one: what either has seen counts.
        let began = if self.hurried { round.began } else { sent };
        let next = Paging { page: 1, per_page: PAGE_SIZES[self.short_rounds % PAGE_SIZES.len()] };
        self.round = short.then_some(Round { began, next, unreadable: 0 });
        if !self.hurried {
            self.trusted_since = self.trusted_since.max(round.began);
            self.demanded.take_if(|demanded| *demanded < round.began);
        }
    }

    fn search(&mut self, part: Part, asked: Paging, surplus: i64, in_step: Option<bool>) {
        let changed = std::mem::replace(&mut self.surplus, surplus) != surplus;
        let whole = Hunt { pages: 1..=self.last_page };
        // Pages of another size say nothing of where a full-size page begins.
        let narrowed = if asked.per_page == MAX_PER_PAGE { whole.narrowed(asked.page, in_step) } else { Some(whole) };
        if self.is_demanded() || changed && surplus == 0 {
            (self.hunt, self.hurried) = (None, false);
        } else if changed {
            self.hunt = narrowed.filter(|_| surplus.abs() <= MOST_TO_HUNT);
            self.hurried |= self.hunt.is_none();
        } else if let Some(hunt) = self.hunt.as_ref().filter(|_| part == Part::Hunt) {
            self.hunt = hunt.narrowed(asked.page, in_step);
            self.hurried |= self.hunt.is_none() && surplus != 0;
        } else if surplus == 0 && in_step == Some(false) && self.hunt.is_none() && !self.drift_sought {
            // One thread came and another went, which leaves `total` as it was and shifts the pages between them.
            (self.hunt, self.drift_sought) = (narrowed, true);
        }
    }

    /// Reads the rest of the round without pause.
    pub fn hurry(&mut self) {
        self.hurried = true;
    }
}

/// What "newest first" turns out to mean on a page.
#[derive(Debug, Clone, Copy)]
enum Order {
    Created,
    Updated,
}

impl Order {
    fn of(page: &Page<Conversation>) -> Option<Self> {
        [Self::Created, Self::Updated]
            .into_iter()
            .find(|order| page.readable().map(|row| order.key(row)).is_sorted_by(|a, b| a >= b))
    }

    fn key(self, row: &Conversation) -> Time {
        match self {
            Self::Created => row.created_at,
            Self::Updated => row.updated_at.unwrap_or(row.created_at),
        }
    }

    fn cached_key(self, thread: &Standing) -> Time {
        match self {
            Self::Created => thread.created_at,
            Self::Updated => thread.updated_at,
        }
    }
}
