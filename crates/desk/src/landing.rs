//! Applying the answers to reads.
//!
//! Invariant: an answer that may be older than the cache never changes it. The thread is read again instead.

use assistloop::{ApiError, ApiErrorKind, Budget, Page, Paging};
use model::{Conversation, ConversationId, Error, ErrorKind, Message, Time};
use store::{PageFit, Result, Tx};

use crate::{
    desk::{ABSENCE, Desk},
    planner::{List, Part, Planner, Stamp},
};

pub(crate) type Answered<T> = std::result::Result<T, ApiError>;

/// The answer to a poll.
pub(crate) struct Polled {
    pub id: ConversationId,
    pub revision: u32,
    pub sent: Stamp,
    pub page: Answered<Page<Message>>,
}

impl Desk {
    pub fn land_list(
        &mut self,
        (list, part, asked): (List, Part, Paging),
        sent: Stamp,
        page: Answered<Page<Conversation>>,
        now: Time,
    ) -> Result<()> {
        match &page {
            Ok(page) => {
                self.land_fields(page.readable(), sent, now)?;
                self.bury_missing(sent, now)?;
                self.reporter.synced(now);
            }
            // Every thread answers 404 when the agent is gone, and none of them was deleted.
            Err(error) if error.kind == ApiErrorKind::NotFound => self.planner.reads.missing.clear(),
            Err(_) => {}
        }
        let was_ready = self.is_ready();
        let Planner { reads, roster, .. } = &mut self.planner;
        if list == List::HumanMode {
            let (total, last_page) = (page.as_ref().ok().map(|page| page.total), reads.scan(List::Human).last_page);
            reads.census.land_count(total, last_page, roster.arrivals);
        } else {
            reads.scan_mut(list).land(part, asked, sent, page.as_ref().ok(), roster);
        }
        if roster.doubted.len() > reads.scan(List::All).last_page as usize * 2 {
            reads.scan_mut(List::All).hurry();
        }
        if self.is_ready() && !was_ready {
            self.attention.wake();
        }
        self.note_outcome(Budget::Read, page.as_ref().err(), sent, now);
        Ok(())
    }

    pub fn land_get(
        &mut self,
        id: ConversationId,
        sent: Stamp,
        answer: Answered<Conversation>,
        now: Time,
    ) -> Result<()> {
        self.planner.reads.land_get(id, answer.is_err(), now);
        match answer {
            Ok(conversation) if conversation.id == id => {
                self.land_fields([&conversation].into_iter(), sent, now)?;
                self.note_outcome(Budget::Read, None, sent, now);
            }
            Ok(_) => {
                let error = ApiError::new(ApiErrorKind::Outage, "The server answered with another conversation.");
                self.planner.reads.land_get(id, true, now);
                self.note_outcome(Budget::Read, Some(&error), sent, now);
            }
            Err(error) if error.kind == ApiErrorKind::NotFound => {
                let noticed = self.planner.stamp(now);
                self.planner.reads.missing.insert(id, noticed.tick);
            }
            Err(error) => self.fail_look(id, Budget::Read, &error, sent, now)?,
        }
        Ok(())
    }

    fn land_fields<'a>(&mut self, rows: impl Iterator<Item = &'a Conversation>, sent: Stamp, now: Time) -> Result<()> {
        let ready = self.is_ready();
        let mut pressing = false;
        self.store.write(|tx| {
            for conversation in rows {
                pressing |= apply_fields(&mut self.planner, tx, conversation, sent, ready, now)?;
            }
            Ok(())
        })?;
        if pressing {
            self.attention.wake();
        }
        Ok(())
    }

    /// A list has answered a request made after their 404, so the agent is there and they are not.
    fn bury_missing(&mut self, sent: Stamp, now: Time) -> Result<()> {
        let gone: Vec<_> = self.planner.reads.missing.extract_if(.., |_, noticed| *noticed < sent.tick).collect();
        for (id, noticed) in gone {
            self.store.write(|tx| tx.mark_deleted(id, now))?;
            self.planner.roster.delete(id, noticed);
            self.planner.reads.asked.remove(&id);
            self.planner.reads.land_get(id, false, now);
        }
        Ok(())
    }

    /// All in one transaction, which is what makes a first sync without rate limits quick.
    pub fn land_polls(&mut self, polls: Vec<Polled>, now: Time) -> Result<()> {
        let mut pressing = false;
        self.store.write_cache(|tx| {
            for poll in &polls {
                apply_poll(&mut self.planner, tx, poll, now)?;
            }
            tx.settle()?;
            for poll in polls.iter().filter(|poll| poll.page.is_ok()) {
                pressing |= self.planner.roster.get(poll.id).is_some_and(|thread| thread.standing.with_human);
                Self::reload(&mut self.planner, tx, poll.id, now)?;
                if self
                    .planner
                    .roster
                    .get(poll.id)
                    .is_some_and(|thread| thread.resume.is_none() && thread.written < poll.sent.tick)
                {
                    self.planner.roster.polled(poll.id, poll.sent.answered(now));
                }
            }
            Ok(())
        })?;
        if pressing {
            self.attention.stir(now);
        }
        for poll in polls {
            match poll.page {
                Ok(_) => self.note_outcome(Budget::Polling, None, poll.sent, now),
                Err(error) if error.kind == ApiErrorKind::NotFound => {
                    let noticed = self.planner.stamp(now);
                    self.planner.reads.asked.insert(poll.id, noticed.tick);
                }
                Err(error) => self.fail_look(poll.id, Budget::Polling, &error, poll.sent, now)?,
            }
        }
        Ok(())
    }

    /// A write that waits on a read that failed is late from now on.
    fn fail_look(
        &mut self,
        id: ConversationId,
        budget: Budget,
        error: &ApiError,
        sent: Stamp,
        now: Time,
    ) -> Result<()> {
        self.note_outcome(budget, Some(error), sent, now);
        if self.planner.outbound.is_queued_on(id) && self.planner.health.behind().is_some() {
            self.store.write(|tx| tx.put_off(id))?;
        }
        Ok(())
    }

    pub fn note_outcome(&mut self, budget: Budget, error: Option<&ApiError>, sent: Stamp, now: Time) {
        let Some(error) = error else {
            if let Some(since) = self.planner.health.succeed(budget) {
                self.planner.retry(now);
                if now.since(since) > ABSENCE {
                    self.resume_watching(now);
                }
            }
            return;
        };
        tracing::warn!(
            ?budget,
            code = error.code(),
            status = error.status,
            request = error.request_id,
            "a request failed"
        );
        let cause = match error.kind {
            // The budget has taken note, and that is enough unless it goes on.
            ApiErrorKind::RateLimited { retry_after } if !self.planner.health.throttle(budget, retry_after, now) => {
                return;
            }
            ApiErrorKind::NotFound => Error {
                kind: ErrorKind::Agent,
                message: "AssistLoop no longer knows this agent.".into(),
                ..error.clone().into()
            },
            _ => error.clone().into(),
        };
        let now = self.planner.stamp(now);
        self.planner.health.fail(budget, error, cause, sent, now);
    }
}

/// Says whether the thread was being waited for, or is with a human and has news.
pub(crate) fn apply_fields(
    planner: &mut Planner,
    tx: &Tx<'_>,
    conversation: &Conversation,
    sent: Stamp,
    ready: bool,
    now: Time,
) -> Result<bool> {
    let id = conversation.id;
    let received = planner.stamp(now).tick;
    let before = planner.roster.get(id).map(|thread| (thread.settled, thread.standing.with_human));
    let outdated =
        before.map_or_else(|| planner.roster.was_deleted_after(id, sent.tick), |(settled, _)| sent.tick < settled);
    let news = !tx.agrees_with(conversation)?;
    if outdated {
        match planner.roster.get_mut(id) {
            Some(_) if news => planner.reads.asked.extend([(id, received)]),
            Some(thread) if thread.seen.tick < sent.tick => thread.seen = sent.answered(now),
            _ => {}
        }
        return Ok(false);
    }
    if news {
        tx.put_conversation(conversation, now)?;
    } else {
        tx.confirm_conversation(conversation)?;
    }
    if news || before.is_none() {
        Desk::reload(planner, tx, id, now)?;
    }
    planner.roster.doubted.remove(&id);
    planner.reads.missing.remove(&id);
    let awaited = planner.reads.asked.get(&id).is_some_and(|&after| after < sent.tick)
        && planner.reads.asked.remove(&id).is_some();
    let Some(thread) = planner.roster.get_mut(id) else { return Ok(false) };
    if thread.seen.tick < sent.tick {
        thread.seen = sent.answered(now);
    }
    // Requests under way together may be served in either order, so news stands against all of those.
    thread.settled = if news { received } else { sent.tick };
    let with_human = thread.standing.with_human;
    thread.backlog |= with_human && news && !ready;
    if with_human && !before.is_some_and(|(_, was)| was) {
        (thread.backlog, thread.with_human_since) = (!ready, ready.then_some(received));
        if ready {
            planner.roster.ask(id, received);
        }
    }
    Ok(awaited || with_human && news)
}

fn apply_poll(planner: &mut Planner, tx: &Tx<'_>, poll: &Polled, now: Time) -> Result<()> {
    planner.polls_under_way -= 1;
    let Some(thread) = planner.roster.get_mut(poll.id) else { return Ok(()) };
    thread.polling = false;
    let page = match &poll.page {
        Ok(page) => page,
        Err(error) => {
            thread.fail(error, now);
            planner.roster.stirred = true;
            return Ok(());
        }
    };
    thread.forgive();
    if poll.sent.tick < thread.written {
        return Ok(());
    }
    let offset = page.paging.offset();
    if thread.standing.pending_action.is_none_or(|position| offset <= position) {
        thread.actions_read_at = now;
    }
    thread.resume = match tx.put_messages(poll.id, (offset, page.next().is_some()), &page.rows, poll.revision, now)? {
        PageFit::Complete => None,
        PageFit::Partial => Some(offset.saturating_add(page.paging.per_page)),
        PageFit::Shifted => Some(0),
    };
    planner.roster.stirred |= thread.resume.is_some();
    planner.roster.page_size = Some(page.paging.per_page);
    Ok(())
}
