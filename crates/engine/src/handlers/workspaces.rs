//! Listing, choosing and removing workspaces, and their settings.

use model::{
    DeskSettings, Error, GetDeskSettings, ListWorkspaces, OpenSandbox, RemoveWorkspace, Result, SelectWorkspace,
    SetDeskSettings, Source, WorkspaceInfo, WorkspaceName, Workspaces,
};

use crate::{Context, Handle, Keychain};

impl Handle for ListWorkspaces {
    async fn handle(self, context: &Context) -> Result<Workspaces> {
        let home = context.engine().home();
        Ok(Workspaces { all: home.workspaces()?, selected: home.selected()? })
    }
}

impl Handle for SelectWorkspace {
    async fn handle(self, context: &Context) -> Result<WorkspaceInfo> {
        let info = context.engine().describe(&self.name)?;
        context.engine().select(&info.name)?;
        Ok(info)
    }
}

impl Handle for OpenSandbox {
    async fn handle(self, context: &Context) -> Result<WorkspaceInfo> {
        let info = WorkspaceInfo { name: WorkspaceName::sandbox(), source: Source::Sandbox };
        Ok(context.engine().add_workspace(&info)?.info().clone())
    }
}

impl Handle for RemoveWorkspace {
    async fn handle(self, context: &Context) -> Result<()> {
        let engine = context.engine();
        let info = engine.describe(&self.name)?;
        // A store that cannot be opened has nothing that could still be sent.
        let unsent = async { engine.workspace(&info.name)?.read(|db| db.unsent()).await }.await.unwrap_or_default();
        if !unsent.is_empty() {
            return Err(Error::invalid(format!("{} has unsent writes. Send or discard them first.", info.name)));
        }
        if let Ok(workspace) = engine.workspace(&info.name) {
            _ = crate::apps::forget_secrets(&workspace).await;
        }
        engine.home().remove_description(&info.name)?;
        engine.close(&info.name).await;
        engine.announce_workspaces();
        for kind in Keychain::WORKSPACE_SECRETS {
            if let Err(error) = engine.keychain().delete(&Keychain::account(&info.name, kind)).await {
                tracing::warn!(%error, "a removed workspace's secret may be left");
            }
        }
        let folder = engine.home().workspace_folder(&info.name);
        tokio::fs::remove_dir_all(&folder).await.map_err(|error| Error::file(&folder, error))
    }
}

impl Handle for GetDeskSettings {
    async fn handle(self, context: &Context) -> Result<DeskSettings> {
        context.read(|db| db.setting()).await
    }
}

impl Handle for SetDeskSettings {
    async fn handle(self, context: &Context) -> Result<()> {
        self.0.check()?;
        context.write(move |tx| tx.put_setting(&self.0)).await
    }
}
