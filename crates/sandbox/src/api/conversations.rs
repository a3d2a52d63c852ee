//! List, create, get, update and delete.

use axum::http::StatusCode;

use super::refusal::Refusal;
use super::reply::Reply;
use super::{Call, Outcome, identity, wire};
use crate::db::Filter;
use crate::state::State;
use crate::{Mode, NewThread, Origin, Status, Thread};

pub(super) fn list(state: &mut State, call: &Call) -> Outcome {
    let (filter, page) = (status_and_mode(call)?, call.input.page()?);
    let flip_ties = state.settings.shuffle_ties && state.rng.bool();
    let threads = state.db.threads(&filter, state.settings.list_order, flip_ties, page.slice())?;
    let data = threads.iter().map(|thread| wire::thread(thread, &state.settings)).collect();
    Ok(wire::page(data, page, state.db.count_threads(&filter)?, &call.url, state.new_id()))
}

pub(super) fn create(state: &mut State, call: &Call) -> Outcome {
    let visitor = identity::visitor(state, &call.input)?;
    if let Some(open) = state.db.open_api_thread_of(&visitor.id)? {
        return Err(Refusal::Conflict(open));
    }
    let (mode, messages) =
        if state.settings.human_only { (Mode::Human, vec![]) } else { (Mode::Ai, vec![state.greeting()]) };
    let thread =
        state.add_thread(NewThread { origin: Origin::PublicApi, mode, visitor, messages, ..NewThread::default() })?;
    Ok(show(state, StatusCode::CREATED, &thread))
}

pub(super) fn get(state: &mut State, call: &Call) -> Outcome {
    let thread = call.thread(state)?;
    Ok(show(state, StatusCode::OK, &thread))
}

pub(super) fn update(state: &mut State, call: &Call) -> Outcome {
    let mut thread = call.thread(state)?;
    let Filter { status, mode } = status_and_mode(call)?;
    if status.is_none() && mode.is_none() {
        return Err(Refusal::field("status", "is required when response mode is not present"));
    }
    if mode.is_some() && thread.status == Status::Closed && status != Some(Status::Open) {
        return Err(Refusal::Closed);
    }
    state.change_thread(&mut thread, mode, status)?;
    Ok(show(state, StatusCode::OK, &thread))
}

pub(super) fn delete(state: &mut State, call: &Call) -> Outcome {
    state.db.delete_thread(call.thread(state)?.id, state.now())?;
    Ok(Reply::no_content())
}

fn status_and_mode(call: &Call) -> Result<Filter, Refusal> {
    Ok(Filter {
        status: call.input.choice("status", ["open", "closed"])?,
        mode: call.input.choice("response_mode", ["ai", "human"])?,
    })
}

fn show(state: &mut State, status: StatusCode, thread: &Thread) -> Reply {
    wire::one(status, wire::thread(thread, &state.settings), state.new_id())
}
