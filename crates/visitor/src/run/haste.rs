//! Asking the next question without waiting out the turn, and finding out afterwards whether that was safe.
//!
//! The API does not say which question a message answers, so a turn is normally waited out. A large run on a server
//! with no rate limit would spend nearly all its time on that, and there a replay costs nothing.
//!
//! Invariant: a hurried visitor's verdict stands only if each question got one message and no other is on its way.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use assistloop::{Budget, Role};
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use super::{Stage, halt::Halt, turn::Turn};
use crate::Session;

/// How many visitors it takes to know an agent's pace.
pub(super) const CROWD: usize = 16;
/// A Write limit this many times the documented one is no limit.
const UNLIMITED: u32 = 100;
/// Reply times this close are alike however quick the agent is.
const JITTER: Duration = Duration::from_millis(50);

/// What a run has seen of its agent's way of answering.
#[derive(Default)]
pub(super) struct Habits {
    /// How soon the first questions of chats were answered, which no earlier answer can have fed.
    first_replies: Mutex<Vec<Duration>>,
    answers_in_parts: AtomicBool,
}

impl Habits {
    fn note_first_reply(&self, time: Duration) {
        let mut times = self.first_replies.lock();
        if times.len() < CROWD * 4 {
            times.push(time);
        }
    }

    /// The time that it takes over a message, if that is steady.
    fn usual(&self) -> Option<Duration> {
        let mut times = self.first_replies.lock().clone();
        times.sort();
        let (quick, slow) = (*times.get(times.len() / 4)?, times[times.len() * 3 / 4]);
        (times.len() >= CROWD && slow <= longest_like(quick)).then_some(quick)
    }
}

fn longest_like(usual: Duration) -> Duration {
    usual + JITTER.max(usual / 4)
}

/// One visitor's hurry through plain questions and answers.
#[derive(Default)]
pub(super) struct Haste {
    /// The longest that a reply has taken, once there has been one.
    slowest: Option<Duration>,
    has_hurried: bool,
    /// When the answer before the last would have gone on, had it a further message; and the agent's usual time.
    last_question: Option<(Instant, Duration)>,
}

impl Haste {
    /// Whether the next question may follow this turn's first reply.
    pub async fn allows(&mut self, stage: &Stage, turn: &Turn<'_>, session: &Session, is_last: bool) -> bool {
        let Some(reply) = turn.first_reply() else { return false };
        if self.slowest.is_none() {
            stage.habits.note_first_reply(reply.end);
        }
        self.slowest = self.slowest.max(Some(reply.end));
        if has_surplus(stage, session) || stage.habits.answers_in_parts.load(Ordering::Relaxed) || is_limited(stage) {
            return false;
        }
        if is_last {
            // The pause sets the last answer apart in time from a further message of this one.
            sleep(reply.end / 4).await;
            let Some(usual) = stage.habits.usual() else { return false };
            self.last_question = Some((turn.began + reply.end + usual, usual));
        }
        self.has_hurried = true;
        true
    }

    /// When to look in the last turn: while only a stray message can have come, and once the answer must have.
    pub fn probes(&self, turn: &Turn<'_>) -> Option<[Duration; 2]> {
        let (further_message, usual) = self.last_question?;
        Some([further_message.saturating_duration_since(turn.began).max(Duration::from_millis(1)), usual])
    }

    /// Whether a message may have been taken for the answer to a later question than its own.
    pub async fn is_in_doubt(&self, stage: &Stage, turn: &mut Turn<'_>, session: &mut Session) -> Result<bool, Halt> {
        if !self.has_hurried {
            return Ok(false);
        }
        let is_on_time = self.probes(turn).zip(turn.first_reply()).is_some_and(|([too_soon, usual], reply)| {
            reply.start >= too_soon && (usual..=longest_like(usual)).contains(&reply.end)
        });
        if !is_on_time && !has_surplus(stage, session) {
            // If a stray message took the last answer's place, that answer is still to come.
            let slowest = self.slowest.max(turn.first_reply().map(|reply| reply.end)).unwrap_or_default();
            turn.wait_for_silence(session, slowest * 3 / 2 + JITTER * 2).await?;
            // Unless the stray message came with a handoff.
            session.read_state().await?;
        }
        Ok(has_surplus(stage, session) || !session.is_with_ai())
    }
}

fn is_limited(stage: &Stage) -> bool {
    let usage = stage.client.ledger().usage(Budget::Write, stage.client.clock().now());
    usage.limit < Budget::Write.documented_limit() * UNLIMITED
}

/// Whether there are more messages than questions. From then on, nobody in the run hurries.
fn has_surplus(stage: &Stage, session: &Session) -> bool {
    let after_greeting = session.messages().iter().skip_while(|message| message.role != Role::Visitor);
    let surplus: i64 = after_greeting.map(|message| if message.role == Role::Visitor { -1 } else { 1 }).sum();
    stage.habits.answers_in_parts.fetch_or(surplus > 0, Ordering::Relaxed);
    surplus > 0
}
