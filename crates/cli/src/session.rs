//! One command's engine, and its way of showing results and progress.

use std::time::Duration;

use engine::{Context, Engine, Handle, Home};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use model::{CancelJob, Error, Progress, Result, WorkspaceName};
use serde::Serialize;

use crate::terminal;

pub struct Session {
    pub context: Context,
    pub json: bool,
    named: Option<WorkspaceName>,
}

impl Session {
    pub fn open(named: Option<WorkspaceName>, json: bool) -> Result<Self> {
        let home = Home::locate()?;
        // Settled once, so that a choice made elsewhere cannot move a running command to another workspace.
        let workspace = if named.is_some() { named.clone() } else { home.selected()? };
        Ok(Self { context: Engine::open(home, workspace.clone())?.context(workspace), json, named })
    }

    /// The value of `--workspace`, if it was given.
    pub fn named_workspace(&self) -> Option<&WorkspaceName> {
        self.named.as_ref()
    }

    pub fn engine(&self) -> &Engine {
        self.context.engine()
    }

    pub async fn call<O: Handle>(&self, operation: O) -> Result<O::Output> {
        self.context.call(operation).await
    }

    /// Runs a long operation with a progress bar on a terminal. Ctrl+C cancels it; a second one stops waiting for it.
    pub async fn call_with_progress<O: Handle>(&self, label: &'static str, operation: O) -> Result<O::Output> {
        let style =
            ProgressStyle::with_template("{prefix} {bar:30} {human_pos}/{human_len} {msg}").map_err(Error::failed)?;
        let bar = ProgressBar::no_length()
            .with_style(style)
            .with_prefix(label)
            .with_finish(indicatif::ProgressFinish::AndClear);
        let mut events = self.engine().events();
        let show = async {
            loop {
                let progress = events.recv().await.ok().and_then(|event| event.read::<Progress>());
                if let Some(Progress { done, total, seconds_left, .. }) = progress {
                    bar.set_length(total.unwrap_or(done));
                    bar.set_position(done);
                    let left = seconds_left
                        .map(|seconds| format!("about {} left", HumanDuration(Duration::from_secs(seconds))));
                    bar.set_message(left.unwrap_or_default());
                }
            }
        };
        let cancel = async {
            terminal::interrupted().await;
            self.call(CancelJob { job: O::NAME.into() }).await?;
            terminal::interrupted().await;
            Err(Error::cancelled())
        };
        tokio::select! {
            output = self.call(operation) => output,
            cancelled = cancel => cancelled,
            never = show => never,
        }
    }

    /// Prints one result: as a line of JSON, or as text for a person.
    pub fn print(&self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        terminal::print_line(&self.line(value, text)?)
    }

    /// Prints many results in one write.
    pub fn print_all<T: Serialize>(&self, values: &[T], text: impl Fn(&T) -> String) -> Result<()> {
        let lines = values.iter().map(|value| self.line(value, || text(value))).collect::<Result<Vec<_>>>()?;
        if lines.is_empty() { Ok(()) } else { terminal::print_line(&lines.join("\n")) }
    }

    fn line(&self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<String> {
        if self.json { serde_json::to_string(value).map_err(Error::failed) } else { Ok(terminal::inert(&text())) }
    }
}
