//! What a procedure implements, and what it is given for each trial.

use netcore::random::{Generator, stream};
use netcore::{ParamError, Setting};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use textfile::FileError;

use crate::Inputs;

/// The parameters of one condition, and the code that they drive.
pub trait Procedure: Serialize + DeserializeOwned + Clone + Sync {
    /// Checks the parameters and reads the input files. It runs no trial and draws no numbers.
    fn prepare(&self, inputs: &Inputs) -> Result<Prepared, SetupError>;
}

/// Why a procedure cannot run.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    /// A parameter is out of range.
    #[error(transparent)]
    Param(#[from] ParamError),
    /// An input file is missing or faulty.
    #[error(transparent)]
    File(#[from] FileError),
}

/// Why a trial failed, which ends the run.
pub type TrialError = Box<dyn std::error::Error + Send + Sync>;

type TrialFn = dyn Fn(&mut Trial) -> Result<(), TrialError> + Send + Sync;

/// A procedure that is ready for its trials.
pub struct Prepared {
    pub(crate) setting: Option<Setting>,
    pub(crate) metrics: Vec<Metric>,
    trial: Box<TrialFn>,
}

impl Prepared {
    /// Each trial calls `trial`, which may record only these `metrics`.
    pub fn new(
        setting: Option<Setting>,
        metrics: Vec<Metric>,
        trial: impl Fn(&mut Trial) -> Result<(), TrialError> + Send + Sync + 'static,
    ) -> Self {
        Self {
            setting,
            metrics,
            trial: Box::new(trial),
        }
    }

    pub(crate) fn run(&self, seed: u64, index: u64) -> Result<Vec<Row>, TrialError> {
        let mut trial = Trial::new(seed, index);
        (self.trial)(&mut trial)?;
        let mut keys = std::collections::BTreeSet::new();
        for Row(metric, at, value) in &trial.rows {
            let fault = if !self.metrics.iter().any(|known| known.name == *metric) {
                "without declaring it"
            } else if !value.is_finite() || at.is_some_and(|at| !at.is_finite()) {
                "as a number that is not finite"
            } else if !keys.insert((metric, at.map(f64::to_bits))) {
                "twice at one place"
            } else {
                continue;
            };
            return Err(format!("the procedure recorded `{metric}` {fault}").into());
        }
        Ok(trial.rows)
    }
}

/// A number that trials record.
#[derive(Clone, Debug)]
pub struct Metric {
    /// The name in RON and in the rows.
    pub name: String,
    /// What it is, fit for the axis of a plot.
    pub label: String,
    /// What `at` counts, for a metric that is recorded along a curve.
    pub along: Option<String>,
    /// Whether each value is 0 or 1, so that the mean is a share of the trials.
    pub is_yes_no: bool,
}

impl Metric {
    /// A metric with any value.
    pub fn amount(name: impl Into<String>, label: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            label: label.into(),
            along: None,
            is_yes_no: false,
        }
    }

    /// A metric that is 1 or 0 in each trial.
    pub fn yes_no(name: impl Into<String>, label: impl Into<String>) -> Self {
        Self {
            is_yes_no: true,
            ..Self::amount(name, label)
        }
    }

    /// Marks the metric as recorded at several values of what `label` names.
    pub fn along(self, label: impl Into<String>) -> Self {
        Self {
            along: Some(label.into()),
            ..self
        }
    }
}

/// A metric's name, its place on its curve and its value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row(pub String, pub Option<f64>, pub f64);

/// One trial's random streams and the rows that it has recorded.
pub struct Trial {
    seed: u64,
    index: u64,
    rows: Vec<Row>,
}

impl Trial {
    /// The trial numbered `index` of an experiment with this `seed`.
    pub fn new(seed: u64, index: u64) -> Self {
        Self {
            seed,
            index,
            rows: Vec::new(),
        }
    }

    /// The trial's number, counted from 0.
    pub fn index(&self) -> u64 {
        self.index
    }

    /// The stream for `purpose`, which is the same under every condition.
    pub fn stream(&self, purpose: &str) -> Generator {
        stream(self.seed, self.index, purpose)
    }

    /// Records a metric that has one value in a trial.
    pub fn record(&mut self, metric: &str, value: impl Into<f64>) {
        self.rows.push(Row(metric.to_owned(), None, value.into()));
    }

    /// Records one point of a metric's curve.
    pub fn record_at(&mut self, metric: &str, at: impl Into<f64>, value: impl Into<f64>) {
        self.rows
            .push(Row(metric.to_owned(), Some(at.into()), value.into()));
    }
}
