//! Loads conversations from JSON Lines, gzipped or not.
//!
//! Invariant: files are loaded whole or not at all, and their text is kept character for character.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::answers::decoded;
use crate::state::State;
use crate::{Error, NewThread, Result, Sandbox};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const LONGEST_LINE: usize = 64_000_000;

impl Sandbox {
    /// Adds a file's conversations, and says how many there were.
    pub fn load(&self, path: &Path) -> Result<usize> {
        self.load_all(&[path])
    }

    pub fn load_all(&self, paths: &[impl AsRef<Path>]) -> Result<usize> {
        self.state().in_transaction(|state| paths.iter().map(|path| load_into(state, path.as_ref())).sum())
    }
}

fn load_into(state: &mut State, path: &Path) -> Result<usize> {
    let mut file = open(path).map_err(Error::file(path))?;
    let (mut loaded, mut text) = (0, String::new());
    for line in 1.. {
        let at_line = |problem: String| Error::Corpus { path: path.to_owned(), line, problem };
        text.clear();
        match file
            .by_ref()
            .take(LONGEST_LINE as u64 + 1)
            .read_line(&mut text)
            .map_err(|error| at_line(error.to_string()))?
        {
            0 => break,
            length if length > LONGEST_LINE => return Err(at_line("it is longer than 64 MB".into())),
            _ if text.trim().is_empty() => continue,
            _ => state
                .add_thread(parse(text.trim_end()).map_err(at_line)?)
                .map_err(|error| at_line(error.to_string()))?,
        };
        loaded += 1;
    }
    Ok(loaded)
}

fn open(path: &Path) -> io::Result<impl BufRead> {
    let mut file = BufReader::new(File::open(path)?);
    let bytes: Box<dyn Read> =
        if file.fill_buf()?.starts_with(&GZIP_MAGIC) { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    Ok(BufReader::with_capacity(1 << 16, decoded(bytes)))
}

fn parse(line: &str) -> Result<NewThread, String> {
    let thread: NewThread = serde_json::from_str(line).map_err(|error| {
        format!(
            "each line must be one conversation as a JSON object, and this is not ({})",
            error.to_string().replace(" at line 1 ", " at ")
        )
    })?;
    // Every other field has a default, so any JSON object at all would pass for a conversation.
    match (thread.id, thread.created_at) {
        (Some(_), Some(_)) => Ok(thread),
        _ => Err("a conversation needs an `id` and a `created_at`".into()),
    }
}
