//! A folder of results: whose it is, what it still lacks, and finishing it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use textfile::{FileError, disk, parse_ron, pretty_ron};

use crate::config::Experiment;
use crate::grid::Shard;
use crate::procedure::Row;
use crate::{Procedure, Results, Study, journal, rows, runner};

const RESOLVED: &str = "resolved.ron";
const TRIALS: &str = "trials.csv";
const SUMMARY: &str = "summary.csv";
const JOURNALS: &str = "journals";
const LOCK: &str = ".lock";

/// The files that results are made of, whether this crate or a report writes them.
pub const OUTPUTS: [&str; 4] = ["report.html", "claims.json", SUMMARY, TRIALS];

const WAYS_OUT: &str = "name another folder with --out, or replace the results with --overwrite";

/// A study's folder, held open for a run.
pub struct Folder<'a, P> {
    path: PathBuf,
    study: &'a Study<P>,
    shard: Option<Shard>,
    /// One bit for each trial that is done; `None` once the rows are written.
    done: Option<Vec<u64>>,
    _lock: File,
}

impl<'a, P: Procedure> Folder<'a, P> {
    /// Claims the folder for `study`, or takes up an earlier run of the same configuration.
    ///
    /// Shards share the folder. A run without one waits until it has the folder to itself.
    pub fn open(path: &Path, study: &'a Study<P>, shard: Option<Shard>) -> Result<Self, FileError> {
        let _lock = lock(path, shard.is_some()).map_err(|error| disk::unwritable(path, error))?;
        let mut folder = Self {
            path: path.to_owned(),
            study,
            shard,
            done: None,
            _lock,
        };
        let version = folder.claim()?;
        let is_finished = path.join(TRIALS).exists();
        if version != study.experiment.version {
            if is_finished {
                return Ok(folder);
            }
            let cause = format!("holds an unfinished run by chunklab {version}; {WAYS_OUT}");
            return Err(FileError::new(path, cause));
        }
        let sample = if is_finished {
            folder.first_rows()?
        } else {
            folder.scan_journals()?
        };
        if shard.is_none() {
            folder.check_repeats(sample)?;
        }
        Ok(folder)
    }

    /// How many trials this run has to do.
    pub fn missing(&self) -> u64 {
        self.missing_numbers().count() as u64
    }

    /// Runs those trials, and calls `on_trial` as each one ends.
    pub fn run(&self, on_trial: &(dyn Fn() + Sync)) -> Result<(), FileError> {
        runner::run(
            self.study,
            self.missing_numbers(),
            &self.path.join(JOURNALS),
            on_trial,
        )
    }

    /// Runs the missing trials, then writes `trials.csv` and `summary.csv`. Not for a shard.
    pub fn finish(self, on_trial: &(dyn Fn() + Sync)) -> Result<Results, FileError> {
        let trials = self.path.join(TRIALS);
        if self.done.is_some() {
            self.run(on_trial)?;
            rows::write(self.study, &self.path.join(JOURNALS), &trials)?;
            // The claims and figures may have been edited since the run began.
            disk::write(&self.path.join(RESOLVED), self.resolved())?;
        }
        remove_leftovers(&self.path).map_err(|error| disk::unwritable(&self.path, error))?;
        let results = Results::read(self.study, &trials)?;
        results.write_summary(self.study, &self.path.join(SUMMARY))?;
        Ok(results)
    }

    fn missing_numbers(&self) -> impl Iterator<Item = u64> {
        let grid = &self.study.grid;
        self.done.iter().flat_map(move |done| {
            (0..grid.jobs())
                .filter(move |&number| self.shard.is_none_or(|shard| shard.holds(grid, number)))
                .filter(|number| done[(number / 64) as usize] >> (number % 64) & 1 == 0)
        })
    }

    fn resolved(&self) -> String {
        pretty_ron(&self.study.experiment, 5)
    }

    /// Stores the configuration, or compares it with the stored one. Returns the stored version.
    fn claim(&self) -> Result<String, FileError> {
        let resolved = self.path.join(RESOLVED);
        if !resolved.exists() {
            if let Some(name) = OUTPUTS.iter().find(|name| self.path.join(name).exists()) {
                let cause = format!("holds a `{name}` from something else; {WAYS_OUT}");
                return Err(FileError::new(&self.path, cause));
            }
            self.store_first(&resolved)
                .map_err(|error| disk::unwritable(&resolved, error))?;
        }
        let stored: Experiment<P> = parse_ron(&disk::read(&resolved)?)
            .map_err(|fault| FileError::new(&resolved, format!("{fault}; {WAYS_OUT}")))?;
        let mut parts = identity(&stored)
            .into_iter()
            .zip(identity(&self.study.experiment));
        if let Some(((part, _), _)) = parts.find(|(stored, ours)| stored != ours) {
            let cause = format!("holds results of another configuration, with {part}; {WAYS_OUT}");
            return Err(FileError::new(&self.path, cause));
        }
        for (_, copy, text) in self.study.inputs().copies() {
            let copy = self.path.join(copy);
            if !copy.exists() {
                let folder = copy.parent().unwrap_or(&self.path);
                fs::create_dir_all(folder).map_err(|error| disk::unwritable(folder, error))?;
                disk::write(&copy, text.as_bytes())?;
            }
        }
        Ok(stored.version)
    }

    /// Of several shards that start at once, one stores its configuration and the rest compare.
    fn store_first(&self, resolved: &Path) -> io::Result<()> {
        let mut file = disk::unfinished_in(&self.path)?;
        file.write_all(self.resolved().as_bytes())?;
        file.as_file().sync_data()?;
        match file.persist_noclobber(resolved) {
            Err(lost) if lost.error.kind() != io::ErrorKind::AlreadyExists => Err(lost.error),
            _ => Ok(()),
        }
    }

    /// Marks the journalled trials as done. Returns the earliest under each condition.
    fn scan_journals(&mut self) -> Result<Vec<journal::Entry>, FileError> {
        let (grid, journals) = (&self.study.grid, self.path.join(JOURNALS));
        let mut done = vec![0; grid.jobs().div_ceil(64) as usize];
        let mut earliest = BTreeMap::<usize, journal::Entry>::new();
        let mut scan = || {
            for path in journal::list(&journals)? {
                let mut reader = journal::Reader::open(&path)?;
                while let Some(entry) = reader.next_entry()?.filter(|entry| entry.0 < grid.jobs()) {
                    done[(entry.0 / 64) as usize] |= 1 << (entry.0 % 64);
                    let condition = grid.job(entry.0).condition;
                    if earliest
                        .get(&condition)
                        .is_none_or(|known| entry.0 < known.0)
                    {
                        earliest.insert(condition, entry);
                    }
                }
            }
            io::Result::Ok(())
        };
        scan().map_err(|error| FileError::new(&journals, error))?;
        self.done = Some(done);
        Ok(earliest.into_values().collect())
    }

    /// The first trial of each condition, from the finished rows.
    fn first_rows(&self) -> Result<Vec<journal::Entry>, FileError> {
        let mut entries: Vec<_> = (0..self.study.grid.conditions)
            .map(|number| (number, Vec::new()))
            .collect();
        for row in rows::read(self.study, &self.path.join(TRIALS))? {
            let rows::StoredRow {
                job,
                metric,
                at,
                value,
            } = row?;
            if (job.point, job.trial) != (0, 0) {
                break;
            }
            let name = self.study.metrics(job.condition)[metric].name.clone();
            entries[job.condition].1.push(Row(name, at, value));
        }
        Ok(entries)
    }

    /// Someone who edits a model keeps the version number, and must not get the old rows back.
    fn check_repeats(&self, sample: Vec<journal::Entry>) -> Result<(), FileError> {
        for (number, rows) in sample {
            let job = self.study.grid.job(number);
            if self.study.run_trial(&self.study.ready(job.point)?, job)? != rows {
                let cause =
                    format!("holds trials that this build of chunklab does not repeat; {WAYS_OUT}");
                return Err(FileError::new(&self.path, cause));
            }
        }
        Ok(())
    }
}

/// All that decides the rows, each part with the words for a difference in it.
fn identity<P: Procedure>(experiment: &Experiment<P>) -> [(&'static str, serde_json::Value); 5] {
    use serde_json::json;
    let keys: Vec<_> = experiment.sweep.iter().map(|axis| &axis.key).collect();
    [
        (
            "other conditions or parameters",
            json!(experiment.conditions),
        ),
        ("another seed", json!(experiment.seed)),
        ("another number of trials", json!(experiment.trials)),
        (
            "another sweep",
            json!((keys, crate::grid::Grid::of(experiment).axes)),
        ),
        ("other input files", json!(experiment.files)),
    ]
}

fn lock(path: &Path, is_shared: bool) -> io::Result<File> {
    fs::create_dir_all(path)?;
    let file = File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path.join(LOCK))?;
    // Some cluster file systems have no locks. Shards are safe without, each in its own journal.
    let _ = if is_shared {
        file.lock_shared()
    } else {
        file.lock()
    };
    Ok(file)
}

/// Deletes the results in the folder at `path`, and nothing else that it holds.
pub fn discard(path: &Path) -> Result<(), FileError> {
    let remove = || {
        let _lock = lock(path, false)?;
        remove_leftovers(path)?;
        // The configuration goes last, so that no crash leaves rows without it.
        let files = OUTPUTS
            .iter()
            .chain(&[RESOLVED])
            .map(|name| path.join(name));
        files
            .filter(|file| file.exists())
            .try_for_each(fs::remove_file)
    };
    remove().map_err(|error| disk::unwritable(path, error))
}

/// Deletes the journals, and files that a killed run left half written.
fn remove_leftovers(path: &Path) -> io::Result<()> {
    let journals = path.join(JOURNALS);
    journal::list(&journals)?
        .iter()
        .try_for_each(fs::remove_file)?;
    // A folder that is absent, or holds something of the user's, is left alone.
    let _ = fs::remove_dir(journals);
    for entry in path.read_dir()? {
        let entry = entry?;
        if entry
            .file_name()
            .to_string_lossy()
            .starts_with(disk::UNFINISHED_PREFIX)
        {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
