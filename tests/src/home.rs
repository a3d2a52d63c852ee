//! A data folder of a test's own, and the command line run in it.

use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{LazyLock, Mutex, mpsc},
    time::Instant,
};

use serde_json::Value;
use tempfile::TempDir;

use crate::{PATIENCE, Service, program};

pub struct Home {
    folder: TempDir,
    key: Mutex<Option<String>>,
}

impl Default for Home {
    fn default() -> Self {
        Self::new()
    }
}

impl Home {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), key: Mutex::default() }
    }

    /// `LOOPDESK_HOME`. Loopdesk makes it.
    pub fn path(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    /// A folder for the test's own files, and the working folder of every command.
    pub fn files(&self) -> &Path {
        self.folder.path()
    }

    /// Sets `LOOPDESK_API_KEY` for later commands and windows.
    pub fn set_key(&self, key: Option<&str>) {
        *self.key.lock().unwrap() = key.map(str::to_owned);
    }

    /// Adds a workspace for `service`, whose key then comes from the environment.
    pub fn connect(&self, name: &str, service: &Service) {
        self.set_key(Some(&service.api_key()));
        let agent = service.agent().to_string();
        self.cli(&["connect", name, "--agent", &agent, "--base-url", &service.base_url]).assert().success();
    }

    /// Chooses the English model, which the command line downloads once into the user's cache folder.
    pub fn use_model(&self) {
        self.json(&["model", english_model().to_str().unwrap()]);
    }

    pub fn variables(&self) -> Vec<(&'static str, String)> {
        let key = self.key.lock().unwrap().clone().map(|key| ("LOOPDESK_API_KEY", key));
        [("LOOPDESK_HOME", self.path().display().to_string()), ("TZ", "UTC".into())].into_iter().chain(key).collect()
    }

    /// `loopdesk` with these arguments, and no keychain.
    pub fn command(&self, arguments: &[&str]) -> Command {
        self.command_of(program("loopdesk"), arguments)
    }

    /// Any program, in the surroundings that `loopdesk` gets.
    pub fn command_of(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        without_own_settings(&mut command);
        command.args(arguments).current_dir(self.files()).envs(self.variables());
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/no-bus", self.files().display()));
        command
    }

    /// For `.assert()`.
    pub fn cli(&self, arguments: &[&str]) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        command.timeout(PATIENCE * 4);
        command
    }

    /// Runs a command with `--json`, which must succeed, and gives its lines.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Vec<Value> {
        let done = self.cli(&[&["--json"], arguments].concat()).assert().success();
        done.get_output().stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
    }

    /// Starts a command with `--json` that runs until it is stopped, such as `watch`.
    pub fn spawn(&self, arguments: &[&str]) -> Running {
        Running::start(&mut self.command(&[&["--json"], arguments].concat()))
    }
}

pub fn english_model() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let cache = std::env::home_dir().unwrap().join(".cache/loopdesk/test-home");
        let fetched = Home::new().command(&["model", "english"]).env("LOOPDESK_HOME", &cache).output().unwrap();
        assert!(fetched.status.success(), "{}", String::from_utf8_lossy(&fetched.stderr));
        cache.join("models/all-MiniLM-L6-v2")
    });
    &FOLDER
}

/// A developer's own key, agent or folder must not reach a test.
pub(crate) fn without_own_settings(command: &mut Command) {
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("LOOPDESK_")) {
        command.env_remove(name);
    }
}

/// A running command. Dropping it kills it, with SIGKILL.
pub struct Running {
    child: Child,
    lines: mpsc::Receiver<String>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    /// The next line that `wanted` accepts; those before it are dropped.
    #[track_caller]
    pub fn wait_for(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let line = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            let value = serde_json::from_str(&line.expect("the awaited line was not printed")).unwrap();
            if wanted(&value) {
                return value;
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
