//! Work that somebody asked for once and is waiting on.

use assistloop::{ApiError, Budget};
use model::{ConversationId, Error, ErrorKind, PrepareOffline, Synced, Time};

use super::{List, Planner, Stamp, health::HOPELESS, roster::Tracked};

#[derive(Debug, Clone)]
pub(crate) enum Task {
    Refresh(ConversationId),
    Sync { full: bool },
    Prepare(PrepareOffline),
}

#[derive(Debug, Clone)]
pub(crate) struct Errand {
    pub task: Task,
    pub asked: Stamp,
}

pub(crate) enum Standing {
    Working { done: u32, left: u32 },
    Done(Synced),
    Failed(Error),
}

fn unread(id: ConversationId, error: &ApiError) -> Error {
    let cause = Error::from(error.clone());
    Error { message: format!("The messages of conversation {id} cannot be read. {cause}"), ..cause }
}

fn unread_fields(id: ConversationId) -> Error {
    Error::new(ErrorKind::Unavailable, format!("Conversation {id} cannot be read from the server."))
}

impl Errand {
    fn covers(&self, thread: &Tracked, horizon: Option<Time>) -> bool {
        let standing = &thread.standing;
        match &self.task {
            Task::Refresh(id) => standing.id == *id,
            Task::Sync { .. } => {
                standing.open || standing.fetched_at.is_some() || horizon.is_none_or(|at| standing.updated_at >= at)
            }
            Task::Prepare(range) => {
                range.from.is_none_or(|from| standing.created_at >= from)
                    && range.to.is_none_or(|to| standing.created_at < to)
            }
        }
    }

    /// Whether a thread's messages must still be read for it.
    pub fn needs(&self, thread: &Tracked, horizon: Option<Time>) -> bool {
        let regardless = thread.standing.open || matches!(self.task, Task::Sync { full: true } | Task::Refresh(_));
        self.covers(thread, horizon) && (thread.standing.stale || regardless && thread.polled.tick < self.asked.tick)
    }
}

impl Planner {
    pub fn take_on(&mut self, task: Task, now: Time) -> Errand {
        let asked = self.stamp(now);
        match task {
            Task::Refresh(id) => {
                self.reads.asked.insert(id, asked.tick);
                self.roster.ask(id, asked.tick);
            }
            Task::Sync { .. } | Task::Prepare(_) => {
                self.retry(now);
                self.reads.scan_mut(List::All).demand(asked.tick);
                self.roster.stirred = true;
            }
        }
        Errand { task, asked }
    }

    /// Ends every back-off.
    pub fn retry(&mut self, now: Time) {
        let now = self.stamp(now);
        self.health.retry(now);
        self.reads.retry();
        self.outbound.retry();
        self.roster.iter_mut().for_each(Tracked::forgive);
    }

    pub fn standing_of(&self, errand: &Errand) -> Standing {
        let standing = match errand.task {
            Task::Refresh(id) => self.refresh_standing(id, errand),
            _ => self.sync_standing(errand),
        };
        match self.health.hopeless(&[Budget::Read, Budget::Polling], errand.asked) {
            Some(cause) if matches!(standing, Standing::Working { .. }) => Standing::Failed(cause),
            _ => standing,
        }
    }

    fn refresh_standing(&self, id: ConversationId, errand: &Errand) -> Standing {
        match self.roster.get(id) {
            Some(thread) if let Some(error) = thread.failed(HOPELESS) => Standing::Failed(unread(id, error)),
            _ if self.reads.has_given_up_on(id) => Standing::Failed(unread_fields(id)),
            _ if self.reads.asked.contains_key(&id) => Standing::Working { done: 0, left: 1 },
            Some(thread) if thread.polled.tick < errand.asked.tick => Standing::Working { done: 0, left: 1 },
            Some(_) => Standing::Done(Synced { conversations: 1, fetched: 1 }),
            None => Standing::Failed(Error::not_found(format!("The agent has no conversation {id}."))),
        }
    }

    fn sync_standing(&self, errand: &Errand) -> Standing {
        let (mut covered, mut done, mut left, mut skipped) = (0, 0, 0, None);
        for thread in self.roster.iter().filter(|thread| errand.covers(thread, self.horizon)) {
            let needed = errand.needs(thread, self.horizon);
            covered += 1;
            match thread.failed(HOPELESS).filter(|_| needed) {
                Some(error) => skipped = Some((thread.standing.id, error)),
                None => left += u32::from(needed),
            }
            done += u32::from(!needed && thread.polled.tick > errand.asked.tick);
        }
        let all = self.reads.scan(List::All);
        if all.trusted_since < errand.asked.tick {
            return Standing::Working { done, left: left + self.unlisted() };
        }
        let settling = self.roster.doubted.iter().any(|&id| !self.reads.has_given_up_on(id));
        if left > 0 || settling || !self.reads.missing.is_empty() {
            return Standing::Working { done, left };
        }
        // Everything else is in step by now, so one bad thread keeps no other from being saved.
        if let Some(cause) =
            skipped.map(|(id, error)| unread(id, error)).or(self.roster.doubted.first().copied().map(unread_fields))
        {
            return Standing::Failed(cause);
        }
        if matches!(errand.task, Task::Sync { .. }) && self.outbound.has_work(&self.roster, errand.asked) {
            let refused = self.health.hopeless(&[Budget::Write], errand.asked).filter(|_| !self.outbound.is_sending());
            return refused.map_or(Standing::Working { done, left }, Standing::Failed);
        }
        Standing::Done(Synced { conversations: covered, fetched: done })
    }

    /// How many of the server's threads no list page has shown yet.
    pub fn unlisted(&self) -> u32 {
        self.reads.scan(List::All).total.unwrap_or(0).saturating_sub(self.roster.len() as u32)
    }
}
