//! The operations that need a desktop: file dialogs, starting at login, and quitting.

use std::path::PathBuf;

use model::{
    Error, Operation, Result,
    desktop::{Desktop, GetDesktop, Pick, PickPaths, Quit, RevealFile, SetStartAtLogin, TryNotification},
};
use serde_json::value::RawValue;
use tauri::AppHandle;
use tauri_plugin_autostart::ManagerExt;
use tauri_plugin_dialog::DialogExt;

use crate::{notify, tray, window};

/// `None` if the operation is the engine's.
pub async fn dispatch(app: &AppHandle, name: &str, input: &str) -> Option<Result<Box<RawValue>>> {
    Some(match name {
        RevealFile::NAME => run(app, input, reveal).await,
        PickPaths::NAME => run(app, input, pick_paths).await,
        GetDesktop::NAME => run(app, input, describe).await,
        SetStartAtLogin::NAME => run(app, input, start_at_login).await,
        TryNotification::NAME => run(app, input, notify::try_out).await,
        Quit::NAME => run(app, input, quit).await,
        _ => return None,
    })
}

/// These handlers block, a dialog for as long as it is open.
async fn run<O: Operation>(
    app: &AppHandle,
    input: &str,
    handle: fn(&AppHandle, O) -> Result<O::Output>,
) -> Result<Box<RawValue>> {
    let (app, operation) = (app.clone(), serde_json::from_str(input).map_err(Error::invalid)?);
    let output = engine::blocking(move || handle(&app, operation)).await?;
    serde_json::value::to_raw_value(&output).map_err(Error::failed)
}

fn reveal(_: &AppHandle, RevealFile { path }: RevealFile) -> Result<()> {
    tauri_plugin_opener::reveal_item_in_dir(path).map_err(Error::failed)
}

fn pick_paths(app: &AppHandle, PickPaths { title, pick, extensions }: PickPaths) -> Result<Vec<PathBuf>> {
    let mut dialog = app.dialog().file().set_title(title);
    if let Some(window) = window::main(app) {
        dialog = dialog.set_parent(&window);
    }
    if !extensions.is_empty() {
        let extensions: Vec<_> = extensions.iter().map(String::as_str).collect();
        dialog = dialog.add_filter(extensions.join(", "), &extensions).add_filter("All files", &["*"]);
    }
    let picked = match pick {
        Pick::File => Vec::from_iter(dialog.blocking_pick_file()),
        Pick::Files => dialog.blocking_pick_files().unwrap_or_default(),
        Pick::Folder => Vec::from_iter(dialog.blocking_pick_folder()),
        Pick::Save { name } => Vec::from_iter(dialog.set_file_name(name).blocking_save_file()),
    };
    picked.into_iter().map(|path| path.into_path().map_err(Error::failed)).collect()
}

fn describe(app: &AppHandle, _: GetDesktop) -> Result<Desktop> {
    Ok(Desktop {
        has_tray: tray::is_available(),
        starts_at_login: app.autolaunch().is_enabled().map_err(Error::failed)?,
    })
}

fn start_at_login(app: &AppHandle, SetStartAtLogin(on): SetStartAtLogin) -> Result<()> {
    let changed = if on { app.autolaunch().enable() } else { app.autolaunch().disable() };
    changed.map_err(|cause| Error::failed(format!("The system's list of login programs could not be changed: {cause}")))
}

fn quit(app: &AppHandle, _: Quit) -> Result<()> {
    app.exit(0);
    Ok(())
}
