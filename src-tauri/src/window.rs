//! The one window: opening it, hiding it in the tray, its title, theme and zoom.
//!
//! Invariant: it is hidden only where a tray icon can bring it back.

use engine::{Engine, Home};
use model::{
    Setting,
    desktop::{Preferences, Theme},
};
use serde::{Deserialize, Serialize};
use tauri::{
    AppHandle, Manager, WebviewUrl, WebviewWindow, WebviewWindowBuilder, WindowEvent, Wry, async_runtime,
    plugin::TauriPlugin, webview::NewWindowResponse,
};
use tauri_plugin_window_state::{AppHandleExt, StateFlags};
use url::Url;

use crate::{bridge::next_event, notify, tray};

const LABEL: &str = "main";
const NAME: &str = "Loopdesk";
const REMEMBERED: StateFlags = StateFlags::SIZE.union(StateFlags::POSITION).union(StateFlags::MAXIMIZED);

/// WebKitGTK draws flat text sooner, and in far less memory, without its GL compositor. A user's own value stands.
pub fn choose_renderer() {
    const SWITCH: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";
    if cfg!(target_os = "linux") && std::env::var_os(SWITCH).is_none() {
        // SAFETY: `main` calls this first, while there is no other thread to read the environment.
        #[expect(unsafe_code)]
        unsafe {
            std::env::set_var(SWITCH, "1");
        }
    }
}

pub fn remembered_in(home: &Home) -> TauriPlugin<Wry> {
    // The plugin joins this to its own folder, which an absolute path replaces.
    let file = home.path().join("window.json");
    tauri_plugin_window_state::Builder::new().with_state_flags(REMEMBERED).with_filename(file.to_string_lossy()).build()
}

pub fn open(app: &AppHandle, in_background: bool) -> tauri::Result<()> {
    let engine = app.state::<Engine>();
    let (preferences, mut events) = (engine.preferences(), engine.events());
    let in_tray = in_background && tray::is_showing(app);
    let window = WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title(NAME)
        .inner_size(1440.0, 900.0)
        .min_inner_size(960.0, 640.0)
        .prevent_overflow()
        .visible(!in_tray)
        .focused(!in_background)
        .theme(system_theme(preferences.theme))
        .data_directory(engine.home().path().join("webview"))
        .on_navigation(stays_inside)
        .on_new_window(|url, _| {
            open_outside(&url);
            NewWindowResponse::Deny
        })
        .on_download(|_, _| false)
        .build()?;
    if in_background && !in_tray {
        window.minimize()?;
    }
    window.set_zoom(zoom(&preferences))?;
    let closing = window.clone();
    window.on_window_event(move |event| {
        if let WindowEvent::CloseRequested { api, .. } = event
            && hide_in_tray(&closing)
        {
            api.prevent_close();
        }
    });
    #[cfg(target_os = "linux")]
    async_runtime::spawn(check_spelling(window.clone()));
    async_runtime::spawn(async move {
        while let Some(event) = next_event(&mut events).await {
            if let Some(preferences) = event.read::<Preferences>() {
                _ = window.set_zoom(zoom(&preferences));
                _ = window.set_theme(system_theme(preferences.theme));
            }
        }
    });
    Ok(())
}

/// The other webviews do this by themselves. It uses the system's dictionaries for the user's languages.
#[cfg(target_os = "linux")]
async fn check_spelling(window: WebviewWindow) {
    use webkit2gtk::{WebContextExt, WebViewExt, glib};

    // Dictionaries load on the main thread, so the first frame goes first.
    tokio::time::sleep(std::time::Duration::from_secs(2)).await;
    _ = window.with_webview(|webview| {
        let Some(context) = webview.inner().context() else { return };
        let languages = glib::language_names();
        context.set_spell_checking_enabled(true);
        context.set_spell_checking_languages(&languages.iter().map(|name| name.as_str()).collect::<Vec<_>>());
    });
}

fn zoom(preferences: &Preferences) -> f64 {
    f64::from(preferences.zoom_percent) / 100.0
}

fn system_theme(theme: Theme) -> Option<tauri::Theme> {
    match theme {
        Theme::System => None,
        Theme::Light => Some(tauri::Theme::Light),
        Theme::Dark => Some(tauri::Theme::Dark),
    }
}

/// The bundled page loads; any other link goes to the browser, or nowhere.
fn stays_inside(url: &Url) -> bool {
    let own = if cfg!(windows) { ("http", Some("tauri.localhost")) } else { ("tauri", Some("localhost")) };
    if (url.scheme(), url.host_str()) == own {
        return matches!(url.path(), "" | "/");
    }
    open_outside(url);
    false
}

/// Visitors write links, and other schemes start programs or open files.
fn open_outside(url: &Url) {
    if matches!(url.scheme(), "http" | "https" | "mailto") && tauri_plugin_opener::open_url(url, None::<&str>).is_err()
    {
        tracing::warn!("no program opens {} links", url.scheme());
    }
}

/// Whether a person has been told that closing the window does not quit.
#[derive(Default, Serialize, Deserialize)]
struct TrayExplained(bool);

impl Setting for TrayExplained {
    const KEY: &'static str = "tray_explained";
}

fn hide_in_tray(window: &WebviewWindow) -> bool {
    let (app, engine) = (window.app_handle(), window.state::<Engine>());
    if !(engine.preferences().keep_watching && tray::is_showing(app)) {
        return false;
    }
    // Logging out may end the program without a word.
    _ = app.save_window_state(REMEMBERED);
    if !engine.home().setting::<TrayExplained>().is_ok_and(|explained| explained.0) {
        _ = notify::say(
            app,
            "Loopdesk is still watching",
            "Handoffs will still alert you. Open or quit it from the tray.",
        );
        _ = engine.home().put_setting(&TrayExplained(true));
    }
    window.hide().is_ok()
}

pub fn main(app: &AppHandle) -> Option<WebviewWindow> {
    app.get_webview_window(LABEL)
}

pub fn show(app: &AppHandle) {
    if let Some(window) = main(app) {
        _ = window.show();
        _ = window.unminimize();
        _ = window.set_focus();
    }
}

pub fn show_count(app: &AppHandle, waiting: u32) {
    let title = if waiting > 0 { format!("({waiting}) {NAME}") } else { NAME.to_owned() };
    _ = main(app).map(|window| window.set_title(&title));
}
