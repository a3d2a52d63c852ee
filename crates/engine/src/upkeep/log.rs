//! The log: a file a day, kept for a week.
//!
//! Invariant: it holds no key and no message text. Only Loopdesk's own crates may write to it, since a library may
//! log a request's body; and of a panic it keeps only the place, since the message may quote any value.

use std::{io::Write, path::PathBuf, sync::OnceLock};

use tracing::level_filters::LevelFilter;
use tracing_appender::rolling::{RollingFileAppender, RollingWriter, Rotation};
use tracing_subscriber::{
    filter::Targets,
    fmt::{MakeWriter, writer::OptionalWriter},
    layer::SubscriberExt,
    util::SubscriberInitExt,
};

use crate::Home;

const FOLDER: &str = "logs";
const DAYS_KEPT: usize = 7;
const LEVEL_VARIABLE: &str = "LOOPDESK_LOG";
const OWN_CRATES: [&str; 9] =
    ["apps", "assistloop", "desk", "engine", "loopdesk", "review", "sandbox", "store", "visitor"];

pub(super) fn folder(home: &Home) -> PathBuf {
    home.path().join(FOLDER)
}

/// Opened for the first line, which most commands never write.
struct LogFile {
    home: Home,
    file: OnceLock<Option<RollingFileAppender>>,
}

impl LogFile {
    fn open(&self) -> Option<RollingFileAppender> {
        let rolling = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(DAYS_KEPT + 1);
        let folder = self.home.folder(FOLDER).ok()?;
        let mut file = rolling.filename_prefix("loopdesk").filename_suffix("log").build(folder).ok()?;
        _ = writeln!(file, "Loopdesk {}, process {}", env!("CARGO_PKG_VERSION"), std::process::id());
        Some(file)
    }
}

impl<'a> MakeWriter<'a> for LogFile {
    type Writer = OptionalWriter<RollingWriter<'a>>;

    fn make_writer(&'a self) -> Self::Writer {
        self.file.get_or_init(|| self.open()).as_ref().map(MakeWriter::make_writer).into()
    }
}

/// Called once in each process, before anything else. Loopdesk runs without a log rather than not at all.
pub(crate) fn start_log(home: &Home) {
    let file = LogFile { home: home.clone(), file: OnceLock::new() };
    let level = std::env::var(LEVEL_VARIABLE).ok().and_then(|level| level.parse().ok()).unwrap_or(LevelFilter::INFO);
    let own = Targets::new().with_targets(OWN_CRATES.map(|name| (name, level)));
    let lines = tracing_subscriber::fmt::layer().with_writer(file).with_ansi(false).log_internal_errors(false);
    if tracing_subscriber::registry().with(own).with(lines).try_init().is_ok() {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            tracing::error!(at = panic.location().map(ToString::to_string), "panicked");
            report(panic);
        }));
    }
}
