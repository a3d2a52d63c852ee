//! One turn: what has come since a step, and the wait for what an `expect` asks of it.
//!
//! Invariant: a reply is late only on evidence, which is a poll that left after the deadline and did not see it, or
//! the server's own times. So no wait for budget, and no failed poll, counts against `within`.

use std::{ops::Range, sync::Arc, time::Duration};

use assistloop::{ApiError, Conversation, Message, Mode, Priority, Role, Time};
use meaning::Embedder;
use model::{
    one_line,
    qa::{Closeness, Failure, TurnReport},
};
use tokio::time::{Instant, sleep_until};

use super::{
    halt::{Halt, failed},
    means::measure,
    tempo::{Lookout, Tempo, backing_off},
};
use crate::{
    Session, milliseconds,
    scenario::{Check, Expectation, Miss, Nature, Seen, Waits},
    session::Mark,
};

/// The server's times may be cut to whole seconds.
const SERVER_PRECISION: Duration = Duration::from_secs(1);
/// How often the mode and status are read while no message suggests a change.
const STATE_GAP: Duration = Duration::from_secs(1);
/// How long past `within` an agent that keeps on writing is listened to.
const LONGEST_TURN: Duration = Duration::from_secs(120);

pub(super) struct Turn<'a> {
    tempo: &'a Tempo,
    pub asked: String,
    mark: Mark,
    pub began: Instant,
    /// When the server stored the message that began it.
    pub stored: Option<Time>,
    /// The conversation as it was when the turn began.
    before: Conversation,
    /// While the AI owes its first reply.
    lookout: Option<Lookout<'a>>,
    pub is_for_ai: bool,
    /// Each `within` of the turn, so that a poll falls on it whichever `expect` is waiting.
    pub deadlines: Vec<Duration>,
    /// The silence that ends it, by its own expects.
    pub settle: Option<Duration>,
    /// When to take its first looks, whatever the tempo says.
    pub probes: Option<[Duration; 2]>,
    replies: Vec<Arrival>,
    /// When, into the turn, the messages and the state were last asked for.
    polled: Option<Duration>,
    pub state_read: Option<Duration>,
    /// Each reading of the state, so that a later `expect` can tell how it stood at its own deadline.
    states: Vec<(Duration, Conversation)>,
    recorded: Option<String>,
    closeness: Vec<Closeness>,
}

struct Arrival {
    message: Message,
    not_before: Duration,
    seen: Duration,
}

enum Verdict {
    Passed,
    Failed(Box<Failure>),
    /// Look again at this time or, with none, when something new is likely.
    Open(Option<Duration>),
}

impl<'a> Turn<'a> {
    pub fn begin(tempo: &'a Tempo, session: &Session, mark: Mark) -> Self {
        Self {
            tempo,
            asked: String::new(),
            mark,
            began: Instant::now(),
            stored: None,
            before: session.conversation().clone(),
            lookout: None,
            is_for_ai: false,
            deadlines: Vec::new(),
            settle: None,
            probes: None,
            replies: Vec::new(),
            polled: None,
            state_read: None,
            states: Vec::new(),
            recorded: None,
            closeness: Vec::new(),
        }
    }

    pub fn for_ai(mut self, asked: String, session: &Session) -> Self {
        (self.asked, self.is_for_ai) = (asked, session.is_with_ai());
        self.lookout = self.is_for_ai.then(|| self.tempo.lookout());
        self
    }

    pub fn reply_count(&self) -> usize {
        self.replies.len()
    }

    /// The times between which it came.
    pub fn first_reply(&self) -> Option<Range<Duration>> {
        self.replies.first().map(|reply| reply.not_before..reply.seen)
    }

    /// Waits for the AI's answer and then for its end, so that none of it lands in a later turn.
    pub async fn wait_out(&mut self, session: &mut Session, waits: Waits) -> Result<(), Halt> {
        let silence = self.settle.unwrap_or(waits.silence());
        self.wait_for_answer(session, waits).await?;
        self.wait_for_silence(session, silence).await
    }

    /// Where no check has waited for the AI's answer. It fails if that is still owed after `within`.
    pub async fn wait_for_answer(&mut self, session: &mut Session, waits: Waits) -> Result<(), Halt> {
        if self.lookout.is_some() && session.is_with_ai() {
            // It ends early on a handoff, after which no answer is owed.
            let answered = Expectation::of(Check::Mode(Mode::Ai), Waits { settle: Some(Duration::ZERO), ..waits });
            self.await_verdict(session, &answered, None).await?;
        }
        if self.lookout.is_some() && session.is_with_ai() {
            let expected = Expectation::of(Check::Reply, waits).sentence(&Check::Reply);
            return Err(failed(format!("No reply came to “{}”", one_line(&self.asked, 60)), expected, "Nothing"));
        }
        Ok(())
    }

    /// Returns once a poll has shown that nothing came for this long after the last reply.
    pub async fn wait_for_silence(&mut self, session: &mut Session, silence: Duration) -> Result<(), Halt> {
        let longest = self.began.elapsed() + LONGEST_TURN;
        loop {
            let end = self.replies.last().map_or(Duration::ZERO, |last| last.seen.min(longest)) + silence;
            if self.polled >= Some(end) {
                return Ok(());
            }
            sleep_until(self.began + end).await;
            self.poll(session).await?;
        }
    }

    pub fn report(&self) -> TurnReport {
        TurnReport {
            asked: self.asked.clone(),
            reply: self.text(),
            reply_ms: self.replies.first().map(|reply| milliseconds(reply.seen)),
            recorded: self.recorded.clone(),
            previous: None,
            closeness: self.closeness.clone(),
        }
    }

    /// As the end of a step's label. Empty unless `means` measured a reply.
    pub fn scores(&self, expected: &Expectation) -> String {
        let own = self.closeness.iter().filter(|known| expected.meanings().any(|sentence| *sentence == known.sentence));
        own.map(|known| format!(" · score {:.2}", known.score)).collect()
    }

    fn text(&self) -> String {
        self.replies.iter().map(|reply| reply.message.text()).collect::<Vec<_>>().join("\n")
    }

    /// Polls until the expectation is decided, and gives its failure if it failed.
    pub async fn await_verdict(
        &mut self,
        session: &mut Session,
        expected: &Expectation,
        embedder: Option<&Arc<Embedder>>,
    ) -> Result<Option<Failure>, Halt> {
        self.recorded = expected.was.clone().or(self.recorded.take());
        let mut measured = String::new();
        loop {
            if let Some(embedder) = embedder {
                let reply = self.timely(expected).iter().map(|reply| reply.text()).collect::<Vec<_>>().join("\n");
                if reply != std::mem::replace(&mut measured, reply.clone()) {
                    self.closeness.retain(|known| expected.meanings().all(|sentence| *sentence != known.sentence));
                    self.closeness.extend(measure(embedder, expected, reply).await?);
                }
            }
            match self.judge(session, expected) {
                Verdict::Failed(failure) => return Ok(Some(*failure)),
                Verdict::Open(at) => self.look(session, expected, at).await?,
                Verdict::Passed => {
                    self.lookout.take_if(|_| expected.wants_silence());
                    return Ok(None);
                }
            }
        }
    }

    /// The replies that came in time, from whoever was expected.
    fn timely(&self, expected: &Expectation) -> Vec<&Message> {
        let role =
            expected.checks.iter().find_map(|check| if let Check::Role(role) = check { Some(role) } else { None });
        let counts = |reply: &&Arrival| {
            reply.not_before < expected.waits.within && role.is_none_or(|role| *role == reply.message.role)
        };
        self.replies.iter().filter(counts).map(|reply| &reply.message).collect()
    }

    fn judge(&self, session: &Session, expected: &Expectation) -> Verdict {
        let (conversation, within) = (session.conversation(), expected.waits.within);
        // An operator's step is not a reply to itself.
        let is_own = |reply: &&Message| expected.wants_silence() && matches!(self.mark, Mark::At(id) if id == reply.id);
        let replies = self.replies.iter().map(|reply| &reply.message).filter(|reply| !is_own(reply)).collect();
        let all = Seen { replies, conversation, closeness: &[] };
        let then = self.states.iter().find(|(read, _)| *read >= within).map_or(conversation, |(_, then)| then);
        let timely = Seen { replies: self.timely(expected), conversation: then, closeness: &self.closeness };
        // Asking for the state that the turn began in means "it stays so", which only the turn's end can show.
        let must_last = |check: &Check| {
            let before = Seen { replies: Vec::new(), conversation: &self.before, closeness: &[] };
            check.nature() == Nature::State && self.is_for_ai && check.miss(&before).is_none()
        };
        let state_is_known = self.state_read.is_some();
        let broken = expected.checks.iter().find_map(|check| match check.nature() {
            Nature::Forbidden | Nature::Silence | Nature::Fact => Some((check, check.miss(&all)?)),
            Nature::State if state_is_known && must_last(check) => Some((check, check.miss(&all)?)),
            _ => None,
        });
        if let Some((check, miss)) = broken {
            return self.failed(expected, check, miss);
        }

        let reply_is_due = self.is_for_ai && session.is_with_ai();
        let lasting = expected.checks.iter().find(|check| must_last(check));
        let about_reply = expected.checks.iter().find(|it| matches!(it.nature(), Nature::Sought | Nature::Forbidden));
        let needs_reply = about_reply.or(lasting.filter(|_| reply_is_due && !expected.wants_silence()));
        let unanswered = needs_reply.filter(|_| timely.replies.is_empty()).map(|check| {
            let (summary, about) = match self.replies.first() {
                None => ("No reply came", None),
                Some(first) if first.not_before >= within => ("The reply came too late", Some(first.message.id)),
                Some(first) => ("The reply came from someone else", Some(first.message.id)),
            };
            let check = expected.checks.iter().find(|it| matches!(it, Check::Role(_))).unwrap_or(check);
            (check, Miss { summary: summary.into(), message: about, ..Miss::default() })
        });
        let unmet = unanswered.or_else(|| {
            let awaited = expected.checks.iter().filter(|it| matches!(it.nature(), Nature::Sought | Nature::State));
            awaited.into_iter().find_map(|check| Some((check, check.miss(&timely)?)))
        });
        let reads_state = expected.has(Nature::State);
        let known_until = if reads_state { self.polled.min(self.state_read) } else { self.polled };
        let reached = |time: Duration| known_until.is_some_and(|known| known >= time);
        if let Some((check, miss)) = unmet {
            return if reached(within) { self.failed(expected, check, miss) } else { Verdict::Open(None) };
        }

        let whole_turn = expected.has(Nature::Forbidden) || expected.waits.settle.is_some() || lasting.is_some();
        let end = match self.replies.last() {
            _ if expected.wants_silence() => Some(within),
            Some(last) if whole_turn => Some(last.seen.min(within + LONGEST_TURN) + expected.waits.silence()),
            _ => None,
        };
        match end {
            Some(end) if !reached(end) => Verdict::Open(Some(end)),
            _ if reads_state && !state_is_known => Verdict::Open(Some(Duration::ZERO)),
            _ => Verdict::Passed,
        }
    }

    fn failed(&self, expected: &Expectation, check: &Check, miss: Miss) -> Verdict {
        let about = self.replies.iter().find(|reply| Some(reply.message.id) == miss.message);
        let said = Some(self.text()).filter(|_| !self.replies.is_empty());
        Verdict::Failed(Box::new(Failure {
            summary: miss.summary,
            expected: expected.sentence(check),
            actual: miss.actual.or(said).unwrap_or_else(|| "Nothing".into()),
            marks: miss.marks,
            after_ms: about.map(|reply| reply.seen).or(self.polled).map(milliseconds),
            message: miss.message,
            ..Failure::default()
        }))
    }

    async fn look(
        &mut self,
        session: &mut Session,
        expected: &Expectation,
        at: Option<Duration>,
    ) -> Result<(), ApiError> {
        let passed = |time: &Duration| self.polled.is_some_and(|polled| polled >= *time);
        let deadline =
            self.deadlines.iter().chain([&expected.waits.within]).filter(|time| !passed(time)).min().copied();
        let learned = self.tempo.learned();
        let wanted = match (at, &mut self.lookout) {
            // A reply that must not come is looked for now and then, so that the test fails early.
            (Some(at), _) if expected.wants_silence() => at.min(self.polled.unwrap_or_default() * 2 + STATE_GAP),
            (Some(at), _) => at,
            (None, Some(lookout)) => lookout.next(self.polled),
            (None, None) => backing_off(self.polled, self.replies.last().map(|last| last.seen).unwrap_or_default()),
        };
        let wanted = self.probes.into_iter().flatten().find(|time| !passed(time)).unwrap_or(wanted);
        let planned = deadline.map_or(wanted, |deadline| wanted.min(deadline));
        tokio::select! {
            () = sleep_until(self.began + planned) => {}
            () = learned => return Ok(()),
        }

        // The look at a deadline goes ahead of the queue, so that the verdict is sharp.
        session.line.priority = if Some(planned) == deadline { Priority::Attended } else { Priority::Background };
        let missed = self.polled;
        let polled = self.poll(session).await;
        session.line.priority = Priority::Background;
        let news = polled?;
        if let Some(lookout) = self.lookout.take_if(|_| news).filter(|_| at.is_none()) {
            lookout.found(missed, planned);
        }

        let stale = self.began.elapsed() >= self.state_read.unwrap_or_default() + STATE_GAP;
        let decisive =
            at.is_some() || self.polled >= Some(expected.waits.within) || self.lookout.is_none() && missed.is_none();
        let for_another = Some(planned) == deadline && planned < expected.waits.within;
        if for_another || expected.has(Nature::State) && (news || stale || decisive) {
            session.read_state().await?;
            let read = session.line.sent.duration_since(self.began);
            self.states.push((read, session.conversation().clone()));
            self.state_read = if expected.has(Nature::State) { Some(read) } else { self.state_read };
            self.lookout.take_if(|_| !session.is_with_ai());
        }
        Ok(())
    }

    /// Notes the replies that a poll brings, and says whether there were any.
    async fn poll(&mut self, session: &mut Session) -> Result<bool, ApiError> {
        session.poll().await?;
        let missed = self.polled.replace(session.line.sent.duration_since(self.began));
        let known = self.replies.len();
        let replies = session.since(self.mark).iter().filter(|message| message.role != Role::Visitor);
        for (index, message) in replies.cloned().enumerate() {
            match self.replies.get_mut(index) {
                Some(reply) => reply.message = message,
                None => {
                    let by_server =
                        self.stored.map(|asked| message.created_at.since(asked).saturating_sub(SERVER_PRECISION));
                    let not_before = missed.max(by_server).unwrap_or_default();
                    self.replies.push(Arrival { message, not_before, seen: self.began.elapsed() });
                }
            }
        }
        Ok(self.replies.len() > known)
    }
}
