//! Files and standard streams, with the file's name on every error.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use textfile::{FileError, InputError, disk};

/// What `parse` makes of the text of the file at `path`.
pub fn parse<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, InputError>,
) -> Result<T, FileError> {
    parse(&disk::read(path)?).map_err(|fault| fault.in_file(path))
}

/// The file at `path`, or standard input for `-`, to be read as a stream.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>, FileError> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path).map_err(|error| disk::unreadable(path, error))?;
    Ok(Box::new(file))
}

/// What messages call the stream that [`open`] gives for `path`.
pub fn name(path: &Path) -> &Path {
    if path == "-" {
        Path::new("standard input")
    } else {
        path
    }
}

/// Standard output, buffered. Flush it at the end, so that a failed write is an error.
pub fn stdout() -> impl Write {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

/// Prints a result.
pub fn print(result: impl Display) -> io::Result<()> {
    let mut out = stdout();
    write!(out, "{result}")?;
    out.flush()
}

/// Prints a line on standard error. If that is closed, there is nobody to tell.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Whether the reader of our output has gone, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let kind = if let Some(error) = error.downcast_ref::<csv::Error>() {
        match error.kind() {
            csv::ErrorKind::Io(error) => Some(error.kind()),
            _ => None,
        }
    } else if let Some(error) = error.downcast_ref::<serde_json::Error>() {
        error.io_error_kind()
    } else {
        error.downcast_ref().map(io::Error::kind)
    };
    kind == Some(io::ErrorKind::BrokenPipe)
}
