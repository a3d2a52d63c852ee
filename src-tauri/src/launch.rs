//! How this run was started: on which data folder, and whether at login.

use std::{
    env,
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
};

use engine::Home;
use model::{Error, Result};
use tauri::{Wry, plugin::TauriPlugin};

use crate::window;

const AT_LOGIN: &str = "--at-login";
/// A login entry has no environment and is written without quoting, so it carries its data folder in hex.
const FOLDER: &str = "--folder-hex=";

pub fn is_at_login() -> bool {
    env::args_os().any(|argument| argument == AT_LOGIN)
}

pub fn home() -> Result<Home> {
    let given = env::args_os().find_map(|argument| Some(argument.to_str()?.strip_prefix(FOLDER)?.to_owned()));
    let Some(given) = given else { return Home::locate() };
    let path = String::from_utf8(hex::decode(given).map_err(Error::invalid)?).map_err(Error::invalid)?;
    Home::at(Path::new(&path))
}

pub fn login_entry(home: &Home) -> TauriPlugin<Wry> {
    let folder = format!("{FOLDER}{}", hex::encode(&*home.path().to_string_lossy()));
    tauri_plugin_autostart::Builder::new().args([AT_LOGIN, &folder]).build()
}

/// A second start shows the first one's window. On Linux, each data folder may have an instance of its own.
pub fn single_instance(identifier: &str, home: &Home) -> TauriPlugin<Wry> {
    let mut folder = DefaultHasher::new();
    home.path().canonicalize().as_deref().unwrap_or(home.path()).hash(&mut folder);
    tauri_plugin_single_instance::Builder::new()
        .dbus_id(format!("{identifier}.h{:x}", folder.finish()))
        .callback(|app, _, _| window::show(app))
        .build()
}
