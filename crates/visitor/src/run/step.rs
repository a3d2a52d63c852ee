//! Sending one step in a conversation, which begins its turn.

use std::time::Duration;

use assistloop::{ActionResult, Budget, MessageId, Priority, Status, Update};
use model::{
    Error,
    apps::FetchActionResult,
    qa::{action_of, action_result, check_answer, listed_fields},
};

use super::{
    Stage,
    halt::{Halt, failed},
    turn::Turn,
};
use crate::{
    Session,
    scenario::{Act, Expectation},
    session::Mark,
};

/// A poll this recent still shows where the next turn begins.
const FRESH: Duration = Duration::from_millis(100);

/// `unsure` is set while a write may have left the conversation open, whatever the session knows.
pub(super) async fn send<'a>(
    stage: &'a Stage,
    (session, unsure): &mut (Session, bool),
    act: &Act,
    expected: &[&Expectation],
) -> Result<Turn<'a>, Halt> {
    let tempo = &stage.tempo;
    if let Act::Say(text) | Act::Operator(text) = act {
        let is_visitor = matches!(act, Act::Say(_));
        let sent = if is_visitor { session.send(text).await? } else { session.reply_as_operator(text).await? };
        let mut turn = Turn::begin(tempo, session, Mark::At(sent.id));
        turn.stored = Some(sent.created_at);
        return Ok(if is_visitor { turn.for_ai(text.clone(), session) } else { turn });
    }

    let answer = if act.answers_action() { Some(answer(stage, session, act).await?) } else { None };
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

/// The pending action's message, and what the step posts for it.
async fn answer(stage: &Stage, session: &Session, act: &Act) -> Result<(MessageId, ActionResult), Halt> {
    let chat = session.chat();
    let message = chat.pending_action().ok_or_else(|| failed("No action is waiting", "A pending action", "None"))?;
    let action = action_of(message).unwrap_or_default();
    match (act, action.slug.clone()) {
        (Act::ActionResult(result), _) => Ok((message.id, result.clone())),
        (Act::Submit(fields), Some(slug)) => {
            let result = action_result(slug, &action, fields.clone());
            let empty = |error: Error| failed("The form is empty, so it was not sent", error.message, "No value");
            check_answer(&action, &result).map_err(empty)?;
            let asked = listed_fields(message);
            if !asked.is_empty() && !asked.iter().any(|field| fields.contains_key(field)) {
                let given = fields.keys().cloned().collect::<Vec<_>>().join(", ");
                return Err(failed("The form has none of these fields", given, asked.join(", ")));
            }
            Ok((message.id, result))
        }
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
