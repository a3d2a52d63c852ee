//! The private desktop that a window opens on, seen from outside the app.

use std::{
    fs,
    io::{BufRead, BufReader},
    net::TcpListener,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

use crate::{home::without_own_settings, paths::build_folder, wait_until};

pub struct Desktop {
    session: Child,
    folder: TempDir,
    display: String,
    pub(super) driver_port: u16,
}

/// As the notification daemon received it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notification {
    pub title: String,
    pub body: String,
}

impl Desktop {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let driver_port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut command = Command::new("bash");
        without_own_settings(&mut command);
        command.args(["-c", include_str!("desktop.sh"), "desktop.sh"]).arg(folder.path()).arg(driver_port.to_string());
        let mut session = command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let display = BufReader::new(session.stdout.take().unwrap()).lines().next().and_then(Result::ok);
        let desktop = Self { session, folder, display: display.unwrap_or_default(), driver_port };
        assert!(!desktop.display.is_empty(), "the desktop did not start:\n{}", desktop.read("desktop.log"));
        desktop
    }

    /// The desktop user's home folder.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(super) fn read(&self, file: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.folder().join(file)).unwrap_or_default()).into_owned()
    }

    /// A program that will run on this desktop, with its keychain.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        without_own_settings(&mut command);
        command.env("DISPLAY", &self.display).env("HOME", self.folder()).env_remove("WAYLAND_DISPLAY");
        command.env("DBUS_SESSION_BUS_ADDRESS", self.bus_address()).env("NO_AT_BRIDGE", "1");
        command
    }

    pub fn bus_address(&self) -> String {
        format!("unix:path={}/bus", self.folder().display())
    }

    /// Runs a tool such as `xdotool` and gives what it printed.
    pub fn run(&self, tool: &str, arguments: &[&str]) -> String {
        let output = self.command(tool).args(arguments).output().unwrap_or_else(|cause| panic!("{tool}: {cause}"));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    /// Every notification so far, the oldest first.
    pub fn notifications(&self) -> Vec<Notification> {
        let printed = self.read("notifications");
        let field = |entry: &str, name: &str| {
            Some(entry.split_once(&format!("\t{name}: '"))?.1.split_once("'\n\t")?.0.to_owned())
        };
        let entries = printed.split("\tappname: ").skip(1);
        entries
            .filter_map(|entry| Some(Notification { title: field(entry, "summary")?, body: field(entry, "body")? }))
            .collect()
    }

    /// Waits until there have been at least `count` notifications, and gives them all.
    #[track_caller]
    pub fn wait_for_notifications(&self, count: usize) -> Vec<Notification> {
        wait_until("a notification", || self.notifications().len() >= count);
        self.notifications()
    }

    /// Clicks the topmost notification.
    pub fn click_notification(&self) {
        wait_until("a notification on screen", || self.run("dunstctl", &["count", "displayed"]) != "0");
        self.run("dunstctl", &["action", "0"]);
    }

    /// The links that were handed to the system's browser.
    pub fn opened_links(&self) -> Vec<String> {
        self.read("links").lines().map(str::to_owned).collect()
    }

    /// The title of Loopdesk's window, or `None` while it is hidden.
    pub fn window_title(&self) -> Option<String> {
        Some(self.on_window(&["getwindowname"])).filter(|title| !title.is_empty())
    }

    /// Closes Loopdesk's window as its close button would.
    pub fn close_window(&self) {
        self.on_window(&["windowactivate", "--sync"]);
        self.run("xdotool", &["key", "alt+F4"]);
    }

    /// Answers the system's file dialog of this title.
    pub fn choose_file(&self, title: &str, path: &Path) {
        let xdotool = |arguments: &[&str]| self.run("xdotool", arguments);
        let dialog = || xdotool(&["search", "--onlyvisible", "--name", title]);
        wait_until("the file dialog", || !dialog().is_empty());
        wait_until("the file dialog to take its answer", || {
            let open = dialog();
            if !open.is_empty() {
                xdotool(&["windowactivate", "--sync", &open, "key", "ctrl+a", "type", &path.to_string_lossy()]);
                xdotool(&["sleep", "0.5", "key", "Return", "sleep", "1"]);
            }
            open.is_empty()
        });
    }

    /// Runs an `xdotool` command on Loopdesk's window.
    pub(super) fn on_window(&self, command: &[&str]) -> String {
        self.run("xdotool", &[&["search", "--onlyvisible", "--name", "Loopdesk$"], command].concat())
    }

    /// Saves the whole screen as `screenshots/NAME.png` in the build folder.
    pub fn screenshot(&self, name: &str) -> PathBuf {
        let folder = build_folder().join("screenshots");
        fs::create_dir_all(&folder).unwrap();
        let file = folder.join(format!("{}.png", name.replace("::", "-")));
        self.run("import", &["-window", "root", &file.to_string_lossy()]);
        file
    }
}

impl Drop for Desktop {
    /// Waiting closes the script's input, on which it ends everything that it started.
    fn drop(&mut self) {
        _ = self.session.wait();
    }
}
