//! The log: a file a day, kept for a week.
//!
//! Invariant: it holds no key and no message text. Only Loopdesk's own crates may write to it, since a library may
//! log a request's body; and of a panic it keeps only the place, since the message may quote any value.

use std::path::PathBuf;

use tracing::level_filters::LevelFilter;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

use crate::Home;

const FOLDER: &str = "logs";
const DAYS_KEPT: usize = 7;
const LEVEL_VARIABLE: &str = "LOOPDESK_LOG";
const OWN_CRATES: [&str; 9] =
    ["apps", "assistloop", "desk", "engine", "loopdesk", "review", "sandbox", "store", "visitor"];

pub(super) fn folder(home: &Home) -> PathBuf {
    home.path().join(FOLDER)
}

/// Called once in each process, before anything else. Loopdesk runs without a log rather than not at all.
pub(crate) fn start_log(home: &Home) {
    let rolling = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(DAYS_KEPT + 1);
    let open = |folder| rolling.filename_prefix("loopdesk").filename_suffix("log").build(folder).ok();
    let Some(file) = home.folder(FOLDER).ok().and_then(open) else { return };
    let level = std::env::var(LEVEL_VARIABLE).ok().and_then(|level| level.parse().ok()).unwrap_or(LevelFilter::INFO);
    let own = Targets::new().with_targets(OWN_CRATES.map(|name| (name, level)));
    let lines = tracing_subscriber::fmt::layer().with_writer(file).with_ansi(false).log_internal_errors(false);
    if tracing_subscriber::registry().with(own).with(lines).try_init().is_ok() {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            tracing::error!(at = panic.location().map(ToString::to_string), "panicked");
            report(panic);
        }));
        tracing::info!(version = env!("CARGO_PKG_VERSION"), process = std::process::id(), "started");
    }
}
