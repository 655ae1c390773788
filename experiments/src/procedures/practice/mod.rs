//! Katz's first experiment: a compiled theory practises on rows drawn at random.

mod measures;

use ilpi::{Compiled, Feature, Params, Table, Theory};
use ndarray::{Array2, Axis};
use netcore::{ParamError, check_range};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use study::{Inputs, Prepared, SetupError, Trial};

use measures::Measure;

const MAX_PRESENTATIONS: u32 = 100_000_000;

/// Practice without labels, measured as it goes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Practice {
    /// The theory's file.
    theory: String,
    /// The table's file.
    table: String,
    /// Yes/no columns that the theory doesn't use, but that get buffers too.
    #[serde(default)]
    bystanders: Vec<String>,
    /// The rows to draw from, counted from 1. All, if empty.
    #[serde(default)]
    train: Vec<usize>,
    /// The rows to measure on. All, if empty.
    #[serde(default)]
    test: Vec<usize>,
    /// After how many presentations to measure, in rising order.
    #[serde(default = "default_presentations")]
    presentations: Vec<u32>,
    /// What to measure besides cycles and errors.
    #[serde(default)]
    measure: Vec<Measure>,
    #[serde(default)]
    params: Params,
}

fn default_presentations() -> Vec<u32> {
    vec![0, 10, 25, 50, 100, 200]
}

/// A [`Practice`] with its files read.
pub struct Course {
    /// The network before practice. The bystanders are its last features.
    pub network: Compiled,
    /// The truth of each feature in each row to measure on.
    pub test: Array2<bool>,
    train: Array2<bool>,
    bystanders: usize,
    presentations: Vec<u32>,
}

impl Practice {
    pub fn prepare(&self, inputs: &Inputs) -> Result<Prepared, SetupError> {
        let (course, extra) = (self.course(inputs)?, self.measure.clone());
        let metrics = measures::metrics(&extra);
        Ok(Prepared::new(
            Some(self.params.setting),
            metrics,
            move |trial| {
                course.run(trial, |trial, stage| {
                    measures::record(&course, &stage, &extra, trial)
                });
                Ok(())
            },
        ))
    }

    pub fn course(&self, inputs: &Inputs) -> Result<Course, SetupError> {
        let fault = |field, cause: String| ParamError { field, cause };
        if self.presentations.is_empty() || !self.presentations.is_sorted_by(|a, b| a < b) {
            let cause = "must list one or more counts, in rising order".to_owned();
            return Err(fault("presentations", cause).into());
        }
        for &count in &self.presentations {
            check_range("presentations", count, 0..=MAX_PRESENTATIONS)?;
        }
        let network = Compiled::new(inputs.parse(&self.theory, Theory::parse)?, &self.params)?;
        let bystanders: Vec<_> = self.bystanders.iter().map(Feature::yes).collect();
        let network = (network.with_bystanders(&bystanders))
            .map_err(|cause| fault("bystanders", format!("cannot be added: {cause}")))?;
        let features = network.theory().features();
        let rows = inputs.parse(&self.table, |text| {
            Table::read(text.as_bytes())?.truths(features)
        })?;
        Ok(Course {
            train: select("train", &rows, &self.train)?,
            test: select("test", &rows, &self.test)?,
            bystanders: bystanders.len(),
            presentations: self.presentations.clone(),
            network,
        })
    }
}

fn select(
    field: &'static str,
    rows: &Array2<bool>,
    numbers: &[usize],
) -> Result<Array2<bool>, ParamError> {
    if numbers.is_empty() {
        return Ok(rows.clone());
    }
    let index = |&number: &usize| check_range(field, number, 1..=rows.nrows()).map(|()| number - 1);
    let indices: Vec<_> = numbers.iter().map(index).collect::<Result<_, _>>()?;
    Ok(rows.select(Axis(0), &indices))
}

/// A network at one of the counts of presentations that are measured.
pub struct Stage<'a> {
    pub network: Compiled,
    presentations: u32,
    /// Whether each row to draw from has been drawn.
    drawn: &'a [bool],
}

impl Course {
    /// Runs one trial, and shows `observe` each stage of it.
    pub fn run(&self, trial: &mut Trial, mut observe: impl FnMut(&mut Trial, Stage)) {
        let mut random = trial.stream("rows");
        let mut practice = self.network.practice();
        let mut drawn = vec![false; self.train.nrows()];
        let mut done = 0;
        for &presentations in &self.presentations {
            for _ in done..presentations {
                let row = random.random_range(0..drawn.len());
                drawn[row] = true;
                practice.present(self.train.row(row));
            }
            done = presentations;
            let (network, drawn) = (practice.network(), drawn.as_slice());
            observe(
                trial,
                Stage {
                    network,
                    presentations,
                    drawn,
                },
            );
        }
    }
}
