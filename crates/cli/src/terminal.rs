//! The standard streams.
//!
//! Invariant: a visitor's text stays text; none of it reaches the terminal as a control sequence.

use std::io::{self, Read, Write};

use model::{Error, ErrorKind, Result, Time, review::inert};

/// Above every limit on what a command does with the text.
const MAX_STDIN_BYTES: u64 = 4 << 20;

/// Replaces control characters, other than line breaks and tabs, and direction overrides.
pub fn inert(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c| inert::steers(c) && !matches!(c, '\n' | '\t'), "\u{FFFD}")
}

/// Ends a command quietly once its reader, such as `head`, has had enough.
pub fn reader_left() -> Error {
    Error::new(ErrorKind::Cancelled, "The output was closed.")
}

pub fn output_error(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => reader_left(),
        _ => Error::failed(format!("The output cannot be written: {error}.")),
    }
}

/// Prints and flushes a line of JSON, or text that is [`inert()`] already.
pub fn print_line(line: &str) -> Result<()> {
    writeln!(io::stdout().lock(), "{}", inert::json(line)).map_err(output_error)
}

/// Says something to the person, on stderr.
pub fn tell(text: &str) {
    // With stderr gone there is nobody left to tell.
    let _ = writeln!(io::stderr().lock(), "{}", inert(text));
}

/// The text itself, or all of stdin for `-`.
pub fn text_or_stdin(text: String) -> Result<String> {
    if text != "-" {
        return Ok(text);
    }
    let mut stdin = io::stdin().take(MAX_STDIN_BYTES + 1);
    match io::read_to_string(&mut stdin) {
        _ if stdin.limit() == 0 => Err(Error::invalid("Stdin holds more than 4 MB.")),
        Ok(text) => Ok(text.trim_start_matches('\u{FEFF}').to_owned()),
        Err(error) => Err(Error::invalid(format!("Stdin cannot be read: {error}."))),
    }
}

/// A time by the user's clock, to the minute.
pub fn local_time(time: Time) -> String {
    jiff::tz::TimeZone::system().to_datetime(time.timestamp()).strftime("%Y-%m-%d %H:%M").to_string()
}

/// Resolves on Ctrl+C or a request to terminate. From the first call on, those no longer end the process.
pub async fn interrupted() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        tokio::select! {
            _ = terminate.recv() => return,
            Ok(()) = tokio::signal::ctrl_c() => return,
        }
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
