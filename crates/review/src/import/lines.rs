//! Reads a JSON Lines file into checked records.
//!
//! Invariant: a line is either read whole or refused with its number and the cause.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
    sync::atomic::{AtomicU64, Ordering},
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use model::{
    ConversationId, Error, Result, Time, one_line,
    query::tokenize,
    review::{check_name, check_note, check_tag},
};
use serde::Deserialize;
use serde_json::{Value, error::Category};

use crate::record::{Record, is_gzipped};

const MAX_LINE_BYTES: u64 = 256 << 20;
/// No name of a reviewer or a criterion that Loopdesk wrote is longer.
const MAX_LABEL_CHARS: usize = 120;

/// Calls `each` with every record until it says to stop, and adds the bytes taken from the file to `read`.
pub fn read_file(path: &Path, read: &AtomicU64, mut each: impl FnMut(Record) -> bool) -> Result<()> {
    let file = Counted { file: File::open(path).map_err(|cause| unreadable(path, cause))?, read };
    let bytes: Box<dyn Read> = if is_gzipped(path) { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    let mut text = BufReader::with_capacity(1 << 16, text);
    let mut line = Vec::new();
    for number in 1u64.. {
        let refuse = |cause: String| unreadable(path, format!("line {number}: {cause}"));
        line.clear();
        match text.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
            Ok(0) => break,
            Ok(length) if length as u64 == MAX_LINE_BYTES => return Err(refuse("it is longer than 256 MB".into())),
            Ok(_) if line.trim_ascii().is_empty() => {}
            Ok(_) if each(parse(&line).map_err(refuse)?) => {}
            Ok(_) => break,
            Err(cause) => return Err(refuse(cause.to_string())),
        }
    }
    Ok(())
}

pub fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Error {
    let cause = one_line(&cause.to_string(), 400);
    Error::invalid(format!("{}: {}. Nothing was imported.", path.display(), cause.trim_end_matches('.')))
}

fn parse(line: &[u8]) -> Result<Record, String> {
    let line = str::from_utf8(line)
        .map_err(|_| "it is not UTF-8 text. Save the file as UTF-8, or name it .gz if it is gzipped")?;
    // Files joined with `cat` keep their byte order marks.
    let line = line.trim_start_matches('\u{FEFF}').trim_end();
    if !line.trim_start().starts_with('{') {
        return Err("it is not a JSON object. Import takes JSON Lines: one conversation on each line".into());
    }
    let mut record: Record =
        serde_json::from_str(line).map_err(|error| bad_field(line).unwrap_or_else(|| explain(&error)))?;
    check(&mut record).map_err(|error| error.message)?;
    Ok(record)
}

/// Names the id or time that cannot be read, which serde's own message does not.
fn bad_field(line: &str) -> Option<String> {
    const TIME: &str = "a time with its year first and its zone, such as 2026-09-05T10:15:30Z";
    let conversation: Value = serde_json::from_str(line).ok()?;
    let wrong_in = |object: &Value, owner: &str| {
        ["id", "created_at", "updated_at"].into_iter().find_map(|name| {
            let value = object.get(name).filter(|value| name != "updated_at" || !value.is_null())?;
            let (reads, kind) = match name {
                "id" => (ConversationId::deserialize(value).is_ok(), "a UUID"),
                _ => (Time::deserialize(value).is_ok(), TIME),
            };
            (!reads).then(|| format!("`{name}` of {owner} is {}, but must be {kind}", one_line(&value.to_string(), 60)))
        })
    };
    let mut messages = (1..).zip(conversation["messages"].as_array().into_iter().flatten());
    wrong_in(&conversation, "the conversation")
        .or_else(|| messages.find_map(|(number, it)| wrong_in(it, &format!("message {number}"))))
}

fn explain(error: &serde_json::Error) -> String {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
    match error.classify() {
        Category::Eof => "it ends in the middle of a conversation. Each must stand whole on one line".into(),
        Category::Syntax if cause == "trailing characters" => {
            "more follows its conversation. Each must have a line of its own, ended by LF or CRLF".into()
        }
        Category::Syntax => format!("it is not valid JSON ({cause} at column {})", error.column()),
        Category::Data | Category::Io => format!("{cause} (before column {})", error.column()),
    }
}

fn check(record: &mut Record) -> Result<()> {
    let conversation = &mut record.conversation;
    conversation.origin = known(conversation.origin.as_str(), &["widget", "email", "public_api"]);
    conversation.status = known(conversation.status.as_str(), &["open", "closed"]);
    conversation.response_mode = known(conversation.response_mode.as_str(), &["ai", "human"]);
    for message in record.messages.iter_mut().flatten() {
        if let model::Role::Other(role) = &message.role {
            message.role = known(role, &["visitor", "assistant", "human"]);
        }
    }
    let local = &mut record.local;
    for note in &mut local.notes {
        check_note(&note.text)?;
        note.author = one_line(&note.author, MAX_LABEL_CHARS);
        note.criterion = note.criterion.as_deref().map(|name| one_line(name, MAX_LABEL_CHARS));
    }
    local.tags = local.tags.iter().map(|tag| check_tag(tag)).collect::<Result<_>>()?;
    for review in &mut local.reviews {
        check_name(&review.reviewer.name, "a reviewer")?;
        review.scorecard.check()?;
        review.verdict = review.scorecard.verdict(&review.ratings)?;
    }
    local.scorecards.iter().try_for_each(|scorecards| scorecards.check())
}

/// `Open` or `Public API` typed by hand is one of `words`. Any other value is kept as it is.
fn known<T: for<'a> From<&'a str>>(value: &str, words: &[&str]) -> T {
    let mut tokens = Vec::new();
    tokenize(value, |token| tokens.push(token.text.to_owned()));
    let folded = tokens.join("_");
    T::from(if words.contains(&folded.as_str()) { &folded } else { value })
}

struct Counted<'a> {
    file: File,
    read: &'a AtomicU64,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).inspect(|count| _ = self.read.fetch_add(*count as u64, Ordering::Relaxed))
    }
}
