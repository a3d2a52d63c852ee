//! The real window, driven as a person would drive it.
//!
//! Invariant: every step waits until it can be done, and fails at once, with a screenshot, if the page has panicked.

mod audit;
mod desktop;
mod input;

use std::path::Path;

pub use desktop::{Desktop, Notification};
use fantoccini::{Client, ClientBuilder};
use serde_json::{Value, json};
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::{Home, program, wait::poll, wait_until};

/// Each window is a browser and a desktop: more at once only slow each other down.
static OPEN_WINDOWS: Semaphore = Semaphore::const_new(2);

pub struct Window {
    /// For whatever the methods here do not cover.
    pub client: Client,
    pub desktop: Desktop,
    variables: Vec<(&'static str, String)>,
    _turn: SemaphorePermit<'static>,
}

impl Window {
    /// Opens the app at 1440x900, in the light theme, on a desktop of its own.
    pub async fn open(home: &Home) -> Self {
        Self::open_program(&program("loopdesk-app"), home, "main > *").await
    }

    /// Opens any Tauri app, and waits until something matches `css`.
    pub async fn open_program(app: &Path, home: &Home, css: &str) -> Self {
        let turn = OPEN_WINDOWS.acquire().await.unwrap();
        let (desktop, variables) = (Desktop::start(), home.variables());
        let window = Self { client: launch(app, &desktop, &variables).await, desktop, variables, _turn: turn };
        window.wait_for(css).await;
        window
    }

    /// Kills the app, with SIGKILL. The desktop and its keychain stay.
    pub async fn kill(&self) {
        if self.is_running() {
            self.desktop.run("bash", &["-c", &format!("kill -KILL {}", self.desktop.read("app.pid"))]);
        }
        wait_until("the app to end", || !self.is_running());
        _ = self.client.clone().close().await;
    }

    pub fn process(&self) -> u32 {
        self.desktop.read("app.pid").trim().parse().unwrap()
    }

    pub fn is_running(&self) -> bool {
        std::fs::read_link(format!("/proc/{}/exe", self.desktop.read("app.pid").trim())).is_ok()
    }

    /// Starts the app again on the same desktop, killing it first if it runs.
    pub async fn restart(&mut self) {
        self.kill().await;
        self.client = launch(&program("loopdesk-app"), &self.desktop, &self.variables).await;
        self.wait_for("main > *").await;
    }

    /// Runs the body of a function in the page, and gives what it returns. A promise is awaited.
    pub async fn js(&self, body: &str, arguments: &[Value]) -> Value {
        match self.client.execute(body, arguments.to_vec()).await {
            Ok(value) => value,
            Err(cause) => self.fail(&format!("a script failed: {cause}")),
        }
    }

    /// Waits until the first poll has answered. A handoff after this alerts by itself, not as part of a summary.
    pub async fn wait_until_synced(&self) {
        let ready =
            poll(async || self.call("GetStatus", Value::Null).await["sync"]["ready"].as_bool().filter(|&it| it));
        ready.await.unwrap_or_else(|| self.fail("gave up waiting for the first poll"));
    }

    /// Runs an operation in the selected workspace through the window's own bridge, to set a scene.
    pub async fn call(&self, name: &str, input: Value) -> Value {
        let body = "return window.__TAURI__.core.invoke('call', { name: arguments[0], input: arguments[1] }).then(
            bytes => JSON.parse(new TextDecoder().decode(new Uint8Array(bytes))), error => { throw new Error(error) })";
        self.js(body, &[name.into(), input.to_string().into()]).await
    }

    /// Waits until the body of a function returns something truthy in the page, and gives it.
    pub async fn wait_for_js(&self, what: &str, body: &str, arguments: &[Value]) -> Value {
        let guarded = format!(
            "if (window.crash) throw new Error(window.crash); return (async () => {{ {body} }})().then(it => it || null)"
        );
        let found = poll(async || Some(self.js(&guarded, arguments).await).filter(|value| !value.is_null())).await;
        found.unwrap_or_else(|| self.fail(&format!("gave up waiting for {what}")))
    }

    pub async fn wait_for(&self, css: &str) {
        self.wait_for_js(css, "return !!document.querySelector(arguments[0])", &[css.into()]).await;
    }

    pub async fn wait_for_count(&self, css: &str, count: usize) {
        let body = "return document.querySelectorAll(arguments[0]).length == arguments[1]";
        self.wait_for_js(&format!("{count} of {css}"), body, &[css.into(), count.into()]).await;
    }

    /// Waits until an element that matches `css` shows `text`.
    pub async fn wait_for_text(&self, css: &str, text: &str) {
        self.wait_for_js(&format!("{text:?} in {css}"), &format!("return {SHOWS}"), &[css.into(), text.into()]).await;
    }

    pub async fn wait_for_no_text(&self, css: &str, text: &str) {
        let what = format!("{text:?} to leave {css}");
        self.wait_for_js(&what, &format!("return !{SHOWS}"), &[css.into(), text.into()]).await;
    }

    /// What each element that matches `css` shows now; for a field, its value.
    pub async fn texts(&self, css: &str) -> Vec<String> {
        let body = "return [...document.querySelectorAll(arguments[0])]
            .map(it => it.matches('input, textarea, select') ? it.value : it.innerText)";
        serde_json::from_value(self.js(body, &[css.into()]).await).unwrap()
    }

    pub async fn set_preference(&self, name: &str, value: Value) {
        let mut preferences = self.call("GetPreferences", Value::Null).await;
        preferences[name] = value;
        self.call("SetPreferences", preferences).await;
    }

    /// `light` or `dark`.
    pub async fn set_theme(&self, theme: &str) {
        self.set_preference("theme", theme.into()).await;
        self.wait_for(&format!("html[data-theme={theme}]")).await;
    }

    pub async fn resize(&self, width: u32, height: u32) {
        self.desktop.on_window(&["windowsize", &width.to_string(), &height.to_string()]);
        self.wait_for_js("the new size", "return innerWidth == arguments[0]", &[width.into()]).await;
    }

    fn fail(&self, why: &str) -> ! {
        let picture = self.desktop.screenshot(std::thread::current().name().unwrap_or("failure"));
        panic!("{why}\nscreenshot: {}\nthe app printed:\n{}", picture.display(), self.desktop.read("app.log"));
    }
}

const SHOWS: &str = "[...document.querySelectorAll(arguments[0])].some(it => it.innerText.includes(arguments[1]))";

async fn launch(app: &Path, desktop: &Desktop, variables: &[(&str, String)]) -> Client {
    let mut arguments = vec!["-c".into(), r#"echo $$ >app.pid; exec env "$@" >>app.log 2>&1"#.into(), "sh".into()];
    arguments.extend(variables.iter().map(|(name, value)| format!("{name}={value}")));
    arguments.push(app.display().to_string());
    let options = json!({ "binary": "/bin/sh", "args": arguments });
    let client = ClientBuilder::new(hyper_util::client::legacy::connect::HttpConnector::new())
        .capabilities([("webkitgtk:browserOptions".to_owned(), options)].into_iter().collect())
        .connect(&format!("http://127.0.0.1:{}", desktop.driver_port))
        .await;
    client.unwrap_or_else(|cause| panic!("the app did not start: {cause}\n{}", desktop.read("app.log")))
}
