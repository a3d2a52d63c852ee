//! Making scenarios from the preview's chat and from saved threads.

use std::path::PathBuf;

use model::{
    GetThread, Result,
    qa::{IsOwnChat, RecordChat, RecordThread, Recording, SaveRecording, SaveScenario},
};
use visitor::record;

use super::chats;
use crate::{Context, Handle};

impl Handle for RecordChat {
    async fn handle(self, context: &Context) -> Result<Recording> {
        let chat = chats::session(&context.workspace()?, self.id).await?.chat();
        match context.call(IsOwnChat { id: self.id }).await? {
            true => record::from_own_chat(&chat, self.visitor),
            false => record::from_customer(&chat),
        }
    }
}

impl Handle for RecordThread {
    async fn handle(self, context: &Context) -> Result<Recording> {
        record::from_customer(&context.call(GetThread::whole(self.id)).await?.into())
    }
}

impl Handle for SaveRecording {
    async fn handle(self, context: &Context) -> Result<PathBuf> {
        context.call(SaveScenario { path: None, text: record::yaml(&self.0)?, opened: String::new() }).await
    }
}
