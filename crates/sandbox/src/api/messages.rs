//! A thread's messages: listing them, a visitor's message, a human's reply, and an action's result.

use axum::http::StatusCode;
use uuid::Uuid;

use super::input::Input;
use super::refusal::Refusal;
use super::{Call, Outcome, wire};
use crate::db::Slice;
use crate::state::State;
use crate::{Action, NewMessage, Origin, Role, Status, Thread};

pub(super) fn list(state: &mut State, call: &Call) -> Outcome {
    let (thread, page) = (call.thread(state)?, call.input.page()?);
    let messages = state.db.messages(thread.id, page.slice())?;
    let data = messages.iter().map(|message| wire::message(message, &state.settings)).collect();
    Ok(wire::page(data, page, state.db.count_messages(thread.id)?, &call.url, state.new_id()))
}

pub(super) fn send(state: &mut State, call: &Call) -> Outcome {
    let mut thread = open_api_thread(state, call)?;
    let content = call.input.content()?;
    if state.ai_answers_in(&thread) {
        spend_credit(state)?;
        state.answer(thread.id, content)?;
    }
    store(state, &mut thread, Role::Visitor, content)
}

pub(super) fn reply(state: &mut State, call: &Call) -> Outcome {
    let mut thread = call.thread(state)?;
    let content = call.input.content()?;
    if thread.status == Status::Closed && !state.settings.closed_accepts_replies {
        return Err(Refusal::Closed);
    }
    store(state, &mut thread, Role::Human, content)
}

pub(super) fn action_result(state: &mut State, call: &Call) -> Outcome {
    let thread = open_api_thread(state, call)?;
    let id = call.ids.message.as_deref().and_then(|id| Uuid::parse_str(id).ok());
    let message = state.db.messages(thread.id, Slice::ALL)?.into_iter().find(|message| Some(message.id) == id);
    let message = message.ok_or(Refusal::NotFound("Message"))?;
    let Some(mut action) = message.action.filter(|action| wire::is_pending(action, &state.settings)) else {
        return Err(Refusal::invalid("action", "This message is not waiting for an action."));
    };
    check_names(&action, &call.input)?;
    let result = call.input.objects("result")?;
    action.answered = true;
    state.db.update_action(thread.id, message.id, &action)?;
    state.go_on_after(thread.id, &action, result);
    Ok(wire::one(StatusCode::OK, result, state.new_id()))
}

/// `action` must be there, and it or one of its aliases must name the pending action.
fn check_names(action: &Action, input: &Input) -> Result<(), Refusal> {
    let names =
        [Some(input.required_text("action", 255)?), input.text("action_slug", 255)?, input.text("action_name", 255)?];
    if !names.contains(&Some(&action.slug)) {
        return Err(Refusal::field("action", "does not name the pending action"));
    }
    const UUID: &str = "agent_action_uuid";
    match input.text(UUID, 255)?.map(Uuid::parse_str) {
        None if action.ambiguous => Err(Refusal::field(UUID, "is required when several actions have this slug")),
        Some(uuid) if uuid != Ok(action.uuid) => Err(Refusal::field(UUID, "does not name the pending action")),
        _ => Ok(()),
    }
}

/// For visitor calls, widget and email threads do not exist.
fn open_api_thread(state: &State, call: &Call) -> Result<Thread, Refusal> {
    match call.thread(state)? {
        thread if thread.origin != Origin::PublicApi => Err(Refusal::NotFound("Conversation")),
        thread if thread.status == Status::Closed => Err(Refusal::Closed),
        thread => Ok(thread),
    }
}

fn spend_credit(state: &mut State) -> Result<(), Refusal> {
    let Some(cap) = state.settings.credit_cap.filter(|_| !state.settings.own_key) else { return Ok(()) };
    if state.account.credits_used >= cap {
        return Err(Refusal::CreditsSpent);
    }
    state.account.credits_used += 1;
    Ok(state.save_account()?)
}

fn store(state: &mut State, thread: &mut Thread, role: Role, content: &str) -> Outcome {
    let message = state.add_message(thread, NewMessage::new(role, content))?;
    Ok(wire::one(StatusCode::CREATED, wire::message(&message, &state.settings), state.new_id()))
}
