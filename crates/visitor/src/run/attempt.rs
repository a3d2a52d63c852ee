//! One fresh visitor's way through a scenario.
//!
//! Invariant: it writes only in conversations that it created, and closes them however it ends.

use std::{collections::HashMap, sync::Arc, time::Duration};

use assistloop::{ApiError, ApiErrorKind, Budget, Priority, Status, Update};
use meaning::Embedder;
use model::{
    Error, TEST_VISITOR_PREFIX,
    qa::{Attempt, Chat, Outcome, Reply, StepReport, TurnReport, Visitor},
};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::{
    Stage,
    halt::{Halt, failed, is_outage, judge, no_conversation, refusal_in_words},
    haste::Haste,
    step,
    turn::Turn,
};
use crate::{
    Line, Session, Timeline, introduce, milliseconds,
    scenario::{Act, Check, Expectation, Nature, Scenario, Step},
    session::Mark,
};

pub(super) struct Finished {
    pub attempt: Attempt,
    /// The fault of the service that ended it.
    pub outage: Option<Error>,
    pub left_open: u32,
    /// It hurried, and its verdict cannot be trusted.
    pub is_in_doubt: bool,
}

pub(super) struct Walk<'a> {
    stage: &'a Stage,
    scenario: &'a Scenario,
    stop: &'a CancellationToken,
    embedder: Option<Arc<Embedder>>,
    visitor: Visitor,
    timeline: Timeline,
    /// It holds the budget for the first create.
    admitted: Option<Line>,
    /// The present one last. The flag is set while a write may have left it open, whatever the session knows.
    sessions: Vec<(Session, bool)>,
    turn: Option<Turn<'a>>,
    /// The negative checks that the turn has passed so far.
    forbidding: Vec<&'a Expectation>,
    haste: Option<Haste>,
    turns: Vec<TurnReport>,
    /// What `means` measured, by step.
    scores: HashMap<u32, String>,
    /// The last step's refusal, which the next step expects.
    refusal: Option<ApiError>,
    left_open: u32,
}

impl<'a> Walk<'a> {
    pub fn new(
        stage: &'a Stage,
        scenario: &'a Scenario,
        line: Line,
        stop: &'a CancellationToken,
        embedder: Option<Arc<Embedder>>,
        may_hurry: bool,
    ) -> Self {
        let label = scenario.visitor.id.as_ref().map(|id| format!("-{id}")).unwrap_or_default();
        let id = format!("{TEST_VISITOR_PREFIX}{}{label}", Uuid::new_v4().simple());
        let visitor = Visitor { id: Some(id), ..scenario.visitor.clone() };
        let (timeline, admitted) = (line.timeline().clone(), Some(line));
        let (sessions, turn, turns, scores, refusal, left_open) = Default::default();
        Self {
            stage,
            scenario,
            stop,
            embedder,
            visitor,
            timeline,
            admitted,
            sessions,
            turn,
            forbidding: Vec::new(),
            haste: may_hurry.then(Haste::default),
            turns,
            scores,
            refusal,
            left_open,
        }
    }

    pub async fn run(mut self) -> Finished {
        let (began, steps) = (Instant::now(), &self.scenario.steps);
        let mut halted = None;
        for (index, step) in steps.iter().enumerate() {
            if let Err(halt) = self.take(step, &steps[index + 1..]).await {
                halted = Some((step, halt));
                break;
            }
        }
        let is_in_doubt = match &halted {
            None | Some((_, Halt::Failed(_))) => self.is_in_doubt().await.unwrap_or_else(|halt| {
                halted = steps.last().map(|last| (last, halt));
                false
            }),
            Some(_) => false,
        };
        self.end_turn();
        let milliseconds = milliseconds(began.elapsed());
        let chat = self.sessions.iter().map(|(session, _)| session.chat()).reduce(|earlier, mut chat| {
            chat.messages.splice(..0, earlier.messages);
            chat.answered.extend(earlier.answered);
            chat
        });
        let chat = chat.map(|chat| Chat { reply: Reply::NotDue, ..chat });
        self.close_all().await;

        let at = halted.as_ref().map_or(u32::MAX, |(step, _)| step.number);
        let (outcome, failure, outage) = halted.map_or((Outcome::Passed, None, None), |(step, halt)| judge(step, halt));
        let report = |step: &Step| StepReport {
            number: step.number,
            label: step.act.label() + self.scores.get(&step.number).map_or("", String::as_str),
            outcome: match step.number.cmp(&at) {
                std::cmp::Ordering::Less => Outcome::Passed,
                std::cmp::Ordering::Equal => outcome,
                std::cmp::Ordering::Greater => Outcome::Stopped,
            },
        };
        let steps = steps.iter().filter(|step| step.number > 0 || at == 0).map(report).collect();
        let requests = self.timeline.records();
        let attempt = Attempt { outcome, milliseconds, steps, failure, turns: self.turns, chat, requests };
        Finished { attempt, outage, left_open: self.left_open, is_in_doubt }
    }

    async fn is_in_doubt(&mut self) -> Result<bool, Halt> {
        let (Some(haste), Some(turn), Some((session, _))) = (&self.haste, &mut self.turn, self.sessions.last_mut())
        else {
            return Ok(false);
        };
        until_stopped(self.stop, haste.is_in_doubt(self.stage, turn, session)).await
    }

    async fn take(&mut self, step: &'a Step, rest: &[Step]) -> Result<(), Halt> {
        let stop = self.stop;
        let expected: Vec<_> = rest.iter().map_while(Step::expectation).collect();
        if let Act::Expect(expectation) = &step.act {
            let verdict = until_stopped(stop, self.expect_in_turn(expectation)).await;
            self.scores.extend(self.turn.as_ref().map(|turn| (step.number, turn.scores(expectation))));
            return verdict;
        }
        until_stopped(stop, self.let_turn_end(&step.act, rest)).await?;
        self.end_turn();
        // A create under way is never dropped: its conversation could then not be closed.
        let turn = match step.act {
            Act::Start => self.start().await,
            _ => match self.sessions.last_mut() {
                Some(session) => until_stopped(stop, step::send(self.stage, session, &step.act, &expected)).await,
                None => Err(no_conversation()),
            },
        };
        let mut turn = match turn {
            Err(Halt::Api(error)) if expected.first().is_some_and(|it| it.error().is_some()) => {
                self.refusal = Some(error);
                self.sessions.last().map(|(session, _)| Turn::begin(&self.stage.tempo, session, session.end()))
            }
            turn => Some(turn?),
        };
        if let Some(turn) = &mut turn {
            turn.deadlines = expected.iter().map(|expected| expected.waits.within).collect();
            turn.settle = expected.iter().map(|expected| expected.waits.silence()).max();
            turn.probes = self.haste.as_ref().and_then(|haste| haste.probes(turn));
        }
        self.turn = turn;
        match (&mut self.turn, self.sessions.last_mut()) {
            (Some(turn), Some((session, _))) if rest.is_empty() => {
                until_stopped(stop, turn.wait_for_answer(session, self.scenario.waits)).await
            }
            _ => Ok(()),
        }
    }

    fn end_turn(&mut self) {
        self.forbidding.clear();
        self.turns.extend(self.turn.take().filter(|turn| !turn.asked.is_empty()).map(|turn| turn.report()));
    }

    /// A message that comes while this waits belongs to the turn, so the turn's earlier negative checks hear it too.
    async fn expect_in_turn(&mut self, expected: &'a Expectation) -> Result<(), Halt> {
        let heard = self.turn.as_ref().map(Turn::reply_count);
        self.expect(expected).await?;
        if self.turn.as_ref().map(Turn::reply_count) != heard {
            for earlier in self.forbidding.clone() {
                self.expect(earlier).await?;
            }
        }
        self.forbidding.extend(expected.has(Nature::Forbidden).then_some(expected));
        Ok(())
    }

    async fn expect(&mut self, expected: &Expectation) -> Result<(), Halt> {
        if let Some(code) = expected.error() {
            return match self.refusal.take() {
                Some(error) if error.code() == Some(code) => Ok(()),
                Some(error) if is_outage(&error) => Err(error.into()),
                other => Err(failed(
                    if other.is_some() { "Another error came" } else { "The step was not refused" },
                    expected.sentence(&Check::Error(code)),
                    other.as_ref().map_or("It succeeded".into(), refusal_in_words),
                )),
            };
        }
        let (Some(turn), Some((session, _))) = (&mut self.turn, self.sessions.last_mut()) else {
            return Err(no_conversation());
        };
        turn.await_verdict(session, expected, self.embedder.as_ref())
            .await?
            .map_or(Ok(()), |failure| Err(Halt::Failed(failure.into())))
    }

    /// Before the next step: waits for the action that it answers, and for the end of an answer that a later check
    /// could take for another.
    async fn let_turn_end(&mut self, next: &Act, rest: &[Step]) -> Result<(), Halt> {
        let waits = self.scenario.waits;
        let has_no_action = |(session, _): &(Session, _)| session.chat().pending_action().is_none();
        if next.answers_action() && self.sessions.last().is_some_and(has_no_action) {
            self.expect(&Expectation::of(Check::Action(None), waits)).await?;
        }
        let (Some(turn), Some((session, _))) = (&mut self.turn, self.sessions.last_mut()) else { return Ok(()) };
        if !turn.is_for_ai || !rest.iter().filter_map(Step::expectation).any(Expectation::reads_the_agent) {
            return Ok(());
        }
        if let Some(haste) = &mut self.haste
            && haste.allows(self.stage, turn, session, rest.iter().all(|step| step.expectation().is_some())).await
        {
            return Ok(());
        }
        turn.wait_out(session, waits).await
    }

    fn line(&self) -> Line {
        Line::in_run(&self.stage.client, self.stage.queue.clone(), self.timeline.clone())
    }

    async fn start(&mut self) -> Result<Turn<'a>, Halt> {
        let line = match self.admitted.take() {
            Some(line) => line,
            None => {
                let mut line = self.line();
                self.stop.run_until_cancelled(line.hold(Budget::Write)).await.ok_or(Halt::Stopped)?;
                line
            }
        };
        let visitor = introduce(&self.visitor, self.stage.secret.as_ref(), &self.stage.client)
            .map_err(|error| failed("No token could be made", "An identity token", error.message))?;
        let session = match Session::create(line, &visitor).await {
            Ok(session) => session,
            Err(error) => self.recover(error).await?,
        };
        let mut turn = Turn::begin(&self.stage.tempo, &session, Mark::Position(0));
        turn.state_read = Some(Duration::ZERO);
        self.sessions.push((session, false));
        Ok(turn)
    }

    /// A conflict over a conversation that we do not know, with our own fresh id, is a create whose answer was lost.
    async fn recover(&mut self, error: ApiError) -> Result<Session, ApiError> {
        if let ApiErrorKind::Conflict(Some(id)) = error.kind
            && self.sessions.iter().all(|(session, _)| session.conversation().id != id)
        {
            let session = Session::resume(self.line(), id, Vec::new()).await.inspect_err(|_| self.left_open += 1)?;
            if session.conversation().chat_user.id == self.visitor.id {
                return Ok(session);
            }
        }
        self.left_open += u32::from(error.kind == ApiErrorKind::NoAnswer);
        Err(error)
    }

    async fn close_all(&mut self) {
        let open = self.sessions.iter_mut().filter(|(session, unsure)| *unsure || session.conversation().is_open());
        for (session, _) in open.filter(|_| !self.stage.is_disposable) {
            session.line.priority = Priority::Background;
            if self.stop.run_until_cancelled(session.line.hold(Budget::Write)).await.is_none() {
                session.line.priority = Priority::Urgent;
            }
            let closed = session.update(&Update { status: Some(Status::Closed), ..Update::default() }).await;
            let gone =
                |error: &ApiError| matches!(error.kind, ApiErrorKind::NotFound | ApiErrorKind::ConversationClosed);
            self.left_open += u32::from(closed.is_err_and(|error| !gone(&error)));
        }
    }
}

async fn until_stopped<T>(stop: &CancellationToken, work: impl Future<Output = Result<T, Halt>>) -> Result<T, Halt> {
    stop.run_until_cancelled(work).await.unwrap_or(Err(Halt::Stopped))
}
