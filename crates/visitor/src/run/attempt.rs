//! One fresh visitor's way through a scenario.
//!
//! Invariant: it writes only in conversations that it created, and closes them however it ends.

use std::{collections::HashMap, sync::Arc, time::Duration};

use assistloop::{ActionResult, ApiError, ApiErrorKind, Budget, MessageId, Mode, Priority, Status, Update};
use meaning::Embedder;
use model::{
    Error, TEST_VISITOR_PREFIX,
    apps::FetchActionResult,
    qa::{Attempt, Chat, Outcome, Reply, StepReport, TurnReport, Visitor, action_of, action_result},
};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::{
    Stage,
    halt::{Halt, failed, is_outage, judge, no_conversation, refusal_in_words},
    turn::Turn,
};
use crate::{
    Line, Session, Timeline, introduce, milliseconds,
    scenario::{Act, Check, Expectation, Scenario, Step},
    session::Mark,
};

/// A poll this recent still shows where the next turn begins.
const FRESH: Duration = Duration::from_millis(100);

pub(super) struct Finished {
    pub attempt: Attempt,
    /// The fault of the service that ended it.
    pub outage: Option<Error>,
    pub left_open: u32,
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
        Finished { attempt, outage, left_open: self.left_open }
    }

    async fn take(&mut self, step: &Step, rest: &[Step]) -> Result<(), Halt> {
        let stop = self.stop;
        let expected: Vec<_> = rest.iter().map_while(Step::expectation).collect();
        if let Act::Expect(expectation) = &step.act {
            let verdict = stop.run_until_cancelled(self.expect(expectation)).await.unwrap_or(Err(Halt::Stopped));
            self.scores.extend(self.turn.as_ref().map(|turn| (step.number, turn.scores(expectation))));
            return verdict;
        }
        stop.run_until_cancelled(self.let_turn_end(&step.act, rest)).await.unwrap_or(Err(Halt::Stopped))?;
        self.end_turn();
        // A create under way is never dropped: its conversation could then not be closed.
        let turn = match step.act {
            Act::Start => self.start().await,
            _ => stop.run_until_cancelled(self.act(&step.act, &expected)).await.unwrap_or(Err(Halt::Stopped)),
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
        }
        self.turn = turn;
        Ok(())
    }

    fn end_turn(&mut self) {
        self.turns.extend(self.turn.take().filter(|turn| !turn.asked.is_empty()).map(|turn| turn.report()));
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

    /// Before the next step: waits for the action that it answers, or for a reply that could land in a later turn.
    async fn let_turn_end(&mut self, next: &Act, rest: &[Step]) -> Result<(), Halt> {
        let waits = self.scenario.waits;
        let (Some(turn), Some((session, _))) = (&mut self.turn, self.sessions.last_mut()) else { return Ok(()) };
        let awaits_action = next.answers_action() && session.chat().pending_action().is_none();
        let checked_later = rest.iter().filter_map(Step::expectation).any(Expectation::reads_messages);
        let unfinished = turn.is_for_ai && (turn.is_unanswered() || waits.settle.is_some());
        if awaits_action {
            self.expect(&Expectation::of(Check::Action(None), waits)).await?;
        } else if checked_later && unfinished && session.is_with_ai() {
            turn.await_verdict(session, &Expectation::of(Check::Mode(Mode::Ai), waits), None).await?;
        }
        Ok(())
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

    async fn act(&mut self, act: &Act, expected: &[&Expectation]) -> Result<Turn<'a>, Halt> {
        let (tempo, (session, unsure)) = (&self.stage.tempo, self.sessions.last_mut().ok_or_else(no_conversation)?);
        if let Act::Say(text) | Act::Operator(text) = act {
            let is_visitor = matches!(act, Act::Say(_));
            let sent = if is_visitor { session.send(text).await? } else { session.reply_as_operator(text).await? };
            let mut turn = Turn::begin(tempo, session, Mark::At(sent.id));
            turn.stored = Some(sent.created_at);
            return Ok(if is_visitor { turn.for_ai(text.clone(), session) } else { turn });
        }

        let answer = if act.answers_action() { Some(answer(self.stage, session, act).await?) } else { None };
        // The other steps store no message, so their turn begins where the thread ends as they are sent.
        session.line.hold(Budget::Write).await;
        let fresh = session.is_polled() && session.line.sent.elapsed() < FRESH;
        if !fresh && expected.iter().any(|expected| expected.reads_messages()) {
            session.line.priority = Priority::Attended;
            let polled = session.poll().await;
            session.line.priority = Priority::Background;
            polled?;
        }
        let mark = session.end();
        if let Some((message, result)) = answer {
            session.answer(message, result).await?;
            return Ok(Turn::begin(tempo, session, mark).for_ai(act.label(), session));
        }
        let update = match act {
            Act::Mode(mode) => Update { response_mode: Some(mode.clone()), ..Update::default() },
            Act::Close => Update { status: Some(Status::Closed), ..Update::default() },
            Act::Reopen => Update { status: Some(Status::Open), ..Update::default() },
            _ => {
                session.delete().await?;
                return Ok(Turn::begin(tempo, session, mark));
            }
        };
        *unsure = true;
        session.update(&update).await?;
        *unsure = false;
        let mut turn = Turn::begin(tempo, session, mark);
        turn.state_read = Some(Duration::ZERO);
        Ok(turn)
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

/// The pending action's message, and what the step posts for it.
async fn answer(stage: &Stage, session: &Session, act: &Act) -> Result<(MessageId, ActionResult), Halt> {
    let chat = session.chat();
    let message = chat.pending_action().ok_or_else(|| failed("No action is waiting", "A pending action", "None"))?;
    let action = action_of(message).unwrap_or_default();
    match (act, action.slug.clone()) {
        (Act::ActionResult(result), _) => Ok((message.id, result.clone())),
        (Act::Submit(fields), Some(slug)) => Ok((message.id, action_result(slug, &action, fields.clone()))),
        (Act::SubmitFrom(request), Some(slug)) => {
            let apps = stage.apps.as_ref().ok_or_else(|| Halt::App(Error::invalid("No apps are set up here.")))?;
            let fetch = FetchActionResult { request: request.clone(), conversation: chat.conversation.clone() };
            let result = apps(fetch).await.map_err(Halt::App)?;
            Ok((message.id, ActionResult { result, ..action_result(slug, &action, []) }))
        }
        _ => Err(failed(
            "The API does not name the action; answer it with `action_result`",
            "An action with a slug",
            message.action.clone().unwrap_or_default().to_string(),
        )),
    }
}
