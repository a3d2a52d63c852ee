//! The visitor preview and the QA lab.

mod chats;
mod secret;

use model::qa::{
    AnswerAction, IsOwnChat, ListChatRequests, PollChat, ResumeChat, SendVisitorMessage, SetIdentitySecret, StartChat,
};

use crate::Table;

pub(crate) fn register(table: &mut Table) {
    table.add::<StartChat>().add::<ResumeChat>().add::<IsOwnChat>().add::<SendVisitorMessage>().add::<PollChat>();
    table.add::<AnswerAction>().add::<ListChatRequests>().add::<SetIdentitySecret>();
}
