//! `trials.csv`: one row for each value that a trial recorded.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use textfile::{FileError, InputError, as_text, disk};

use crate::grid::Job;
use crate::procedure::Row;
use crate::{Procedure, Study, journal};

/// These follow one column for each swept parameter.
pub(crate) const COLUMNS: [&str; 5] = ["condition", "trial", "metric", "at", "value"];

/// Writes the rows of a result file, each led by its point of the sweep and its condition.
pub(crate) struct RowWriter<'a, P> {
    study: &'a Study<P>,
    csv: csv::Writer<&'a mut dyn Write>,
}

impl<'a, P: Procedure> RowWriter<'a, P> {
    pub fn new(study: &'a Study<P>, file: &'a mut dyn Write, columns: &[&str]) -> io::Result<Self> {
        let mut csv = csv::Writer::from_writer(file);
        let keys = study.experiment.sweep.iter().map(|axis| axis.key.as_str());
        csv.write_record(keys.chain(columns.iter().copied()))?;
        Ok(Self { study, csv })
    }

    pub fn write(&mut self, point: usize, condition: usize, cells: &[&str]) -> io::Result<()> {
        let mut lead = self.study.grid.labels(point);
        lead.push(&self.study.experiment.conditions[condition].name);
        lead.iter()
            .chain(cells)
            .try_for_each(|cell| self.csv.write_field(as_text(cell).as_bytes()))?;
        Ok(self.csv.write_record(None::<&[u8]>)?)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.csv.flush()
    }
}

/// A number, or the empty cell that pandas and R read as missing.
pub(crate) fn cell(number: Option<f64>) -> String {
    number.map_or_else(String::new, |number| number.to_string())
}

/// Merges the journals, which must hold every trial, into the file at `path`.
pub(crate) fn write<P: Procedure>(
    study: &Study<P>,
    journals: &Path,
    path: &Path,
) -> Result<(), FileError> {
    disk::write_with(path, |file| {
        let mut writer = RowWriter::new(study, file, &COLUMNS)?;
        let (mut next, total) = (0, study.grid.jobs());
        let gap = |number| {
            io::Error::other(format!(
                "the journals lack trial {number}; run the command again"
            ))
        };
        journal::merge(journals, |(number, rows)| {
            if number != next || number >= total {
                return Err(gap(next));
            }
            next += 1;
            let Job {
                point,
                trial,
                condition,
            } = study.grid.job(number);
            let trial = trial.to_string();
            rows.iter().try_for_each(|Row(metric, at, value)| {
                writer.write(
                    point,
                    condition,
                    &[&trial, metric, &cell(*at), &value.to_string()],
                )
            })
        })?;
        if next < total {
            Err(gap(next))
        } else {
            writer.finish()
        }
    })
}

/// One row of the file, with its metric as an index into those of its condition.
#[derive(Clone, Copy)]
pub(crate) struct StoredRow {
    pub job: Job,
    pub metric: usize,
    pub at: Option<f64>,
    pub value: f64,
}

/// The rows of the file at `path`, one at a time.
pub(crate) fn read<P: Procedure>(
    study: &Study<P>,
    path: &Path,
) -> Result<impl Iterator<Item = Result<StoredRow, FileError>>, FileError> {
    let mut csv = csv::Reader::from_path(path).map_err(|error| FileError::new(path, error))?;
    let axes: Vec<_> = study.grid.axes.iter().map(index_of_cells).collect();
    let conditions = index_of_cells(study.experiment.conditions.iter().map(|it| &it.name));
    let metrics_of = |condition| index_of_cells(study.metrics(condition).iter().map(|it| &it.name));
    let metrics: Vec<_> = (0..study.experiment.conditions.len())
        .map(metrics_of)
        .collect();
    let parse = move |record: &csv::StringRecord| {
        let mut cells = record.iter();
        let point = axes.iter().try_fold(0, |point, axis| {
            Some(point * axis.len() + axis.get(cells.next()?)?)
        })?;
        let condition = *conditions.get(cells.next()?)?;
        let job = Job {
            point,
            condition,
            trial: cells.next()?.parse().ok()?,
        };
        let metric = *metrics[condition].get(cells.next()?)?;
        let number = |cell: &str| cell.parse().ok().filter(|number: &f64| number.is_finite());
        let at = match cells.next()? {
            "" => None,
            at => Some(number(at)?),
        };
        Some(StoredRow {
            job,
            metric,
            at,
            value: number(cells.next()?)?,
        })
    };
    let mut record = csv::StringRecord::new();
    Ok(std::iter::from_fn(move || {
        match csv.read_record(&mut record) {
            Ok(false) => None,
            Ok(true) => Some(parse(&record).ok_or_else(|| {
                let line = record
                    .position()
                    .map_or(0, |position| position.line() as usize);
                InputError::at(
                    line,
                    "this is not a row of this experiment; rerun it with --overwrite",
                )
                .in_file(path)
            })),
            Err(error) => Some(Err(FileError::new(path, error))),
        }
    }))
}

fn index_of_cells<'a>(names: impl IntoIterator<Item = &'a String>) -> HashMap<String, usize> {
    names
        .into_iter()
        .enumerate()
        .map(|(index, name)| (as_text(name).into_owned(), index))
        .collect()
}
