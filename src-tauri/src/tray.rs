//! The tray icon: how many wait, and the way back to a closed window.

use std::panic::{self, AssertUnwindSafe};

use tauri::{
    AppHandle,
    menu::{Menu, MenuItem, PredefinedMenuItem},
    tray::{TrayIcon, TrayIconBuilder},
};

use crate::window;

const ID: &str = "main";
const OPEN: &str = "open";
const QUIT: &str = "quit";

/// Many Linux desktops, such as plain GNOME, show no tray.
#[cfg(target_os = "linux")]
pub fn is_available() -> bool {
    let ask = || -> zbus::Result<bool> {
        let bus = zbus::blocking::Connection::session()?;
        Ok(zbus::blocking::fdo::DBusProxy::new(&bus)?.name_has_owner("org.kde.StatusNotifierWatcher".try_into()?)?)
    };
    ask().unwrap_or(false)
}

#[cfg(not(target_os = "linux"))]
pub fn is_available() -> bool {
    true
}

/// Whether the icon is there to click. It is made when first needed, since at login the tray may come later than we do.
pub fn is_showing(app: &AppHandle) -> bool {
    // On Linux the tray's library is loaded on first use, and its absence is a panic.
    let created = || panic::catch_unwind(AssertUnwindSafe(|| create(app))).is_ok_and(|created| created.is_ok());
    is_available() && (app.tray_by_id(ID).is_some() || created())
}

pub fn show_count(app: &AppHandle, waiting: u32) {
    let handle = app.clone();
    _ = app.run_on_main_thread(move || {
        if is_showing(&handle)
            && let Some(Err(error)) = handle.tray_by_id(ID).map(|tray| update(&handle, &tray, waiting))
        {
            tracing::warn!(%error, "cannot update the tray");
        }
    });
}

fn create(app: &AppHandle) -> tauri::Result<()> {
    let tray = TrayIconBuilder::with_id(ID).on_menu_event(|app, event| match event.id.as_ref() {
        OPEN => window::show(app),
        QUIT => app.exit(0),
        _ => {}
    });
    update(app, &tray.build(app)?, 0)
}

fn update(app: &AppHandle, tray: &TrayIcon, waiting: u32) -> tauri::Result<()> {
    let (state, icon) = match waiting {
        0 => ("No one is waiting".to_owned(), tauri::include_image!("src-tauri/icons/64x64.png")),
        _ => (format!("{waiting} waiting for a human"), tauri::include_image!("src-tauri/icons/waiting.png")),
    };
    let menu = Menu::with_items(
        app,
        &[
            &MenuItem::new(app, &state, false, None::<&str>)?,
            &MenuItem::with_id(app, OPEN, "Open Loopdesk", true, None::<&str>)?,
            &PredefinedMenuItem::separator(app)?,
            &MenuItem::with_id(app, QUIT, "Quit", true, None::<&str>)?,
        ],
    )?;
    tray.set_menu(Some(menu))?;
    tray.set_icon(Some(icon))?;
    tray.set_title(Some(if waiting > 0 { waiting.to_string() } else { String::new() }))?;
    tray.set_tooltip(Some(format!("Loopdesk: {state}")))
}
