//! Export, import, and forgetting a visitor.

use std::path::Path;

use model::{
    Error, Result, Source, Time, WorkspaceInfo, WorkspaceName,
    review::{Export, Exported, ForgetVisitor, Forgotten, Import, Imported},
};
use review::Destination;

use crate::{Context, Handle, Job, blocking, context::in_background, search::calendar};

fn reporting(job: Job) -> impl FnMut(u64, u64) -> Result<()> {
    move |done, total| {
        job.progress(done, Some(total));
        job.check()
    }
}

impl Handle for Export {
    async fn handle(self, context: &Context) -> Result<Exported> {
        let (store, mut progress) = (context.workspace()?.store().clone(), reporting(context.job::<Self>()));
        in_background(move || Ok(store.read(|db| review::export(db, &self, &calendar(), &mut progress))?)).await
    }
}

impl Handle for Import {
    async fn handle(self, context: &Context) -> Result<Imported> {
        let (engine, name) = (context.engine(), self.workspace.clone());
        let (files, now, mut progress) = (self.files, Time::now(), reporting(context.job::<Self>()));
        if let Some(info) = engine.home().workspace(&name)? {
            let to = if info.source == Source::Archive { Destination::Archive } else { Destination::Synced };
            let workspace = engine.workspace(&name)?;
            return blocking(move || Ok(review::import(workspace.store(), &files, to, now, &mut progress)?)).await;
        }
        if name == WorkspaceName::sandbox() {
            return Err(Error::invalid("The name Sandbox is kept for the sandbox. Choose another."));
        }
        let (home, info) = (engine.home().clone(), WorkspaceInfo { name: name.clone(), source: Source::Archive });
        let fill = move |store: &Path| Ok(review::import_as_new(store, &files, now, &mut progress)?);
        let imported = blocking(move || home.add_filled_workspace(&info, fill)).await?;
        // Open, it is backed up on the way out.
        engine.workspace(&name)?;
        engine.select(&name)?;
        Ok(imported)
    }
}

impl Handle for ForgetVisitor {
    async fn handle(self, context: &Context) -> Result<Forgotten> {
        let (workspace, erases) = (context.workspace()?, !self.dry_run);
        let (store, job) = (workspace.store().clone(), context.job::<Self>());
        job.progress(0, Some(2));
        let forgotten = blocking(move || Ok(review::forget(&store, &self, Time::now())?)).await?;
        if erases {
            job.progress(1, Some(2));
            crate::upkeep::replace_backups(&workspace).await?;
        }
        Ok(forgotten)
    }
}
