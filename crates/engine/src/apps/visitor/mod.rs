//! The built-in app Visitor: talking to the agent as a test visitor, and running scenarios.
//!
//! Invariant: it writes only in conversations that this desk started, and reads no file outside the scenario folder.

mod chats;
mod runs;

use std::sync::LazyLock;

use ::apps::{Table, TableApp};
use model::{
    Result,
    apps::Method::{Get, Post},
};

use crate::Context;

const DESCRIPTION: &str = "Chat with the AssistLoop agent as a test visitor, and run the saved scenarios. The \
    conversations are real: they spend message credits, and a handoff alerts the team.";

pub(super) fn app() -> Result<&'static TableApp<Context>> {
    static APP: LazyLock<Result<TableApp<Context>>> = LazyLock::new(|| {
        Table::new("visitor", "Visitor", DESCRIPTION)
            .route(Post, "/conversations", "createConversation", chats::create)
            .route(Post, "/conversations/{id}/messages", "sendMessage", chats::send)
            .route(Get, "/conversations/{id}/messages", "pollMessages", chats::poll)
            .route(Post, "/conversations/{id}/messages/{message}/action-result", "sendActionResult", chats::answer)
            .route(Get, "/scenarios", "listScenarios", runs::scenarios)
            .route(Get, "/runs/plan", "planRun", runs::plan)
            .route(Post, "/runs", "runScenarios", runs::start)
            .route(Get, "/runs/latest", "getLatestRun", runs::latest)
            .finish()
    });
    APP.as_ref().map_err(Clone::clone)
}
