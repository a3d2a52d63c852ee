//! Operations that need a desktop. The shell answers them; the engine never sees them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::operations;

/// Shows a file in the file manager. It is never run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RevealFile {
    pub path: PathBuf,
}

/// The system's file dialog. It gives no path if it is cancelled.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PickPaths {
    pub title: String,
    pub pick: Pick,
    /// Without their dots. Empty means any file.
    pub extensions: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pick {
    File,
    Files,
    Folder,
    Save { name: String },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetDesktop;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Desktop {
    pub has_tray: bool,
    pub starts_at_login: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SetStartAtLogin(pub bool);

/// Shows a notification as an alert would, so that a person can see that the system lets them through.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TryNotification;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Quit;

operations! {
    RevealFile => (),
    PickPaths => Vec<PathBuf>,
    GetDesktop => Desktop,
    SetStartAtLogin => (),
    TryNotification => (),
    Quit => (),
}
