//! Export, import, and forgetting a visitor.

use model::{
    Error, RemoveWorkspace, Result, Source, Time, WorkspaceInfo, WorkspaceName,
    review::{Export, Exported, ForgetVisitor, Forgotten, Import, Imported},
};
use review::Destination;

use crate::{Context, Handle, Job, blocking, search::calendar};

fn reporting(job: Job) -> impl FnMut(u64, u64) -> Result<()> {
    move |done, total| {
        job.progress(done, Some(total));
        job.check()
    }
}

impl Handle for Export {
    async fn handle(self, context: &Context) -> Result<Exported> {
        let mut progress = reporting(context.job::<Self>());
        context.read(move |db| review::export(db, &self, &calendar(), &mut progress)).await
    }
}

impl Handle for Import {
    async fn handle(self, context: &Context) -> Result<Imported> {
        let (engine, name) = (context.engine(), self.workspace.clone());
        if engine.home().workspace(&name)?.is_some() {
            return import(context, self).await;
        }
        if name == WorkspaceName::sandbox() {
            return Err(Error::invalid("The name Sandbox is kept for the sandbox. Choose another."));
        }
        engine.home().add_workspace(&WorkspaceInfo { name: name.clone(), source: Source::Archive })?;
        let imported = import(context, self).await;
        if imported.is_ok() {
            engine.select(&name)?;
        } else if let Err(error) = context.call(RemoveWorkspace { name }).await {
            tracing::warn!(%error, "a failed import left an empty archive");
        }
        imported
    }
}

async fn import(context: &Context, request: Import) -> Result<Imported> {
    let workspace = context.engine().workspace(&request.workspace)?;
    let to = if workspace.info().source == Source::Archive { Destination::Archive } else { Destination::Synced };
    let mut progress = reporting(context.job::<Import>());
    blocking(move || Ok(review::import(workspace.store(), &request.files, to, Time::now(), &mut progress)?)).await
}

impl Handle for ForgetVisitor {
    async fn handle(self, context: &Context) -> Result<Forgotten> {
        let (workspace, erases) = (context.workspace()?, !self.dry_run);
        let store = workspace.store().clone();
        let forgotten = blocking(move || Ok(review::forget(&store, &self, Time::now())?)).await?;
        if erases {
            crate::upkeep::replace_backups(&workspace).await?;
        }
        Ok(forgotten)
    }
}
