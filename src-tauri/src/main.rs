//! Loopdesk's shell: the window, tray, notifications and dialogs around the engine.
//!
//! Invariant: the webview has no capability but the two commands of [`bridge`], and never leaves the bundled page.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod assets;
mod bridge;
mod launch;
mod notify;
mod system;
mod tray;
mod waiting;
mod window;

use std::process::ExitCode;

use engine::{Audience, Engine, Watch};
use tauri::{AppHandle, Manager, RunEvent, async_runtime};
use tauri_plugin_dialog::{DialogExt, MessageDialogKind};

fn main() -> ExitCode {
    window::choose_renderer();
    let context = tauri::generate_context!(assets = assets::Bundled);
    let builder = tauri::Builder::default().plugin(tauri_plugin_dialog::init());
    let builder = match async_runtime::block_on(async { Engine::open(launch::home()?, None) }) {
        Ok(engine) => with_engine(builder, &context.config().identifier, engine),
        Err(error) => builder.setup(move |app| {
            refuse_to_start(app.handle(), &error);
            Ok(())
        }),
    };
    match builder.build(context) {
        Ok(app) => ExitCode::from(u8::try_from(app.run_return(on_run_event)).unwrap_or(1)),
        Err(error) => {
            eprintln!("Loopdesk cannot start: {error}");
            ExitCode::FAILURE
        }
    }
}

fn with_engine(builder: tauri::Builder<tauri::Wry>, identifier: &str, engine: Engine) -> tauri::Builder<tauri::Wry> {
    builder
        .plugin(launch::single_instance(identifier, engine.home()))
        .plugin(tauri_plugin_notification::init())
        .plugin(launch::login_entry(engine.home()))
        .plugin(window::remembered_in(engine.home()))
        .manage(bridge::Relay::new(&engine))
        .manage(engine)
        .invoke_handler(tauri::generate_handler![bridge::call, bridge::listen])
        .setup(|app| Ok(start(app.handle())?))
}

fn start(app: &AppHandle) -> tauri::Result<()> {
    // Whatever hears alerts subscribes before the engine starts to watch: each is emitted once.
    notify::start(app);
    let engine = app.state::<Engine>().inner().clone();
    async_runtime::spawn(async move { engine.watch(Watch { only: None, audience: Audience::Window }).await });
    window::open(app, launch::is_at_login())?;
    // Only now is there a title to put the count in.
    waiting::start(app);
    Ok(())
}

fn refuse_to_start(app: &AppHandle, error: &model::Error) {
    eprintln!("Loopdesk cannot start: {error}");
    let handle = app.clone();
    let dialog = app.dialog().message(&error.message).title("Loopdesk cannot start").kind(MessageDialogKind::Error);
    dialog.show(move |_| handle.exit(1));
}

fn on_run_event(app: &AppHandle, event: RunEvent) {
    match event {
        // A reply that is on its way gets its answer, rather than coming back as "not confirmed".
        RunEvent::Exit => _ = app.try_state::<Engine>().map(|engine| async_runtime::block_on(engine.shutdown())),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::show(app),
        _ => {}
    }
}
