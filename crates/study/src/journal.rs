//! Finished trials, saved as they come.
//!
//! Each process appends to a journal of its own, one JSON line for a trial, in rising order. A
//! journal cut off at any byte is still good up to its last whole line.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use textfile::disk;

use crate::procedure::Row;

/// Well under the usual limit on open files.
const MAX_OPEN: usize = 128;
const EXTENSION: &str = "jsonl";

/// A trial's number in the grid, and its rows.
pub(crate) type Entry = (u64, Vec<Row>);

/// Starts a journal in `folder`, under a name that no other process has.
pub(crate) fn create(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let suffix = format!(".{EXTENSION}");
    let mut namer = tempfile::Builder::new();
    namer.prefix("trials-").suffix(&suffix).rand_bytes(12);
    Ok(namer
        .make_in(folder, |path| File::create_new(path))?
        .keep()?
        .0)
}

pub(crate) fn append(journal: &mut dyn Write, entry: &Entry) -> io::Result<()> {
    let mut line = serde_json::to_vec(entry)?;
    line.push(b'\n');
    journal.write_all(&line)
}

pub(crate) fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let mut paths = folder
        .read_dir()?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == EXTENSION)
    });
    Ok(paths)
}

/// Reads one journal up to its end, or to a line that a crash tore.
pub(crate) struct Reader {
    lines: io::Split<BufReader<File>>,
}

impl Reader {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self {
            lines: BufReader::new(File::open(path)?).split(b'\n'),
        })
    }

    pub fn next_entry(&mut self) -> io::Result<Option<Entry>> {
        Ok(self
            .lines
            .next()
            .transpose()?
            .and_then(|line| serde_json::from_slice(&line).ok()))
    }
}

/// Gives `visit` every trial in the journals of `folder` once, in rising order.
pub(crate) fn merge(folder: &Path, visit: impl FnMut(Entry) -> io::Result<()>) -> io::Result<()> {
    let mut paths = list(folder)?;
    while paths.len() > MAX_OPEN {
        let group: Vec<_> = paths.drain(..MAX_OPEN).collect();
        disk::write_with(&group[0], |file| {
            merge_paths(&group, |entry| append(file, &entry))
        })
        .map_err(io::Error::other)?;
        group[1..].iter().try_for_each(fs::remove_file)?;
        paths.push(group[0].clone());
    }
    merge_paths(&paths, visit)
}

fn merge_paths(
    paths: &[PathBuf],
    mut visit: impl FnMut(Entry) -> io::Result<()>,
) -> io::Result<()> {
    let mut readers = paths
        .iter()
        .map(|path| Reader::open(path))
        .collect::<io::Result<Vec<_>>>()?;
    let mut heads = BTreeMap::new();
    let mut advance = |source: usize, heads: &mut BTreeMap<_, _>| {
        heads.extend(
            readers[source]
                .next_entry()?
                .map(|(number, rows)| ((number, source), rows)),
        );
        io::Result::Ok(())
    };
    (0..paths.len()).try_for_each(|source| advance(source, &mut heads))?;
    let mut last = None;
    while let Some(((number, source), rows)) = heads.pop_first() {
        if last.replace(number) != Some(number) {
            visit((number, rows))?;
        }
        advance(source, &mut heads)?;
    }
    Ok(())
}
