//! The desktop around the window: clipboard and files. Links need no help: the shell opens any `<a href>` outside.

use std::path::PathBuf;

use leptos::prelude::window;
use model::desktop::{Pick, PickPaths, RevealFile};
use wasm_bindgen_futures::JsFuture;

use crate::bridge::call;

/// Starts to copy at once, since a browser allows it only during a click or key press. Tells whether it worked.
pub fn copy(text: &str) -> impl Future<Output = bool> + use<> {
    let copying = JsFuture::from(window().navigator().clipboard().write_text(text));
    async { copying.await.is_ok() }
}

/// Shows a file in the system's file manager.
pub fn reveal(path: PathBuf) {
    drop(call(RevealFile { path }));
}

/// Each dialog gives nothing if it is cancelled. With no `extensions`, any file can be picked.
pub async fn pick_file(title: &str, extensions: &[&str]) -> Option<PathBuf> {
    pick(title, Pick::File, extensions).await.pop()
}

pub async fn pick_files(title: &str, extensions: &[&str]) -> Vec<PathBuf> {
    pick(title, Pick::Files, extensions).await
}

pub async fn pick_folder(title: &str) -> Option<PathBuf> {
    pick(title, Pick::Folder, &[]).await.pop()
}

pub async fn pick_save_path(title: &str, suggested_name: &str) -> Option<PathBuf> {
    pick(title, Pick::Save { name: suggested_name.into() }, &[]).await.pop()
}

async fn pick(title: &str, pick: Pick, extensions: &[&str]) -> Vec<PathBuf> {
    let extensions = extensions.iter().map(|&extension| extension.into()).collect();
    call(PickPaths { title: title.into(), pick, extensions }).await.unwrap_or_default()
}
