//! Runs trials in parallel and journals them in order.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;
use textfile::{FileError, disk};

use crate::grid::Job;
use crate::journal::{self, Entry};
use crate::procedure::Row;
use crate::{Prepared, Procedure, Study};

/// Together these bound what is in memory at once: finished rows, and prepared conditions.
const BATCH_TRIALS: usize = 4096;
const BATCH_POINTS: usize = 64;

/// Runs the trials with these rising `numbers`, calling `on_trial` as each one ends.
pub(crate) fn run<P: Procedure>(
    study: &Study<P>,
    numbers: impl Iterator<Item = u64>,
    journals: &Path,
    on_trial: &(dyn Fn() + Sync),
) -> Result<(), FileError> {
    let mut numbers = numbers.peekable();
    if numbers.peek().is_none() {
        return Ok(());
    }
    let unwritable = |error| disk::unwritable(journals, error);
    let file = journal::create(journals).map_err(unwritable)?;
    let in_order = Mutex::new(InOrder {
        file,
        expected: BTreeSet::new(),
        waiting: BTreeMap::new(),
    });
    let lock = || {
        in_order
            .lock()
            .expect("nothing panics while it holds the lock")
    };
    let mut points = BTreeMap::new();
    while let Some(&first) = numbers.peek() {
        points = points.split_off(&study.grid.job(first).point);
        let mut batch = Vec::new();
        while batch.len() < BATCH_TRIALS && points.len() <= BATCH_POINTS {
            let Some(number) = numbers.next() else { break };
            let point = study.grid.job(number).point;
            if let std::collections::btree_map::Entry::Vacant(slot) = points.entry(point) {
                slot.insert(study.ready(point)?);
            }
            batch.push(number);
        }
        lock().expected.extend(&batch);
        // The bridge hands trials out in order, so few of them wait to be written.
        batch.into_iter().par_bridge().try_for_each(|number| {
            let job = study.grid.job(number);
            let rows = study.run_trial(&points[&job.point], job)?;
            on_trial();
            lock().add((number, rows)).map_err(unwritable)
        })?;
    }
    Ok(())
}

/// Holds finished trials back until all before them are written.
struct InOrder {
    file: File,
    expected: BTreeSet<u64>,
    waiting: BTreeMap<u64, Vec<Row>>,
}

impl InOrder {
    fn add(&mut self, (number, rows): Entry) -> std::io::Result<()> {
        self.waiting.insert(number, rows);
        while let Some(entry) = self
            .expected
            .first()
            .and_then(|next| self.waiting.remove_entry(next))
        {
            journal::append(&mut self.file, &entry)?;
            self.expected.pop_first();
        }
        Ok(())
    }
}

impl<P: Procedure> Study<P> {
    pub(crate) fn ready(&self, point: usize) -> Result<Vec<Prepared>, FileError> {
        self.prepare(point)
            .map_err(|fault| FileError::new(&self.path, fault.cause))
    }

    pub(crate) fn run_trial(
        &self,
        conditions: &[Prepared],
        job: Job,
    ) -> Result<Vec<Row>, FileError> {
        conditions[job.condition]
            .run(self.experiment.seed, job.trial)
            .map_err(|error| {
                let name = &self.experiment.conditions[job.condition].name;
                let values = self
                    .experiment
                    .sweep
                    .iter()
                    .zip(self.grid.labels(job.point));
                let point: String = values
                    .map(|(axis, value)| format!(", {}={value}", axis.key))
                    .collect();
                FileError::new(
                    &self.path,
                    format!("trial {} of `{name}`{point} failed: {error}", job.trial),
                )
            })
    }
}
