//! Drafts, saved replies and saved views.

mod sheet;

use model::{
    Error, Message, OutboxItem, Result,
    inbox::{
        ComposerSettings, DeleteSavedReply, DeleteSavedView, Draft, ExportSavedReplies, FindOtherAnswer,
        GetComposerSettings, ImportSavedReplies, ListDrafts, ListMarkedWrites, ListSavedReplies, ListSavedViews,
        ListStrandedWrites, PutSavedReply, PutSavedView, RepliesImported, SaveDraft, SavedReply, SavedView,
        SetComposerSettings,
    },
};

use crate::{Context, Handle, Table, blocking};

pub(crate) fn register(table: &mut Table) {
    table.add::<ListDrafts>().add::<SaveDraft>().add::<FindOtherAnswer>();
    table.add::<GetComposerSettings>().add::<SetComposerSettings>();
    table.add::<ListMarkedWrites>().add::<ListStrandedWrites>();
    table.add::<ListSavedReplies>().add::<PutSavedReply>().add::<DeleteSavedReply>();
    table.add::<ImportSavedReplies>().add::<ExportSavedReplies>();
    table.add::<ListSavedViews>().add::<PutSavedView>().add::<DeleteSavedView>();
}

impl Handle for ListDrafts {
    async fn handle(self, context: &Context) -> Result<Vec<Draft>> {
        context.read(|db| db.drafts()).await
    }
}

impl Handle for SaveDraft {
    async fn handle(self, context: &Context) -> Result<()> {
        context.write(move |tx| tx.save_draft(&self.0)).await
    }
}

impl Handle for FindOtherAnswer {
    async fn handle(self, context: &Context) -> Result<Option<Message>> {
        context.read(move |db| db.other_answer(self.id, self.seen)).await
    }
}

impl Handle for GetComposerSettings {
    async fn handle(self, context: &Context) -> Result<ComposerSettings> {
        context.read(|db| db.setting()).await
    }
}

impl Handle for SetComposerSettings {
    async fn handle(self, context: &Context) -> Result<()> {
        self.0.check()?;
        context.write(move |tx| tx.put_setting(&self.0)).await
    }
}

impl Handle for ListMarkedWrites {
    async fn handle(self, context: &Context) -> Result<Vec<OutboxItem>> {
        let unsent = context.read(|db| db.unsent()).await?.into_iter().map(|write| write.item);
        Ok(unsent.filter(|write| !write.bulk || write.state.needs_a_person()).collect())
    }
}

impl Handle for ListStrandedWrites {
    async fn handle(self, context: &Context) -> Result<Vec<OutboxItem>> {
        context.read(|db| db.stranded_writes()).await
    }
}

impl Handle for ListSavedReplies {
    async fn handle(self, context: &Context) -> Result<Vec<SavedReply>> {
        context.read(|db| db.saved_replies()).await
    }
}

impl Handle for PutSavedReply {
    async fn handle(self, context: &Context) -> Result<SavedReply> {
        let reply = SavedReply::new(&self.reply.shortcut, &self.reply.text)?;
        context.write(move |tx| tx.put_saved_reply(&reply, self.replaces.as_deref()).map(|()| reply)).await
    }
}

impl Handle for DeleteSavedReply {
    async fn handle(self, context: &Context) -> Result<()> {
        context.write(move |tx| tx.delete_saved_reply(&self.shortcut)).await
    }
}

impl Handle for ImportSavedReplies {
    async fn handle(self, context: &Context) -> Result<RepliesImported> {
        let Self { path, replace } = self;
        let read = move || {
            let replies = std::fs::File::open(&path).map_err(|cause| format!("{cause}.")).and_then(sheet::read);
            replies.map_err(|cause| Error::invalid(format!("{}: {cause} Nothing was imported.", path.display())))
        };
        let replies = blocking(read).await?;
        context.write(move |tx| tx.import_saved_replies(replies, replace)).await
    }
}

impl Handle for ExportSavedReplies {
    async fn handle(self, context: &Context) -> Result<usize> {
        let replies = context.call(ListSavedReplies).await?;
        let count = replies.len();
        blocking(move || Ok(review::write_whole(Some(&self.path), |out| Ok(sheet::write(&replies, out)?))?)).await?;
        Ok(count)
    }
}

impl Handle for ListSavedViews {
    async fn handle(self, context: &Context) -> Result<Vec<SavedView>> {
        context.read(|db| db.saved_views()).await
    }
}

impl Handle for PutSavedView {
    async fn handle(self, context: &Context) -> Result<SavedView> {
        let view = SavedView::new(&self.view.name, &self.view.query)?;
        context.write(move |tx| tx.put_saved_view(&view, self.replaces.as_deref()).map(|()| view)).await
    }
}

impl Handle for DeleteSavedView {
    async fn handle(self, context: &Context) -> Result<()> {
        context.write(move |tx| tx.delete_saved_view(&self.name)).await
    }
}
