//! The lock holder's state: the planner, kept in step with the store and with other processes' wishes.

use std::{collections::BTreeSet, time::Duration};

use assistloop::Ledger;
use model::{Changed, ConversationId, DeskSettings, Time, Topic};
use store::{Answer, Db, Result, Store, Wish, WishId};

use crate::{
    attention::Attention,
    planner::{List, Planner, Task},
    report::Reporter,
};

/// A gap this long, asleep or cut off, makes what was missed a backlog.
pub(crate) const ABSENCE: Duration = Duration::from_secs(30);
const DAY: Duration = Duration::from_secs(24 * 3600);
/// How many bulk writes are prepared at a time.
const BULK_AHEAD: u32 = 3;

pub(crate) struct Desk {
    pub store: Store,
    pub planner: Planner,
    pub attention: Attention,
    pub reporter: Reporter,
    pub settings: DeskSettings,
    /// How far the server's clock is ahead.
    pub skew_seconds: i64,
    /// The key may have been replaced.
    pub wants_new_client: bool,
    wishes_lapse_at: Time,
    tended_at: Time,
    pruned_at: Time,
}

impl Desk {
    pub fn open(store: Store, now: Time) -> Result<Self> {
        store.write(|tx| tx.recover_sending())?;
        let (standings, last) = store.read(|db| Ok((db.standings()?, db.sync_state()?)))?;
        let mut planner = Planner::default();
        for standing in standings {
            planner.roster.put(standing, now);
        }
        if let Some(trouble) = last.writes_paused.clone() {
            planner.health.recall_writes_paused(trouble);
        }
        let mut desk = Self {
            store,
            planner,
            attention: Attention::default(),
            skew_seconds: last.skew_seconds,
            reporter: Reporter::new(last),
            settings: DeskSettings::default(),
            wants_new_client: false,
            wishes_lapse_at: now,
            tended_at: now,
            pruned_at: Time::default(),
        };
        desk.absorb(&Changed { everything: true, ..Changed::default() }, now)?;
        Ok(desk)
    }

    /// Takes in what any process has written.
    pub fn absorb(&mut self, changed: &Changed, now: Time) -> Result<()> {
        if changed.touches(Topic::Settings) {
            self.settings = self.store.read(|db| db.setting())?;
            self.planner.horizon = self.settings.history_months.map(|months| now - DAY * 31 * months.into());
            self.planner.roster.stirred = true;
        }
        if changed.touches(Topic::Outbox) {
            let stamp = self.planner.stamp(now);
            self.planner.outbound.load(self.store.read(|db| db.movable_writes(BULK_AHEAD))?, stamp);
            self.reporter.repeat_trouble();
        }
        if changed.touches(Topic::Wishes) {
            self.read_wishes(now)?;
        }
        Ok(())
    }

    /// Everything that is due other than a request. Gives the time at which more may be.
    pub fn tend(&mut self, ledger: &Ledger, idle: bool, now: Time) -> Result<Time> {
        if now.since(std::mem::replace(&mut self.tended_at, now)) > ABSENCE {
            self.resume_watching(now);
        }
        if now >= self.wishes_lapse_at {
            self.read_wishes(now)?;
        }
        self.judge_writes(now)?;
        let next_alert = self.raise_alerts(now)?;
        self.report(ledger, idle, now)?;
        self.prune(now)?;
        self.planner.draw_rounds(now);
        Ok(next_alert)
    }

    /// Whether the clock was set back, which leaves every timer here in the future.
    pub fn is_ahead_of(&self, now: Time) -> bool {
        self.tended_at.since(now) > Duration::from_secs(2)
    }

    fn read_wishes(&mut self, now: Time) -> Result<()> {
        let wishes = self.store.read(|db| db.wishes(now))?;
        self.wishes_lapse_at = wishes.iter().map(|&(_, _, lapses)| lapses).min().unwrap_or(now + DAY);
        let live: BTreeSet<WishId> = wishes.iter().map(|&(id, ..)| id).collect();
        self.planner.errands.retain(|id, _| live.contains(id));
        let (mut watched, mut viewed) = (false, Vec::new());
        for (id, wish, _) in wishes {
            let task = match wish {
                _ if self.planner.errands.contains_key(&id) => None,
                Wish::Watch => {
                    watched = true;
                    None
                }
                Wish::View(thread) => {
                    viewed.push(thread);
                    None
                }
                Wish::Retry => {
                    self.store.write_cache(|tx| tx.answer_wish(id, &Answer::Done(Default::default())))?;
                    self.planner.health.forget_writes_paused();
                    self.planner.retry(now);
                    self.wants_new_client = true;
                    None
                }
                Wish::Refresh(thread) => Some(Task::Refresh(thread)),
                Wish::Sync(sync) => Some(Task::Sync { full: sync.full }),
                Wish::Prepare(range) => Some(Task::Prepare(range)),
            };
            if let Some(task) = task {
                let errand = self.planner.take_on(task, now);
                self.planner.errands.insert(id, errand);
            }
        }
        self.planner.viewed = viewed;
        if !watched {
            self.planner.session = None;
        } else if self.planner.session.is_none() {
            self.begin_watching(now);
        }
        Ok(())
    }

    /// After a sleep or a long outage, watching starts over.
    pub fn resume_watching(&mut self, now: Time) {
        if self.planner.session.is_some() {
            self.begin_watching(now);
        }
    }

    fn begin_watching(&mut self, now: Time) {
        let session = self.planner.stamp(now);
        self.planner.session = Some(session);
        self.planner.reads.scan_mut(List::Human).demand(session.tick);
        self.planner.roster.begin_backlog(session.tick);
        self.attention = Attention::default();
    }

    /// Whether the threads now with a human are known.
    pub fn is_ready(&self) -> bool {
        self.planner.session.is_some_and(|session| self.planner.reads.scan(List::Human).read_since > session.tick)
    }

    /// Brings the planner's view of a thread up to date with the store's.
    pub fn reload(planner: &mut Planner, db: &Db<'_>, id: ConversationId, now: Time) -> Result<()> {
        match db.standing(id)? {
            Some(standing) => planner.roster.put(standing, now),
            None => planner.roster.remove(id),
        }
        Ok(())
    }

    fn prune(&mut self, now: Time) -> Result<()> {
        if now.since(self.pruned_at) < DAY / 24 {
            return Ok(());
        }
        self.pruned_at = now;
        self.store.write_cache(|tx| {
            tx.prune_wishes(now - DAY / 24)?;
            tx.prune_alerts(now - DAY * 30)?;
            tx.prune_outbox(now - DAY * 7)?;
            tx.deleted_before(now - DAY * 30)?.into_iter().try_for_each(|id| tx.erase_deleted(id).map(drop))
        })
    }
}
