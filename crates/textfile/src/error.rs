//! The error for a fault in a user's text.

use std::fmt;
use std::path::{Path, PathBuf};

/// A fault in a user's text. The caller, who opened the file, adds its name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    /// The line of the fault, counted from 1, unless it lies in the text as a whole.
    pub line: Option<usize>,
    /// What is wrong and, where that is known, how to mend it.
    pub cause: String,
}

impl InputError {
    /// A fault on `line`, counted from 1.
    pub fn at(line: usize, cause: impl Into<String>) -> Self {
        Self {
            line: Some(line),
            cause: cause.into(),
        }
    }

    /// A fault at byte `offset` of `text`.
    pub fn at_offset(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        let breaks = text.bytes().take(offset).filter(|&byte| byte == b'\n');
        Self::at(breaks.count() + 1, cause)
    }

    /// A fault in the text as a whole.
    pub fn whole(cause: impl Into<String>) -> Self {
        Self {
            line: None,
            cause: cause.into(),
        }
    }

    /// Adds the name of the file that the text came from.
    pub fn in_file(self, path: impl AsRef<Path>) -> FileError {
        FileError {
            path: path.as_ref().to_owned(),
            fault: self,
        }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

/// A fault in a named file, or a failure to read or write it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct FileError {
    /// The file, as the user named it.
    pub path: PathBuf,
    /// The line and the cause.
    pub fault: InputError,
}

impl FileError {
    /// A fault in the file as a whole.
    pub fn new(path: impl AsRef<Path>, cause: impl fmt::Display) -> Self {
        InputError::whole(cause.to_string()).in_file(path)
    }
}

/// ``"; did you mean `x`?"`` when one of `known` is close to `typed`, or else an empty string.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    let tolerance = length.div_ceil(3).min(3);
    known
        .into_iter()
        .filter(|name| name.chars().count().abs_diff(length) <= tolerance)
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance && distance < length)
        .min_by_key(|&(distance, _)| distance)
        .map_or_else(String::new, |(_, name)| format!("; did you mean `{name}`?"))
}
