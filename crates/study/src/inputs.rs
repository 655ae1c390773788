//! The files that procedures read, each read once and remembered for the results folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use textfile::{FileError, InputError, did_you_mean, disk};

/// Marks the name of a file that comes with the program.
pub const BUILT_IN_PREFIX: &str = "builtin:";

/// The names and texts of the files that come with the program.
pub type BuiltIns = &'static [(&'static str, &'static str)];

/// Reads the files that an experiment names, by paths relative to the experiment's own.
pub struct Inputs {
    folder: PathBuf,
    built_ins: BuiltIns,
    redirects: BTreeMap<String, String>,
    texts: Mutex<BTreeMap<String, Arc<str>>>,
}

impl Inputs {
    pub(crate) fn new(
        folder: &Path,
        built_ins: BuiltIns,
        redirects: BTreeMap<String, String>,
    ) -> Self {
        Self {
            folder: folder.to_owned(),
            built_ins,
            redirects,
            texts: Mutex::default(),
        }
    }

    /// The text of the file called `name`.
    pub fn text(&self, name: &str) -> Result<Arc<str>, FileError> {
        if let Some(text) = self.texts().get(name) {
            return Ok(text.clone());
        }
        let text: Arc<str> = match self.place(name).strip_prefix(BUILT_IN_PREFIX) {
            None => disk::read(&self.path(name))?.into(),
            Some(wanted) => self
                .built_in(wanted)
                .map_err(|fault| fault.in_file(name))?
                .into(),
        };
        self.texts().insert(name.to_owned(), text.clone());
        Ok(text)
    }

    /// What `parse` makes of the file called `name`, with the file named in any error.
    pub fn parse<T>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, InputError>,
    ) -> Result<T, FileError> {
        parse(&self.text(name)?).map_err(|fault| fault.in_file(self.path(name)))
    }

    /// Where the file called `name` is, for messages.
    pub fn path(&self, name: &str) -> PathBuf {
        let place = self.place(name);
        if place.starts_with(BUILT_IN_PREFIX) {
            place.into()
        } else {
            self.folder.join(place)
        }
    }

    /// The name for a file that the file called `name` refers to as `neighbour`.
    pub fn beside(name: &str, neighbour: &str) -> String {
        if name.starts_with(BUILT_IN_PREFIX) {
            return format!("{BUILT_IN_PREFIX}{neighbour}");
        }
        Path::new(name)
            .with_file_name(neighbour)
            .to_string_lossy()
            .into_owned()
    }

    /// For each file read so far: its name, a path for a copy that tells its content, and its text.
    pub(crate) fn copies(&self) -> Vec<(String, String, Arc<str>)> {
        let copy = |(name, text): (&String, &Arc<str>)| {
            let digest = xxhash_rust::xxh3::xxh3_64(text.as_bytes());
            let file_name = name.rsplit(['/', '\\', ':']).next().unwrap_or_default();
            (
                name.clone(),
                format!("inputs/{digest:016x}-{file_name}"),
                text.clone(),
            )
        };
        self.texts().iter().map(copy).collect()
    }

    fn place<'a>(&'a self, name: &'a str) -> &'a str {
        self.redirects.get(name).map_or(name, String::as_str)
    }

    fn built_in(&self, wanted: &str) -> Result<&'static str, InputError> {
        let found = self.built_ins.iter().find(|(name, _)| *name == wanted);
        found.map(|(_, text)| *text).ok_or_else(|| {
            let hint = did_you_mean(wanted, self.built_ins.iter().map(|(name, _)| *name));
            InputError::whole(format!("no such file is built in{hint}"))
        })
    }

    fn texts(&self) -> MutexGuard<'_, BTreeMap<String, Arc<str>>> {
        self.texts
            .lock()
            .expect("nothing panics while it holds the lock")
    }
}
