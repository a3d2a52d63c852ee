//! The webview's two commands: run an operation, and listen for events.

use engine::Engine;
use model::{Changed, Error, Event, Result, WorkspaceName};
use parking_lot::Mutex;
use tauri::{
    AppHandle, State,
    async_runtime::{self, JoinHandle},
    ipc::{Channel, Response},
};
use tokio::sync::broadcast::{Receiver, error::RecvError};

use crate::system;

/// Input, answer and error are all JSON text, which JavaScript never parses.
#[tauri::command]
pub async fn call(
    app: AppHandle,
    engine: State<'_, Engine>,
    workspace: Option<WorkspaceName>,
    name: String,
    input: String,
) -> Result<Response, String> {
    let answer = match system::dispatch(&app, &name, &input).await {
        Some(answer) => answer,
        None => engine.context(workspace).dispatch(&name, &input).await,
    };
    let json = |error: Error| serde_json::to_string(&error).unwrap_or(error.message);
    answer.map(|output| Response::new(String::from(Box::<str>::from(output)).into_bytes())).map_err(json)
}

pub struct Relay {
    /// Subscribed from the start, so that an alert raised while the page loads still gets its toast.
    early: Mutex<Option<Receiver<Event>>>,
    running: Mutex<Option<JoinHandle<()>>>,
}

impl Relay {
    pub fn new(engine: &Engine) -> Self {
        Self { early: Mutex::new(Some(engine.events())), running: Mutex::default() }
    }
}

/// Sends every event to the page. A reloaded page takes the place of the one before.
#[tauri::command]
pub fn listen(engine: State<'_, Engine>, relay: State<'_, Relay>, channel: Channel<String>) {
    let mut events = relay.early.lock().take().unwrap_or_else(|| engine.events());
    let relaying = async_runtime::spawn(async move {
        while let Some(event) = next_event(&mut events).await {
            _ = serde_json::to_string(&event).map(|text| channel.send(text));
        }
    });
    relay.running.lock().replace(relaying).inspect(JoinHandle::abort);
}

/// For a listener that has fallen behind, anything may have changed.
pub async fn next_event(events: &mut Receiver<Event>) -> Option<Event> {
    match events.recv().await {
        Ok(event) => Some(event),
        Err(RecvError::Lagged(_)) => Some(Event::new(None, &Changed { everything: true, ..Changed::default() })),
        Err(RecvError::Closed) => None,
    }
}
