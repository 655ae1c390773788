//! Whole files, read with named errors and written atomically.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use crate::{FileError, decode};

/// The largest file that is read whole. Tables and word lists that stream may be larger.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// How the names of files that are still being written begin.
pub const UNFINISHED_PREFIX: &str = ".unfinished-";

/// The text of the file at `path`.
pub fn read(path: &Path) -> Result<String, FileError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let cause = format!(
            "the file is larger than the limit of {} MiB",
            MAX_FILE_BYTES >> 20
        );
        return Err(FileError::new(path, cause));
    }
    decode(&bytes)
        .map(str::to_owned)
        .map_err(|fault| fault.in_file(path))
}

/// Replaces the file at `path` with `contents`, or leaves it as it was.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), FileError> {
    write_with(path, |file| file.write_all(contents.as_ref()))
}

/// Replaces the file at `path` with what `fill` writes, or leaves it as it was.
pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    replace(path, fill).map_err(|error| unwritable(path, error))
}

/// The error for a failed read of `path`.
pub fn unreadable(path: &Path, error: io::Error) -> FileError {
    FileError::new(path, format!("cannot be read: {error}"))
}

/// The error for a failed write to `path`.
pub fn unwritable(path: &Path, error: io::Error) -> FileError {
    FileError::new(path, format!("cannot be written: {error}"))
}

/// A new file in `folder` with the usual permissions, which is deleted unless it is persisted.
pub fn unfinished_in(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new()
        .prefix(UNFINISHED_PREFIX)
        .make_in(folder, |path| File::create_new(path))
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let write_to = |file: &File| {
        let mut buffered = BufWriter::new(file);
        fill(&mut buffered)?;
        buffered.flush()
    };
    let existing = fs::metadata(path).ok();
    if existing
        .as_ref()
        .is_some_and(|metadata| !metadata.is_file())
    {
        // A rename would put a plain file in the place of a device or a pipe.
        return write_to(&File::create(path)?);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let unfinished = unfinished_in(target.parent().unwrap_or(&target))?;
    if let Some(metadata) = existing {
        unfinished
            .as_file()
            .set_permissions(metadata.permissions())?;
    }
    write_to(unfinished.as_file())?;
    unfinished.as_file().sync_data()?;
    unfinished.persist(target)?;
    Ok(())
}
