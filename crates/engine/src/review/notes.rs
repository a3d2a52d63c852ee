//! Notes and tags.

use model::{
    ConversationId, Result, Time,
    review::{AddNote, DeleteNote, EditNote, GetLocalWork, ListTags, LocalWork, Note, TagThread, TagThreads, TagUse},
};

use super::reviewer::author;
use crate::{Context, Handle};

impl Handle for GetLocalWork {
    async fn handle(self, context: &Context) -> Result<LocalWork> {
        context.read(move |db| db.local_work(self.id)).await
    }
}

impl Handle for AddNote {
    async fn handle(self, context: &Context) -> Result<Note> {
        let author = author(context)?;
        context.write(move |tx| author.add_note(tx, &self)).await
    }
}

impl Handle for EditNote {
    async fn handle(self, context: &Context) -> Result<Note> {
        let author = author(context)?;
        context.write(move |tx| author.edit_note(tx, &self)).await
    }
}

impl Handle for DeleteNote {
    async fn handle(self, context: &Context) -> Result<()> {
        context.write(move |tx| tx.delete_note(self.note)).await
    }
}

impl Handle for TagThread {
    async fn handle(self, context: &Context) -> Result<Vec<String>> {
        context
            .write(move |tx| {
                review::set_tags(tx, &[self.id], &self.add, &self.remove).and_then(|_| tx.tags_on(self.id))
            })
            .await
    }
}

impl Handle for TagThreads {
    async fn handle(self, context: &Context) -> Result<Vec<ConversationId>> {
        context
            .write(move |tx| review::set_tags(tx, &tx.selected(&self.threads, Time::now())?, &self.add, &self.remove))
            .await
    }
}

impl Handle for ListTags {
    async fn handle(self, context: &Context) -> Result<Vec<TagUse>> {
        context.read(|db| db.tags_in_use()).await
    }
}
