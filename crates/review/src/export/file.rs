//! Where an export goes.
//!
//! Invariant: whatever stops an export, a file that was at its path before is left as it was.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::Path,
};

use flate2::{Compression, write::GzEncoder};
use model::Error;
use store::Result;

use super::{Failure, Out};

/// Has `write` fill the file at `path`, gzipped if its name says so, or standard output.
pub fn write_whole<T>(path: Option<&Path>, write: impl FnOnce(Out<'_>) -> Result<T>) -> Result<T> {
    let Some(path) = path else { return stream(io::stdout(), write) };
    let refuse = |cause: io::Error| Error::invalid(format!("{} cannot be written: {cause}.", path.display()));
    if path.exists() && !path.is_file() {
        // A pipe or a device must not be replaced, and a folder fails here.
        return stream(File::options().write(true).open(path).map_err(refuse)?, write);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(refuse)?;
    let folder = target.parent().unwrap_or(&target);
    folder.metadata().map_err(refuse)?;
    let mut partial =
        tempfile::Builder::new().prefix(".loopdesk-").suffix(".partial").tempfile_in(folder).map_err(refuse)?;
    let value = if crate::record::is_gzipped(path) {
        let mut zipped = GzEncoder::new(partial.as_file_mut(), Compression::new(3));
        let value = buffered(&mut zipped, write)?;
        zipped.finish().map_err(Failure::from)?;
        value
    } else {
        buffered(partial.as_file_mut(), write)?
    };
    partial.as_file().sync_all().map_err(Failure::from)?;
    partial.persist(&target).map_err(|failure| refuse(failure.error))?;
    Ok(value)
}

fn buffered<T>(out: impl Write + Send, write: impl FnOnce(Out<'_>) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let value = write(&mut out)?;
    out.flush().map_err(Failure::from)?;
    Ok(value)
}

/// A reader that leaves early, as `head` does, cancels the export rather than failing it.
fn stream<T>(out: impl Write + Send, write: impl FnOnce(Out<'_>) -> Result<T>) -> Result<T> {
    let mut pipe = Pipe { out, closed: false };
    buffered(&mut pipe, write).map_err(|error| if pipe.closed { Error::cancelled().into() } else { error })
}

struct Pipe<W> {
    out: W,
    closed: bool,
}

impl<W: Write> Write for Pipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect_err(|error| self.closed = error.kind() == io::ErrorKind::BrokenPipe)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
